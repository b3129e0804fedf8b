// The material that enlarges a virtual screen by a fraction. A pixel that straddles two texels takes
// from each the share that it covers, so all texels weigh the same and none is blurred further.
#pragma premultiplied

vec4 fragment(Fragment f) {
    vec2 at = f.uv / f.texel;
    vec2 seam = floor(at + 0.5);
    vec2 pixel = clamp(fwidth(at), 1e-4, 1.0);
    return source_at((seam + clamp((at - seam) / pixel, -0.5, 0.5)) * f.texel);
}
