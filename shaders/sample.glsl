// Reading the textures in a batch's slots, for the fragment stage.

#if SLOTS > 0
vec4 sample_slot(int slot, vec2 uv, float level) {
#if SLOTS > 4
    if (slot == 7) return SAMPLE(7, uv, level);
    if (slot == 6) return SAMPLE(6, uv, level);
    if (slot == 5) return SAMPLE(5, uv, level);
    if (slot == 4) return SAMPLE(4, uv, level);
#endif
#if SLOTS > 2
    if (slot == 3) return SAMPLE(3, uv, level);
    if (slot == 2) return SAMPLE(2, uv, level);
#endif
#if SLOTS > 1
    if (slot == 1) return SAMPLE(1, uv, level);
#endif
    return SAMPLE(0, uv, level);
}

vec4 fetch_slot(int slot, ivec2 texel) {
#if SLOTS > 4
    if (slot == 7) return FETCH(7, texel);
    if (slot == 6) return FETCH(6, texel);
    if (slot == 5) return FETCH(5, texel);
    if (slot == 4) return FETCH(4, texel);
#endif
#if SLOTS > 2
    if (slot == 3) return FETCH(3, texel);
    if (slot == 2) return FETCH(2, texel);
#endif
#if SLOTS > 1
    if (slot == 1) return FETCH(1, texel);
#endif
    return FETCH(0, texel);
}

// The range of a source that may be sampled, in the texture's own orientation.
vec4 stored_limits(Varyings v) {
#if HAS_NINE_PATCH
    if (has(v.meta, META_FRAME)) return vec4(vec2(0.0), v.color2.xy);
#endif
    return v.limits;
}

#if HAS_OPTIONS
// The first and the last centre among the texels of a whole mipmap `level` that lie in the source.
vec4 mipmap_centres(Varyings v, float level) {
    vec2 size = floor(1.0 / v.mapping.xy + 0.5);
    vec4 side = (size / max(floor(size / exp2(level)), vec2(1.0))).xyxy;
    vec4 origin = floor(v.mapping.zw * size + 0.5).xyxy;
    vec4 edges = stored_limits(v) + origin;
    // Where a side does not halve evenly, a texel is mixed from some beyond its own.
    vec4 spill = step(0.01, abs(side - exp2(level))) * step(0.5, vec4(edges.xy, size - edges.zw));
    edges = edges / side + spill * vec4(1.0, 1.0, -1.0, -1.0);
    return vec4(ceil(edges.xy - 0.001) + 0.5, floor(edges.zw + 0.001) - 0.5) * side - origin;
}

// `level`, or else the coarsest with a texel that owes nothing to the source's neighbours.
float source_level(Varyings v, float level) {
    for (float whole = min(ceil(level), 14.0); whole > 0.0; whole -= 1.0) {
        vec4 centres = mipmap_centres(v, whole);
        if (centres.x <= centres.z + 0.01 && centres.y <= centres.w + 0.01) return min(level, whole);
    }
    return 0.0;
}
#endif

// The place in the source that the pixel shows. That of a frame is in its upright, untrimmed picture.
vec2 shown_texel(Varyings v, float level) {
    vec2 at = v.local.xy;
#if HAS_NINE_PATCH
    if (has(v.meta, META_NINE_PATCH)) at -= v.local.zw;
#endif
    // An atlas page is filtered linearly, which at a texel's centre gives that texel.
    at = HAS_FILTER == 0 || (has(v.meta, META_NEAREST) && level == 0.0) ? floor(at) + 0.5 : at;
    return min(max(at, v.limits.xy + 0.5), v.limits.zw - 0.5);
}

// The place in the source that is read, so that it is filtered from nothing outside it.
vec2 source_texel(Varyings v, float level) {
    vec2 at = shown_texel(v, level);
#if HAS_NINE_PATCH
    if (has(v.meta, META_FRAME)) {
        if (has(v.meta, META_TURNED_RIGHT)) at = vec2(v.color2.x - at.y, at.x);
        if (has(v.meta, META_TURNED_LEFT)) at = vec2(at.y, v.color2.y - at.x);
        at = min(max(at, vec2(0.5)), v.color2.xy - 0.5);
    }
#endif
#if HAS_OPTIONS
    if (level > 0.0) {
        vec4 centres = mipmap_centres(v, ceil(level));
        at = min(max(at, centres.xy), centres.zw);
    }
#endif
    return at;
}

vec2 source_uv(Varyings v, float level) {
    if (HAS_PART == 0) return v.local.xy;
    if (SMOOTH == 1) return min(max(v.local.xy, v.limits.xy), v.limits.zw);
    return source_texel(v, level) * v.mapping.xy + v.mapping.zw;
}

vec4 source_color(Varyings v, float level) {
#if HAS_NINE_PATCH
    // What was trimmed from a frame is transparent.
    vec2 at = shown_texel(v, level);
    vec2 kept = has(v.meta, META_TURNED_RIGHT | META_TURNED_LEFT) ? v.color2.yx : v.color2.xy;
    vec2 share = has(v.meta, META_FRAME) ? clamp(min(at, kept - at) + 0.5, vec2(0.0), vec2(1.0)) : vec2(1.0);
    return sample_slot(slot_of(v.meta), source_uv(v, level), level) * (share.x * share.y);
#elif HAS_FILTER
    return sample_slot(slot_of(v.meta), source_uv(v, level), level);
#elif HAS_SNAP
    return fetch_slot(slot_of(v.meta), ivec2(source_texel(v, level) + v.mapping.zw));
#else
    return fetch_slot(slot_of(v.meta), ivec2(v.local.xy));
#endif
}

vec4 sample_source(Varyings v, float level) {
    vec4 texel = source_color(v, level);
#if HAS_FIELD
    // The median keeps corners sharp.
    float depth = has(v.meta, META_ROUND_FIELD) ? texel.a : max(min(texel.r, texel.g), min(max(texel.r, texel.g), texel.b));
    float part = clamp(depth * v.local.z + v.local.w, 0.0, 1.0);
    if (has(v.meta, META_FIELD)) texel = vec4(has(v.meta, META_BLURRED) ? part * part * (3.0 - 2.0 * part) : part);
#endif
    return HAS_SOLID * HAS_PART == 1 && kind_of(v.meta) == KIND_SILHOUETTE ? vec4(texel.a) : texel;
}
#endif
