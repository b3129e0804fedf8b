// The vertex stage for bulk sprites and particles.

void MAIN() {
    Aged a;
    a.spot = a_spot;
    a.color = a_color;
    a.pose = a_pose;
    a.is_alive = true;
    if (UNIFORM(U_PARTICLES).y > 0.0) a = aged(a_spot, a_color, vec4(a_flight, a_aging.x), vec2(a_pose.x / 65536.0, a_aging.y));
    Varyings v = place_bulk(a.spot, a.color, a.pose, gl_VertexID);
#if HAS_MATERIAL
    v = with_material(v, v.local.xy / v.limits.zw, v.limits, v.clip.xy, UNIFORM(U_PLACED_CUSTOM), placement_adds());
#endif
    if (!a.is_alive) v.position.xy = vec2(-2.0);
    hand_on(v, UNIFORM(U_BATCH).zw);
}
