// Brings a picture's record from the picture's coordinates to device pixels, for the vertex stage.
// The result is what the same call would have recorded under that transform.

vec2 mapped(vec4 matrix, vec2 vector) {
    return matrix.xy * vector.x + matrix.zw * vector.y;
}

vec4 both_mapped(vec4 matrix, vec2 shift, vec4 points) {
    return vec4(mapped(matrix, points.xy) + shift, mapped(matrix, points.zw) + shift);
}

#if HAS_REPLAY
// A narrow record as a wide one, under the transform.
Record widened(Record r, vec4 matrix, vec2 shift, float turns) {
    int low = int(r.meta.x);
    vec2 lengths = r.data.xz + r.data.yw / 65536.0;
    vec2 size = r.rect.zw - r.rect.xy;
    vec2 middle = r.rect.xy + size * 0.5;
    vec2 axis = direction(turns);
    vec2 piece = vec2(0.0);
    if (kind_of(low) == KIND_BOX_RIM) {
        lengths = rim_lengths(r);
        piece = r.data.zw;
        low += KIND_BOX - KIND_BOX_RIM;
    } else if (kind_of(low) == KIND_LINE) {
        axis = normalize(size);
        size = vec2(length(size), lengths.x);
        lengths = vec2(0.0);
        low += KIND_BOX - KIND_LINE;
    }

    if (kind_of(low) == KIND_BOX) {
        // As `record` in src/canvas/figure.rs.
        vec2 across = mapped(matrix, axis);
        vec2 down = mapped(matrix, vec2(-axis.y, axis.x));
        vec2 density = abs(across.x * down.y - across.y * down.x) / vec2(length(down), length(across));
        size = abs(size) + 1.0 / density;
        r.params0 = vec4(lengths.x * density.x);
        r.params1 = vec4(density.y / density.x, lengths.y * density.x, 0.0, 0.0);
        r.data = vec4(0.0);
    } else {
        vec2 texels = r.data.zw - r.data.xy;
        vec2 second = has(low, META_SIDEWAYS) ? vec2(0.0, texels.y) : vec2(texels.x, 0.0);
        r.params0 = vec4(0.0, 0.0, second);
        r.params1 = vec4(texels, texels - second);
    }

    // An unturned sprite keeps its own corners, which its neighbours share to the last bit.
    vec4 upper = r.rect.xyzy;
    vec4 lower = r.rect.zwxw;
    if (turns != 0.0 || kind_of(low) == KIND_BOX) {
        vec4 reach = vec4(turn(size * -0.5, axis), turn(size * vec2(0.5, -0.5), axis));
        upper = middle.xyxy + reach;
        lower = middle.xyxy - reach;
    }
    r.rect = both_mapped(matrix, shift, upper);
    r.far = both_mapped(matrix, shift, lower);
    r.color1 = r.color;
    r.color2 = r.color;
    r.color3 = kind_of(low) == KIND_BOX ? bytes_of(piece) : r.color;
    r.extra = vec2(0.0);
    r.meta = vec2(float((low & ((1 << META_NUMBER_SHIFT) - 1)) | META_WIDE), 0.0);
    return r;
}

Record replayed(Record r) {
    vec4 matrix = UNIFORM(U_MATRIX);
    vec4 placing = UNIFORM(U_PLACING);
    vec4 tint = UNIFORM(U_PLACED_TINT);
    int low = int(r.meta.x) | int(placing.z);
    float turns = turns_of(r);
    bool is_upright = matrix.y == 0.0 && matrix.z == 0.0;
    bool is_zoom = is_upright && matrix.x == matrix.w && matrix.x > 0.0;
    vec2 shift = placing.xy;

    r.meta.x = float(low);
    r.color *= tint;
    // The kinds that `widened` does not know are only ever moved by whole pixels.
    int kind = kind_of(low);
    if (has(low, META_WIDE)) {
        if (has(int(r.meta.y), META_MESH >> 16)) r.extra = mapped(matrix, r.extra) + shift;
        r.rect = both_mapped(matrix, shift, r.rect);
        r.far = both_mapped(matrix, shift, r.far);
        r.color1 *= tint;
        r.color2 *= tint;
        r.color3 *= kind <= KIND_SOLID ? tint : vec4(1.0);
    } else if (is_zoom || (kind <= KIND_SOLID && is_upright && turns == 0.0)) {
        r.rect = both_mapped(matrix, shift, r.rect);
        if (is_bordered(kind) || kind == KIND_COVER) r.data.zw = words_of(floor(bytes_of(r.data.zw) * tint + 0.5));
        r.data *= kind == KIND_BOX || kind == KIND_LINE ? matrix.x : 1.0;
    } else if (kind <= KIND_SOLID && matrix.x == 0.0 && matrix.w == 0.0 && turns == 0.0) {
        r.rect = both_mapped(matrix, shift, r.rect);
        r.meta.x = float(low ^ META_SIDEWAYS);
    } else {
        r = widened(r, matrix, shift, turns);
    }
    return r;
}
#endif
