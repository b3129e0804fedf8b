// What a material's source can use. The source follows this file, and all the library's other
// names follow the source, so it sees none of them.

struct Fragment {
    vec4 color;
    vec4 tint;
    vec2 uv;
    vec2 texel;
    vec2 position;
    vec2 screen;
    float time;
    vec4 custom;
};

struct Vertex {
    vec2 position;
    vec2 center;
    vec2 uv;
    vec4 tint;
    vec2 screen;
    float time;
    vec4 custom;
};

// A premultiplied colour, as the source wants it.
vec4 quadrille_given(vec4 color) {
#if QUADRILLE_PREMULTIPLIED
    return color;
#else
    // Added light has no alpha. A trace of one lets it be divided out and multiplied in again.
    float alpha = max(color.a, max(max(color.r, color.g), color.b) / 65536.0);
    return alpha > 0.0 ? vec4(color.rgb / alpha, alpha) : vec4(0.0);
#endif
}

// The source's colour, premultiplied.
vec4 quadrille_taken(vec4 color) {
    float alpha = clamp(color.a, 0.0, 1.0);
#if QUADRILLE_PREMULTIPLIED
    return vec4(color.rgb, alpha);
#else
    return vec4(color.rgb * alpha, alpha);
#endif
}
