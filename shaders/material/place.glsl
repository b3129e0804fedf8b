// The vertex stage of a material, after the usual placing: what the source's functions need.

// `source` is the origin and the size of what a textured kind shows, in the units of `local`.
// `center` is the draw's, in device pixels. The record must have been placed with its alpha, which
// the source sees even if the draw `adds`.
Varyings with_material(Varyings v, vec2 uv, vec4 source, vec2 center, vec4 custom, bool adds) {
    LOAD_MATERIAL_UNIFORMS(custom)
    v_uv = vec4(uv, adds ? 0.0 : 1.0, 1.0);
    v_source = source;
    v_custom = custom;
#if DISPLACES
    vec4 projection = UNIFORM(U_PROJECTION);
    vec4 setting = UNIFORM(U_SETTING);
    Vertex corner;
    corner.position = on_subpixel((v.position.xy - projection.zw) / projection.xy) / setting.y;
    corner.center = center / setting.y;
    corner.uv = uv;
    corner.tint = quadrille_given(v.color);
    corner.screen = setting.zw;
    corner.time = setting.x;
    corner.custom = custom;
    v.position.xy = projected(MATERIAL_VERTEX(corner) * setting.y);
#endif
    return v;
}

#if !HAS_BULK && !HAS_MESH
Varyings place_material(Record r, int index, vec4 custom) {
    bool adds = has(int(r.meta.x), META_NO_ALPHA);
    r.meta.x -= adds ? float(META_NO_ALPHA) : 0.0;
    Varyings v = place(r, index);

    int kind = kind_of(v.meta);
    vec2 uv = corner_of(index);
    vec4 source = vec4(0.0, 0.0, r.data.zw - r.data.xy);
    vec2 center = (r.rect.xy + r.rect.zw) * 0.5;
    if (r.turns_about_origin) center = turn(center, direction(turns_of(r)));
#if HAS_WIDE
    if (has(v.meta, META_WIDE)) {
        center = (r.rect.xy + r.far.xy) * 0.5;
        if (kind < KIND_SOLID && !has(v.meta, META_SURFACE | META_MESH)) source = vec4(r.params0.xy, r.params1.xy - r.params0.xy);
        if (has(v.meta, META_NINE_PATCH)) source = vec4(0.0, 0.0, r.extra);
        if (has(v.meta, META_MESH)) {
            center = r.extra;
            uv = v.local.xy;
        }
    }
#endif
    if (kind < KIND_SOLID) uv = (v.local.xy - source.xy) / source.zw;
    if (kind >= KIND_LINE) uv = v.local.xy / (v.local.xy + v.local.zw);
    return with_material(v, uv, source, center, custom, adds);
}
#endif
