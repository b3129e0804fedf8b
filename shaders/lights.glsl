// The light that falls on a pixel, for the fragment stage. src/light packs the page that it reads:
// a word in each texel. The prelude supplies LIGHT_TEXEL, LIGHT_SAMPLE, NORMAL_SAMPLE and AS_FLOAT.

#if HAS_LIT
#define FAR_AWAY 1e30

// With plain lights it is a constant, so what it guards is compiled out.
#define IS_FANCY(flags, flag) (HAS_FANCY_LIGHTS == 1 && has(flags, flag))

vec4 light_texel(int address) {
    return LIGHT_TEXEL(address & ((1 << LIGHT_PAGE_SHIFT) - 1), address >> LIGHT_PAGE_SHIFT);
}

uint light_word(int address) {
    vec4 bytes = light_texel(address) * 255.0 + 0.5;
    return uint(bytes.x) | (uint(bytes.y) << 8) | (uint(bytes.z) << 16) | (uint(bytes.w) << 24);
}

float light_number(int address) {
    return AS_FLOAT(light_word(address));
}

vec2 light_point(int address) {
    return vec2(light_number(address), light_number(address + 1));
}

vec2 light_halves(int address) {
    uint word = light_word(address);
    return vec2(float(word & 65535u), float(word >> 16));
}

// Whether `pixel` lies in the viewport at `address`. One beyond the view counts as the nearest in it.
bool is_within(int address, vec2 pixel) {
    pixel = clamp(pixel, vec2(0.5), UNIFORM(U_VIEW).xy - 0.5);
    vec2 inside = min(pixel - light_halves(address), light_halves(address + 1) - pixel);
    return min(inside.x, inside.y) >= 0.0;
}

// The share of the lamp that lies on one side of `point`, as a pixel at the origin sees it when it
// looks along x. The rays are never narrower than those that the lamp sends to the whole pixel,
// which anti-aliases hard shadows.
float lamp_share(vec2 point, float range, float spread) {
    float beam = max(0.5 - 0.5 * point.x / range, 1e-4);
    float reach = point.x * spread;
    float across = clamp(point.y / max(reach, beam), -1.0, 1.0);
    // A pixel is a box; a lamp is round, with less light at its rim.
    float rounded = across * (1.5 - 0.5 * across * across);
    return 0.5 + 0.5 * mix(across, rounded, clamp(reach / beam - 1.0, 0.0, 1.0));
}

// Where the part of the lamp that an edge hides begins and ends, and how much that is. The edge is
// in the space of `lamp_share`, and the lamp is at x = `range`.
vec3 lamp_hidden(vec2 a, vec2 b, float range, float spread) {
    vec2 along = b - a;
    // An edge that runs across the rays fades in over a pixel, which takes a look behind it.
    bool is_across = abs(along.y) > abs(along.x);
    float behind = is_across ? -1.25 : 0.0;
    if (max(a.x, b.x) <= behind || min(a.x, b.x) >= range) return vec3(0.0);
    float slope = along.x == 0.0 ? 0.0 : along.y / along.x;
    vec2 kept = clamp(vec2(a.x, b.x), vec2(behind), vec2(range));
    float high = lamp_share(vec2(kept.x, a.y + (kept.x - a.x) * slope), range, spread);
    float low = lamp_share(vec2(kept.y, b.y + (kept.y - b.x) * slope), range, spread);
    float outside = (a.y * along.x - a.x * along.y) / length(along);
    return vec3(low, high, (high - low) * (is_across ? clamp(outside + 0.5, 0.0, 1.0) : 1.0));
}

// The sector that holds this offset from a light, as `sector` in src/light/shadows.rs counts them.
int shadow_cell(vec2 offset) {
    float slope = offset.y / max(abs(offset.x) + abs(offset.y), 1e-9);
    float quarters = offset.x < 0.0 ? 3.0 - slope : 1.0 + slope;
    return min(int(quarters * float(SHADOW_SECTORS / 4)), SHADOW_SECTORS - 1);
}

