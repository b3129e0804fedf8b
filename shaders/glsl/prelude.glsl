// What the shared bodies need of OpenGL.
uniform vec4 uniforms[U_COUNT];
#if SLOTS > 0
uniform sampler2D textures[SLOTS];
#endif

#define MAIN main
#define PROTOTYPES 1
#define UNIFORM(index) uniforms[index]
#define SAMPLE(slot, uv, level) textureLod(textures[slot], uv, level)
#define FETCH(slot, texel) texelFetch(textures[slot], texel, 0)

#if HAS_AREA || HAS_BORDER_PAGE
uniform sampler2D area_page;
#endif
#if HAS_STROKE
uniform sampler2D stroke_page;
#endif

#if HAS_LIT
uniform sampler2D light_page;
uniform sampler2D normal_map;
#define LIGHT_TEXEL(x, y) texelFetch(light_page, ivec2(x, y), 0)
#define LIGHT_SAMPLE(uv) textureLod(light_page, uv, 0.0)
#define NORMAL_SAMPLE(uv, level) textureLod(normal_map, uv, level)
#if __VERSION__ >= 300
#define AS_FLOAT(bits) uintBitsToFloat(bits)
#else
// GLSL 1.40 and 1.50 cannot reinterpret bits.
float AS_FLOAT(uint bits) {
    int exponent = int(bits >> 23) & 255;
    float fraction = 1.0 + float(bits & 8388607u) / 8388608.0;
    float size = exponent == 0 ? 0.0 : fraction * exp2(float(exponent - 127));
    return (bits >> 31) == 0u ? size : -size;
}
#endif
#endif

#if HAS_BULK
uniform sampler2D frame_table;
#define FRAME_TEXEL(x, y) texelFetch(frame_table, ivec2(x, y), 0)
#endif
