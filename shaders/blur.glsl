// The material of one pass of a Gaussian blur, along one axis.
#pragma premultiplied

// The axis, and the standard deviation in texels, which is at most 4.
uniform vec2 axis;
uniform float deviation;

vec4 fragment(Fragment f) {
    vec4 sum = source_at(f.uv);
    float total = 1.0;
    // One sample between two texels takes both, each by its weight.
    for (float near = 1.0; near < 12.0; near += 2.0) {
        vec2 places = vec2(near, near + 1.0) / deviation;
        vec2 weights = exp(places * places * -0.5) + 1e-9;
        float weight = weights.x + weights.y;
        vec2 offset = axis * f.texel * (near + weights.y / weight);
        sum += (source_at(f.uv + offset) + source_at(f.uv - offset)) * weight;
        total += 2.0 * weight;
    }
    return sum / total;
}
