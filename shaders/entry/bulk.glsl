// The vertex stage for bulk sprites and particles.

void MAIN() {
#if HAS_PARTICLES
    Aged a = aged(a_spot, a_color, a_flight, a_turning);
    Varyings v = place_bulk(a.spot, a.color, a.pose, gl_VertexID);
#else
    Varyings v = place_bulk(a_spot, a_color, a_pose, gl_VertexID);
#endif
#if HAS_MATERIAL
    v = with_material(v, v.local.xy / v.limits.zw, v.limits, v.clip.xy, UNIFORM(U_PLACED_CUSTOM), placement_adds());
#endif
#if HAS_PARTICLES
    if (!a.is_alive) v.position.xy = vec2(-2.0);
#endif
    hand_on(v, UNIFORM(U_BATCH).zw);
}
