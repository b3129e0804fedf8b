// The coverage of the shapes in wide records (src/canvas/figure.rs), for the fragment stage.
//
// A figure's own plane has the pixels across for its unit on both axes, so a circle is round there
// under any transform. `insets` are depths below the outline, and each gets its own coverage.

#if HAS_FIGURE

// The coverage behind an edge that is `depth` away along the unit vector `normal`.
vec4 edge_coverage(Varyings v, vec4 depth, vec2 normal) {
    vec2 slope = vec2(normal.x, normal.y / v.form.x);
    float steepness = dot(slope, slope) + 2.0 * slope.x * slope.y * v.form.w;
    return clamp(depth / sqrt(max(steepness, 1e-30)) + 0.5, vec4(0.0), vec4(1.0));
}

// The same for a disc of `radius`, `outward` from its centre.
vec4 disc_coverage(Varyings v, vec4 radius, vec2 outward) {
    float reach = length(outward);
    return edge_coverage(v, radius - reach, reach > 1e-6 ? outward / reach : vec2(1.0, 0.0));
}

// The exact coverage between two parallel edges, however close they are.
vec4 span_coverage(vec2 inside, vec4 insets) {
    return max(min(inside.x - insets, vec4(0.5)) + min(inside.y - insets, vec4(0.5)), vec4(0.0));
}

// What the rounded corners at the top or the bottom leave. A radius may be more than half a side,
// so the nearest corner is not always the one that counts.
vec4 corners_coverage(Varyings v, vec4 insets, vec2 radii, float inside, float down) {
    bool is_left = v.local.x < radii.x;
    float radius = is_left ? radii.x : radii.y;
    vec2 outward = radius - vec2(is_left ? v.local.x : v.local.z, inside / v.form.x);
    if (min(outward.x, outward.y) <= 0.0) return vec4(1.0);
    vec4 rounded = disc_coverage(v, radius - insets, outward * vec2(is_left ? -1.0 : 1.0, down));
    return max(rounded, step(vec4(radius), insets));
}

#endif

#if HAS_CURVE
vec4 ellipse_coverage(Varyings v, vec4 insets, vec2 point, vec2 radii) {
    vec2 nearest = vec2(0.70710678);
    for (int i = 0; i < 4; i++) nearest = nearer_on_ellipse(nearest, abs(point), radii);
    vec2 normal = normalize(nearest * radii.yx);
    float depth = dot(radii * nearest - abs(point), normal);
    normal.x = point.x * point.y < 0.0 ? -normal.x : normal.x;
    return edge_coverage(v, depth - insets, normal);
}

// The direction of the arc's end on the `side` (1 or -1) of its middle.
vec2 arc_end(Varyings v, float side) {
    return v.limits.xy * v.limits.z + vec2(-v.limits.y, v.limits.x) * v.limits.w * side;
}

// The coverage of the wedge between the arc's ends.
vec4 wedge_coverage(Varyings v, vec4 insets, vec2 point) {
    vec2 first = arc_end(v, -1.0).yx * vec2(-1.0, 1.0);
    vec2 last = arc_end(v, 1.0).yx * vec2(1.0, -1.0);
    vec4 a = edge_coverage(v, dot(point, first) - insets, first);
    vec4 b = edge_coverage(v, dot(point, last) - insets, last);
    return wedge_of(a, b, v.limits.zw);
}

// An arc with round ends is all that lies near its middle line.
vec4 round_arc_coverage(Varyings v, vec4 insets, vec2 point, float radius) {
    float reach = length(point);
    vec2 nearest = arc_end(v, point.y * v.limits.x > point.x * v.limits.y ? 1.0 : -1.0);
    if (dot(point, v.limits.xy) > reach * v.limits.z) nearest = point / reach;
    vec2 outward = point - nearest * (radius - v.form.y * 0.5);
    float away = length(outward);
    return edge_coverage(v, v.form.y * 0.5 - insets - away, away > 1e-3 ? outward / away : nearest);
}

#endif

#if HAS_SHADOW
#define SHADOW_REACH 3.0
#define SHARPEST 0.3

