// The vertex stage of bulk sprites: from a BulkSprite (src/stream/bulk.rs) and its frame in the
// sheet's table (src/assets/sheet.rs) to a corner. It lands where `draw_sprite` would put it.

#define FLAG 32768.0

// The two 16-bit numbers of one of a frame's four texels.
vec2 frame_entry(int frame, int part) {
    return words_of(floor(FRAME_TEXEL((frame & 255) * 4 + part, frame >> 8) * 255.0 + 0.5));
}

// `spot` is the position and the scale, and `pose` the rotation and the frame.
Varyings place_bulk(vec3 spot, vec4 color, vec2 pose, int index) {
    vec2 corner = corner_of(index);
    int frame = int(pose.y);
    int steps = int(pose.x);

    Record r;
    r.turns_about_origin = false;
    r.data = vec4(frame_entry(frame, 0), frame_entry(frame, 1));
    bool is_plain = r.data.y < FLAG;
    r.data.y -= is_plain ? 0.0 : FLAG;
    vec2 texels = r.data.zw - r.data.xy;
    vec2 pivot = texels * 0.5;
    if (!is_plain) {
        vec4 words = vec4(frame_entry(frame, 2), frame_entry(frame, 3));
        if (words.y >= FLAG) {
            words.y -= FLAG;
            steps = (steps + 49152) & 65535;
        }
        if (words.w >= FLAG) {
            words.w -= FLAG;
            steps = (steps + 16384) & 65535;
        }
        pivot = (words.yw * 2.0 - 32768.0) + words.xz / 32768.0;
    }

    vec4 matrix = UNIFORM(U_MATRIX);
    vec4 placing = UNIFORM(U_PLACING);
    vec2 axis = direction(float(steps) / 65536.0);
    vec4 reach = vec4(-pivot, texels - pivot) * spot.z;
    vec2 across = mapped(matrix, axis);
    vec2 down = mapped(matrix, vec2(-axis.y, axis.x));
    bool is_sideways = across.x == 0.0 && down.y == 0.0;

    Varyings v = blank_varyings(placement_flags() & ~META_WIDE);
    // It has no clip of its own, so this carries the centre to a material.
    v.clip.xy = mapped(matrix, spot.xy + turn((reach.xy + reach.zw) * 0.5, axis)) + placing.xy;
    if (is_sideways || (across.y == 0.0 && down.x == 0.0)) {
        r.rect = spot.xyxy + vec4(turn(reach.xy, axis), turn(reach.zw, axis));
        r.rect = both_mapped(matrix, placing.xy, r.rect);
        v.meta |= is_sideways ? META_SIDEWAYS : 0;
        v = place_hard(v, r, corner, 0.0);
    } else {
        v.local = vec4(corner * texels, 0.0, 0.0);
        v.limits = vec4(vec2(0.0), texels);
        // Tiles under a turned camera, and whatever is skewed, break ties as in place_wide.
        if ((steps & 16383) == 0 || has(int(placing.z), META_WIDE)) {
            v.position.xy = hard_corner(mapped(matrix, spot.xy + turn(pick(reach, corner), axis)) + placing.xy);
            vec2 diagonal = (across * texels.x + down * texels.y) * spot.z;
            float nudge = has(v.meta, META_NEAREST) ? length(texels) / (length(diagonal) + 1.0) : 0.0;
            v.local.xy += sign(diagonal) * nudge / SUBPIXELS;
        } else {
            float scale = length(across);
            vec2 half_size = texels * (0.5 * scale * abs(spot.z));
            vec2 way = sign(spot.z) / scale * across;
            vec2 flip = vec2(1.0, sign(across.x * down.y - across.y * down.x));
            v.position.xy = turned_corner(v.clip.xyxy + vec4(-half_size, half_size), (corner - 0.5) * flip, way);
        }
    }

    vec2 texel = UNIFORM(U_TEXELS).xy;
    v.mapping = vec4(texel, r.data.xy * texel);
    v.color = premultiplied(color, v.meta);
    v.position.xy = projected(v.position.xy);
    return v;
}
