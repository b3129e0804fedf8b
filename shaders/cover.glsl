// The coverage of paths, for the fragment stage: from the coverage pages (src/stream/coverage.rs), or from
// the sides of a sector.

#if HAS_SECTOR
// The same as `summed_area` for a side that runs from `from` for ever, along a `way` that is not upright.
float ray_area(vec2 from, vec2 way) {
    return summed_area(from, from + way * (1e4 / abs(way.x))).x;
}

// How much of a pixel a convex polygon covers, and what share of that is its border.
vec2 sector_coverage(Varyings v) {
    vec4 depths = v.local;
    float depth = min(min(depths.x, depths.y), min(depths.z, depths.w));
    float area = 1.0;
    if (depth < 0.71) {
        // Only the two sides at the nearest corner can cross the pixel.
        bool is_first = depths.y < depths.z && depths.x < depths.z;
        bool is_last = depths.z < depths.y && depths.w < depths.y;
        vec4 points = is_first ? v.limits : is_last ? v.form : vec4(v.limits.zw, v.form.xy);
        vec2 next = is_first ? v.form.xy : is_last ? v.color1.xy : v.form.zw;
        vec4 ways = vec4(points.xy, next) - points.zwzw;
        ways.xz = mix(ways.xz, vec2(1e-4), step(abs(ways.xz), vec2(1e-4)));
        vec2 corner = points.zw - v.ramp.xy + 0.5;
        float above = ways.x * v.color1.w > 0.0 && ways.z * v.color1.w < 0.0 ? 1.0 : 0.0;
        area = clamp(above + v.color1.w * (ray_area(corner, ways.zw) - ray_area(corner, ways.xy)), 0.0, 1.0);
    }
    float body = has(v.meta, META_HOLLOW | META_BORDERED) ? clamp(depth - v.color1.z + 0.5, 0.0, area) : area;
    return has(v.meta, META_HOLLOW) ? vec2(area - body, 0.0) : vec2(area, (area - body) / max(area, 1e-6));
}
#endif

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
