// The coverage of shapes, for the fragment stage.

#if SHAPES
// How much of a pixel a rounded box covers. It is exact for square corners, however thin the box.
float box_coverage(vec4 inside, vec2 radius, float skew) {
    vec4 reach = min(inside, vec4(0.5));
    vec2 span = max(reach.xy + reach.zw, vec2(0.0));
    float coverage = span.x * span.y;

    // The way out from the centre of the nearest corner's arc.
    vec2 outward = radius - min(inside.xy, inside.zw);
    if (min(min(outward.x, outward.y), min(radius.x, radius.y)) > 0.0) {
#if WIDE
        vec2 unit = outward / radius;
        vec2 slope = normalize(unit) / radius;
        skew = (inside.x < inside.z) == (inside.y < inside.w) ? skew : -skew;
        float steepness = dot(slope, slope) + 2.0 * slope.x * slope.y * skew;
        float depth = (1.0 - length(unit)) / sqrt(max(steepness, 1e-30));
#else
        float depth = radius.x - length(outward);
#endif
        coverage = min(coverage, max(depth + 0.5, 0.0));
    }
    return coverage;
}

float shape_coverage(Varyings v) {
    float coverage = box_coverage(v.local, v.limits.xy, v.mapping.x);
    if (v.limits.z > 0.0) {
        coverage -= box_coverage(v.local - v.limits.zwzw, v.limits.xy - v.limits.zw, v.mapping.x);
    }
    return max(coverage, 0.0);
}
#endif