// How much of a lamp `pixel` sees. It lies `range` away along the unit vector `toward`.
float lamp_seen(int table, vec2 pixel, vec2 toward, float range) {
    vec2 side = vec2(-toward.y, toward.x);
    float spread = light_number(table);
    float depth = range;
    int cell = shadow_cell(-toward);
    if (range == FAR_AWAY) {
        vec2 strips = light_point(table + 3);
        cell = clamp(int((-dot(pixel, side) - strips.x) * strips.y), 0, SHADOW_STRIPS - 1);
        depth = -dot(pixel, toward) - light_number(table + 1);
    } else {
        spread /= range;
    }
    depth *= light_number(table + 2);

    // Occluders may hide the same part of the lamp. So it is cut into four slices, and in each the
    // sum of the parts is held to their span.
    vec4 starts = vec4(0.0, 0.25, 0.5, 0.75);
    vec4 sum = vec4(0.0);
    vec4 first = vec4(1.0);
    vec4 last = vec4(0.0);
    float hidden = 0.0;
    int end = int(light_word(table + SHADOW_HEADER + cell + 1));
    for (int at = int(light_word(table + SHADOW_HEADER + cell)); at < end; at++) {
        uint entry = light_word(at);
        if (float(entry & uint((1 << SHADOW_DEPTH_BITS) - 1)) > depth || hidden > 0.9999) break;
        int edge = int(entry >> SHADOW_DEPTH_BITS) * 4;
        vec2 a = light_point(edge) - pixel;
        vec2 b = light_point(edge + 2) - pixel;
        a = vec2(dot(a, toward), dot(a, side));
        b = vec2(dot(b, toward), dot(b, side));
        vec3 part = lamp_hidden(a, b, range, spread);
        if (part.z > 0.0) {
            vec4 low = max(vec4(part.x), starts);
            vec4 high = min(vec4(part.y), starts + 0.25);
            vec4 is_outside = step(high, low);
            sum += max(high - low, vec4(0.0)) * (part.z / (part.y - part.x));
            first = min(first, low + is_outside);
            last = max(last, high - is_outside);
            hidden = dot(min(sum, max(last - first, vec4(0.0))), vec4(1.0));
        }
    }
    return 1.0 - hidden;
}

// The colour of a light's texture at `unit`. Textures are placed from the bottom of the page.
vec3 light_stencil(int light, vec2 unit) {
    vec2 page = vec2(float(1 << LIGHT_PAGE_SHIFT), UNIFORM(U_LIGHTS + 1).w);
    vec2 corner = light_halves(light + 13);
    vec2 size = light_halves(light + 14);
    vec2 at = (unit * max(size.x, size.y) + size) * 0.5;
    if (min(min(at.x, at.y), min(size.x - at.x, size.y - at.y)) < 0.0) return vec3(0.0);
    at = clamp(at, vec2(0.5), size - 0.5) + vec2(corner.x, page.y - corner.y - size.y);
    return LIGHT_SAMPLE(at / page).rgb;
}

// The share of a point or spot light that goes to this offset from it.
vec3 light_pattern(int light, int flags, vec2 offset) {
    vec2 unit = offset * light_number(light + 4);
    if (IS_FANCY(flags, LIGHT_ORIENTED)) {
        unit.y = offset.x * light_number(light + 5);
        unit += offset.y * light_point(light + 6);
    }
    float away = max(length(unit), 1e-9);
    float pixels = max(length(offset), 1e-3);
    vec3 share = vec3(0.0);
    if (IS_FANCY(flags, LIGHT_TEXTURED)) {
        share = light_stencil(light, unit);
    } else if (away < 1.0) {
        float rim = min((1.0 - away) * pixels / away, 1.0);
        share = vec3(pow(1.0 - away, light_number(light + 9)) * rim);
    }
    if (IS_FANCY(flags, LIGHT_SPOT)) {
        vec2 cone = light_point(light + 11);
        float inside = cone.x - acos(clamp(unit.x / away, -1.0, 1.0));
        share *= smoothstep(0.0, max(cone.y, 1.0 / max(pixels, 1.0)), inside);
    }
    return share;
}

