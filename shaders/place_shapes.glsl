// The vertex stage of all that is anti-aliased in the shader.

// How far inside each edge of a box of `size` one corner of its half-pixel fringe is.
vec4 fringe(vec2 size, vec2 corner) {
    vec4 inside = vec4(corner, 1.0 - corner);
    return inside * (size.xyxy + 1.0) - 0.5;
}

#if HAS_BOX
// Less of a pixel than this would be rounded away by 8 bits, however many such boxes lie side by side.
#define LEAST_COVERAGE (1.0 / 32.0)

// A box that is too thin to show, with its edges on a grid. Of those that meet, a few then stand for all.
vec4 coarsened(vec4 rect) {
    vec2 size = rect.zw - rect.xy;
    vec2 seen = min(size, vec2(1.0));
    if (seen.x * seen.y >= LEAST_COVERAGE) return rect;
    // Powers of two, whose cells are at least that large.
    vec2 cell = exp2(ceil(log2(min(LEAST_COVERAGE / seen.yx, vec2(0.25))) - 0.001));
    vec4 coarse = floor(rect / cell.xyxy + 0.5) * cell.xyxy;
    return mix(coarse, rect, step(cell, size).xyxy);
}

Varyings place_shape(Varyings v, Record r, vec2 corner, float turns) {
    vec2 lengths = r.data.xz + r.data.yw / 65536.0;
    if (kind_of(v.meta) == KIND_BOX && turns == 0.0 && lengths.x == 0.0) r.rect = coarsened(r.rect);
    vec2 size = r.rect.zw - r.rect.xy;
    vec2 middle = r.rect.xy + size * 0.5;
    bool is_line = kind_of(v.meta) == KIND_LINE;
#if HAS_RING
    if (is_bordered(kind_of(v.meta))) {
        lengths = r.data.xy / 256.0;
        v.mapping = premultiplied(bytes_of(r.data.zw), v.meta);
    }
#endif
    v.limits = is_line ? vec4(0.0) : lengths.xxyy;

    // A vertex function can move a shape off the pixels that it lay on.
    if (is_line || turns != 0.0 || DISPLACES == 1) {
        vec2 axis = is_line ? normalize(size) : direction(turns);
        size = is_line ? vec2(length(size), lengths.x) : size;
        // As `coarsened` does for a box, across the line.
        if (is_line && size.y < LEAST_COVERAGE) {
            vec2 across = vec2(-axis.y, axis.x);
            vec2 sides = floor((dot(middle, across) + vec2(-0.5, 0.5) * size.y) / LEAST_COVERAGE + 0.5);
            size.y = (sides.y - sides.x) * LEAST_COVERAGE;
        }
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

#if HAS_RING || HAS_ARC || HAS_FIGURE || HAS_SHADOW
// Enough for the fringe under any skew.
#define RIM_FRINGE 0.75

// One corner of a `piece` of a hollow shape (`Piece` in src/stream/record/narrow.rs), from the shape's
// middle. Its round corners have `radii`, the least and the greatest, times `aspect`. Its rim is `depth`
// deep along each axis. Neighbours find the corners that they share from the same numbers.
vec2 piece_corner(vec2 piece, vec2 corner, vec2 half_size, vec2 radii, vec2 aspect, vec2 depth) {
    float count = 4.0 * piece.y;
    float cut = piece.x + corner.x < count ? piece.x + corner.x : 0.0;
    vec2 way = direction((cut + 0.5) / count);
    if (corner.y < 0.5) {
        float margin = RIM_FRINGE / min(aspect.x, aspect.y);
        return sign(way) * (half_size - radii.x * aspect) + way * aspect * (radii.x + margin) / direction(0.5 / count).x;
    }
    vec2 depths = (depth + RIM_FRINGE) / aspect;
    float inset = max(depths.x, depths.y);
    return sign(way) * max(half_size - max(radii.y, inset) * aspect, vec2(0.0)) + way * aspect * max(radii.y - inset, 0.0);
}

// A vertex function moves the corners of the whole shape, so there the first piece stands for all.
vec2 whole_corner(vec2 piece, vec2 corner) {
    return piece.x == 0.0 ? corner : vec2(0.0);
}
#endif

#if HAS_RING
Varyings place_rim(Varyings v, Record r, vec2 corner, float turns) {
    vec2 half_size = (r.rect.zw - r.rect.xy) * 0.5;
    vec2 lengths = rim_lengths(r);
    vec2 point = (whole_corner(r.data.zw, corner) * 2.0 - 1.0) * (half_size + 0.5);
    if (DISPLACES == 0) {
        bool is_ellipse = is_oval(kind_of(v.meta));
        vec2 radii = vec2(is_ellipse ? 1.0 : lengths.x);
        point = piece_corner(r.data.zw, corner, half_size, radii, is_ellipse ? half_size : vec2(1.0), lengths.yy);
    }
    vec2 axis = direction(turns);
    v.position.xy = on_subpixel(r.rect.xy + half_size + turn(point, axis));
    point = turn(v.position.xy - r.rect.xy - half_size, axis * vec2(1.0, -1.0));
    v.local = vec4(half_size + point, half_size - point);
    v.limits = lengths.xxyy;
    return v;
}
#endif

#if HAS_ARC
// Its own x axis leads to its middle.
Varyings place_arc(Varyings v, Record r, vec2 corner, float turns) {
    float radius = (r.rect.z - r.rect.x) * 0.5;
    float stroke = rim_lengths(r).y;
    vec2 end = direction(r.data.x / 131072.0);
    vec2 point;
    if (r.data.w == 0.0) {
        float past = RIM_FRINGE + (kind_of(v.meta) == KIND_ROUND_ARC ? stroke * 0.5 : 0.0);
        float left = min(radius * end.x, stroke > 0.0 ? (radius - stroke) * end.x : 0.0) - past;
        float side = min((end.x > 0.0 ? radius * end.y : radius) + past, radius + 0.5);
        point = pick(vec4(max(left, -radius - 0.5), -side, radius + 0.5, side), corner);
    } else {
        point = piece_corner(r.data.zw, corner, vec2(radius), vec2(radius), vec2(1.0), vec2(stroke));
    }
    v.position.xy = r.rect.xy + radius + turn(point, direction(turns));
    v.local.xy = point;
    v.limits = vec4(end, radius, stroke);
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
    vec2 piece = words_of(r.color3);
    if (piece.y > 0.0) {
        // All but boxes are as round as they can be.
        vec2 half_size = (outer - 1.0) * 0.5;
        bool is_box = kind_of(v.meta) == KIND_BOX;
        vec2 least = min(r.params0.xy, r.params0.zw);
        vec2 most = max(r.params0.xy, r.params0.zw);
        vec2 radii = is_box ? vec2(min(least.x, least.y), max(most.x, most.y)) : vec2(1.0);
        vec2 aspect = vec2(1.0, r.params1.x);
        vec2 point = piece_corner(piece, corner, half_size, radii, is_box ? aspect : half_size, r.params1.y * aspect);
        corner = DISPLACES == 1 ? whole_corner(piece, corner) : point / outer + 0.5;
        v.position.xy = r.rect.xy + (r.rect.zw - r.rect.xy) * corner.x + (r.far.zw - r.rect.xy) * corner.y;
    }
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
