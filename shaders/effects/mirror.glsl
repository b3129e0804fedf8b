// The material that continues a background beyond the edges of the view, so that a filter does not
// fade it there. It adds the mirror image of the view, where nothing was drawn and the row or
// column is covered at both of its ends. `f.position` is in texels.
#pragma premultiplied

// The corner and the size of the texels that hold nothing from beyond the view. A place counts from there.
uniform vec4 view;

// Added light has no alpha, so its brightness stands in for that.
float presence(vec4 color) {
    return max(max(color.r, color.g), max(color.b, color.a));
}

vec4 texel_at(Fragment f, vec2 place) {
    return source_at(f.uv + (view.xy + place - f.position) * f.texel);
}

vec4 fragment(Fragment f) {
    vec2 here = f.position - view.xy;
    vec2 last = view.zw - 0.5;
    vec2 inside = clamp(view.zw - abs(view.zw - abs(here)), vec2(0.5), last);
    vec2 beyond = step(0.5, abs(here - inside));
    vec4 color = f.color;
    // A corner tries a mirror for each axis, and then both.
    int count = beyond.x * beyond.y > 0.0 ? 3 : 1;
    for (int i = 1; i <= count; i++) {
        vec2 axes = count == 1 ? beyond : vec2(float(i & 1), float(i >> 1));
        vec2 place = mix(here, inside, axes);
        vec4 image = texel_at(f, place);
        float own = max(presence(image), 0.001);
        float share = max(1.0 - presence(color) / own, 0.0);
        for (float axis = 1.0 - axes.x; axis <= axes.y; axis += 1.0) {
            vec2 along = vec2(1.0 - axis, axis);
            float a = presence(texel_at(f, mix(place, vec2(0.5), along)));
            float b = presence(texel_at(f, mix(place, last, along)));
            share *= min(a, b) / max(max(a, b), own);
        }
        color += image * share;
    }
    return color;
}
