// Finds the texel of a nine-patch (src/canvas/nine_patch.rs), for the fragment stage.

#if HAS_NINE_PATCH
// A pixel centre on the line between two parts takes the later one, whatever the rounding.
#define PATCH_NUDGE (1.0 / 512.0)

// Along one axis: the texel, the range of the part that it lies in, and how far tiling has moved
// that part from its place in the texture.
vec4 patch_axis(float at, float size, vec2 source, vec2 borders, bool tiles) {
    vec2 middle = vec2(source.x + borders.x, source.y - borders.y);
    float period = middle.y - middle.x;
    float along = at - borders.x;
    float room = size - borders.x - borders.y;
    tiles = tiles && period > 0.0;

    float texel = middle.x + along;
    vec2 part = middle;
    float shift = 0.0;
    if (borders.x > 0.0 && along + PATCH_NUDGE < 0.0) {
        part = vec2(source.x, middle.x);
    } else if (borders.y > 0.0 && along + PATCH_NUDGE >= room) {
        part = vec2(middle.y, source.y);
        shift = tiles ? room - period : 0.0;
        texel = middle.y + along - room + shift;
    } else if (tiles) {
        shift = max(floor(min(along + PATCH_NUDGE, room - PATCH_NUDGE) / period), 0.0) * period;
    } else {
        texel = middle.x + along * period / max(room, 1e-6);
    }
    // A middle of no width shows the texel beside it.
    float high = max(ceil(part.y), floor(source.x) + 1.0);
    return vec4(texel, min(floor(part.x), high - 1.0), high, shift);
}

// Makes the pixel that of a sprite whose source is one of the nine parts, so that none bleeds into
// another. The texel that it returns runs on over the tiles, for the sake of its derivatives;
// `local.zw` is what must then be taken from it.
Varyings unfold_nine_patch(Varyings v) {
    vec4 x = patch_axis(v.local.x, v.ramp.z, v.color1.xz, v.form.xz, has(v.meta, META_TILES_X));
    vec4 y = patch_axis(v.local.y, v.ramp.w, v.color1.yw, v.form.yw, has(v.meta, META_TILES_Y));
    v.local = vec4(x.x, y.x, x.w, y.w);
    v.limits = vec4(x.y, y.y, x.z, y.z);
    return v;
}
#endif
