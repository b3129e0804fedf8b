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
#define JOINT_BUTT_CAP 2
#define BAND_NON_ZERO 1.0
#define BAND_EVEN_ODD 2.0

// How far the pixels lie from a point in the direction `way`. `offset` leads from it to the first of them.
vec4 along(vec2 offset, vec2 way) {
    return dot(offset, way) + ROWS * dot(v_pen.yz, way);
}

// Device pixels to a unit of the pen's space, across an edge with this normal.
float density(vec2 normal) {
    vec2 slope = v_pen.xy * normal.x + v_pen.yz * normal.y;
    return inversesqrt(dot(slope, slope));
}

vec2 heading(vec2 from, vec2 to) {
    vec2 way = to - from;
    return way * inversesqrt(max(dot(way, way), 1e-30));
}

vec2 right_of(vec2 way) {
    return vec2(-way.y, way.x);
}

// The coverage of a straight band, `aside` from its middle. A stroke that is thinner than a pixel fades.
vec4 band_coverage(vec4 aside, float unit) {
    return clamp((v_pen.w - abs(aside)) * unit + 0.5, 0.0, v_band.z > 0.0 ? 1.0 : min(2.0 * v_pen.w * unit, 1.0));
}

// The sides of a sharp turn meet its cut at a right angle, and those of a slight one run along it.
vec4 cut_off(vec4 coverage, vec4 cut, float cosine) {
    return cosine < -0.5 ? coverage * cut : min(coverage, cut);
}

// Each step finishes one side, and the join or the cap at its end. A cap is a join that turns right back.
void MAIN() {
    vec2 pixel = floor(v_pixel) * vec2(1.0, 4.0) + 0.5;
    pixel = v_pen.xy * pixel.x + v_pen.yz * pixel.y;
    float radius = v_pen.w;
    int joints = int(v_start.w + 0.5);
    vec4 xs = v_xs;
    vec4 ys = v_ys;

    // An edge with the area on both its sides has no border. The winding steps up from its left to its
    // right, so these say on which side of an edge each pixel may get one.
    vec4 area = vec4(1.0);
    vec4 on_right = vec4(1.0);
    vec4 on_left = vec4(1.0);
    if (v_band.z > 0.0) {
        vec4 winding = texelFetch(area_page, ivec2(gl_FragCoord.xy - vec2(v_band.w, 0.0)), 0) + v_band.y;
        area = filled(winding, v_band.z > BAND_NON_ZERO + 0.5);
        if (v_band.z < BAND_EVEN_ODD - 0.5) {
            on_right = step(abs(winding - 0.01), vec4(1.0));
            on_left = step(abs(winding + 0.01), vec4(1.0));
        }
    }

    vec2 point = v_start.xy;
    vec2 arrives = heading(v_neighbors.xy, point);
    vec4 aside = along(pixel - point, right_of(arrives));
    vec4 line = band_coverage(aside, density(right_of(arrives)));
    // The same, from the start of the side on.
    vec4 body = line * step(0.0, along(pixel - v_neighbors.xy, arrives));
    // The side before it: its coverage, and its normal towards the pixels times this side's own.
    vec4 before = vec4(0.0);
    vec4 facing = vec4(0.0);
    vec4 total = vec4(0.0);
    for (float joint = 0.0; joint < v_start.z + 0.5; joint += 1.0) {
        vec2 offset = pixel - point;
        vec2 leaves = heading(point, vec2(xs.x, ys.x));
        float cosine = dot(arrives, leaves);
        vec4 is_past = step(0.0, along(offset, arrives));
        vec4 onward = along(offset, leaves);
        vec4 next_aside = along(offset, right_of(leaves));
        vec4 next_line = band_coverage(next_aside, density(right_of(leaves)));

        vec4 join = min(line, next_line);
        // What a bevel or a straight cap leaves.
        vec4 cut = vec4(1.0);
        if (has(joints, JOINT_ROUND)) {
            vec4 x = offset.x + ROWS * v_pen.y;
            vec4 y = offset.y + ROWS * v_pen.z;
            vec4 away = sqrt(x * x + y * y);
            vec4 across = x * v_pen.x + y * v_pen.y;
            vec4 down = x * v_pen.y + y * v_pen.z;
            vec4 unit = (away + 1e-6) * inversesqrt(across * across + down * down + 1e-12);
            join = min(join, max((radius - away) * unit + 0.5, 0.0));
        } else if (cosine < v_band.x || has(joints, JOINT_BUTT_CAP)) {
            vec2 outward = heading(leaves, arrives);
            float depth = radius * abs(dot(outward, right_of(arrives)));
            cut = clamp((depth - along(offset, outward)) * density(outward) + 0.5, 0.0, 1.0);
        }
        vec4 coverage = cut_off(mix(body, join * step(onward, vec4(1e-3)), is_past), cut, cosine);
        coverage *= mix(on_left, on_right, step(0.0, aside + next_aside * is_past));

        // Two edges that face the same way hide each other, and two that face each other add up. The side
        // before the first counts only for that, as its own start is not known here.
        vec4 most = max(coverage, before);
        vec4 more = (0.5 - 0.5 * facing * sign(aside)) * min(min(coverage, before), 1.0 - most) * (1.0 - is_past);
        total = max(total, mix(coverage * max(is_past, min(joint, 1.0)), most + more, step(0.004, more)));

        before = coverage * (1.0 - is_past);
        facing = sign(aside) * cosine;
        body = cut_off(next_line, cut, cosine) * step(0.0, onward);
        line = next_line;
        aside = next_aside;
        arrives = leaves;
        point = vec2(xs.x, ys.x);
        xs = vec4(xs.yzw, v_neighbors.z);
        ys = vec4(ys.yzw, v_neighbors.w);
        joints = joints >> 2;
    }
    // Where a pixel's centre is outside its area, a band takes the outermost of what is in.
    output_color = mix(total, min(1.0 - area + radius, vec4(1.0)), step(area, vec4(0.499)));
}
#endif
