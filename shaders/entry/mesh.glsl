// The vertex stage for meshes.

void MAIN() {
    MeshVertex m;
    m.position = a_position;
    m.uv = a_uv;
    m.color = a_color;
    m.bones = a_bones;
    m.weights = a_weights;
    m.matrix = a_matrix;
    m.shift = a_shift;
    m.tint = a_tint;
    Varyings v = place_mesh(m);
#if HAS_MATERIAL
    vec4 source = vec4(0.0, 0.0, UNIFORM(U_MESH).xy);
    vec2 center = mesh_point(m, UNIFORM(U_MESH + 1).xy);
    v = with_material(v, v.local.xy / source.zw, source, center, UNIFORM(U_PLACED_CUSTOM), placement_adds());
#endif
    hand_on(v, UNIFORM(U_BATCH).zw);
}
