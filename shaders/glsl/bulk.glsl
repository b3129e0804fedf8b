in vec3 a_spot;
in vec4 a_color;
in vec2 a_pose;

void main() {
    Varyings v = in_texture_coordinates(place_bulk(a_spot, a_color, a_pose, gl_VertexID));
    hand_on(v);
}
