// What the shared bodies need of Metal. The names are members of the stage's struct.
#define MAIN run
#define PROTOTYPES 0
#define UNIFORM(index) float4(uniforms[index])
#define SAMPLE(slot, uv, level) textureLod(textures##slot, uv, level)
#define FETCH(slot, texel) texelFetch(textures##slot, texel, 0)
#define LIGHT_TEXEL(x, y) texelFetch(light_page, ivec2(x, y), 0)
#define LIGHT_SAMPLE(uv) textureLod(light_page, uv, 0.0)
#define NORMAL_SAMPLE(uv, level) textureLod(normal_map, uv, level)
#define AS_FLOAT(bits) uintBitsToFloat(bits)
#define FRAME_TEXEL(x, y) (float4(frame_table[(y) * 1024 + (x)]) / 255.0)
