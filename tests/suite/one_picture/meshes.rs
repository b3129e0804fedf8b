//! Random meshes and ribbons.

use quadrille::prelude::*;

use crate::screen::Random;

/// Draws one of them within about `reach` of `at`.
pub fn draw(canvas: &mut Canvas, random: &mut Random, at: Vec2, reach: f32, texture: &Texture) {
    let color =
        |random: &mut Random| Color::hsv(random.range(0.0, 360.0), 0.6, 1.0).with_alpha(0.8);
    let offset = |random: &mut Random| random.point(Vec2::splat(2.0 * reach)) - reach;
    if random.one_in(4) {
        let points = [(); 5]
            .map(|()| RibbonPoint::new(at + offset(random), random.range(0.0, 8.0), color(random)));
        let ribbons =
            [Ribbon::plain(), Ribbon::stretched(texture), Ribbon::repeated(texture, 40.0)];
        return canvas.draw_ribbon(&points, random.pick(&ribbons).scroll(0.3));
    }

    // A fan. The larger one stays on the GPU.
    let count = *random.pick(&[7, 7, 300]);
    let rim = (0..count).map(|index| Vec2::from_angle(index as f32 * 6.0 / count as f32));
    let vertices: Vec<_> = (std::iter::once(Vec2::ZERO).chain(rim))
        .map(|at| Vertex::new(at * reach * 0.6, color(random)).uv(at * 4.0 / texture.size()))
        .collect();
    let indices: Vec<u32> = (1..count).flat_map(|index| [0, index, index + 1]).collect();
    let weights: Vec<_> = (vertices.iter())
        .map(|vertex| BoneWeights::new([(0, 1.0), (1, vertex.position.x.max(0.0))]))
        .collect();
    let mesh = Mesh::skinned(&vertices, &indices, &weights).unwrap().tint(color(random));
    // Read as premultiplied, its colours add some light.
    let pack = |it: &Vertex| quadrille::PackedVertex {
        position: it.position,
        uv: it.uv,
        color: it.color.to_rgba8(),
    };
    let packed = || Mesh::packed(vertices.iter().map(pack).collect(), indices).unwrap();
    let mesh = if at.x as u32 % 4 == 1 { packed() } else { mesh };
    let mesh = if random.one_in(3) { mesh } else { mesh.texture(texture) };

    let places =
        [(); 3].map(|()| Affine2::from_angle_translation(random.range(0.0, 6.0), offset(random)));
    let here = Affine2::from_translation(at);
    match random.below(3) {
        0 => canvas.draw_mesh(&mesh, here),
        1 => canvas.draw_skinned_mesh(&mesh, &places, here),
        _ => canvas.draw_mesh_instances(
            &mesh,
            places.map(|it| MeshInstance::new(here * it).tint(color(random))),
        ),
    }
}