// What the light with its record at `light` adds. A `normal` of zero takes light from any side.
vec3 light_from(int light, vec2 pixel, vec3 normal) {
    vec4 head = light_texel(light + 1);
    int flags = int(head.a * 255.0 + 0.5);
    if (IS_FANCY(flags, LIGHT_CLIPPED) && !is_within(light + 16, pixel)) return vec3(0.0);
    vec2 place = light_point(light + 2);
    vec3 color = head.rgb;
    vec2 way = -place;
    if (!has(flags, LIGHT_DIRECTIONAL)) {
        way = place - pixel;
        color *= light_pattern(light, flags, -way);
    }
    if (HAS_FANCY_LIGHTS == 1 && dot(normal, normal) > 0.0) {
        vec3 ray = vec3(way, light_number(light + 10));
        color *= max(dot(normal, ray), 0.0) / max(length(ray), 1e-9);
    }
    if (color.r + color.g + color.b <= 0.0) return vec3(0.0);
    float range = length(way);
    if (IS_FANCY(flags, LIGHT_SHADOWED) && range > 0.0) {
        int table = int(light_word(light + 15));
        float lamp = has(flags, LIGHT_DIRECTIONAL) ? FAR_AWAY : range;
        color *= lamp_seen(table, pixel, way / range, lamp);
    }
    return color * light_number(light + 8);
}

// The ambient light. The viewports that have their own, and then their number, come before the table of tiles.
vec3 ambient_at(vec2 pixel) {
    vec3 light = UNIFORM(U_LIGHTS).rgb;
#if HAS_FANCY_LIGHTS
    int table = int(UNIFORM(U_LIGHTS + 1).z);
    for (int at = table - 1 - 5 * int(light_word(table - 1)); at < table - 1; at += 5) {
        if (is_within(at, pixel)) light = vec3(light_point(at + 2), light_number(at + 4));
    }
#endif
    return light;
}

// What the lights add on `pixel` of a draw with this light mask.
vec3 light_at(vec2 pixel, vec3 normal, uint mask) {
    vec4 tiles = UNIFORM(U_LIGHTS + 1);
    vec2 tile = floor(clamp(pixel, vec2(0.0), UNIFORM(U_VIEW).xy - 0.5) / tiles.x);
    int cell = int(tiles.z + tile.y * tiles.y + tile.x);
    vec3 sum = vec3(0.0);
    int end = int(light_word(cell + 1));
    for (int at = int(light_word(cell)); at < end; at++) {
        int light = int(light_word(at));
        if ((light_word(light) & mask) != 0u) sum += light_from(light, pixel, normal);
    }
    return sum;
}

// The normal on the screen, from the draw's normal map; zero if it has none. The way that the
// texels run across the screen holds every rotation, flip and transform.
vec3 light_normal(Varyings v, vec2 uv, float level) {
    vec2 right = dFdx(v.local.xy);
    vec2 down = dFdy(v.local.xy) * sign(UNIFORM(U_PROJECTION).y);
    int kind = kind_of(v.meta);
    if (UNIFORM(U_LIGHTS).w == 0.0 || kind >= KIND_SOLID || kind == KIND_GLYPH) return vec3(0.0);
    vec4 texel = NORMAL_SAMPLE(uv, level);
    vec3 normal = texel.a > 0.0 ? texel.rgb / texel.a * 2.0 - 1.0 : vec3(0.0, 0.0, 1.0);
    vec2 across = vec2(right.x, down.x);
    vec2 below = vec2(right.y, down.y);
    vec2 slope = across * (normal.x / max(length(across), 1e-12));
    slope -= below * (normal.y / max(length(below), 1e-12));
    return normalize(vec3(slope, normal.z + 1e-6));
}
#endif
