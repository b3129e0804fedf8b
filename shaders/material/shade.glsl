// The fragment stage of a material. It follows shade.glsl, which calls `material_color`.
// A source's functions are handed none of this, so it is kept in globals.

// Set by the entry point: the uv, whether alpha is kept and the branch; the source; the custom data.
vec4 material_uv;
vec4 material_source;
vec4 material_custom;

Varyings material_varyings;
float material_level;

vec4 source_at(vec2 uv) {
    Varyings v = material_varyings;
    if (kind_of(v.meta) >= KIND_SOLID) return vec4(1.0);
    v.local.xy = material_source.xy + uv * material_source.zw;
#if HAS_NINE_PATCH
    if (has(v.meta, META_NINE_PATCH)) v = unfold_nine_patch(v); else
#endif
    if (has(v.meta, META_REPEATS)) v.limits = vec4(-1e30, -1e30, 1e30, 1e30);
    return quadrille_given(sample_source(v, material_level));
}

vec4 material_color(Varyings v, vec4 color, vec2 pixel, float level) {
    material_varyings = v;
    material_level = level;

    vec4 setting = UNIFORM(U_SETTING);
    Fragment f;
    f.color = quadrille_given(color);
    f.tint = quadrille_given(v.color);
    f.uv = material_uv.xy;
    f.texel = kind_of(v.meta) < KIND_SOLID ? 1.0 / material_source.zw : vec2(0.0);
    f.position = pixel / setting.y;
    f.screen = setting.zw;
    f.time = setting.x;
    f.custom = material_custom;
    int branch = int(material_uv.w + 0.5);
    if (branch > 0) color = quadrille_taken(MATERIAL_FRAGMENT(branch, f));
    return vec4(color.rgb, material_uv.z > 0.5 ? color.a : 0.0);
}
