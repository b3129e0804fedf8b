// What every vertex stage shares.

struct Record {
    vec4 rect;
    vec4 data;
    vec4 color;
    vec2 meta;
    vec4 clip;
    vec4 far;
    vec4 params0;
    vec4 params1;
    vec4 color1;
    vec4 color2;
    vec4 color3;
    vec2 extra;
    // Four bits from the top of each edge of a glyph's source: `Field` in src/stream/ink.rs.
    vec4 field;
    // `Quad::ABOUT_ORIGIN` in src/stream/record/quad.rs.
    bool turns_about_origin;
};

// The grid that GPUs snap vertices to.
#define SUBPIXELS 256.0
#define UNBOUNDED 1e30

// The surface of a group can reach beyond the view.
vec2 on_surface(vec2 point) {
    vec4 view = UNIFORM(U_VIEW);
    vec2 far = floor(view.zw + 2.0 / UNIFORM(U_PROJECTION).xy + 0.5);
    return clamp(point, min(view.zw, vec2(0.0)), max(view.xy, far));
}

// Keeps a corner of a huge draw on the surface, unless a vertex function may yet move it.
#if DISPLACES
#define IN_VIEW(point) (point)
#else
#define IN_VIEW(point) on_surface(point)
#endif

Varyings blank_varyings(int meta) {
    Varyings v;
    v.position = vec4(0.0, 0.0, 0.0, 1.0);
    v.color = vec4(0.0);
    v.local = vec4(0.0);
    v.meta = meta;
#if HAS_SNAP
    if (USES(OPTION_PIXEL_ART) && kind_of(meta) < KIND_SOLID && kind_of(meta) != KIND_GLYPH) v.meta |= META_NEAREST;
#endif
    v.limits = vec4(0.0);
    v.mapping = vec4(0.0);
    v.clip = vec4(0.0);
#if HAS_WIDE
    v.form = vec4(0.0);
    v.ramp = vec4(0.0);
    v.color1 = vec4(0.0);
    v.color2 = vec4(0.0);
#endif
    return v;
}

vec2 on_subpixel(vec2 point) {
    return floor(point * SUBPIXELS + 0.5) / SUBPIXELS;
}

// Snapped first, so that the size of the surface has no say in where the GPU puts it.
vec2 projected(vec2 point) {
    return on_subpixel(point) * UNIFORM(U_PROJECTION).xy + UNIFORM(U_PROJECTION).zw;
}

// A level edge through pixel centres takes the row below it, as in place_hard.
vec2 hard_corner(vec2 point) {
    point = on_subpixel(point);
    return vec2(point.x, point.y - (fract(point.y) == 0.5 ? 1.0 / SUBPIXELS : 0.0));
}

// Settles a pixel centre on the border between two texels of a mesh. Triangles share their
// corners, so it cannot depend on their shape.
float mesh_nudge(int meta) {
    return has(meta, META_NEAREST) ? 1.0 / SUBPIXELS : 0.0;
}

vec2 pick(vec4 ends, vec2 corner) {
    return vec2(corner.x > 0.5 ? ends.z : ends.x, corner.y > 0.5 ? ends.w : ends.y);
}

// Cosine and sine. The built-in ones can be off by a pixel in a thousand on mobile GPUs.
vec2 direction(float turns) {
    float quadrant = floor(turns * 4.0 + 0.5);
    float x = (turns - quadrant * 0.25) * 6.283185307;
    float xx = x * x;
    vec2 d = vec2(
        1.0 + xx * (-0.5 + xx * (0.04166666 + xx * (-0.001388889 + xx * 0.0000248))),
        x * (1.0 + xx * (-0.16666667 + xx * (0.008333333 + xx * -0.000196))));
    int quarter = int(quadrant);
    d = has(quarter, 1) ? vec2(-d.y, d.x) : d;
    return has(quarter, 2) ? -d : d;
}

vec2 turn(vec2 offset, vec2 axis) {
    return axis * offset.x + vec2(-axis.y, axis.x) * offset.y;
}

