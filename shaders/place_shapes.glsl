// The vertex stage of all that is anti-aliased in the shader.

// How far inside each edge of a box of `size` one corner of its half-pixel fringe is.
vec4 fringe(vec2 size, vec2 corner) {
    vec4 inside = vec4(corner, 1.0 - corner);
    return inside * (size.xyxy + 1.0) - 0.5;
}

#if HAS_BOX
Varyings place_shape(Varyings v, Record r, vec2 corner, float turns) {
    vec2 lengths = r.data.xz + r.data.yw / 65536.0;
    vec2 size = r.rect.zw - r.rect.xy;
    vec2 middle = r.rect.xy + size * 0.5;
    bool is_line = kind_of(v.meta) == KIND_LINE;
#if HAS_RING
    if (has(v.meta, META_BORDERED)) {
        vec2 high = floor(r.data.zw / 256.0);
        lengths = r.data.xy / 256.0;
        v.mapping = premultiplied(vec4(r.data.zw - high * 256.0, high).xzyw, v.meta);
    }
#endif
    v.limits = is_line ? vec4(0.0) : lengths.xxyy;

    if (is_line || turns != 0.0) {
        vec2 axis = is_line ? normalize(size) : direction(turns);
        size = is_line ? vec2(length(size), lengths.x) : size;
        v.position.xy = middle + turn((corner - 0.5) * (size + 1.0), axis);
        v.local = fringe(size, corner);
    } else {
        vec2 outer = pick(vec4(floor(r.rect.xy), ceil(r.rect.zw)), corner);
        v.position.xy = IN_VIEW(outer);
        v.local = vec4(v.position.xy - r.rect.xy, r.rect.zw - v.position.xy);
    }
    return v;
}
#endif

#if HAS_SEGMENT
// How a segment ends, as `End` in src/path/segments.rs.
#define END_MITER 0
#define END_ROUND 1
#define END_BUTT 2
#define END_OVERLAP 3

// How far past the end point its edge lies. Where it meets a neighbour, it has none.
float end_depth(int end, float radius) {
    return end == END_BUTT ? 0.0 : end == END_ROUND ? radius : 1e4;
}

// A segment is shaded as a box. Neighbours find the corners that they share from the same numbers,
// so no pixel between them is missed or drawn twice.
Varyings place_segment(Varyings v, Record r, vec2 corner, float turns) {
    float radius = turns * 2048.0;
    float reach = radius + 0.5;
    int first = (v.meta >> META_ENDS_SHIFT) & 3;
    int last = (v.meta >> (META_ENDS_SHIFT + 2)) & 3;
    v.meta &= ~(15 << META_ENDS_SHIFT);
    vec2 size = r.rect.zw - r.rect.xy;
    vec2 axis = normalize(size);

    bool is_last = corner.x > 0.5;
    int end = is_last ? last : first;
    vec2 way = corner * 2.0 - 1.0;
    vec2 miter = (is_last ? r.data.zw : r.data.xy) - 32768.0;
    vec2 offset = miter * (way.y * reach / 4096.0);
    bool is_inner = dot(offset, axis) * way.x < 0.0;
    if (dot(miter, miter) == 0.0 || (end == END_OVERLAP && is_inner)) {
        float past = end == END_BUTT ? 0.5 : end == END_ROUND ? reach : 2.0 / SUBPIXELS;
        offset = turn(vec2(past, reach) * way, axis);
    }
    v.position.xy = (is_last ? r.rect.zw : r.rect.xy) + offset;

    float along = dot(offset, axis) + (is_last ? length(size) : 0.0);
    v.local.xz = vec2(along + end_depth(first, radius), length(size) - along + end_depth(last, radius));
    // The pixels of each row or column sum to a thin line's width only if its edges fade along that.
    float sharpness = mix(1.0 / max(abs(axis.x), abs(axis.y)), 1.0, min(2.0 * radius, 1.0));
    v.local.yw = (radius + vec2(reach, -reach) * way.y) * sharpness;
    v.limits = vec4(first == END_ROUND ? radius : 0.0, last == END_ROUND ? radius : 0.0, 0.0, 0.0);
    return v;
}
#endif

#if HAS_GRADIENT
// Hands on the stops of a record's gradient. `at` is where the corner lies in it.
Varyings place_gradient(Varyings v, Record r, vec2 at) {
    v.color = r.color;
    v.color1 = premultiplied(r.color1, v.meta);
    v.ramp = vec4(at, has(v.meta, META_TABLE) ? r.data.zw - r.data.xy : r.data.xy / 32768.0);
    return v;
}
#endif

#if HAS_FIGURE || HAS_SHADOW
Varyings place_figure(Varyings v, Record r, vec2 corner) {
    vec2 across = r.rect.zw - r.rect.xy;
    vec2 down = r.far.zw - r.rect.xy;
    vec2 lengths = vec2(length(across), length(down));
    across /= lengths.x;
    down /= lengths.y;
    // The distances between opposite sides of the fringe.
    vec2 outer = lengths * abs(across.x * down.y - across.y * down.x);
    v.color = r.color;
    v.local = fringe(outer - 1.0, corner);
    v.limits = r.params0;
    v.form = vec4(r.params1.xyz, -dot(across, down));
    v.color2 = premultiplied(r.color2, v.meta);

#if HAS_GRADIENT
    vec2 at = vec2(r.params1.w + dot(r.extra, corner), 0.0);
    if (has(v.meta, META_RADIAL)) {
        vec2 extent = vec2(1.0, outer.y / (outer.x * r.params1.x)) * r.extra.y;
        at = vec2(r.params1.w, r.extra.x) + corner * extent;
    }
    v = place_gradient(v, r, at);
#endif
    return v;
}
#endif

#if HAS_AREA || HAS_PAGED_AREA || HAS_STROKE
// src/canvas/path/cells.rs says what the record holds.
Varyings place_cell(Varyings v, Record r, vec2 corner, int index) {
    vec4 box = floor(r.rect + 0.5);
    v.position.xy = pick(box, corner);
    v.local = vec4(v.position.xy - box.xy, 0.0, 0.0);
    v.color = r.color;
    v.color2 = premultiplied(r.color2, v.meta);
    v.form = r.far;
    v.limits = r.params0;
    v.color1 = r.params1;
    v.mapping = vec4(r.extra, r.data.xz + r.data.yw * 4096.0);
    v.ramp = r.color3;
#if HAS_GRADIENT
    vec4 places = index < 2 ? r.params0 : r.params1;
    vec2 at = has(index, 1) ? places.zw : places.xy;
    if (has(v.meta, META_STROKE)) at = r.params1.xy + r.params1.zw * corner.x + r.far.yw * corner.y;
    if (has(v.meta, META_GRADIENT)) v = place_gradient(v, r, at);
#endif
    return v;
}
#endif
