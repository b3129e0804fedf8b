// The vertex stage of records (src/stream/record): from one to each of its four corners.

#if HAS_WIDE
Varyings place_wide(Varyings v, Record r, vec2 corner, int index) {
    v.meta |= int(r.meta.x) | (int(r.meta.y) << 16);
    vec4 points = index < 2 ? r.rect : r.far;
    v.position.xy = has(index, 1) ? points.zw : points.xy;
    v.color = index == 0 ? r.color : index == 1 ? r.color1 : index == 2 ? r.color2 : r.color3;
    vec4 spread = abs(r.color1 - r.color) + abs(r.color2 - r.color) + abs(r.color3 - r.color);
    bool is_ramp = dot(spread, spread) > 0.0;
    if (kind_of(v.meta) == KIND_SHADOW || (kind_of(v.meta) <= KIND_SOLID && is_ramp)) v.meta |= META_RAMP;
#if HAS_FIGURE || HAS_SHADOW
    if (kind_of(v.meta) >= KIND_SHADOW) return place_figure(v, r, corner);
#endif
#if HAS_SECTOR
    if (has(v.meta, META_SECTOR)) return place_sector(v, r);
#endif
#if (HAS_AREA || HAS_STROKE) && HAS_GRADIENT
    if (kind_of(v.meta) == KIND_COVER) return place_gradient_cover(v, r, corner, index);
#endif

    if (HAS_NINE_PATCH == 1 && has(v.meta, META_NINE_PATCH)) {
        // It is placed as a sprite with as many texels as it is large.
        v.color1 = r.params0;
        v.form = r.params1;
        v.ramp.zw = r.extra;
        r.params0 = vec4(0.0, 0.0, r.extra.x, 0.0);
        r.params1 = vec4(r.extra, 0.0, r.extra.y);
    }
    v.position.xy = hard_corner(v.position.xy);

    vec4 texels = index < 2 ? r.params0 : r.params1;
    vec2 across = r.params1.xy - r.params0.xy;
    vec2 diagonal = r.far.xy - r.rect.xy;
    float nudge = has(v.meta, META_NEAREST) ? length(across) / (length(diagonal) + 1.0) : 0.0;
    v.local.xy = has(index, 1) ? texels.zw : texels.xy;
    v.local.xy += has(v.meta, META_MESH) ? vec2(mesh_nudge(v.meta))
                                         : sign(across * diagonal) * nudge / SUBPIXELS;
    v.color2 = vec4(r.data.zw - r.data.xy, 0.0, 0.0);
    v.limits = vec4(floor(r.params0.xy), ceil(r.params1.xy));
    if (has(v.meta, META_NINE_PATCH | META_FRAME)) return v;
    if (has(v.meta, META_SURFACE | META_MESH)) {
        v.limits = vec4(vec2(-UNBOUNDED), vec2(UNBOUNDED));
    }
    if (!has(v.meta, META_REPEATS)) {
        vec2 last = r.data.zw - r.data.xy - 1.0;
        v.limits = clamp(v.limits, vec4(0.0, 0.0, 1.0, 1.0), vec4(last, last + 1.0));
    }
    if (has(v.meta, META_STRIP)) v.limits.yw = vec2(0.0, r.data.w - r.data.y);
    return v;
}
#endif

#if HAS_FIELD
// Hands on the slope and the offset from a texel's value to coverage.
Varyings with_field(Varyings v, Record r) {
    float rest = r.field.z + 16.0 * r.field.w;
    float root = floor(rest / 8.0);
    float range = 6.0 * exp2(rest - 8.0 * root);
    float outline = (r.field.x + 16.0 * r.field.y) * range / 510.0;
    float blur = root * root * range / 961.0;
    // The side of a pixel, in texels.
    vec2 texels = r.data.zw - r.data.xy;
    float pixel = texels.x / (r.rect.z - r.rect.x);
#if HAS_WIDE
    if (has(v.meta, META_WIDE)) {
        vec2 across = (r.rect.zw - r.rect.xy) / texels.x;
        vec2 down = (r.far.zw - r.rect.xy) / texels.y;
        pixel = 0.7071 * length(vec4(across, down)) / abs(across.x * down.y - across.y * down.x);
    }
#endif
    // The fade must end within the field, or small text would stand on faint boxes.
    float fade = min(max(pixel, blur), range - 2.0 * outline);
    v.local.zw = vec2(range / fade, (outline - 0.5 * range) / fade + 0.5);
    v.meta |= META_FIELD | (outline + blur > 0.0 ? META_ROUND_FIELD : 0) | (blur > pixel ? META_BLURRED : 0);
    return v;
}
#endif

Varyings place(Record r, int index) {
    vec2 corner = corner_of(index);
    int low = int(r.meta.x) & ((1 << META_NUMBER_SHIFT) - 1);
    float turns = turns_of(r);

    Varyings v = blank_varyings(low);
    v.color = r.color;
    // In a group that reaches beyond the view an edge can be negative, and has wrapped around.
    v.clip = r.clip - step(49152.0, r.clip) * 65536.0;
#if HAS_WIDE
    if (has(low, META_WIDE)) v = place_wide(v, r, corner, index); else
#endif
#if HAS_SEGMENT
    if (kind_of(low) == KIND_SEGMENT) v = place_segment(v, r, corner); else
#endif
#if HAS_AREA || HAS_STROKE
    if (kind_of(low) == KIND_COVER) v = place_narrow_cover(v, r, corner); else
#endif
#if HAS_ARC
    if (kind_of(low) >= KIND_ARC) v = place_arc(v, r, corner, turns); else
#endif
#if HAS_RING
    if (kind_of(low) >= KIND_BOX_RIM) v = place_rim(v, r, corner, turns); else
#endif
#if HAS_BOX
    if (kind_of(low) >= KIND_LINE) v = place_shape(v, r, corner, turns); else
#endif
    v = place_hard(v, r, corner, turns);
#if HAS_SNAP
    // Of two opposite edges that pass through pixel centres, only the top or left one takes them, as in place_hard.
    if (USES(OPTION_PIXEL_ART) && kind_of(low) >= KIND_SEGMENT && kind_of(low) != KIND_SHADOW) v.position.xy -= 1.0 / 32.0;
#endif

#if HAS_FIELD
    if (r.field.z > 0.0) v = with_field(v, r);
#endif
#if SLOTS > 0
    if (kind_of(low) < KIND_SOLID || (HAS_TABLE == 1 && has(v.meta, META_TABLE))) {
        vec2 texel = UNIFORM(U_TEXELS + (SLOTS > 1 ? slot_of(low) : 0)).xy;
        // Without a filter, texels are read by their numbers.
        if (HAS_FILTER == 0) texel = vec2(1.0);
        v.mapping = vec4(texel, r.data.xy * texel);
    }
#endif
    v.color = premultiplied(v.color, low);
    v.position.xy = projected(v.position.xy);
    return v;
}
