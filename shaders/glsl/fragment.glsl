COLOR_INTERPOLATION in vec4 v_color;
in vec4 v_local;
flat in int v_meta;
flat in vec4 v_limits;
flat in vec4 v_mapping;
flat in vec4 v_clip;
#if MATERIAL
in vec3 v_uv;
flat in vec4 v_source;
flat in vec4 v_custom;
#endif

out vec4 output_color;

void main() {
#if MATERIAL
    LOAD_MATERIAL_UNIFORMS
    material_uv = v_uv;
    material_source = v_source;
    material_custom = v_custom;
#endif
    Varyings v = Varyings(gl_FragCoord, v_color, v_local, v_meta, v_limits, v_mapping, v_clip);
    output_color = shade(v, gl_FragCoord.xy);
}
