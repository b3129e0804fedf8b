// What every vertex stage hands on.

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

// A record must land on the same pixels in every variant.
invariant gl_Position;

void hand_on(Varyings v) {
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

