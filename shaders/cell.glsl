// The coverage of the cells of paths (src/canvas/path/cells.rs), for the fragment stage. A cell
// knows all of a path that can reach its pixels, so each pixel is drawn once.

#if HAS_PAGED_AREA || HAS_STROKE
// The two 16-bit numbers at an address of the cell's page.
vec2 page_word(Varyings v, int address) {
    vec4 bytes = fetch_slot(slot_of(v.meta), ivec2(address & 1023, address >> 10));
    return floor(bytes.xz * 255.0 + bytes.yw * 65280.0 + 0.5);
}
#endif

#if HAS_AREA || HAS_PAGED_AREA
// What four sides add to the signed area of a polygon within the pixel from (0, 0) to (1, 1).
vec4 side_areas(vec4 x0, vec4 y0, vec4 x1, vec4 y1) {
    vec4 rise = y1 - y0;
    vec4 slope = (x1 - x0) * rise / (rise * rise + 1e-12);
    vec4 from = clamp(y0, 0.0, 1.0);
    vec4 to = clamp(y1, 0.0, 1.0);
    x1 = x0 + (to - y0) * slope;
    x0 += (from - y0) * slope;
    // The mean of x, held within the pixel, over a range that is never empty.
    vec4 low = min(x0, x1) - 1.0 / 2048.0;
    vec4 high = max(x0, x1) + 1.0 / 2048.0;
    vec4 left = clamp(low, 0.0, 1.0);
    vec4 right = clamp(high, 0.0, 1.0);
    vec4 sum = (right - left) * (right + left) * 0.5 + (max(high, 1.0) - max(low, 1.0));
    return (to - from) * sum / max(high - low, 1e-6);
}

// How much of a pixel is covered and what share of that is border, from the signed areas of the
// whole and of what lies within the border.
vec2 with_border(vec2 areas, bool has_border) {
    areas = min(abs(areas), vec2(1.0));
    return vec2(areas.x, has_border ? max(areas.x - areas.y, 0.0) / max(areas.x, 1e-6) : 0.0);
}
#endif

#if HAS_AREA
vec2 area_coverage(Varyings v) {
    // The groups of four points of the whole, and of both polygons; the steps to a pixel, in
    // sixty-fourths; and whether there is a border.
    ivec4 counts = ivec4(v.ramp + 0.5);
    float unit = 1.0 / float(counts.z * 64);
    vec2 pixel = floor(v.local.xy);
    vec2 areas = vec2(0.0);
    vec2 last = vec2(0.0);
    for (int group = 0; group < counts.y; group++) {
        vec4 points = group == 0 ? v.form : group == 1 ? v.limits : group == 2 ? v.color1 : v.mapping;
        vec4 y = floor(points / 4096.0);
        vec4 x = (points - y * 4096.0) * unit - pixel.x;
        y = y * unit - pixel.y;
        // A polygon begins with the side from its last point.
        if (group == 0 || group == counts.x) {
            int end = (group == 0 ? counts.x : counts.y) - 1;
            float point = end == 0 ? v.form.w : end == 1 ? v.limits.w : end == 2 ? v.color1.w : v.mapping.w;
            float row = floor(point / 4096.0);
            last = vec2(point - row * 4096.0, row) * unit - pixel;
        }
        float area = dot(side_areas(vec4(last.x, x.xyz), vec4(last.y, y.xyz), x, y), vec4(1.0));
        areas += group < counts.x ? vec2(area, 0.0) : vec2(0.0, area);
        last = vec2(x.w, y.w);
    }
    return with_border(areas, counts.w > 0);
}
#endif

