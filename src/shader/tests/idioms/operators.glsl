bool holds() {
    mat2 quarter = mat2(0, 1, -1, 0);
    vec3 v = vec3(1, 0, 5);
    v.xy *= quarter;
    vec2 turned[1];
    turned[0] = quarter * vec2(1, 0);
    turned[0] *= v.z > 0.0 ? 1.0 + 1.0 : 0.0;
    quarter *= quarter;
    ivec2 bits = (ivec2(5, 6) << 1) % 4;
    bool yes = true, no = false;
    bool mixed = yes && no ^^ yes ^^ no;
    return v == vec3(0, -1, 5) && v != vec3(0, -1, 4) && !(v != v) && turned[0] == vec2(0, 2)
        && -quarter / 2.0 == mat2(0.5) && bits == ivec2(2, 0) && mixed && !(no && no ^^ no)
        && (yes || yes ^^ yes) && 1 < 2 == yes;
}
