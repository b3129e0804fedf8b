// The vertex stage of the coverage pages: from `Edges` (src/stream/coverage.rs) to a corner of their
// texels. It hands on points that count from the first pixel of those, in the pen's space if there is one.

vec2 handed_on(vec2 point) {
#if !HAS_AREA_PAGE
    point -= a_points2.zw;
    return a_pen.xy * point.x + a_pen.yz * point.y;
#else
    // Half floats then add the widths of the sides in a column exactly, so the inside is wholly in.
    return vec2(floor(point.x * 256.0 + 0.5) / 256.0, point.y) - a_points2.zw;
#endif
}

#if HAS_BORDER_PAGE
// How far a band reaches past a corner: to its miter, or at a sharper turn than a right angle, by its depth.
// There it ends softly, so at a slighter turn it reaches a little farther.
vec4 overhangs(vec4 cosines) {
    cosines = max(cosines, 0.0);
    return a_pen.w * sqrt(max(1.0 - cosines, 0.0) / (1.0 + cosines)) + 0.5 * cosines * cosines;
}

// The band of a side is a rectangle in the pen's space. Each vec4 holds a value for each of the four sides.
void hand_on_bands(vec4 from_xs, vec4 from_ys, vec4 xs, vec4 ys, vec4 neighbors) {
    vec4 lengths = sqrt((xs - from_xs) * (xs - from_xs) + (ys - from_ys) * (ys - from_ys) + 1e-30);
    vec4 across = (xs - from_xs) / lengths;
    vec4 down = (ys - from_ys) / lengths;
    vec2 arrives = heading(neighbors.xy, vec2(from_xs.x, from_ys.x));
    vec2 leaves = heading(vec2(xs.w, ys.w), neighbors.zw);
    vec4 before = overhangs(across * vec4(arrives.x, across.xyz) + down * vec4(arrives.y, down.xyz));
    vec4 after = overhangs(across * vec4(across.yzw, leaves.x) + down * vec4(down.yzw, leaves.y));
    v_across = across;
    v_down = down;
    v_half_lengths = 0.5 * (lengths + before + after);
    v_middles = across * from_xs + down * from_ys + 0.5 * (lengths - before + after);
    v_asides = across * from_ys - down * from_xs;
    vec4 slope_xs = a_pen.y * across - a_pen.x * down;
    vec4 slope_ys = a_pen.z * across - a_pen.y * down;
    v_densities = inversesqrt(slope_xs * slope_xs + slope_ys * slope_ys + 1e-30);
}
#endif

void MAIN() {
    vec2 texel = vec2(gl_VertexID == 1 || gl_VertexID == 2 ? a_texels.z : a_texels.x, gl_VertexID < 2 ? a_texels.y : a_texels.w);
    gl_Position = vec4(texel * UNIFORM(U_PROJECTION).xy + UNIFORM(U_PROJECTION).zw, 0.0, 1.0);
    v_pixel = texel - a_texels.xy;
    vec2 start = handed_on(a_points0.xy);
    vec4 second = vec4(handed_on(a_points0.zw), handed_on(a_points1.xy));
    vec4 last = vec4(handed_on(a_points1.zw), handed_on(a_points2.xy));
    // Where each of the four sides ends, and 1 for those that count.
    vec4 xs = vec4(second.xz, last.xz);
    vec4 ys = vec4(second.yw, last.yw);
    vec4 counts = step(vec4(0.5, 1.5, 2.5, 3.5), vec4(a_form.x));
#if HAS_AREA_PAGE
    // For the pixels that lie below all the sides: how low those reach, and the x at which they end.
    vec4 lows = max(mix(vec4(start.y), ys, counts), start.y);
    v_start = vec4(start, a_form.x, max(max(lows.x, lows.y), max(lows.z, lows.w)));
    v_xs = vec4(xs.xyz, dot(xs, counts - vec4(counts.yzw, 0.0)));
    v_ys = ys;
#else
    vec4 neighbors = vec4(handed_on(a_neighbors.xy), handed_on(a_neighbors.zw));
    v_pen = a_pen;
    v_band = vec4(a_limits, a_band);
#endif
#if HAS_STROKE_PAGE
    v_start = vec4(start, a_form);
    v_xs = xs;
    v_ys = ys;
    v_neighbors = neighbors;
#endif
#if HAS_BORDER_PAGE
    hand_on_bands(vec4(start.x, xs.xyz), vec4(start.y, ys.xyz), xs, ys, neighbors);
    v_half_lengths *= counts;
#endif
}
