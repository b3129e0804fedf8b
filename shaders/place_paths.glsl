// The vertex stage of the records of paths: segments, covers and sectors.

#if HAS_SEGMENT
// How a segment ends, as `End` in src/stream/record/narrow.rs.
#define END_ROUND 1
#define END_BUTT 2
#define END_OVERLAP 3

// The normal of the edge at an `end`, and how far past the end point that lies. `onward` is the way out
// along the segment. Where it meets a neighbour, it has no edge.
vec3 end_edge(int end, vec2 cut, vec2 onward, float radius) {
    vec2 way = cut * inversesqrt(dot(cut, cut) + 1e-9);
    vec2 turned = vec2(dot(way, onward), way.y * onward.x - way.x * onward.y);
    // The caps of a stretched pen are askew.
    if (end == END_BUTT) return vec3(vec2(way.y, -way.x) * sign(turned.y), 0.0);
    // At a turn of more than a right angle, it would cover the fringe of its neighbour's outer edge.
    if (end == END_OVERLAP && abs(turned.x) > abs(turned.y)) {
        return vec3(reflect(vec2(onward.y, -onward.x), way) * sign(turned.x * turned.y), radius);
    }
    return vec3(onward, end == END_ROUND ? radius : 1e4);
}

// A segment is shaded as a box.
Varyings place_segment(Varyings v, Record r, vec2 corner) {
    int number = number_of(r);
    int first = number & 3;
    int last = (number >> 2) & 3;
    float root = float(number >> 4) / 1024.0;
    float radius = root * root;
    float reach = radius + 0.5;
    vec4 cuts = (r.data - 32768.0) / 32.0;
    vec2 axis = normalize(r.rect.zw - r.rect.xy);
    vec3 start = end_edge(first, cuts.xy, -axis, radius);
    vec3 finish = end_edge(last, cuts.zw, axis, radius);

    bool is_last = corner.x > 0.5;
    int end = is_last ? last : first;
    vec2 way = corner * 2.0 - 1.0;
    vec2 offset = (is_last ? cuts.zw : cuts.xy) * way.y;
    if (dot(offset, offset) == 0.0 || (end == END_OVERLAP && dot(offset, axis) * way.x < 0.0)) {
        offset = turn(vec2(end == END_ROUND ? reach : 2.0 / SUBPIXELS, reach) * way, axis);
    } else if (end == END_BUTT) {
        offset += axis * way.x * 0.5 / max(abs(dot(is_last ? finish.xy : start.xy, axis)), 0.1);
    }
    v.position.xy = on_subpixel((is_last ? r.rect.zw : r.rect.xy) + offset);

    vec4 from_ends = v.position.xyxy - r.rect;
    v.local.x = start.z - dot(from_ends.xy, start.xy);
    v.local.z = finish.z - dot(from_ends.zw, finish.xy);
    float aside = dot(is_last ? from_ends.zw : from_ends.xy, vec2(-axis.y, axis.x));
    // The pixels of each row or column sum to a thin line's width only if its edges fade along that.
    float sharpness = mix(1.0 / max(abs(axis.x), abs(axis.y)), 1.0, min(2.0 * radius, 1.0));
    v.local.yw = (radius + vec2(aside, -aside)) * sharpness;
    v.limits = vec4(first == END_ROUND ? radius : 0.0, last == END_ROUND ? radius : 0.0, 0.0, 0.0);
    return v;
}
#endif

#if HAS_AREA || HAS_STROKE
// A cover of these `pixels`, whose cell begins at `texel`.
Varyings place_cover(Varyings v, vec4 pixels, vec2 corner, vec2 texel, float winding) {
    v.position.xy = pick(pixels, corner);
    v.local = vec4(texel * vec2(1.0, 4.0) + v.position.xy - pixels.xy, 0.0, 0.0);
    v.limits.xy = vec2(winding, pixels.z - pixels.x);
    return v;
}

Varyings place_narrow_cover(Varyings v, Record r, vec2 corner) {
    int high = int(r.meta.y);
    v.meta = int(r.meta.x) | ((high & (META_BORDERED >> 16)) << 16);
    v.mapping = premultiplied(bytes_of(r.data.zw), v.meta);
    float winding = float((high - (high & 32768) * 2) >> (META_WINDING_SHIFT - 16));
    return place_cover(v, r.rect, corner, r.data.xy, winding);
}

#if HAS_GRADIENT
Varyings place_gradient_cover(Varyings v, Record r, vec2 corner, int index) {
    v = place_cover(v, vec4(r.rect.xy, r.far.xy), corner, words_of(r.color3), r.extra.x);
    v.color2 = premultiplied(r.color2, v.meta);
    vec4 places = index < 2 ? r.params0 : r.params1;
    return place_gradient(v, r, has(index, 1) ? places.zw : places.xy);
}
#endif
#endif

#if HAS_SECTOR
// Its `local` is how far inside each of four sides it lies: its own two, and their neighbours.
Varyings place_sector(Varyings v, Record r) {
    v.position.xy = on_subpixel(v.position.xy);
    vec2 point = v.position.xy - r.far.xy;
    vec4 xs = vec4(r.params0.xz, r.params1.xz);
    vec4 ys = vec4(r.params0.yw, r.params1.yw);
    vec4 across = vec4(xs.yzw, r.extra.x) - xs;
    vec4 down = vec4(ys.yzw, r.extra.y) - ys;
    float sense = sign(xs.x * ys.y - ys.x * xs.y);
    vec4 lengths = sqrt(across * across + down * down);
    v.local = (across * (point.y - ys) - down * (point.x - xs)) * sense / max(lengths, 1e-6);
    if (lengths.w == 0.0) v.local.w = 1e4;
    v.color = r.color;
    v.ramp.xy = point;
    v.limits = r.params0;
    v.form = r.params1;
    v.color1 = vec4(r.extra, dot(words_of(r.color3), vec2(1.0, 1.0 / 65536.0)), sense);
    v.color2 = premultiplied(r.color2, v.meta);
    return v;
}
#endif
