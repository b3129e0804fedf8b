// The vertex stage for bulk sprites.

void MAIN() {
    Varyings v = place_bulk(a_spot, a_color, a_pose, gl_VertexID);
#if HAS_MATERIAL
    v = with_material(v, v.local.xy / v.limits.zw, v.limits, v.clip.xy, UNIFORM(U_PLACED_CUSTOM), placement_adds());
#endif
    hand_on(v, UNIFORM(U_BATCH).zw);
}
