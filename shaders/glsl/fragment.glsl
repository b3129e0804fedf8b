COLOR_INTERPOLATION in vec4 v_color;
in vec4 v_local;
flat in int v_meta;
flat in vec4 v_limits;
flat in vec4 v_mapping;
flat in vec4 v_clip;
#if WIDE
flat in vec4 v_form;
in vec4 v_ramp;
flat in vec4 v_color1;
flat in vec4 v_color2;
#endif
#if MATERIAL
in vec3 v_uv;
flat in vec4 v_source;
flat in vec4 v_custom;
#endif

#if LIT
flat in uint v_light_mask;
#else
#define v_light_mask 0u
#endif

out vec4 output_color;

void main() {
#if MATERIAL
    LOAD_MATERIAL_UNIFORMS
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
#if WIDE
    v.form = v_form;
    v.ramp = v_ramp;
    v.color1 = v_color1;
    v.color2 = v_color2;
#endif
    output_color = shade(v, gl_FragCoord.xy, v_light_mask);
}
