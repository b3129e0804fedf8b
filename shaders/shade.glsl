// The fragment stage: the premultiplied colour of one pixel of an instance.

// With hard edges, a pixel is in from this coverage on. It is clear of the common one half, where
// rounding would decide.
#define HARD_EDGE 0.49

#if HAS_OPTIONS || HAS_CORNERS
// How far a point lies inside a round corner, from how far it lies inside the two sides. At most a half.
float corner_depth(vec2 inside, vec2 radii) {
    vec2 outward = max(1.0 - inside / radii, vec2(0.0));
    float reach = length(outward);
    return reach > 0.0 ? min(0.5, (1.0 - reach) * reach / length(outward / radii)) : 0.5;
}
#endif

#if HAS_OPTIONS
float clip_coverage(Varyings v, vec2 pixel) {
    float depth = 0.5;
    // How far the pixel lies inside the last two slabs.
    vec2 inside = vec2(0.0);
    for (int i = 0; i < int(UNIFORM(U_BATCH).y); i++) {
        vec4 slab = UNIFORM(U_SLABS + i);
#if HAS_CLIPS
        if (i < 2 && USES(OPTION_ROUND_CLIPS) && USES(OPTION_CLIPS)) slab.zw = i == 0 ? v.clip.xz : v.clip.yw;
#endif
        if (slab.x == 0.0 && slab.y == 0.0) {
            depth = min(depth, corner_depth(inside, slab.zw));
        } else {
            float along = dot(slab.xy, pixel);
            depth = min(depth, min(along - slab.z, 0.5) + min(slab.w - along, 0.5) - 0.5);
            inside = vec2(inside.y, min(along - slab.z, slab.w - along));
        }
    }
    return max(depth + 0.5, 0.0);
}
#elif HAS_CORNERS
float clip_coverage(Varyings v, vec2 pixel) {
    // The program also draws batches with no such clip, which leave the last one's slabs in place.
    if (UNIFORM(U_BATCH).y == 0.0) return 1.0;
    vec4 box = vec4(UNIFORM(U_SLABS).zw, UNIFORM(U_SLABS + 1).zw).xzyw;
    if (USES(OPTION_ROUND_CLIPS) && USES(OPTION_CLIPS)) box = v.clip;
    return max(corner_depth(min(pixel - box.xy, box.zw - pixel), UNIFORM(U_SLABS + 2).zw) + 0.5, 0.0);
}
#endif

#if HAS_MATERIAL && PROTOTYPES
vec4 material_color(Varyings v, vec4 color, vec2 pixel, float level);
#endif

#if HAS_WIDE || HAS_LIT
// Adds up to half a level of noise, times `amount`, so that a slow ramp shows no bands. What is
// exactly a level stays that.
vec4 dithered(vec4 color, vec2 pixel, float amount) {
    float noise = fract(dot(pixel, vec2(0.7548777, 0.5698403))) - 0.5;
    color += clamp(color * (1.0 - color), 0.0, 1.0 / 255.0) * (0.98 * amount * noise);
    // A GPU may round either way within a tenth of a level of the halfway point, so this keeps clear of it.
    return mix(color, floor(color * 255.0 + 0.5) / 255.0, 0.2);
}
#endif

