// The fragment stage of every variant.

#if !HAS_LIT
#define v_light_mask 0u
#endif

void MAIN() {
#if HAS_MATERIAL
    LOAD_MATERIAL_UNIFORMS(v_custom)
    material_uv = v_uv;
    material_source = v_source;
    material_custom = v_custom;
#endif
    Varyings v;
    v.position = gl_FragCoord;
    v.color = v_color;
    v.local = v_local;
    v.meta = v_meta;
    v.limits = v_limits;
    v.mapping = v_mapping;
    v.clip = v_clip;
#if HAS_WIDE
    v.form = v_form;
    v.ramp = v_ramp;
    v.color1 = v_color1;
    v.color2 = v_color2;
#endif
    output_color = shade(v, gl_FragCoord.xy, v_light_mask);
}
