//! Meshes and ribbons. Primitives, one for each triangle, are the oracle.

mod bad_input;
mod costs;
mod ribbons;

use quadrille::prelude::*;

use crate::screen::*;

/// Vertices and indices.
type Triangles = (Vec<Vertex>, Vec<u32>);

/// Meshes of this many cells a side are placed on the CPU, and on the GPU.
const SIDES: [u32; 2] = [3, 16];

/// A square from the origin to `size` in translucent colours, which shows any overlap or gap.
fn grid(cells: [u32; 2], size: f32) -> Triangles {
    let ([columns, rows], mut random) = (cells, Random(1));
    let mut vertex = |index: u32| {
        let uv = vec2((index % (columns + 1)) as f32, (index / (columns + 1)) as f32)
            / vec2(columns as f32, rows as f32);
        let color = Color::hsv(random.range(0.0, 360.0), 0.4, 1.0).with_alpha(0.8);
        Vertex::new(uv * size, color).uv(uv * 1.5 - 0.25)
    };
    let corners = (0..columns * rows).map(|cell| cell + cell / columns);
    let indices =
        corners.flat_map(|a| [0, 1, columns + 1, 1, columns + 2, columns + 1].map(|it| a + it));
    ((0..(columns + 1) * (rows + 1)).map(&mut vertex).collect(), indices.collect())
}

fn mesh((vertices, indices): &Triangles) -> Mesh {
    Mesh::new(vertices, indices).unwrap()
}

fn one_by_one(canvas: &mut Canvas, (vertices, indices): &Triangles, texture: Option<&Texture>) {
    for triangle in indices.as_chunks::<3>().0 {
        canvas.draw_primitive(&triangle.map(|index| vertices[index as usize]), texture);
    }
}

fn at(x: f32, y: f32) -> Affine2 {
    Affine2::from_translation(vec2(x, y))
}

/// Both must draw something, and the same.
#[track_caller]
fn assert_alike(
    screen: &mut Headless,
    found: impl FnOnce(&mut Canvas),
    wanted: impl FnOnce(&mut Canvas),
) {
    let wanted = screen.render(wanted).unwrap();
    assert!(ink(&wanted) > 20.0);
    assert_same(&screen.render(found).unwrap(), &wanted, 2);
    assert_eq!(screen.stats().problems, []);
}

#[test]
fn d8_a_mesh_of_over_70_000_vertices_equals_its_triangles() {
    let (triangles, mut screen) = (grid([270, 270], 405.0), screen(420, 420));
    let large = mesh(&triangles);
    assert!(triangles.0.len() > 70_000);
    assert_alike(
        &mut screen,
        |canvas| canvas.draw_mesh(&large, at(4.0, 7.5)),
        |canvas| one_by_one(canvas.transform(at(4.0, 7.5)), &triangles, None),
    );
    let stats = screen.stats();
    assert_eq!((stats.commands, stats.draw_calls, stats.triangles), (1, 1, 2 * 270 * 270));

    // The start of the second copy covers the end of the first.
    let places = [at(0.0, 0.0), at(10.0, 380.0)];
    assert_alike(
        &mut screen,
        |canvas| canvas.draw_mesh_instances(&large, places),
        |canvas| places.iter().for_each(|at| canvas.draw_mesh(&large, *at)),
    );
}

#[test]
fn meshes_equal_their_triangles_in_every_scope() {
    let source = "vec4 fragment(Fragment f) { return vec4(1.0, 0.5, 0.2, 1.0); }";
    let material = Material::new(source).unwrap();
    let skew = Affine2::from_cols(vec2(-1.0, 0.25), vec2(0.5, 0.75), vec2(40.0, 0.0));
    let scopes: [&dyn Fn(&mut Canvas) -> &mut Canvas; 9] = [
        &|canvas| canvas.layer(1),
        &|canvas| canvas.transform(skew),
        &|canvas| canvas.clip(Rect::new(10.0, 12.0, 20.0, 30.0)),
        &|canvas| canvas.transform(skew).clip(Rect::new(10.0, 12.0, 20.0, 30.0)),
        &|canvas| canvas.blend(Blend::Add),
        &|canvas| canvas.blend(Blend::Replace),
        &|canvas| canvas.group(0.5),
        &|canvas| canvas.material(&material),
        &|canvas| canvas.lit(),
    ];
    let (texture, mut screen) = (Texture::new(pattern(5, 4)), screen(64, 64));
    for (side, scope) in SIDES.into_iter().flat_map(|side| scopes.map(|scope| (side, scope))) {
        let triangles = grid([side; 2], 48.0);
        let textured = mesh(&triangles).texture(&texture);
        let between = |canvas: &mut Canvas, draw: &dyn Fn(&mut Canvas)| {
            canvas.set_ambient_light(Color::rgb(1.0, 0.5, 0.2));
            canvas.draw_circle(vec2(20.0, 20.0), 15.0, Color::BLUE);
            draw(scope(canvas));
            canvas.draw_circle(vec2(40.0, 40.0), 9.0, Color::GREEN);
        };
        // Every level edge runs through pixel centres.
        let place = at(3.5, 4.5);
        assert_alike(
            &mut screen,
            |canvas| between(canvas, &|it| it.draw_mesh(&textured, place)),
            |canvas| {
                between(canvas, &|it| one_by_one(it.transform(place), &triangles, Some(&texture)))
            },
        );
    }
}

