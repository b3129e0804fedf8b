// The material of a symmetric filter: one pass of a Gaussian blur, or a tent.
#pragma premultiplied

// Each is sampled on both sides of the pixel: an offset in texels, and its weight.
uniform vec4 taps[12];
uniform float count;

vec4 fragment(Fragment f) {
    vec4 sum = vec4(0.0);
    for (int i = 0; i < int(count); i++) {
        vec2 offset = taps[i].xy * f.texel;
        sum += (source_at(f.uv + offset) + source_at(f.uv - offset)) * taps[i].z;
    }
    return sum;
}
