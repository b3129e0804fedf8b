//! A koi pond. Each fish is one mesh that bends with a spine of bones, the lily pads are instances
//! of another, and the currents are ribbons.

use std::f32::consts::{PI, TAU};

use quadrille::Result;
use quadrille::prelude::*;

/// A fish at rest has its nose at the origin and its tail along x.
const SIZE: Vec2 = vec2(256.0, 112.0);
const BONES: usize = 12;
const BONE_LENGTH: f32 = SIZE.x / (BONES - 1) as f32;

fn main() -> Result<()> {
    let (body, pad) = (body()?, lily_pad()?);
    let mut school = Vec::new();
    for (seed, color) in [0xf2501d, 0xf5a623, 0xd62f2f, 0x27303f, 0xff7a2e].into_iter().enumerate()
    {
        let skin = Image::from_fn(512, 224, |x, y| koi(x, y, seed as f32, Color::hex(color)))?;
        school.push(body.texture(&Texture::new(skin)));
    }
    let streak = Texture::new(Image::from_fn(64, 8, |x, y| {
        Color::WHITE.with_alpha((x as f32 * PI / 63.0).sin().powi(4) * (y as f32 * PI / 7.0).sin())
    })?);

    quadrille::run(Config::new().title("Skeleton").size(1024, 576), move |canvas, app| {
        let (time, size) = (app.time() as f32, canvas.size());
        let water =
            Gradient::radial(size * 0.45, size.x * 0.6, [0x14707a, 0x06232f].map(Color::hex));
        canvas.draw_rect(Rect::from_top_left(Vec2::ZERO, size), Paint::gradient(&water));
        for row in (0..14).map(|row| row as f32) {
            let points: [_; 49] = std::array::from_fn(|step| {
                let x = step as f32 / 48.0;
                let y = row / 13.0 + 0.05 * (x * 9.0 + row * 0.7 + time * 0.4).sin();
                RibbonPoint::new(vec2(x, y) * size, 4.0, Color::hex(0x9fe8e0).with_alpha(0.16))
            });
            canvas.draw_ribbon(
                &points,
                Ribbon::repeated(&streak, 420.0).scroll(row * 0.37 + time * 0.1),
            );
        }

        for (index, fish) in school.iter().enumerate() {
            let bones = swim(index as f32, time);
            let shade = fish.tint(Color::BLACK.with_alpha(0.25));
            canvas.draw_skinned_mesh(&shade, &bones, Affine2::from_translation(size / 2.0 + 14.0));
            canvas.draw_skinned_mesh(fish, &bones, Affine2::from_translation(size / 2.0));
        }

        let pads = (0..26).map(|index| index as f32).map(|index| {
            let out = 0.5 + 0.05 * (index * 1.7).sin();
            let at = size * (0.5 + Vec2::from_angle(index * 2.4) * vec2(out * 0.95, out * 1.1));
            let scale = Vec2::splat(38.0 + 14.0 * (index * 3.1).sin());
            let angle = index + 0.1 * (time * 0.5 + index).sin();
            MeshInstance::new(Affine2::from_scale_angle_translation(scale, angle, at))
                .tint(Color::hsv(115.0 + 25.0 * index.sin(), 0.55, 0.68))
        });
        canvas.draw_mesh_instances(&pad, pads);
    })
}

/// Each bone follows the one before it, a little more turned.
fn swim(fish: f32, time: f32) -> [Affine2; BONES] {
    let lap = time * 0.3 + fish * TAU / 5.0;
    let orbit = vec2(300.0, 170.0) * (0.85 + 0.2 * (fish * 2.5).cos());
    let (at, heading) = (Vec2::from_angle(lap) * orbit, Vec2::from_angle(lap).perp() * orbit);
    let mut joint = Affine2::from_angle_translation((-heading).to_angle(), at);
    std::array::from_fn(|bone| {
        let bone = bone as f32;
        let bend = 0.028 * bone * (time * 3.5 - bone * 0.6 + fish * 2.0).sin() - 0.07;
        let placed = joint * Affine2::from_angle(bend);
        joint = placed * Affine2::from_translation(Vec2::X * BONE_LENGTH);
        placed * Affine2::from_translation(Vec2::NEG_X * bone * BONE_LENGTH)
    })
}

