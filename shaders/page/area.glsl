// The fragment stage of the page of areas (src/stream/coverage.rs). A fragment of a page is four pixels, one
// below the other, so each vec4 here holds a value for each of them.

#define ROWS vec4(0.0, 1.0, 2.0, 3.0)

#if HAS_AREA_PAGE || HAS_SECTOR
// What the side between two points adds to the winding of the pixels, whose corner is the origin: the
// share of each that lies below it, with the sign of its way along x.
vec4 summed_area(vec2 from, vec2 to) {
    vec2 xs = clamp(vec2(from.x, to.x), 0.0, 1.0);
    vec2 ys = from.y + (xs - from.x) * ((to.y - from.y) / (to.x == from.x ? 1.0 : to.x - from.x));
    float span = max(abs(ys.y - ys.x), 1e-3);
    // The mean of the height below the side, which runs over `span` up to `most` and is held within the pixel.
    vec4 most = ROWS + (1.0 - min(ys.x, ys.y));
    vec4 high = clamp(most, 0.0, 1.0);
    vec4 low = clamp(most - span, 0.0, 1.0);
    return ((high - low) * (high + low) * (0.5 / span) + clamp((most - 1.0) / span, 0.0, 1.0)) * (xs.y - xs.x);
}
#endif

#if HAS_AREA_PAGE
void MAIN() {
    vec2 corner = floor(v_pixel) * vec2(1.0, 4.0);
    vec2 from = v_start.xy - corner;
    vec4 xs = v_xs - corner.x;
    vec4 ys = v_ys - corner.y;
    // Below all its sides, only the two ends count.
    bool is_below = corner.y >= v_start.w;
    vec4 winding = vec4(is_below ? clamp(xs.w, 0.0, 1.0) - clamp(from.x, 0.0, 1.0) : 0.0);
    for (float side = is_below ? 4.0 : 0.5; side < v_start.z; side += 1.0) {
        winding += summed_area(from, vec2(xs.x, ys.x));
        from = vec2(xs.x, ys.x);
        xs = xs.yzww;
        ys = ys.yzww;
    }
    output_color = winding;
}
#endif