vec4 premultiplied(vec4 bytes, int meta) {
    vec4 color = bytes / 255.0;
    return vec4(color.rgb * color.a, has(meta, META_NO_ALPHA) ? 0.0 : color.a);
}

// The number in the high bits of a narrow record's meta.
int number_of(Record r) {
    return (int(r.meta.x) >> META_NUMBER_SHIFT) | (int(r.meta.y) << (16 - META_NUMBER_SHIFT));
}

float turns_of(Record r) {
    return float(number_of(r)) / float(1 << (32 - META_NUMBER_SHIFT));
}

// Four bytes from two 16-bit numbers, and back.
vec4 bytes_of(vec2 words) {
    vec2 high = floor(words / 256.0);
    return vec4(words - high * 256.0, high).xzyw;
}

vec2 words_of(vec4 bytes) {
    return bytes.xz + bytes.yw * 256.0;
}

// The radius and the stroke of a narrow rim. An arc has its stroke in the same place.
vec2 rim_lengths(Record r) {
    vec2 shares = r.data.xy / 65535.0;
    return shares * shares * 0.5 * min(r.rect.z - r.rect.x, r.rect.w - r.rect.y);
}

// Corners count clockwise from the top left.
vec2 corner_of(int index) {
    return vec2(float(((index + 1) >> 1) & 1), float(index >> 1));
}

#if HAS_BULK || HAS_MESH
bool placement_adds() {
    return has(int(UNIFORM(U_PLACING).z), META_NO_ALPHA);
}

// A material sees the alpha of a draw that adds.
int placement_flags() {
    return int(UNIFORM(U_PLACING).z) & ~(HAS_MATERIAL * META_NO_ALPHA);
}
#endif

// The rectangle is first rounded to what a float holds anywhere on a page of groups, so that a move by
// whole pixels rounds nothing in another way.
vec2 turned_corner(vec4 rect, vec2 from_centre, vec2 axis) {
    rect = floor(rect * 4096.0 + 0.5) / 4096.0;
    vec2 size = rect.zw - rect.xy;
    vec2 whole = floor(rect.xy);
    return whole + on_subpixel((rect.xy - whole) + (size * 0.5 + turn(from_centre * size, axis)));
}

// Sprites, glyphs and solids.
Varyings place_hard(Varyings v, Record r, vec2 corner, float turns) {
    vec2 size = r.rect.zw - r.rect.xy;
    vec2 along = corner;
    // Settles a pixel centre that falls on the border between two texels.
    float nudge = has(v.meta, META_NEAREST) ? 1.0 / SUBPIXELS : 0.0;
    if (turns == 0.0) {
        // Choosing the pixels here gives one rule for ties on every backend, whichever way up it
        // draws, and keeps a huge sprite's texels precise.
        v.position.xy = ceil(on_subpixel(IN_VIEW(pick(r.rect, corner))) - 0.5);
        along = (v.position.xy - r.rect.xy + nudge) / size;
    } else {
        vec2 axis = direction(turns);
        v.position.xy = r.turns_about_origin ? turn(pick(r.rect, corner), axis) : turned_corner(r.rect, corner - 0.5, axis);
        if (r.turns_about_origin) {
            // As in place_wide, so that tiles look the same in a picture.
            vec2 diagonal = turn(size, axis);
            vec2 shown = r.data.zw - r.data.xy;
            vec2 moved = sign(diagonal) * nudge * length(shown) / (length(size) + 1.0) / shown;
            along += has(v.meta, META_SIDEWAYS) ? moved.yx : moved;
        } else if (axis.x * axis.y == 0.0) along += turn(vec2(nudge), vec2(axis.x, -axis.y)) / size;
    }
    vec2 texels = r.data.zw - r.data.xy;
    v.local = vec4((has(v.meta, META_SIDEWAYS) ? along.yx : along) * texels, 0.0, 0.0);
    v.limits = vec4(vec2(0.0), texels);
    return v;
}
