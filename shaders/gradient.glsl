// The colour of a gradient (src/canvas/gradient.rs), for the fragment stage.

#if HAS_GRADIENT
// How many steps between stops can share one pixel.
#define STEPS_IN_A_PIXEL 8


// The pixel's offset in the gradient, and its width in offsets. It takes derivatives, so it must be
// called outside any branch.
vec2 gradient_offset(Varyings v) {
    float reach = length(v.ramp.xy);
    vec2 way = has(v.meta, META_RADIAL) && reach > 0.0 ? v.ramp.xy / reach : vec2(1.0, 0.0);
    vec2 slope = vec2(dot(dFdx(v.ramp.xy), way), dot(dFdy(v.ramp.xy), way));
    return vec2(dot(v.ramp.xy, way), max(length(slope), 1e-9));
}

// How far the pixel is on the way from one stop to the next. The way is at least a pixel long,
// which anti-aliases a sharp edge.
float progress(vec2 offset, float from, float to) {
    return clamp((offset.x - (from + to) * 0.5) / max(to - from, offset.y) + 0.5, 0.0, 1.0);
}

#if HAS_TABLE
vec4 table_texel(Varyings v, int index) {
    // Only a table of the full 256 texels has a second row.
    vec2 at = vec2(float(index & 255), float(index >> 8)) + 0.5;
    return fetch_slot(slot_of(v.meta), ivec2(at + v.mapping.zw / v.mapping.xy));
}

float stop_offset(Varyings v, int stop) {
    vec3 bytes = floor(table_texel(v, stop * 2 + 1).rgb * 255.0 + 0.5);
    return dot(bytes, vec3(65536.0, 256.0, 1.0)) / 16777215.0;
}

vec4 table_color(Varyings v, vec2 offset) {
    // Find the last stop before the pixel, then add each step that the pixel has begun.
    int last = (int(v.ramp.z + 0.5) * int(v.ramp.w + 0.5) >> 1) - 1;
    int stop = 0;
    for (int high = last; stop < high;) {
        int middle = (stop + high + 1) >> 1;
        bool is_before = stop_offset(v, middle) <= offset.x - offset.y * 0.5;
        stop = is_before ? middle : stop;
        high = is_before ? high : middle - 1;
    }
    last = min(last, stop + STEPS_IN_A_PIXEL);
    float from = 0.0;
    vec4 previous = vec4(0.0);
    vec4 color = vec4(0.0);
    // The first stop is read in the loop too: each place that samples is slow to compile.
    for (int i = stop; i == stop || (i <= last && from < offset.x + offset.y * 0.5); i++) {
        float to = stop_offset(v, i);
        vec4 next = table_texel(v, i * 2);
        color += (next - previous) * (i == stop ? 1.0 : progress(offset, from, to));
        from = to;
        previous = next;
    }
    return color * v.color;
}
#endif

vec4 gradient_color(Varyings v, vec2 offset) {
#if HAS_TABLE
    if (has(v.meta, META_TABLE)) return table_color(v, offset);
#endif
    return mix(v.color, v.color1, progress(offset, v.ramp.z, v.ramp.w));
}
#endif
