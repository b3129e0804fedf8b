// The coverage of the shapes in narrow records, for the fragment stage.

#if SHAPES
// How much of a pixel a rounded box covers. It is exact for square corners, however thin the box.
float box_coverage(vec4 inside, vec2 radius) {
    vec4 reach = min(inside, vec4(0.5));
    vec2 span = max(reach.xy + reach.zw, vec2(0.0));
    float coverage = span.x * span.y;

    // The way out from the centre of the nearest corner's arc.
    vec2 outward = radius - min(inside.xy, inside.zw);
    if (min(min(outward.x, outward.y), min(radius.x, radius.y)) > 0.0) {
        float depth = radius.x - length(outward);
        coverage = min(coverage, max(depth + 0.5, 0.0));
    }
    return coverage;
}

float shape_coverage(Varyings v) {
    float coverage = box_coverage(v.local, v.limits.xy);
    if (v.limits.z > 0.0) {
        coverage -= box_coverage(v.local - v.limits.zwzw, v.limits.xy - v.limits.zw);
    }
    return max(coverage, 0.0);
}
#endif
