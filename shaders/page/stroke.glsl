// The fragment stage of the page of strokes, for strokes and for borders. Each vec4 holds a value for four
// pixels, as on the page of areas. The sides are not in a loop, which would take a weak GPU twice as long.

#if !HAS_AREA_PAGE
// Makes a distance into a hard edge.
#define HARD 4096.0

// The first of the pixels, in the pen's space.
vec2 pixel;

vec2 right_of(vec2 way) {
    return vec2(-way.y, way.x);
}

void find_pixel() {
    vec2 centre = floor(v_pixel) * vec2(1.0, 4.0) + 0.5;
    pixel = v_pen.xy * centre.x + v_pen.yz * centre.y;
}
#endif

#if HAS_STROKE_PAGE
// As `Joint` in src/stream/coverage.rs, in which each is a bit.
#define JOINT_ROUND 1
#define JOINT_CAP 2

// How far the pixels lie from `point` in the direction `way`.
vec4 along(vec2 point, vec2 way) {
    return dot(pixel - point, way) + ROWS * dot(v_pen.yz, way);
}

// Device pixels to a unit of the pen's space, across an edge with this normal.
float density(vec2 normal) {
    vec2 slope = v_pen.xy * normal.x + v_pen.yz * normal.y;
    return inversesqrt(dot(slope, slope));
}

// Where one side ends and the next begins. A cap is a joint that turns right back.
struct Joint {
    vec2 leaves;
    float cosine;
    // 1 or 0.
    float is_round;
    // How far the pixels lie past the end of the first side, and along and to the right of the second.
    vec4 past;
    vec4 onward;
    vec4 aside;
    // What a bevel or a straight cap leaves of them.
    vec4 cut;
};

Joint joint_at(int index, vec2 arrives, vec2 point, vec2 next) {
    int kind = int(v_start.w + 0.5) >> (2 * index);
    Joint j;
    j.leaves = heading(point, next);
    j.cosine = dot(arrives, j.leaves);
    j.is_round = float(kind & JOINT_ROUND);
    j.past = along(point, arrives);
    j.onward = along(point, j.leaves);
    j.aside = along(point, right_of(j.leaves));
    j.cut = vec4(1.0);
    if (!has(kind, JOINT_ROUND) && (has(kind, JOINT_CAP) || j.cosine < v_band.x)) {
        vec2 outward = heading(j.leaves, arrives);
        float unit = density(outward);
        float depth = v_pen.w * abs(dot(outward, right_of(arrives)));
        j.cut = clamp((depth * unit + 0.5) - along(point, outward * unit), 0.0, 1.0);
    }
    return j;
}

// A side has its own rectangle, and what lies on its side of the miters.
vec4 side_coverage(Joint from, Joint to) {
    vec4 away = abs(from.aside);
    if (from.is_round + to.is_round > 0.0) {
        vec4 beyond = max(max(from.onward * -from.is_round, to.past * to.is_round), 0.0);
        away = sqrt(away * away + beyond * beyond);
    }
    vec4 inside = min(from.onward + max(from.past, 0.0), max(-to.onward, 0.0) - to.past);
    vec4 cut = min(min(from.cut, to.cut), inside * HARD + 2.0);
    // A stroke that is thinner than a pixel fades.
    float unit = density(right_of(from.leaves));
    return clamp(min((v_pen.w * unit + 0.5) - away * unit, cut * min(2.0 * v_pen.w * unit, 1.0)), 0.0, 1.0);
}

// Inside a sharp turn the edges of two sides face each other, and each adds its own share of a pixel.
vec4 together(vec4 first, vec4 second, Joint from, Joint between, Joint to) {
    vec4 within = min(from.onward, -max(between.past, to.past));
    vec4 facing = step(0.0, min(from.aside * between.aside, within)) * -between.cosine;
    return max(second, min(first + second * facing, between.cut));
}

void MAIN() {
    find_pixel();
    vec4 second = vec4(v_xs.xy, v_ys.xy).xzyw;
    vec4 last = vec4(v_xs.zw, v_ys.zw).xzyw;
    Joint a = joint_at(0, heading(v_neighbors.xy, v_start.xy), v_start.xy, second.xy);
    Joint b = joint_at(1, a.leaves, second.xy, second.zw);
    vec4 total = side_coverage(a, b);
    if (v_start.z > 1.5) {
        Joint c = joint_at(2, b.leaves, second.zw, last.xy);
        vec4 side = side_coverage(b, c);
        total = max(total, together(total, side, a, b, c));
        if (v_start.z > 2.5) {
            Joint d = joint_at(3, c.leaves, last.xy, last.zw);
            vec4 next = side_coverage(c, d);
            total = max(total, together(side, next, b, c, d));
            if (v_start.z > 3.5) {
                Joint e = joint_at(4, d.leaves, last.zw, v_neighbors.zw);
                side = side_coverage(d, e);
                total = max(total, together(next, side, c, d, e));
            }
        }
    }
    output_color = total;
}
#endif

#if HAS_BORDER_PAGE
// How deep the pixels lie in the band of one side. Its `middle` is measured along its `way` and to the right
// of that. An edge with the area on both its sides has no border. The winding steps up from an edge's left
// to its right, so a pixel that is wholly in has one only on the side that its `sense` says.
vec4 band_depth(vec2 way, vec2 middle, float half_length, float density, vec4 sense) {
    vec4 onward = (dot(pixel, way) - middle.x) + ROWS * dot(v_pen.yz, way);
    vec4 aside = (dot(pixel, right_of(way)) - middle.y) + ROWS * dot(v_pen.yz, right_of(way));
    return min(min(v_pen.w - abs(aside), half_length - abs(onward)) * density, aside * sense + 1.0);
}

#define BAND(i) band_depth(vec2(v_across[i], v_down[i]), vec2(v_middles[i], v_asides[i]), v_half_lengths[i], v_densities[i], sense)

void MAIN() {
    find_pixel();
    vec4 winding = texelFetch(area_page, ivec2(gl_FragCoord.xy - vec2(v_band.w, 0.0)), 0) + v_band.y;
    vec4 area = filled(winding, v_band.z > 0.5);
    winding *= 1.0 - v_band.z;
    vec4 sense = winding * step(0.99, area) * HARD;
    vec4 depth = BAND(0);
    if (v_half_lengths.y > 0.0) depth = max(depth, BAND(1));
    if (v_half_lengths.z > 0.0) depth = max(depth, BAND(2));
    if (v_half_lengths.w > 0.0) depth = max(depth, BAND(3));
    // A pixel that is in twice has no border. Where its centre is outside, a band takes the outermost of it.
    vec4 band = (depth + 0.5) * step(abs(winding), vec4(1.01));
    output_color = mix(band, 1.0 - area + v_pen.w, step(area, vec4(0.499)));
}
#endif
