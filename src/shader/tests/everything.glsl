// A material with every kind of uniform, and all that only one stage has.
uniform float amount;
uniform int steps;
uniform bool is_on;
uniform vec2 offsets[3];
uniform vec3 glow;
uniform vec4 shadow;
uniform mat2 turn;
uniform mat3 grade;
uniform mat4 warp;
uniform sampler2D noise, palette;

vec4 blurred(sampler2D map, vec2 uv) {
    vec4 sum = texture(map, uv) + textureLod(map, uv, 1.0) + textureGrad(map, uv, dFdx(uv), dFdy(uv));
    return sum + texelFetch(map, textureSize(map, 0) / 2, 0);
}

vec2 vertex(Vertex v) {
    return v.position + turn * offsets[steps] * amount + v.custom.zw;
}

vec4 fragment(Fragment f) {
    if (!is_on || fwidth(f.uv.x) > 9.0) discard;
    vec4 color = blurred(noise, f.uv) * texture(palette, f.uv) * source_at(f.uv + f.texel);
    return warp * vec4(grade * glow, 1.0) * color + shadow * f.time;
}
