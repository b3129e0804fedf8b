#define PAIR 2
const int COUNT = PAIR + 1, LAST = COUNT - 1;
const float WEIGHTS[COUNT] = float[COUNT](0.25, 0.5, 0.25);
const vec2 WAYS[] = vec2[](vec2(1, 0), vec2(0, 1));
const int ROUNDED = int(floor(2.5));
struct Path { vec2 points[PAIR]; };

float[3] doubled(float values[3]) {
    for (int i = 0; i < values.length(); ++i) values[i] *= 2.0;
    return values;
}

void fill(out float[PAIR] values) { values = float[](7.0, 8.0); }

bool holds() {
    float copy[COUNT] = WEIGHTS, sum = 0.0, pair[PAIR];
    float[] twice = float[](0.0, 0.0, 0.0);
    twice = doubled(copy);
    fill(pair);
    switch (twice.length() - 1) {
        case LAST: sum = twice[1]; break;
        default: sum = -1.0;
    }
    Path path = Path(WAYS);
    return copy[1] == 0.5 && sum == 1.0 && pair[1] == 8.0 && path.points[1].y == 1.0 && ROUNDED == 2;
}
