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

void MAIN() {
    vec2 texel = vec2(gl_VertexID == 1 || gl_VertexID == 2 ? a_texels.z : a_texels.x, gl_VertexID < 2 ? a_texels.y : a_texels.w);
    gl_Position = vec4(texel * UNIFORM(U_PROJECTION).xy + UNIFORM(U_PROJECTION).zw, 0.0, 1.0);
    v_pixel = texel - a_texels.xy;
    v_start = vec4(handed_on(a_points0.xy), a_form);
    vec4 second = vec4(handed_on(a_points0.zw), handed_on(a_points1.xy));
    vec4 last = vec4(handed_on(a_points1.zw), handed_on(a_points2.xy));
    v_xs = vec4(second.xz, last.xz);
    v_ys = vec4(second.yw, last.yw);
#if !HAS_AREA_PAGE
    v_neighbors = vec4(handed_on(a_neighbors.xy), handed_on(a_neighbors.zw));
    v_pen = a_pen;
    v_band = vec4(a_limits, a_band);
#endif
}
