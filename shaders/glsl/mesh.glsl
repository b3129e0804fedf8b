in vec2 a_position;
in vec2 a_uv;
in vec4 a_color;
in vec4 a_bones;
in vec4 a_weights;
in vec4 a_matrix;
in vec2 a_shift;
in vec4 a_tint;

void main() {
    Varyings v = place_mesh(
        MeshVertex(a_position, a_uv, a_color, a_bones, a_weights, a_matrix, a_shift, a_tint));
    hand_on(v);
}