/// A grid of 45 by 9 vertices, each shared between the two nearest bones.
fn body() -> Result<Mesh> {
    let (mut vertices, mut weights, mut indices) = (Vec::new(), Vec::new(), Vec::new());
    for index in 0..45 * 9 {
        let uv = vec2((index / 9) as f32 / 44.0, (index % 9) as f32 / 8.0);
        vertices.push(Vertex::new((uv - vec2(0.0, 0.5)) * SIZE, Color::WHITE).uv(uv));
        let along = (uv.x * (BONES - 1) as f32 - 0.5).max(0.0);
        let (bone, share) = (along as usize, along.fract());
        weights.push(BoneWeights::new([(bone, 1.0 - share), (bone + 1, share)]));
        if uv.max_element() < 1.0 {
            indices.extend([0, 1, 10, 0, 10, 9].map(|corner| index + corner));
        }
    }
    Mesh::skinned(&vertices, &indices, &weights)
}

/// A fan with a notch. Its outer ring fades, which softens the edge.
fn lily_pad() -> Result<Mesh> {
    let (mut vertices, mut indices) = (vec![Vertex::new(Vec2::ZERO, Color::WHITE)], Vec::new());
    for spoke in 0..=40 {
        let (out, shade) =
            (Vec2::from_angle(spoke as f32 * 0.147), [0.68, 0.6][spoke as usize % 2]);
        let color = Color::rgb(shade, shade, shade);
        vertices.extend([Vertex::new(out, color), Vertex::new(out * 1.04, color.with_alpha(0.0))]);
        if spoke > 0 {
            let [a, b, c, d] = [1, 2, 3, 4].map(|corner| 2 * (spoke - 1) + corner);
            indices.extend([a, b, d, a, d, c, 0, a, c]);
        }
    }
    Mesh::new(&vertices, &indices)
}

/// One texel of a fish, seen from above.
fn koi(x: u32, y: u32, seed: f32, marks: Color) -> Color {
    let at = vec2(x as f32 / 2.0 - 2.0, y as f32 / 2.0 - SIZE.y / 2.0);
    let (side, edge) = (at.abs(), |depth: f32| (depth + 0.5).clamp(0.0, 1.0));
    let fin = |root: Vec2, angle: f32, length: f32| {
        let from = Vec2::from_angle(-angle).rotate(side - root);
        let reach = length * (from.to_angle() * 3.0).clamp(-2.0, 2.0).cos().max(0.0).sqrt();
        edge(reach - from.length() - 0.5) * (0.55 + 0.12 * (from.to_angle() * 45.0).sin())
    };
    let fins = fin(vec2(46.0, 14.0), 0.9, 48.0).max(fin(vec2(112.0, 10.0), 0.7, 32.0));
    let fins = fins.max(fin(vec2(180.0, 0.0), 0.3, 74.0));

    let along = (at.x / 200.0).clamp(0.0, 1.0);
    let girth = 62.0 * along.sqrt() * (1.0 - along).powf(0.9);
    let blotch = (at.x * 0.07 + seed * 2.0 + (at.y * 0.13 + seed).sin()).sin()
        + 0.6 * (at.y * 0.15 + at.x * 0.04 * seed).cos();
    let skin = Color::hex(0xfff6ea).lerp(marks, edge(blotch * 9.0));
    let skin = skin.lerp(Color::hex(0x183040), 0.35 * (side.y / (girth + 1.0)).min(1.0).powi(3));
    let skin = skin.lerp(Color::BLACK, edge(2.4 - side.distance(vec2(17.0, 12.0))));
    Color::WHITE.lerp(marks, 0.25).with_alpha(fins).lerp(skin, edge(girth - side.y - 0.5))
}