#[test]
fn a_material_sees_a_mesh_of_any_size_alike() {
    let source = "vec2 vertex(Vertex v) { return v.center + (v.position - v.center) * 0.5; }
        vec4 fragment(Fragment f) { return vec4((f.uv + 0.25) / 1.5, f.custom.x, 1.0); }";
    let (material, mut screen) = (Material::new(source).unwrap(), screen(64, 64));
    for side in SIDES {
        let square = mesh(&grid([side; 2], 48.0));
        let image = screen
            .render(|c| c.material(&material).custom(Vec4::X).draw_mesh(&square, at(8.0, 8.0)));
        assert_pixels(&image.unwrap(), 2, |x, y| {
            let share = (centre(x, y) - 20.0) / 24.0;
            let is_inside = share.min_element() > 0.0 && share.max_element() < 1.0;
            if is_inside { Color::rgb(share.x, share.y, 1.0).to_rgba8() } else { BLACK }
        });
    }
}

#[test]
fn the_gpu_samples_as_the_cpu_does() {
    let (triangles, plain) = (grid([16; 2], 48.0), Texture::new(pattern(32, 32)));
    let (nearest, mut screen) = (plain.filter(Filter::Nearest), screen(64, 64));
    let fine = Texture::new(pattern(128, 128)).mipmaps(true);
    for texture in [&nearest, &nearest.wrap(Wrap::Repeat), &plain.wrap(Wrap::Mirror), &fine] {
        // Pixel centres fall on the borders between texels.
        let draw = |canvas: &mut Canvas, indices: &[u32]| {
            let mesh = Mesh::new(&triangles.0, indices).unwrap().texture(texture);
            canvas.draw_mesh(&mesh.tint(Color::rgba(1.0, 0.7, 0.4, 0.9)), at(3.5, 4.5));
        };
        assert_alike(
            &mut screen,
            |canvas| draw(canvas, &triangles.1),
            |canvas| triangles.1.chunks(60).for_each(|some| draw(canvas, some)),
        );
    }
}

#[test]
fn a_skinned_mesh_equals_the_one_skinned_by_hand() {
    let mut screen = screen(64, 64);
    for side in SIDES {
        // At rest it is out of view. The numbers are exact in any order of arithmetic.
        let (mut vertices, indices) = grid([side; 2], 48.0);
        vertices.iter_mut().for_each(|vertex| vertex.position += 256.0);
        let bone = |index: usize| {
            let shear = (index % 5) as f32 / 16.0;
            Affine2::from_cols(vec2(1.0, shear), vec2(-shear, 1.0), vec2(0.0, (index % 3) as f32))
                * at(-256.0, -256.0)
        };
        let bones: Vec<_> = (0..Mesh::MAX_BONES).map(bone).collect();
        let pulls = |index: usize| {
            [(index % 7, 4.0), (index * 5 % 71, 2.0), (Mesh::MAX_BONES - 1, 1.0), (index % 2, 1.0)]
        };
        let weights: Vec<_> = (0..vertices.len()).map(|it| BoneWeights::new(pulls(it))).collect();
        let skinned = Mesh::skinned(&vertices, &indices, &weights).unwrap();
        assert_eq!(skinned.bone_count(), Mesh::MAX_BONES);
        for (index, vertex) in vertices.iter_mut().enumerate() {
            let pull = |(bone, weight): (usize, f32)| {
                bones[bone].transform_point2(vertex.position) * weight
            };
            vertex.position = pulls(index).map(pull).iter().sum::<Vec2>() / 8.0;
        }
        assert_alike(
            &mut screen,
            |canvas| canvas.draw_skinned_mesh(&skinned, &bones, at(10.0, 2.0)),
            |canvas| one_by_one(canvas.transform(at(10.0, 2.0)), &(vertices, indices), None),
        );
    }
}

