in vec3 a_spot;
in vec4 a_color;
in vec2 a_pose;

COLOR_INTERPOLATION out vec4 v_color;
out vec4 v_local;
flat out int v_meta;
flat out vec4 v_limits;
flat out vec4 v_mapping;
flat out vec4 v_clip;
#if WIDE
flat out vec4 v_form;
out vec4 v_ramp;
flat out vec4 v_color1;
flat out vec4 v_color2;
#endif

invariant gl_Position;

void main() {
    Varyings v = in_texture_coordinates(place_bulk(a_spot, a_color, a_pose, gl_VertexID));
    gl_Position = v.position;
    v_color = v.color;
    v_local = v.local;
    v_meta = v.meta;
    v_limits = v.limits;
    v_mapping = v.mapping;
    v_clip = v.clip;
#if WIDE
    v_form = v.form;
    v_ramp = v.ramp;
    v_color1 = v.color1;
    v_color2 = v.color2;
#endif
}
