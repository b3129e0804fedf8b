#ifndef ONCE
#define ONCE
#define EASE smoothstep
#define SAME(a, b) ((a) == (b))
#if 1 == 1 && defined(ONCE)
float kernel(float device) { return device * 2.0; }
#endif
#endif
struct Thing { float constant; int new; };
const float scale = 3.0;

bool holds() {
    Thing thread = Thing(1.0, 2);
    float M_PI_F = 3.0, float2 = 2.0, WIDE = 1.0, auto = kernel(M_PI_F), and = 0.0;
    float length = length(vec2(3, 4));
    float step = step(0.5, length);
    float scale = scale * 2.0;
    float kernel = kernel(0.5);
    vec4 x = vec4(1, 2, 3, 4);
    {
        vec2 x = x.pq;
        and = x.t;
    }
    return thread.constant + float(thread.new) == float2 + WIDE && auto == 6.0 && length == 5.0
        && step == 1.0 && scale == 6.0 && and == 4.0 && SAME(x.st, vec2(1, 2))
        && EASE(0.0, 1.0, 0.5) == 0.5 && kernel == 1.0;
}
