// The material of a glow's steps: a 3x3 tent filter from four samples, which can drop what is dim.
#pragma premultiplied

uniform float threshold;

vec3 bright(vec2 uv) {
    vec3 color = source_at(uv).rgb;
    float peak = max(color.r, max(color.g, color.b));
    return color * max(peak - threshold, 0.0) / max(peak, 0.0001);
}

vec4 fragment(Fragment f) {
    vec2 a = f.texel;
    vec2 b = vec2(a.x, -a.y);
    vec3 sum = bright(f.uv + a) + bright(f.uv - a) + bright(f.uv + b) + bright(f.uv - b);
    return vec4(sum * 0.25, 1.0);
}
