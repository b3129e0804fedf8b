// The fragment stage of the coverage pages (src/stream/coverage.rs). A fragment is four pixels, one below
// the other, so each vec4 here holds a value for each of them.

#define ROWS vec4(0.0, 1.0, 2.0, 3.0)

#if HAS_AREA_PAGE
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

void MAIN() {
    vec2 corner = floor(v_pixel) * vec2(1.0, 4.0);
    vec2 from = v_start.xy - corner;
    vec4 xs = v_xs - corner.x;
    vec4 ys = v_ys - corner.y;
    vec4 winding = vec4(0.0);
    for (float side = 0.5; side < v_start.z; side += 1.0) {
        winding += summed_area(from, vec2(xs.x, ys.x));
        from = vec2(xs.x, ys.x);
        xs = xs.yzww;
        ys = ys.yzww;
    }
    output_color = winding;
}
#else
// As `Joint` and `Band` in src/stream/coverage.rs.
#define JOINT_ROUND 1
#define JOINT_CAP 2
#define BAND_NON_ZERO 1.0
#define BAND_EVEN_ODD 2.0

// Makes a distance into a hard edge.
#define HARD 4096.0

// The pixels, in the pen's space.
vec4 pixel_x;
vec4 pixel_y;
// An edge with the area on both its sides has no border. The winding steps up from an edge's left to its
// right, so a pixel that is wholly in has one only on the side that its winding says, and one that is in
// twice has none. That holds where `aside * sense + allowance` is not negative.
vec4 sense;
vec4 allowance;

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

// Device pixels to a unit of the pen's space, across an edge with this normal.
float density(vec2 normal) {
    vec2 slope = v_pen.xy * normal.x + v_pen.yz * normal.y;
    return inversesqrt(dot(slope, slope));
}

vec2 heading(vec2 from, vec2 to) {
    vec2 way = to - from;
    return way * inversesqrt(dot(way, way) + 1e-30);
}

Joint joint_at(int index, vec2 arrives, vec2 point, vec2 next) {
    int kind = int(v_start.w + 0.5) >> (2 * index);
    vec4 x = pixel_x - point.x;
    vec4 y = pixel_y - point.y;
    Joint j;
    j.leaves = heading(point, next);
    j.cosine = dot(arrives, j.leaves);
    j.is_round = float(kind & JOINT_ROUND);
    j.past = x * arrives.x + y * arrives.y;
    j.onward = x * j.leaves.x + y * j.leaves.y;
    j.aside = y * j.leaves.x - x * j.leaves.y;
    j.cut = vec4(1.0);
    if (!has(kind, JOINT_ROUND) && (has(kind, JOINT_CAP) || j.cosine < v_band.x)) {
        vec2 outward = heading(j.leaves, arrives);
        float unit = density(outward);
        float depth = v_pen.w * abs(outward.x * arrives.y - outward.y * arrives.x);
        j.cut = clamp((depth * unit + 0.5) - x * (outward.x * unit) - y * (outward.y * unit), 0.0, 1.0);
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
    vec4 cut = min(min(from.cut, to.cut), min(inside * HARD + 2.0, from.aside * sense + allowance));
    // A stroke that is thinner than a pixel fades.
    float unit = density(vec2(-from.leaves.y, from.leaves.x));
    float most = v_band.z > 0.0 ? 1.0 : min(2.0 * v_pen.w * unit, 1.0);
    return clamp(min((v_pen.w * unit + 0.5) - away * unit, cut * most), 0.0, 1.0);
}

// Inside a sharp turn the edges of two sides face each other, and each adds its own share of a pixel.
vec4 together(vec4 first, vec4 second, Joint from, Joint between) {
    vec4 facing = step(0.0, from.aside * between.aside) * -between.cosine;
    return max(second, min(first + second * facing, between.cut));
}

// The sides are not in a loop, which would take a weak GPU twice as long.
void MAIN() {
    vec2 pixel = floor(v_pixel) * vec2(1.0, 4.0) + 0.5;
    pixel_x = dot(v_pen.xy, pixel) + ROWS * v_pen.y;
    pixel_y = dot(v_pen.yz, pixel) + ROWS * v_pen.z;
    vec4 area = vec4(1.0);
    sense = vec4(0.0);
    allowance = vec4(1.0);
    if (v_band.z > 0.0) {
        vec4 winding = texelFetch(area_page, ivec2(gl_FragCoord.xy - vec2(v_band.w, 0.0)), 0) + v_band.y;
        area = filled(winding, v_band.z > BAND_NON_ZERO + 0.5);
        if (v_band.z < BAND_EVEN_ODD - 0.5) {
            sense = winding * step(0.99, abs(winding)) * HARD;
            allowance = 1.0 - step(1.01, abs(winding)) * 1e30;
        }
    }

    vec4 second = vec4(v_xs.xy, v_ys.xy).xzyw;
    vec4 last = vec4(v_xs.zw, v_ys.zw).xzyw;
    Joint a = joint_at(0, heading(v_neighbors.xy, v_start.xy), v_start.xy, second.xy);
    Joint b = joint_at(1, a.leaves, second.xy, second.zw);
    vec4 total = side_coverage(a, b);
    if (v_start.z > 1.5) {
        Joint c = joint_at(2, b.leaves, second.zw, last.xy);
        vec4 side = side_coverage(b, c);
        total = max(total, together(total, side, a, b));
        if (v_start.z > 2.5) {
            Joint d = joint_at(3, c.leaves, last.xy, last.zw);
            vec4 next = side_coverage(c, d);
            total = max(total, together(side, next, b, c));
            if (v_start.z > 3.5) {
                side = side_coverage(d, joint_at(4, d.leaves, last.zw, v_neighbors.zw));
                total = max(total, together(next, side, c, d));
            }
        }
    }
    // Where a pixel's centre is outside its area, a band takes the outermost of what is in.
    output_color = mix(total, min(1.0 - area + v_pen.w, vec4(1.0)), step(area, vec4(0.499)));
}
#endif