// `coordinates` is the pixel's position as the backend gives it.
vec4 shade(Varyings v, vec2 coordinates, uint light_mask) {
    vec2 pixel = coordinates * sign(UNIFORM(U_PROJECTION).xy) + UNIFORM(U_VIEW).zw;
    int kind = HAS_SOLID == 1 ? kind_of(v.meta) : HAS_BOX * KIND_BOX;
    vec4 color = v.color;
    float coverage = 1.0;
    float level = 0.0;
#if HAS_MATERIAL
    Varyings folded = v;
#endif
#if HAS_NINE_PATCH
    if (has(v.meta, META_NINE_PATCH)) v = unfold_nine_patch(v);
#endif
#if HAS_GRADIENT
    vec2 offset = gradient_offset(v);
    if (has(v.meta, META_GRADIENT)) color = gradient_color(v, offset);
#endif
#if HAS_MATERIAL
    folded.color = color;
#endif
#if HAS_OPTIONS
    float stride = max(length(dFdx(v.local.xy)), length(dFdy(v.local.xy)));
    level = has(v.meta, META_MIPMAPS) && stride > 1.001 ? log2(stride) : 0.0;
#if HAS_TEXTURE
    if (level > 0.0) level = source_level(v, level);
    vec2 across = clamp(abs(dFdx(v.local.xy)) + abs(dFdy(v.local.xy)), vec2(1e-4), vec2(1.0));
    if (kind < KIND_SOLID && UNIFORM(U_TEXELS + (SLOTS > 1 ? slot_of(v.meta) : 0)).z > 0.0) {
        // The sharp filter: a pixel takes from each texel the share of it that the texel covers.
        vec2 seam = floor(v.local.xy + 0.5);
        v.local.xy = seam + clamp((v.local.xy - seam) / across, vec2(-0.5), vec2(0.5));
        v.meta &= ~META_NEAREST;
    }
#endif
    vec3 opacity = vec3(0.0);
#endif

#if HAS_TEXTURE
    if (kind < KIND_SOLID) {
        vec4 texel = sample_source(v, level);
#if HAS_OPTIONS
        if (USES(OPTION_RED_IS_OPACITY)) texel = vec4(min(texel.r / max(texel.a, 1e-3), 1.0));
        opacity = texel.rgb * color.a;
        if (USES(OPTION_SPARSE) && dot(texel, texel) == 0.0) coverage = 0.0;
        if (USES(OPTION_HARD) && kind == KIND_GLYPH) {
            coverage = texel.a;
            texel /= max(texel.a, HARD_EDGE);
        }
#endif
        color *= texel;
    }
#endif
#if HAS_BOX || HAS_WIDE || HAS_ARC || HAS_AREA || HAS_STROKE
    // How much of the pixel is covered, and what share of that is a border.
    vec2 shares = vec2(coverage, 0.0);
    vec4 border = v.mapping;
    bool is_wide = HAS_WIDE == 1 && has(v.meta, META_WIDE);
#if HAS_WIDE
    if (is_wide) border = v.color2;
#endif
#if HAS_FIGURE
    if (is_wide && kind >= KIND_BOX) shares = figure_coverage(v);
#endif
#if HAS_SHADOW
    if (kind == KIND_SHADOW) shares.x = shadow_coverage(v);
#endif
#if HAS_AREA || HAS_STROKE
    if (kind == KIND_COVER && !(HAS_SECTOR == 1 && has(v.meta, META_SECTOR))) shares = path_coverage(v);
#endif
#if HAS_SECTOR
    if (has(v.meta, META_SECTOR)) shares = sector_coverage(v);
#endif
#if HAS_ARC
    if (!is_wide && kind >= KIND_ARC) shares.x = arc_coverage(v);
#endif
#if HAS_BOX
    if (!is_wide && kind >= KIND_SEGMENT && (HAS_ARC == 0 || kind < KIND_ARC)) shares = shape_coverage(v);
#endif
#if HAS_SNAP
    if (USES(OPTION_PIXEL_ART) && kind != KIND_SHADOW) shares = step(vec2(HARD_EDGE), shares);
#endif
    coverage = shares.x;
    if (shares.y > 0.0) color = mix(color, border, shares.y);
#endif
#if HAS_LIT
    vec3 normal = light_normal(v, source_uv(v, level), level);
#endif
#if HAS_MATERIAL
    color = material_color(folded, color, pixel, level);
#endif
#if HAS_LIT
    if (coverage > 0.0 && dot(color.rgb, color.rgb) > 0.0) {
        vec3 ambient = ambient_at(pixel);
        vec3 light = light_at(pixel, normal, light_mask);
        color *= vec4(ambient + light, 1.0);
        if (dot(light, light) > 0.0) v.meta |= META_RAMP;
    }
#endif
#if HAS_WIDE || HAS_LIT
    // Bands of up to 8 pixels do not show, and those of 16 get all the noise.
    float dither = clamp(2.0 - fwidth(dot(color, vec4(coverage))) * (16.0 * 255.0 / 3.0), 0.0, 1.0);
#endif
#if HAS_CLIPS
    vec2 inside = min(pixel - v.clip.xy, v.clip.zw - pixel);
    if (min(inside.x, inside.y) <= 0.0) coverage = 0.0;
#endif

#if HAS_OPTIONS || HAS_CORNERS
    coverage *= clip_coverage(v, pixel);
#endif
#if HAS_OPTIONS
    if (USES(OPTION_HARD)) {
        if (coverage < HARD_EDGE) discard;
        coverage = 1.0;
    }
    if (USES(OPTION_TINTED)) {
        // Added light has no alpha, so its brightness stands in for that.
        float presence = max(max(color.r, color.g), max(color.b, color.a));
        float brightness = dot(color.rgb, vec3(0.3, 0.6, 0.1));
        color = vec4(UNIFORM(U_TINT).rgb * (presence * 0.45 + brightness * 0.55), color.a);
    }
    if (USES(OPTION_DARKENS)) {
        // The second draw screens `light` on. Darkening by this much first makes the two a normal
        // blend in each channel; unlike adding, screening cannot over-brighten glyphs that touch.
        vec3 light = color.rgb * coverage;
        return vec4((opacity * coverage - light) / max(1.0 - light, 1e-4), 0.0);
    }
#endif
#if HAS_WIDE || HAS_LIT
    return has(v.meta, META_RAMP | META_GRADIENT) ? dithered(color * coverage, pixel, dither) : color * coverage;
#else
    return color * coverage;
#endif
}
