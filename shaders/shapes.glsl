// The coverage of the shapes in narrow records, for the fragment stage.

#if HAS_OVAL || HAS_CURVE
// A step from one point of a quarter ellipse, given on the unit circle, towards that nearest to
// `point`. It finds the nearest point on the circle that best fits the ellipse there.
vec2 nearer_on_ellipse(vec2 nearest, vec2 point, vec2 radii) {
    vec2 focal = (radii.x - radii.y) * (radii.x + radii.y) * vec2(1.0, -1.0) / radii;
    vec2 center = focal * nearest * nearest * nearest;
    vec2 way = point - center;
    way *= length(radii * nearest - center) / max(length(way), 1e-6);
    return normalize(clamp((center + way) / radii, vec2(1e-6), vec2(1.0)));
}
#endif

#if HAS_OVAL
// The depth below a blunt ellipse's edge after one step, which is enough near the edge, and after all.
vec2 oval_depths(vec4 inside, int steps) {
    vec2 point = abs(inside.xy - inside.zw) * 0.5;
    vec2 radii = (inside.xy + inside.zw) * 0.5;
    vec2 nearest = normalize(point / radii + 1e-6);
    vec2 depths = vec2(0.0);
    for (int i = 0; i < steps; i++) {
        nearest = nearer_on_ellipse(nearest, point, radii);
        depths.y = dot(radii * nearest - point, normalize(nearest * radii.yx));
        depths.x = i == 0 ? depths.y : depths.x;
    }
    return depths;
}
#endif

#if HAS_ARC || HAS_CURVE
// What two edges that meet leave of a pixel, if each alone leaves `a` and `b`. `half_sweep` is the
// direction of half the angle between them.
vec4 wedge_of(vec4 a, vec4 b, vec2 half_sweep) {
    // Edges that face each other may cross one pixel, and then each takes a share of its own.
    bool are_facing = abs(half_sweep.x) > half_sweep.y;
    if (half_sweep.x > 0.0) return are_facing ? max(a + b - 1.0, vec4(0.0)) : min(a, b);
    return are_facing ? min(a + b, vec4(1.0)) : max(a, b);
}
#endif

#if HAS_ARC
float arc_coverage(Varyings v) {
    vec2 point = vec2(v.local.x, abs(v.local.y));
    float stroke = v.limits.w > 0.0 ? v.limits.w : 1e4;
    // How far the pixel lies inside the outer edge, and inside each end.
    float depth = v.limits.z - length(point);
    vec2 ends = point.x * v.limits.y + vec2(-point.y, point.y) * v.limits.x;
    vec2 sides = clamp(ends + 0.5, 0.0, 1.0);
    float wedge = wedge_of(sides.xxxx, sides.yyyy, v.limits.xy).x;
    if (kind_of(v.meta) == KIND_ROUND_ARC) {
        // Past its end, it is all that lies near the end of its middle line.
        if (ends.x < 0.0) depth = stroke * 0.5 - length(point - v.limits.xy * (v.limits.z - stroke * 0.5));
        wedge = 1.0;
    }
    return (clamp(depth + 0.5, 0.0, 1.0) - clamp(depth + 0.5 - stroke, 0.0, 1.0)) * wedge;
}
#endif

#if HAS_BOX
// How much of a pixel a rounded box covers. It is exact for square corners, however thin the box.
// `corner` is how far the pixel lies inside the two edges of the corner that may be round.
float box_coverage(vec4 inside, vec2 corner, float radius) {
    vec4 reach = min(inside, vec4(0.5));
    vec2 span = max(reach.xy + reach.zw, vec2(0.0));
    float coverage = span.x * span.y;

    // The way out from the centre of the nearest corner's arc.
    vec2 outward = radius - corner;
    if (HAS_ROUND == 1 && min(min(outward.x, outward.y), radius) > 0.0) {
        coverage = min(coverage, max(radius - length(outward) + 0.5, 0.0));
    }
    return coverage;
}

// How much of a pixel the shape covers, and what share of that is its border.
vec2 shape_coverage(Varyings v) {
    float radius = v.limits.x;
    vec2 corner = min(v.local.xy, v.local.zw);
#if HAS_SEGMENT
    // One end of a segment may be round, and the other not.
    bool is_last = v.local.z - v.limits.y < v.local.x - v.limits.x;
    radius = is_last ? v.limits.y : radius;
    corner.x = is_last ? v.local.z : v.local.x;
#endif
    vec2 coverage = vec2(box_coverage(v.local, corner, radius), 0.0);
    // What an ellipse leaves of its box, and of what lies within its ring.
    vec2 oval = vec2(1.0);
#if HAS_OVAL
    if (is_oval(kind_of(v.meta))) {
        int steps = HAS_RING == 1 && v.limits.z > 0.0 ? 3 : 1;
        oval = max(oval_depths(v.local, steps) + vec2(0.5, 0.5 - v.limits.z), vec2(0.0));
    }
    coverage.x = min(coverage.x, oval.x);
#endif
#if HAS_RING
    if (v.limits.z > 0.0) {
        float width = v.limits.z;
        float ring = max(coverage.x - min(box_coverage(v.local - width, corner - width, radius - width), oval.y), 0.0);
        coverage = is_bordered(kind_of(v.meta)) ? vec2(coverage.x, ring / max(coverage.x, 1e-6)) : vec2(ring, 0.0);
    }
#endif
    return coverage;
}
#endif
