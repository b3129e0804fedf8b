COLOR_INTERPOLATION in vec4 v_color;
in vec4 v_local;
flat in int v_meta;
flat in vec4 v_limits;
flat in vec4 v_mapping;
flat in vec4 v_clip;

out vec4 output_color;

void main() {
    Varyings v = Varyings(gl_FragCoord, v_color, v_local, v_meta, v_limits, v_mapping, v_clip);
    output_color = shade(v, gl_FragCoord.xy);
}
