use quadrille::{ErrorKind, ProblemKind};

use super::*;

#[test]
fn a_faulty_mesh_is_an_error_that_names_the_fault() {
    let (vertices, indices) = grid([1; 2], 8.0);
    let skinned = |last| {
        let sound = BoneWeights::new([(0, 1.0)]);
        Mesh::skinned(&vertices, &indices, &[sound, sound, sound, last])
    };
    let plain = Mesh::new(&vertices, &indices).unwrap();
    for (result, words) in [
        (Mesh::new(&vertices, &[0, 1, 4]), "index 2 is 4, but there are 4 vertices"),
        (Mesh::new(&vertices, &[0, 1]), "whole triangles"),
        (Mesh::new(&[Vertex::new(Vec2::NAN, Color::RED)], &[]), "vertex 0 is NaN"),
        (Mesh::skinned(&vertices, &indices, &[]), "0 sets of weights"),
        (skinned(BoneWeights::new([(Mesh::MAX_BONES, 1.0)])), "vertex 3 has bone 80"),
        (skinned(BoneWeights::new([(0, 2.0), (1, -1.0)])), "negative"),
        (skinned(BoneWeights::new([(0, f32::NAN)])), "NaN"),
        (skinned(BoneWeights::new([(0, 0.0)])), "no weight"),
        (Mesh::from_parts(&[plain.clone(), plain.texture(&solid(1, 1, Color::RED))]), "texture"),
    ] {
        let error = result.unwrap_err();
        assert!(
            error.kind() == ErrorKind::InvalidInput && error.to_string().contains(words),
            "{error}"
        );
    }
    let too_many = Mesh::from_parts(&vec![plain; Mesh::MAX_BONES + 1]);
    assert_eq!(too_many.unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn an_impossible_draw_is_skipped_and_reported() {
    use ProblemKind::*;
    let (mut screen, origin, texture) =
        (screen(16, 16), Affine2::IDENTITY, solid(1, 1, Color::RED));
    let mut check = |kind, draw: &dyn Fn(&mut Canvas)| {
        assert_eq!(ink(&screen.render(draw).unwrap()), 0.0);
        let problems: Vec<_> = screen.stats().problems.iter().map(|it| it.kind).collect();
        assert_eq!((problems, screen.stats().skipped), (vec![kind], 1));
    };
    for side in SIDES {
        let part = mesh(&grid([side; 2], 8.0));
        let pair = Mesh::from_parts(&[part.clone(), part.clone()]).unwrap();
        check(MissingBone, &|it| it.draw_skinned_mesh(&pair, &[origin], origin));
        check(NotFinite, &|it| it.draw_skinned_mesh(&pair, &[Affine2::NAN, origin], origin));
        check(NotFinite, &|it| it.draw_mesh(&part, Affine2::from_scale(Vec2::MAX)));
        check(NotFinite, &|it| it.draw_mesh(&part.tint(Color::rgb(f32::NAN, 0.0, 0.0)), origin));
        check(NotFinite, &|it| it.draw_mesh_instances(&part, [Affine2::NAN; 2]));
    }
    let line = |to, width| [Vec2::ZERO, to].map(|at| RibbonPoint::new(at, width, Color::RED));
    let far = Vec2::splat(9.0);
    check(NotFinite, &|it| it.draw_ribbon(&line(Vec2::NAN, 4.0), Ribbon::plain()));
    check(Negative, &|it| it.draw_ribbon(&line(far, -4.0), Ribbon::plain()));
    check(Negative, &|it| it.draw_ribbon(&line(far, 4.0), Ribbon::repeated(&texture, -1.0)));
    check(NotFinite, &|it| it.draw_ribbon(&line(far, 4.0), Ribbon::repeated(&texture, 0.0)));
}
