// The coverage of a path, from the coverage pages (src/stream/coverage.rs), for the fragment stage.

#if HAS_AREA || HAS_STROKE
// How much of a pixel the path covers, and what share of that is its border.
vec2 path_coverage(Varyings v) {
    ivec2 pixel = ivec2(v.local.xy);
    ivec2 texel = ivec2(pixel.x, pixel.y >> 2);
    vec4 row = vec4(equal(ivec4(pixel.y & 3), ivec4(0, 1, 2, 3)));
    float area = 1.0;
#if HAS_AREA
    if (has(v.meta, META_AREA)) {
        float winding = dot(texelFetch(area_page, texel, 0), row) + v.limits.x;
        area = filled(vec4(winding), has(v.meta, META_EVEN_ODD)).x;
    }
#endif
#if HAS_STROKE
    if (has(v.meta, META_HOLLOW | META_BORDERED)) {
        // A band reaches in from the edge, so it takes all of the area that does not lie deeper.
        float band = dot(texelFetch(stroke_page, texel, 0), row);
        float body = min(area, 1.0 - band);
        if (has(v.meta, META_HOLLOW)) {
            area -= body;
            body = area;
        }
#if HAS_RING
        if (has(v.meta, META_HOLLOW) && has(v.meta, META_BORDERED)) {
            // The next two planes have the depths at which the body ends and begins.
            ivec2 plane = ivec2(int(v.limits.y + 0.5), 0);
            vec4 bands = texelFetch(stroke_page, texel + plane, 0) - texelFetch(stroke_page, texel + plane * 2, 0);
            body = clamp(dot(bands, row), 0.0, area);
        }
#endif
        return vec2(area, HAS_AREA == 1 ? (area - body) / max(area, 1e-6) : 0.0);
    }
#endif
    return vec2(area, 0.0);
}
#endif
