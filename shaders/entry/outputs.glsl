// What every vertex stage hands on.

// `light_mask` is in two halves.
void hand_on(Varyings v, vec2 light_mask) {
#if SMOOTH
    v.local.xy = v.local.xy * v.mapping.xy + v.mapping.zw;
    v.limits = (v.limits + vec4(0.5, 0.5, -0.5, -0.5)) * v.mapping.xyxy + v.mapping.zwzw;
#elif HAS_TEXTURE > HAS_SNAP
    v.local.xy += v.mapping.zw;
#elif HAS_FIELD && !HAS_MATERIAL && !HAS_LIT
    // A field magnifies any difference in rounding, so every program reads it at the same coordinates.
    if (kind_of(v.meta) < KIND_SOLID && has(v.meta, META_FIELD)) {
        v.local.xy = v.local.xy * v.mapping.xy + v.mapping.zw;
        v.limits = vec4(-1.0, -1.0, 2.0, 2.0);
        v.mapping = vec4(1.0, 1.0, 0.0, 0.0);
    }
#endif
#if HAS_LIT
    v_light_mask = uint(light_mask.x) | (uint(light_mask.y) << 16);
#endif
    gl_Position = v.position;
    v_color = v.color;
    v_local = v.local;
    v_meta = v.meta;
    v_limits = v.limits;
    v_mapping = v.mapping;
    v_clip = v.clip;
#if HAS_WIDE
    v_form = v.form;
    v_ramp = v.ramp;
    v_color1 = v.color1;
    v_color2 = v.color2;
#endif
}
