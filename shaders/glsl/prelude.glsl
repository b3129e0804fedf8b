// What the shared bodies need of OpenGL. Its resources are globals, so there is no context.
#ifdef GL_ES
precision highp float;
precision highp int;
precision highp sampler2D;
#endif

uniform vec4 uniforms[U_COUNT];
#if SLOTS > 0
uniform sampler2D textures[SLOTS];
#endif

#define CONTEXT_PARAMETER
#define CONTEXT
#define UNIFORM(index) uniforms[index]
#define SAMPLE(slot, uv, level) textureLod(textures[slot], uv, level)
#define DISCARD discard

// Only wide records have a colour for each corner.
#if WIDE
#define COLOR_INTERPOLATION smooth
#else
#define COLOR_INTERPOLATION flat
#endif
