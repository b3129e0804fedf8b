// The material of a glow's first step: it halves the scene with a tent filter, and keeps only the
// light above the threshold.
#pragma premultiplied

uniform float threshold;

float peak_of(vec3 color) {
    return max(color.r, max(color.g, color.b));
}

vec3 bright(vec3 color, float peak) {
    return color * (max(peak - threshold, 0.0) / max(peak, 0.0001));
}

vec4 fragment(Fragment f) {
    vec3 sum = vec3(0.0);
    vec3 brightest = vec3(0.0);
    float least = 1e9;
    float most = 0.0;
    float mean = 0.0;
    for (int i = 0; i < 16; i++) {
        vec2 offset = vec2(float(i & 3), float(i >> 2)) - 1.5;
        float weight = (2.0 - abs(offset.x)) * (2.0 - abs(offset.y)) / 16.0;
        // A sum that is too large for a half float is infinite.
        vec3 color = clamp(source_at(f.uv + offset * f.texel).rgb, 0.0, 4096.0);
        float peak = peak_of(color);
        sum += bright(color, peak) * weight;
        mean += peak * weight;
        brightest = peak > most ? color : brightest;
        least = min(least, peak);
        most = max(most, peak);
    }
    // An anti-aliased edge is below the threshold, and would make the halo flicker as it moves. So
    // a texel also counts as a mix of the brightest and the darkest.
    vec3 edge = bright(brightest, most) * ((mean - least) / max(most - least, 0.0001));
    return vec4(peak_of(edge) > peak_of(sum) ? edge : sum, 0.0);
}
