// What the shared bodies need of OpenGL. Its resources are globals, so there is no context.
uniform vec4 uniforms[U_COUNT];
#if SLOTS > 0
uniform sampler2D textures[SLOTS];
#endif

#define CONTEXT_PARAMETER
#define CONTEXT
#define UNIFORM(index) uniforms[index]
#define SAMPLE(slot, uv, level) textureLod(textures[slot], uv, level)
#define DISCARD discard

#if LIT
uniform sampler2D light_page;
uniform sampler2D normal_map;
#define LIGHT_TEXEL(x, y) texelFetch(light_page, ivec2(x, y), 0)
#define LIGHT_SAMPLE(uv) textureLod(light_page, uv, 0.0)
#define NORMAL_SAMPLE(uv, level) textureLod(normal_map, uv, level)
#define AS_FLOAT(bits) uintBitsToFloat(bits)
#endif

#if BULK
uniform sampler2D frame_table;
#define FRAME_TEXEL(x, y) texelFetch(frame_table, ivec2(x, y), 0)
#endif

// Only wide records and meshes have a colour for each corner.
#if WIDE || MESH
#define COLOR_INTERPOLATION smooth
#else
#define COLOR_INTERPOLATION flat
#endif

// Keeps a corner of a huge draw on the surface, unless a vertex function may yet move it.
#if DISPLACES
#define IN_VIEW(point, view) (point)
#else
#define IN_VIEW(point, view) clamp(point, vec2(0.0), view)
#endif
