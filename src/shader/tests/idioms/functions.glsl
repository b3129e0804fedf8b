bool near(vec3 a, vec3 b) { return distance(a, b) < 1e-3; }
bool near(float a, float b) { return distance(a, b) < 1e-3; }

bool holds() {
    vec3 v = vec3(-1.0, 0.5, 4.0);
    bvec3 is_small = lessThan(v, vec3(1.0));
    mat3 m = mat3(0, 2, 0, 1, 0, 3, 4, 0, 1);
    return mod(v, 3.0) == vec3(2.0, 0.5, 1.0) && near(degrees(atan(1.0, -1.0)), 135.0)
        && near(atan(1.0), radians(45.0)) && near(inversesqrt(4.0), 0.5)
        && mix(v, -v, is_small) == vec3(1.0, -0.5, 4.0) && near(mix(v, v * 2.0, 2.0), v * 3.0)
        && all(equal(not(is_small), greaterThanEqual(v, vec3(1.0)))) && any(notEqual(v, abs(v)))
        && clamp(v, 0.0, 1.0) == vec3(0.0, 0.5, 1.0) && max(ivec2(1, 5), 2) == ivec2(2, 5)
        && step(0.0, v) == vec3(0, 1, 1) && near(smoothstep(0.0, 1.0, v), vec3(0.0, 0.5, 1.0))
        && sign(-3) == -1 && length(-2.0) == 2.0 && dot(2.0, 3.0) == 6.0 && roundEven(2.5) == 2.0
        && near(reflect(v, vec3(0, 0, 1)), vec3(-1.0, 0.5, -4.0))
        && near(refract(vec3(0, 0, -1), vec3(0, 0, 1), 0.5), vec3(0, 0, -1))
        && near(inverse(m) * (m * v), v) && near(determinant(m), 22.0)
        && transpose(m)[0] == vec3(0, 1, 4) && matrixCompMult(m, m)[1].z == 9.0
        && outerProduct(v, vec2(1, 2))[1] == v * 2.0 && floatBitsToUint(1.0) == 0x3f800000u;
}
