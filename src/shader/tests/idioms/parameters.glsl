precision mediump float;
float total = 1.0;
highp float add(in float, const in lowp float);
void swap(inout vec2 pair);

void swap(inout vec2 pair) { pair = pair.yx; }
void split(float x, out float whole, out highp float part) { part = modf(x, whole); }
highp float add(in float a, const in lowp float b) { total += a + b; return total; }
vec2 add(vec2 a) { return a + total; }
int one(void) { return 1; }

bool holds() {
    vec4 v = vec4(1, 2, 3, 4);
    vec2 plain = v.xy;
    swap(plain);
    swap(v.xw);
    float part;
    split(5.25, v.g, part);
    add(1.0, 2.0);
    return plain == vec2(2, 1) && v == vec4(4, 5, 3, 1) && part == 0.25 && add(plain).x == 6.0
        && one() == 1;
}
