// From a Particle to the bulk sprite that it is by now. src/stream/particles.rs does the same sums,
// and lays out the uniforms after the first, which is the time and the sheet's density.

struct Aged {
    vec3 spot;
    vec4 color;
    vec2 pose;
    bool is_alive;
};

float size_stop(float index) {
    int at = int(index);
    return UNIFORM(U_PARTICLES + 3 + (at >> 2))[at & 3];
}

// `flight` is the velocity, the birth and the life, and `turning` the rotation and the spin.
Aged aged(vec3 spot, vec4 tint, vec4 flight, vec2 turning) {
    vec4 clock = UNIFORM(U_PARTICLES);
    vec4 forces = UNIFORM(U_PARTICLES + 1);
    vec4 counts = UNIFORM(U_PARTICLES + 2);
    Aged a;
    float age = clock.x - flight.z;
    a.is_alive = age < flight.w;
    float spent = a.is_alive ? age / flight.w : 0.0;

    float x = forces.z * age;
    float series = 0.5 + x * (-1.0 / 6.0 + x * (1.0 / 24.0 + x * (-1.0 / 120.0 + x / 720.0)));
    float fall = x < 0.25 ? series : (exp(-x) - 1.0 + x) / x / x;
    float reach = age * (1.0 - x * fall);
    vec2 velocity = flight.xy * (1.0 - forces.z * reach) + forces.xy * reach;
    float turns = turning.x + turning.y * age;
    if (forces.w > 0.0 && dot(velocity, velocity) > 0.0) {
        // The built-in arc tangent is rough on some GPUs, so what it misses is added.
        float rough = atan(velocity.y, velocity.x) / 6.283185307;
        vec2 axis = direction(fract(rough));
        turns += rough + (axis.x * velocity.y - axis.y * velocity.x) / dot(axis, velocity) / 6.283185307;
    }

    vec2 place = spent * counts.zw;
    vec2 from = floor(place);
    vec2 to = min(from + 1.0, counts.zw);
    float size = mix(size_stop(from.x), size_stop(to.x), place.x - from.x);
    vec4 color = mix(UNIFORM(U_PARTICLES + 5 + int(from.y)), UNIFORM(U_PARTICLES + 5 + int(to.y)), place.y - from.y);

    a.spot = vec3(spot.xy + flight.xy * reach + forces.xy * (age * age * fall), spot.z * size / clock.y);
    a.color = floor(tint * vec4(color.rgb / max(color.a, 1e-20), color.a) + 0.5);
    a.pose.x = float(int(fract(turns) * 65536.0 + 0.5) & 65535);
    a.pose.y = counts.x + min(floor(spent * counts.y), counts.y - 1.0);
    return a;
}