#[test]
fn rigid_parts_equal_the_parts_drawn_apart() {
    let (part, mut screen) = (mesh(&grid([3; 2], 12.0)), screen(64, 64));
    let tint = |index: usize| Color::hsv(index as f32 * 20.0, 0.5, 1.0);
    let parts: Vec<_> = (0..30).map(|index| part.tint(tint(index))).collect();
    let bones: Vec<_> =
        (0..30).map(|index| at((index % 6 * 9) as f32, index as f32 * 1.5)).collect();
    let whole = Mesh::from_parts(&parts).unwrap();
    assert_alike(
        &mut screen,
        |canvas| canvas.draw_skinned_mesh(&whole, &bones, Affine2::IDENTITY),
        |canvas| parts.iter().zip(&bones).for_each(|(part, bone)| canvas.draw_mesh(part, *bone)),
    );
    assert_eq!((screen.stats().draw_calls, screen.stats().instances), (1, 1));
}

#[test]
fn instances_equal_the_mesh_drawn_one_by_one() {
    let leaf = mesh(&grid([2; 2], 12.0)).texture(&Texture::new(pattern(4, 4)));
    let (mut screen, mut random) = (screen(64, 64), Random(2));
    for count in [5, 200] {
        let copy = |_| {
            let axes = [(); 2].map(|()| (random.point(Vec2::splat(32.0)) - 16.0).round() / 8.0);
            let place = random.point(Vec2::splat(90.0)).round() - 13.0;
            (
                Affine2::from_cols(axes[0], axes[1], place),
                Color::hsv(random.range(0.0, 360.0), 0.6, 1.0),
            )
        };
        let copies: Vec<_> = (0..count).map(copy).collect();
        let instances = copies.iter().map(|(place, tint)| MeshInstance::new(*place).tint(*tint));
        assert_alike(
            &mut screen,
            |canvas| canvas.transform(at(1.0, 2.5)).draw_mesh_instances(&leaf, instances),
            |canvas| {
                for (place, tint) in &copies {
                    canvas.draw_mesh(&leaf.tint(*tint), at(1.0, 2.5) * *place);
                }
            },
        );
        assert_eq!(screen.stats().draw_calls, 1);
    }
}

#[test]
fn a_picture_of_a_mesh_takes_its_transform_and_tint() {
    let (mut screen, tint) = (screen(64, 64), Color::rgba(1.0, 0.5, 0.25, 0.75));
    let (outer, inner) = (Affine2::from_scale(vec2(2.0, 1.5)), at(2.0, 3.0));
    for side in SIDES {
        let mesh = mesh(&grid([side; 2], 24.0));
        let picture = Picture::record(|canvas| canvas.transform(inner).draw_mesh(&mesh, inner));
        assert_alike(
            &mut screen,
            |canvas| canvas.draw_picture(&picture.tint(tint), outer),
            |canvas| canvas.draw_mesh(&mesh.tint(tint), outer * inner * inner),
        );
    }
}

#[test]
fn a_packed_mesh_has_premultiplied_colours_that_a_tint_fades() {
    let square = |color| {
        let corner =
            |(x, y)| quadrille::PackedVertex { position: vec2(x, y), uv: Vec2::ZERO, color };
        Mesh::packed(
            [(0.0, 0.0), (4.0, 0.0), (4.0, 4.0), (0.0, 4.0)].map(corner).into(),
            vec![0, 1, 2, 0, 2, 3],
        )
        .unwrap()
    };
    for (color, alpha, wanted) in
        [([100, 0, 0, 128], 1.0, [100, 0, 127, 255]), ([200, 0, 0, 0], 0.5, [100, 0, 255, 255])]
    {
        let image = render(4, 4, |canvas| {
            canvas.clear(Color::BLUE);
            canvas
                .draw_mesh(&square(color).tint(Color::WHITE.with_alpha(alpha)), Affine2::IDENTITY);
        });
        assert_pixels(&image, 1, |_, _| wanted);
    }
    let nowhere = quadrille::PackedVertex { position: Vec2::NAN, ..Default::default() };
    assert!(Mesh::packed(vec![nowhere], vec![0; 3]).unwrap_err().to_string().contains("vertex 0"));
    assert!(Mesh::packed(vec![], vec![0; 3]).unwrap_err().to_string().contains("index 0"));
}
