// What the two stages exchange. The files in this folder keep to the subset that GLSL and MSL
// share: no out parameters, no implicit conversions, no constructors of structs or arrays. In MSL a
// whole stage is one struct, so globals are its members, and a prototype goes under PROTOTYPES.
//
// The renderer defines the variant's features (HAS_*, in src/stream/features.rs), the record constants
// (KIND_*, META_*) and the places of the uniforms (U_*). Lengths are device pixels.

struct Varyings {
    vec4 position;
    // Premultiplied.
    vec4 color;
    // Textured kinds: the texel, from the source's corner; then a distance field's slope and offset.
    // Shapes: how far inside each edge.
    // Narrow arcs: the way from the centre. Covers: the pixel on the coverage pages.
    vec4 local;
    // The rest is the same all over an instance.
    int meta;
    // Textured kinds: the range of `local` that may be sampled. Narrow shapes: the radius at the left
    // and at the right, then the width of the stroke or the border. Figures: their form.
    // Narrow arcs: the cosine and sine of half the sweep, the radius and the stroke. Covers: the winding
    // at the top, and the width of the cell.
    vec4 limits;
    // The scale and offset from texels to texture coordinates. Narrow shapes and covers: the border's colour.
    vec4 mapping;
    vec4 clip;
#if HAS_WIDE
    // Figures: the factor from lengths across to lengths down, the stroke, the border, and the
    // cosine between the normals of the left and top edges. Nine-patches: the borders.
    vec4 form;
    // Gradients: where the pixel lies in it (which does vary), then the offsets of the two stops or
    // the size of the table. Nine-patches: zw is the size.
    vec4 ramp;
    // Premultiplied: a gradient's second colour, and a figure's border. Nine-patches: the first
    // is the source. Frames: the second is the size of what the texture holds. Sectors: `limits`, `form`
    // and the first hold the points, the depth of the band and the sense, and `ramp` is the pixel.
    vec4 color1;
    vec4 color2;
#endif
};

int kind_of(int meta) {
    return meta & META_KIND_MASK;
}

// Of a box or an oval, in any of its forms.
bool is_oval(int kind) {
    return kind == KIND_OVAL || kind == KIND_BORDERED_OVAL || kind == KIND_OVAL_RIM;
}

bool is_bordered(int kind) {
    return kind == KIND_BORDERED_BOX || kind == KIND_BORDERED_OVAL;
}

int slot_of(int meta) {
    return (meta >> META_SLOT_SHIFT) & 7;
}

bool has(int meta, int flag) {
    return (meta & flag) != 0;
}

vec2 heading(vec2 from, vec2 to) {
    vec2 way = to - from;
    return way * inversesqrt(dot(way, way) + 1e-30);
}

// The share of each pixel that is in an area, from the mean of its winding.
vec4 filled(vec4 winding, bool is_even_odd) {
    return is_even_odd ? abs(winding - 2.0 * floor(winding * 0.5 + 0.5)) : min(abs(winding), vec4(1.0));
}

// Whether the batch uses an option.
#define USES(option) has(int(UNIFORM(U_BATCH).x), option)

// With nothing to work out in texels, the fragment stage is handed texture coordinates. A pixel then
// needs a third fewer values, which on a GPU that is short of interpolators is a third less time.
#define SMOOTH (HAS_FILTER - HAS_FILTER * HAS_SNAP)
