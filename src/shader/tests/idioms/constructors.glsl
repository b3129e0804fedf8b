struct Hit { float t; vec2 p; };
struct Scene { Hit nearest; int count; };

bool holds() {
    vec4 v = vec4(1, 2.0, ivec2(3, 4));
    Scene scene = Scene(Hit(.5, v.zw), 2);
    mat2 m = mat2(v);
    mat3 wide = mat3(m);
    Vertex corner = Vertex(v.xy, v.xy, v.xy, v, v.xy, 1e1, v);
    return vec3(v) == vec3(1., 2., 3.) && ivec2(v * 1.5) == ivec2(1, 3) && vec2(true) == vec2(1)
        && m == mat2(1, 2, 3, 4) && wide[2] == vec3(0, 0, 1) && wide[1] == vec3(3, 4, 0)
        && mat2(2.0)[1] == vec2(0, 2) && mat2(wide) == m && vec4(m) == v && vec3(v.w, v) == v.wxy
        && mat2x3(v, v.xy)[1] == v.wxy && scene.nearest.p.y == 4.0 && scene.nearest.t == 5e-1
        && corner.time == 10.0f && any(bvec2(0.0, 0.5)) && uvec2(7u).y == 7u;
}
