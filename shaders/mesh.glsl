// The vertex stage of a mesh that stays on the GPU. It gives what place_wide gives for the records
// that src/canvas/mesh makes of a small one.

// As in src/assets/vertex.rs and src/assets/mesh/skin.rs, then the instance of src/stream/mesh.rs.
struct MeshVertex {
    vec2 position;
    vec2 uv;
    vec4 color;
    vec4 bones;
    vec4 weights;
    vec4 matrix;
    vec2 shift;
    vec4 tint;
};

vec2 transformed(vec4 matrix, vec2 shift, vec2 point) {
    return matrix.xy * point.x + matrix.zw * point.y + shift;
}

// Two bones take three uniforms: their matrices, then both translations.
vec2 moved_by_bone(int bone, vec2 point) {
    int first = U_BONES + (bone >> 1) * 3;
    vec4 shifts = UNIFORM(first + 2);
    return transformed(UNIFORM(first + (bone & 1)), has(bone, 1) ? shifts.zw : shifts.xy, point);
}

// Either the instance or the placement changes nothing.
vec2 mesh_point(MeshVertex m, vec2 point) {
    return transformed(UNIFORM(U_MATRIX), UNIFORM(U_PLACING).xy, transformed(m.matrix, m.shift, point));
}

Varyings place_mesh(MeshVertex m) {
    vec4 mesh = UNIFORM(U_MESH);
    vec2 point = m.position;
    if (mesh.z > 0.0) {
        point = vec2(0.0);
        for (int i = 0; i < 4; i++) {
            point += moved_by_bone(int(m.bones[i]), m.position) * m.weights[i];
        }
    }
    point = mesh_point(m, point);
    vec4 tint = m.tint * UNIFORM(U_PLACED_TINT);
    vec4 color = floor(m.color * tint + 0.5);

    Varyings v = blank_varyings(placement_flags());
    v.position = vec4(hard_corner(point) * UNIFORM(U_PROJECTION).xy + UNIFORM(U_PROJECTION).zw, 0.0, 1.0);
    v.color = premultiplied(color, v.meta);
    if (mesh.w > 0.0) v.color.rgb = color.rgb * tint.a / 255.0;
    v.local = vec4(m.uv * mesh.xy + mesh_nudge(v.meta), 0.0, 0.0);
    v.limits = has(v.meta, META_REPEATS) ? vec4(vec2(-UNBOUNDED), vec2(UNBOUNDED))
                                         : vec4(0.0, 0.0, mesh.xy);
    v.mapping = vec4(UNIFORM(U_TEXELS).xy, 0.0, 0.0);
    return v;
}
