use quadrille::ProblemKind::{self, *};
use quadrille::prelude::*;

use super::{HALF_WHITE, SIDE, assert_ink, picture, points};
use crate::screen::*;

/// Checks that `draw` leaves no ink, reports `wanted`, and lets the frame go on.
#[track_caller]
fn assert_draws_nothing(wanted: Option<ProblemKind>, draw: impl FnOnce(&mut Canvas)) {
    let (mut screen, after) = (screen(SIDE, SIDE), Rect::new(0.0, 0.0, 4.0, 4.0));
    let image = screen.render(|canvas| {
        draw(canvas);
        canvas.draw_rect(after, Color::RED);
    });
    assert_pixels(&image.unwrap(), 0, only_in(after, RED));
    let found: Vec<_> = screen.stats().problems.iter().map(|problem| problem.kind).collect();
    assert_eq!(found, Vec::from_iter(wanted));
}

#[test]
fn impossible_numbers_are_reported() {
    let (good, stroke) = (points([(10, 10), (90, 20), (50, 90)]), Stroke::new(3.0, Color::WHITE));
    for bad in [f32::NAN, f32::INFINITY] {
        let corners = [good[0], good[1], vec2(bad, 0.0)];
        let mut paths = [(); 2].map(|()| BezierPath::new());
        paths[0].polygon(&good).cubic_to(good[0], corners[2], good[1]);
        paths[1].arc(good[0], 9.0, 0.0..bad);
        assert_draws_nothing(Some(NotFinite), |c| c.draw_polygon(&corners, Color::WHITE));
        assert_draws_nothing(Some(NotFinite), |c| c.draw_polyline(&corners, stroke));
        assert_draws_nothing(Some(NotFinite), |c| c.draw_polyline(&good, stroke.dashes(&[bad])));
        assert_draws_nothing(Some(NotFinite), |c| c.draw_polyline(&good, stroke.dash_offset(bad)));
        for path in &paths {
            assert_draws_nothing(Some(NotFinite), |c| c.draw_path(path, Color::WHITE));
        }
    }
    assert_draws_nothing(Some(Negative), |c| c.draw_polyline(&good, Stroke::new(-1.0, Color::RED)));
    assert_draws_nothing(Some(Negative), |c| c.draw_polyline(&good, stroke.dashes(&[2.0, -1.0])));
    assert_draws_nothing(Some(TooComplex), |c| c.draw_polyline(&good, stroke.dashes(&[1.0; 9])));
    let rounded = Paint::fill(Color::WHITE).radius(3.0);
    assert_draws_nothing(Some(UnsuitedPaint), |c| c.draw_polygon(&good, rounded));
}

#[test]
fn geometry_with_no_area_in_view_is_no_problem() {
    let flat = points([(10, 10), (50, 50), (90, 90), (50, 50)]);
    assert_draws_nothing(None, |canvas| {
        (0..=4).for_each(|count| canvas.draw_polygon(&flat[..count], Color::WHITE));
        (0..=1)
            .for_each(|count| canvas.draw_polyline(&flat[..count], Stroke::new(3.0, Color::RED)));
        canvas.draw_polyline(&flat, Stroke::new(0.0, Color::WHITE));
        canvas.draw_path(BezierPath::new().close().move_to(flat[0]).close(), Color::WHITE);
        canvas.draw_polyline(&flat.map(|p| p + 1e6), Stroke::new(3.0, Color::RED).dashes(&[1.0]));
        let flattened = canvas.transform(Affine2::from_scale(Vec2::X));
        flattened.draw_polyline(&flat, Stroke::new(3.0, Color::WHITE));
    });
}

#[test]
fn a_tangle_is_refused() {
    let mut random = Random(3);
    let tangle: Vec<_> = (0..2_000_000).map(|_| random.point(Vec2::splat(100.0))).collect();
    assert_draws_nothing(Some(TooComplex), |c| c.draw_polygon(&tangle, Color::WHITE));
    assert_draws_nothing(Some(TooComplex), |c| {
        c.draw_polyline(&tangle, Stroke::new(1.0, HALF_WHITE))
    });
}

#[test]
fn millions_of_points_and_huge_coordinates_are_drawn() {
    let on_circle = |i: u32| Vec2::from_angle(i as f32 * std::f32::consts::TAU / 3e6) * 40.0 + 50.0;
    let circle: Vec<_> = (0..3_000_000).map(on_circle).collect();
    assert_ink(&picture(|canvas| canvas.draw_polygon(&circle, Color::WHITE)), 5026.5, 2.0);
    let half = [vec2(-1e38, 50.0), vec2(1e38, 50.0), vec2(0.0, 1e38)];
    assert_ink(&picture(|canvas| canvas.draw_polygon(&half, Color::WHITE)), 5000.0, 0.5);
    let stroke = Stroke::new(2.0, Color::WHITE);
    assert_ink(&picture(|canvas| canvas.draw_polyline(&half, stroke)), 200.0, 0.5);
}

#[test]
fn extreme_numbers_in_any_mix_leave_the_frame_standing() {
    const NUMBERS: [f32; 12] =
        [0.0, 1e-40, 1e-6, 0.5, 1.0, 7.0, 20.0, 20.001, 31.0, 1e4, 1e12, 3e38];
    let (mut random, mut screen) = (Random(4), screen(32, 32));
    for _ in 0..150 {
        let mut number = || *random.pick(&NUMBERS);
        let mut point = || vec2(number() - number(), number());
        let mut path = BezierPath::new();
        path.polygon(&[point(), point(), point()]).cubic_to(point(), point(), point());
        path.arc(point(), number(), number()..number());
        let stroke = Stroke::new(number(), Color::WHITE).dashes(&[number(), number()]);
        let (paint, zoom) = (Paint::fill(HALF_WHITE).border(number(), Color::BLUE), number());
        let cap = *random.pick(&[LineCap::Butt, LineCap::Round, LineCap::Square]);
        let image = screen.render(|canvas| {
            let zoomed = canvas.transform(Affine2::from_scale(Vec2::splat(zoom)));
            zoomed.draw_path(&path, paint);
            zoomed.draw_path_stroke(&path, stroke.cap(cap));
            canvas.draw_rect(Rect::new(0.0, 0.0, 1.0, 1.0), Color::RED);
        });
        assert_eq!(image.unwrap().pixel(0, 0), RED);
        assert!(
            screen.stats().problems.iter().all(|it| it.kind == TooComplex),
            "{}",
            screen.stats()
        );
    }
}
