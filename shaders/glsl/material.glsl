// The part of a material's API that is written for each backend. It follows material/api.glsl.

vec4 source_at(vec2 uv);

vec4 quadrille_texture(sampler2D map, vec2 uv) {
    return quadrille_given(texture(map, uv));
}

vec4 quadrille_textureLod(sampler2D map, vec2 uv, float level) {
    return quadrille_given(textureLod(map, uv, level));
}

vec4 quadrille_texelFetch(sampler2D map, ivec2 texel, int level) {
    return quadrille_given(texelFetch(map, texel, level));
}

// The vertex stage compiles the whole source too, though it never calls the fragment function.
#if QUADRILLE_VERTEX_STAGE
#define discard
#define dFdx(value) (value)
#define dFdy(value) (value)
#define fwidth(value) (value)
vec4 source_at(vec2 uv) { return vec4(1.0); }
#endif
