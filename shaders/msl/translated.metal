// What a material's source needs once src/shader/translate has rewritten it.
namespace glsl {

// An array that is a value.
template <typename T, int N>
struct Array {
    T items[N];
    thread T& operator[](int index) { return items[index]; }
    const thread T& operator[](int index) const { return items[index]; }
    int length() const { return N; }
};

// Any scalar, vector or matrix as a list. A scalar repeats.
#define VECTOR(S, T, n) \
    inline int count(T) { return n; } \
    inline S element(T x, int index) { return x[index]; }
#define SCALAR(S) \
    inline int count(S) { return 1; } \
    inline S element(S x, int) { return x; } \
    VECTOR(S, S##2, 2) VECTOR(S, S##3, 3) VECTOR(S, S##4, 4)
SCALAR(float) SCALAR(int) SCALAR(uint) SCALAR(bool)

#define EACH_MATRIX(DO) \
    DO(2, 2) DO(2, 3) DO(2, 4) DO(3, 2) DO(3, 3) DO(3, 4) DO(4, 2) DO(4, 3) DO(4, 4)
#define MATRIX(C, R) \
    inline int count(float##C##x##R) { return C * R; } \
    inline float element(float##C##x##R m, int index) { return m[index / R][index % R]; } \
    inline float cell(int column, int row, int, float##C##x##R m) { \
        return column < C && row < R ? float(m[column][row]) : float(column == row); \
    }
EACH_MATRIX(MATRIX)

// GLSL's constructors take any mixture of types, and drop what is left over.
template <typename S, typename A>
S nth(int index, A a) {
    return S(element(a, index));
}

template <typename S, typename A, typename B, typename... Rest>
S nth(int index, A a, B b, Rest... rest) {
    return index < count(a) ? S(element(a, index)) : nth<S>(index - count(a), b, rest...);
}

template <typename A>
float cell(int column, int row, int rows, A a) {
    return count(a) > 1 || column == row ? nth<float>(column * rows + row, a) : 0.0;
}

template <typename A, typename B, typename... Rest>
float cell(int column, int row, int rows, A a, B b, Rest... rest) {
    return nth<float>(column * rows + row, a, b, rest...);
}

#define MAKE_VECTOR(name, S, n) \
    template <typename... A> S##n make_##name##n(A... a) { \
        S##n made = S##n(S(0)); \
        for (int i = 0; i < n; i++) made[i] = nth<S>(i, a...); \
        return made; \
    }
#define MAKE_VECTORS(name, S) MAKE_VECTOR(name, S, 2) MAKE_VECTOR(name, S, 3) MAKE_VECTOR(name, S, 4)
MAKE_VECTORS(vec, float) MAKE_VECTORS(ivec, int) MAKE_VECTORS(uvec, uint) MAKE_VECTORS(bvec, bool)

#define FILLED(C, R, value) { \
        float##C##x##R made; \
        for (int c = 0; c < C; c++) for (int r = 0; r < R; r++) made[c][r] = value; \
        return made; \
    }
#define MAKE_MATRIX(C, R) \
    template <typename... A> float##C##x##R make_mat##C##x##R(A... a) FILLED(C, R, cell(c, r, R, a...)) \
    inline float##C##x##R operator-(float##C##x##R m) { return m * -1.0; } \
    inline float##C##x##R operator/(float##C##x##R m, float by) { return m * (1.0 / by); } \
    inline float##C##x##R outerProduct(float##R x, float##C y) FILLED(C, R, x[r] * y[c]) \
    inline float##C##x##R matrixCompMult(float##C##x##R x, float##C##x##R y) FILLED(C, R, x[c][r] * y[c][r])
EACH_MATRIX(MAKE_MATRIX)

// The inverse, by Gauss-Jordan elimination on the columns.
template <int N, typename M>
M inverted(M m) {
    M result = M(1.0);
    for (int i = 0; i < N; i++) {
        for (int c = i + 1; c < N; c++) {
            float way = m[c][i] * m[i][i] < 0.0 ? -1.0 : 1.0;
            if (abs(m[c][i]) > abs(m[i][i])) {
                result[i] += result[c] * way;
                m[i] += m[c] * way;
            }
        }
        float pivot = m[i][i];
        result[i] /= pivot;
        m[i] /= pivot;
        for (int c = 0; c < N; c++) {
            float share = c == i ? 0.0 : float(m[c][i]);
            result[c] -= result[i] * share;
            m[c] -= m[i] * share;
        }
    }
    return result;
}

inline float2x2 inverse(float2x2 m) { return inverted<2>(m); }
inline float3x3 inverse(float3x3 m) { return inverted<3>(m); }
inline float4x4 inverse(float4x4 m) { return inverted<4>(m); }

#undef VECTOR
#undef SCALAR
#undef EACH_MATRIX
#undef MATRIX
#undef MAKE_VECTOR
#undef MAKE_VECTORS
#undef FILLED
#undef MAKE_MATRIX

// GLSL compares vectors as wholes. `a == b` becomes `a == Whole() == b`, which binds as tightly.
struct Whole {};

template <typename T>
struct Compared {
    T value;
};

template <typename T>
Compared<T> operator==(T value, Whole) {
    return Compared<T>{value};
}

template <typename T, typename U>
bool operator==(Compared<T> left, U right) {
    bool is_same = true;
    for (int i = 0; i < count(right); i++) {
        is_same = is_same && element(left.value, i) == element(right, i);
    }
    return is_same;
}

template <typename T, typename U>
bool operator!=(Compared<T> left, U right) {
    return !(left == right);
}

// A reference cannot bind to a swizzle, so an `out` parameter gets a copy that is written back.
template <typename Vector, typename Part>
struct Loan {
    thread Vector* whole;
    Part part;
    int4 places;

    thread Part& borrowed() { return part; }

    ~Loan() {
        for (int i = 0; i < count(part); i++) (*whole)[places[i]] = element(part, i);
    }
};

template <typename Vector, typename Part>
Loan<Vector, Part> lend(thread Vector& whole, Part part, int4 places) {
    return {&whole, part, places};
}

}