// The share of a normal distribution below `x` deviations, within 0.0003 (Abramowitz and Stegun,
// 7.1.27).
vec4 below(vec4 x) {
    vec4 a = min(abs(x), vec4(8.0)) * 0.70710678;
    vec4 sum = 1.0 + a * (0.278393 + a * (0.230389 + a * (0.000972 + a * 0.078108)));
    sum *= sum;
    return 0.5 + sign(x) * (0.5 - 0.5 / (sum * sum));
}

// How much of a shadow the rounding of one corner takes away. Both arguments are in deviations.
float shadow_notch(vec2 inside, vec2 radius) {
    vec2 beyond = inside - radius;
    if (radius.x <= 0.0 || max(beyond.x, beyond.y) >= SHADOW_REACH) return 0.0;
    // It is summed in eight strips, which run the way that crosses the curve more squarely.
    if (beyond.x * radius.y * radius.y > beyond.y * radius.x * radius.x) {
        inside = inside.yx;
        radius = radius.yx;
    }
    float start = max(inside.y - SHADOW_REACH, 0.0);
    float strip = max(min(inside.y + SHADOW_REACH, radius.y) - start, 0.0) / 8.0;
    float outside = below(vec4(-inside.x)).x;
    float notch = 0.0;
    for (int i = 0; i < 2; i++) {
        vec4 top = start + (vec4(0.0, 1.0, 2.0, 3.0) + float(i * 4)) * strip;
        vec4 row = (top + strip * 0.5) / radius.y;
        vec4 width = radius.x * (1.0 - sqrt(max(row * (2.0 - row), vec4(0.0))));
        vec4 weight = below(top + strip - inside.y) - below(top - inside.y);
        notch += dot(weight, below(width - inside.x) - outside);
    }
    return notch;
}

float shadow_coverage(Varyings v) {
    vec2 aspect = vec2(1.0, v.form.x);
    vec2 deviation = max(v.form.y * aspect, vec2(SHARPEST));
    vec4 inside = v.local / deviation.xyxy - SHADOW_REACH;
    vec4 shares = below(inside);
    vec2 span = shares.xy + shares.zw - 1.0;
    vec2 unit = aspect / deviation;
    float notches = shadow_notch(inside.xy, v.limits.x * unit)
        + shadow_notch(inside.zy, v.limits.y * unit)
        + shadow_notch(inside.zw, v.limits.z * unit)
        + shadow_notch(inside.xw, v.limits.w * unit);
    return max(span.x * span.y - notches, 0.0);
}

#endif

#if HAS_FIGURE
// How much of a pixel the figure covers, and what share of that is its border.
vec2 figure_coverage(Varyings v) {
    float stroke = v.form.y;
    float border = v.form.z;
    vec4 insets = vec4(0.0, border, stroke - border, stroke);
    vec2 unit = vec2(0.5, 0.5 / v.form.x);
    vec2 point = (v.local.xy - v.local.zw) * unit;
    vec2 radii = max((v.local.xy + v.local.zw) * unit, vec2(1e-4));

    vec4 levels = span_coverage(v.local.xz, insets) * span_coverage(v.local.yw, insets * v.form.x);
    vec2 wedge = vec2(1.0);
#if HAS_CURVE
    if (kind_of(v.meta) == KIND_ROUND_ARC) {
        levels = round_arc_coverage(v, insets, point, radii.x);
    } else if (kind_of(v.meta) == KIND_ARC) {
        levels = min(levels, disc_coverage(v, radii.x - insets, point));
        wedge = wedge_coverage(v, insets, point).xy;
    } else if (kind_of(v.meta) == KIND_OVAL) {
        levels = min(levels, ellipse_coverage(v, insets, point, radii));
    } else
#endif
    {
        levels = min(levels, corners_coverage(v, insets, v.limits.xy, v.local.y, -1.0));
        levels = min(levels, corners_coverage(v, insets, v.limits.wz, v.local.w, 1.0));
    }

    // The whole, and what lies within the border.
    vec2 parts = max(stroke > 0.0 ? levels.xy - levels.wz : levels.xy, vec2(0.0)) * wedge;
    return vec2(parts.x, max(parts.x - parts.y, 0.0) / max(parts.x, 1e-6));
}
#endif