#if HAS_PAGED_AREA
// Each polygon ends with its first point. A cell with no points is covered wholly.
vec2 paged_area_coverage(Varyings v) {
    // The first word, the first of the second polygon, the end, and whether there is a border.
    ivec4 words = ivec4(v.form);
    vec2 pixel = floor(v.local.xy);
    vec2 areas = vec2(words.x == words.z ? 1.0 : 0.0, 0.0);
    vec2 last = vec2(0.0);
    for (int at = words.x; at < words.z; at++) {
        vec2 point = page_word(v, at) / 64.0 - pixel;
        if (at == words.x || at == words.y) last = point;
        float area = side_areas(vec4(last.x), vec4(last.y), vec4(point.x), vec4(point.y)).x;
        areas += at < words.y ? vec2(area, 0.0) : vec2(0.0, area);
        last = point;
    }
    return with_border(areas, words.w > 0);
}
#endif

#if HAS_STROKE
// Follows the steps of src/path/stroke_cells.rs. Each finishes the line before it, and the join or
// the cap between the two.
float stroke_coverage(Varyings v) {
    float radius = v.limits.z;
    float miter_limit = abs(v.limits.w);
    bool has_round_caps = v.limits.w < 0.0;

    // From the pen to the pixel.
    vec2 way = floor(v.local.xy) + 0.5 - v.limits.xy;
    vec2 heading = vec2(0.0);
    bool was_line = false;
    bool has_heading = false;
    // What the start of the last line leaves of the pixel.
    float begun = 0.0;

    float total = 0.0;
    float greatest = 0.0;
    vec2 facing = vec2(0.0);
    for (int at = int(v.form.x); at < int(v.form.z) && total < 0.999; at++) {
        vec2 word = page_word(v, at);
        bool is_line = word.x < 32768.0;
        bool is_marked = word.y >= 32768.0;
        vec2 stride = (word - vec2(is_line ? 16384.0 : 49152.0, is_marked ? 49152.0 : 16384.0)) / 256.0;
        vec2 onward = stride * inversesqrt(dot(stride, stride) + 1e-12);

        // A cap is a join that turns right round.
        vec2 arrives = has_heading ? heading : -onward;
        vec2 leaves = is_line ? onward : -heading;
        bool is_cap = !(has_heading && is_line);
        bool has_join = is_line || (was_line && !is_marked);
        bool is_round = is_cap ? has_round_caps : is_marked;
        float past = dot(way, arrives);
        float along = dot(way, leaves);

        vec2 outward = way - arrives * min(past, 0.0);
        float away = length(outward);
        float aside = max(abs(arrives.x * way.y - arrives.y * way.x), abs(leaves.x * way.y - leaves.y * way.x));
        float depth = radius - (past < 0.0 || is_round ? away : aside);
        float coverage = clamp(depth + 0.5, 0.0, min(2.0 * radius, 1.0));

        // The edge across a bevel or a straight cap. `bend` is the cosine of half the turn.
        float bend_squared = max(0.5 + 0.5 * dot(arrives, leaves), 0.0);
        float bend = sqrt(bend_squared);
        float beyond = (past - along) * 0.5 * inversesqrt(max(1.0 - bend_squared, 1e-6));
        bool is_cut = has_join && !is_round && bend * miter_limit < 1.0;
        float left = is_cut ? clamp(radius * bend - beyond + 0.5, 0.0, 1.0) : 1.0;
        coverage = is_cap ? coverage * left : min(coverage, left);
        coverage *= past < 0.0 ? begun : has_join && along < 0.001 ? 1.0 : 0.0;

        // Two edges that face the same way hide each other, and two that face each other add up.
        outward /= max(away, 1e-6);
        float most = max(coverage, greatest);
        float apart = 0.5 - 0.5 * dot(outward, facing);
        total = max(total, most + apart * min(min(coverage, greatest), 1.0 - most));
        facing = coverage > greatest ? outward : facing;
        greatest = most;

        begun = is_line && along >= 0.0 ? left : 0.0;
        was_line = is_line;
        has_heading = is_line || is_marked;
        heading = onward;
        way -= stride;
    }
    return total;
}
#endif
