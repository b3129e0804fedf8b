// The vertex stage for records. src/shader declares the attributes (a_*) and varyings (v_*).

void MAIN() {
    Record r;
    r.rect = a_rect;
    r.data = a_data;
    r.color = a_color;
    r.meta = a_meta;
    r.turns_about_origin = HAS_TEXTURE == 1 && r.data.x >= 32768.0 && kind_of(int(r.meta.x)) == KIND_SPRITE;
    r.data.x -= r.turns_about_origin ? 32768.0 : 0.0;
#if HAS_CLIPS
    r.clip = USES(OPTION_CLIPS) ? a_clip : vec4(vec2(-UNBOUNDED), vec2(UNBOUNDED));
#else
    r.clip = vec4(0.0);
#endif
#if HAS_WIDE
    r.far = a_far;
    r.params0 = a_params0;
    r.params1 = a_params1;
    r.color1 = a_color1;
    r.color2 = a_color2;
    r.color3 = a_color3;
    r.extra = a_extra;
#endif

    vec4 custom = vec4(0.0);
    vec2 light_mask = vec2(0.0);
    float branch = 1.0;
#if HAS_LIT
    light_mask = a_light_mask;
#endif
#if HAS_MATERIAL
    custom = a_custom;
    branch = a_branch.x;
#endif
#if HAS_REPLAY
    if (UNIFORM(U_PLACING).w > 0.0) {
        r = replayed(r);
        custom = UNIFORM(U_PLACED_CUSTOM);
        light_mask = UNIFORM(U_BATCH).zw;
        branch = 1.0;
    }
#endif
#if HAS_FIELD
    r.field = kind_of(int(r.meta.x)) == KIND_GLYPH ? floor(r.data / 4096.0) : vec4(0.0);
    r.data -= r.field * 4096.0;
#endif

#if HAS_MATERIAL
    hand_on(place_material(r, gl_VertexID, custom), light_mask);
    v_uv.w = branch;
#else
    hand_on(place(r, gl_VertexID), light_mask);
#endif
}
