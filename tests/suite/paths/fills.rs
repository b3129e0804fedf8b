use std::f32::consts::{PI, TAU};

use quadrille::prelude::*;

use super::{HALF_WHITE, SIDE, assert_ink, picture, points, samples, worst_error};
use crate::screen::*;

fn square(from: i32, to: i32) -> [Vec2; 4] {
    points([(from, from), (to, from), (to, to), (from, to)])
}

fn winding(corners: &[Vec2], point: Vec2) -> i32 {
    let sides = corners.iter().zip(corners.iter().cycle().skip(1));
    let crossed = sides.filter(|(a, b)| (a.y <= point.y) != (b.y <= point.y));
    let on_the_left =
        crossed.filter(|(a, b)| a.lerp(**b, (point.y - a.y) / (b.y - a.y)).x < point.x);
    on_the_left.map(|(a, b)| if a.y < b.y { 1 } else { -1 }).sum()
}

#[test]
fn a_concave_polygon_on_whole_pixels_is_crisp_either_way_round() {
    let mut ell = points([(10, 10), (30, 10), (30, 60), (80, 60), (80, 90), (10, 90)]);
    for _ in 0..2 {
        let image = picture(|canvas| canvas.draw_polygon(&ell, Color::WHITE));
        assert_pixels(
            &image,
            1,
            |x, y| if winding(&ell, centre(x, y)) != 0 { WHITE } else { BLACK },
        );
        ell.reverse();
    }
}

#[test]
fn self_crossing_polygons_match_a_supersampled_reference() {
    let (mut random, mut screen) = (Random(1), screen(48, 48));
    for round in 0..40 {
        let corners: Vec<_> =
            (0..3 + round % 9).map(|_| random.point(Vec2::splat(60.0)) - 6.0).collect();
        let rule = [FillRule::NonZero, FillRule::EvenOdd][round % 2];
        let mut path = BezierPath::new();
        path.fill_rule(rule).polygon(&corners);
        let image = screen.render(|canvas| canvas.draw_path(&path, HALF_WHITE)).unwrap();
        for (x, y, pixel) in pixels(&image) {
            // The rule is applied to a pixel's mean winding. That gives its exact share, unless edges cross
            // or meet in it.
            let mean = samples(x, y).map(|it| winding(&corners, it) as f32).sum::<f32>() / 256.0;
            let wanted = match rule {
                FillRule::NonZero => mean.abs().min(1.0),
                _ => 1.0 - (mean.rem_euclid(2.0) - 1.0).abs(),
            };
            let error = (f32::from(pixel[0]) / 127.5 - wanted).abs();
            assert!(error < 0.05, "round {round}, at {x}, {y}: {error}");
        }
        assert!(pixels(&image).all(|(.., pixel)| pixel[0] <= 128), "round {round} darkens");
    }
}

#[test]
fn convex_polygons_and_stars_cover_their_exact_shares() {
    let (mut random, mut screen) = (Random(6), screen(SIDE, SIDE));
    for (count, dent) in [(3, 1.0), (7, 1.0), (16, 1.0), (40, 1.0), (10, 0.5), (30, 0.7)] {
        for radius in [5.0, 20.0, 60.0] {
            let (middle, start) = (random.point(Vec2::ONE) + 50.0, random.range(0.0, TAU));
            let way = |index| Vec2::from_angle(start + index as f32 * TAU / count as f32);
            let corners: Vec<_> =
                (0..count).map(|at| middle + way(at) * radius * [1.0, dent][at % 2]).collect();
            let image = screen.render(|canvas| canvas.draw_polygon(&corners, HALF_WHITE)).unwrap();
            let error = worst_error(&image, 0.5, |point| {
                point.distance(middle) <= radius && winding(&corners, point) != 0
            });
            assert!(error < 0.05, "{count} corners, radius {radius}: {error}");
        }
    }
}

#[test]
fn holes_follow_the_fill_rule() {
    let mut against = square(30, 70);
    against.reverse();
    for (rule, hole, area) in [
        (FillRule::NonZero, square(30, 70), 6400.0),
        (FillRule::NonZero, against, 4800.0),
        (FillRule::EvenOdd, square(30, 70), 4800.0),
        (FillRule::EvenOdd, against, 4800.0),
    ] {
        let mut path = BezierPath::new();
        path.fill_rule(rule).polygon(&square(10, 90)).polygon(&hole);
        assert_ink(&picture(|canvas| canvas.draw_path(&path, Color::WHITE)), area, 0.5);
    }
}

#[test]
fn curves_enclose_their_areas() {
    let [a, b, c, d] = points([(10, 90), (10, 10), (90, 10), (90, 90)]);
    let mut paths = [(); 3].map(|()| BezierPath::new());
    paths[0].move_to(a).quadratic_to(b.midpoint(c), d);
    paths[1].move_to(a).cubic_to(b, c, d);
    paths[2].move_to(a).arc(a, 80.0, 0.0..-PI / 2.0);
    for (path, area) in paths.iter().zip([6400.0 / 3.0, 6400.0 * 0.6, 1600.0 * PI]) {
        assert_ink(&picture(|canvas| canvas.draw_path(path, Color::WHITE)), area, 4.0);
    }
}

#[test]
fn a_sliver_keeps_its_weight() {
    let sliver = [vec2(10.0, 10.0), vec2(10.3, 10.0), vec2(70.0, 90.0)];
    assert_ink(&picture(|canvas| canvas.draw_polygon(&sliver, Color::WHITE)), 12.0, 0.3);
}

#[test]
fn a_circle_is_smooth_under_any_transform() {
    let mut circle = BezierPath::new();
    circle.arc(Vec2::X, 1.0, 0.0..TAU);
    let skewed = Affine2::from_cols(vec2(40.0, 9.0), vec2(-14.0, -20.0), vec2(10.0, 40.0));
    let [near, far] = [300.0, 1e9].map(|zoom| {
        Affine2::from_scale_angle_translation(Vec2::splat(zoom), 0.5, vec2(50.0, 50.0))
    });
    for transform in [skewed, near, far] {
        let mut screen = screen(SIDE, SIDE);
        let draw =
            |canvas: &mut Canvas| canvas.transform(transform).draw_path(&circle, Color::WHITE);
        let (image, inverse) = (screen.render(draw).unwrap(), transform.as_daffine2().inverse());
        let error = worst_error(&image, 1.0, |point| {
            inverse.transform_point2(point.as_dvec2()).distance(Vec2::X.as_dvec2()) < 1.0
        });
        assert!(error < 0.12 && screen.stats().instances < 600, "{error} {:?}", screen.stats());
    }
}

#[test]
fn strokes_and_borders_of_a_paint_lie_inside_as_on_a_rectangle() {
    let depth = |x: u32, y: u32| (x.min(y).min(99 - x).min(99 - y) as i32) - 10;
    let draw = |paint: Paint| picture(|canvas| canvas.draw_polygon(&square(10, 90), paint));
    assert_pixels(&draw(Paint::stroke(5.0, Color::RED)), 1, |x, y| match depth(x, y) {
        0..5 => RED,
        _ => BLACK,
    });
    assert_pixels(&draw(Paint::fill(Color::RED).border(3.0, HALF_WHITE)), 1, |x, y| {
        match depth(x, y) {
            ..0 => BLACK,
            0..3 => [128, 128, 128, 255],
            _ => RED,
        }
    });
    assert_pixels(&draw(Paint::stroke(9.0, Color::RED).border(2.0, Color::BLUE)), 1, |x, y| {
        match depth(x, y) {
            0..2 | 7..9 => BLUE,
            2..7 => RED,
            _ => BLACK,
        }
    });
}

#[test]
fn no_seam_shows_inside_a_border() {
    let triangle = [vec2(8.3, 12.1), vec2(93.0, 31.7), vec2(40.2, 91.0)];
    let paint = Paint::fill(Color::WHITE).border(4.0, Color::WHITE);
    let plain = picture(|canvas| canvas.draw_polygon(&triangle, Color::WHITE));
    assert_same(&picture(|canvas| canvas.draw_polygon(&triangle, paint)), &plain, 2);
}

#[test]
fn replacing_has_hard_edges() {
    let triangle = [vec2(8.3, 12.1), vec2(93.0, 31.7), vec2(40.2, 91.0)];
    let image =
        picture(|canvas| canvas.blend(Blend::Replace).draw_polygon(&triangle, Color::WHITE));
    assert!(pixels(&image).all(|(.., pixel)| pixel == WHITE || pixel == BLACK));
    assert_ink(&image, (triangle[1] - triangle[0]).perp_dot(triangle[2] - triangle[0]) / 2.0, 8.0);
}

#[test]
fn a_changed_path_is_not_drawn_from_memory() {
    let mut screen = screen(SIDE, SIDE);
    for (to, color, pixel) in
        [(50, Color::RED, RED), (50, Color::BLUE, BLUE), (60, Color::BLUE, BLUE)]
    {
        let image = screen.render(|canvas| canvas.draw_polygon(&square(0, to), color)).unwrap();
        assert_pixels(&image, 1, only_in(Rect::new(0.0, 0.0, to as f32, to as f32), pixel));
    }
}

#[test]
fn a_gradient_is_the_same_as_on_a_rectangle() {
    let area = Rect::new(10.25, 10.5, 70.0, 60.25);
    let corners = [vec2(10.25, 10.5), vec2(80.25, 10.5), vec2(80.25, 70.75), vec2(10.25, 70.75)];
    let pair = Gradient::linear(corners[0], corners[2], [Color::RED, HALF_WHITE]);
    let table = Gradient::radial(area.center(), 40.0, [Color::RED, Color::GREEN, Color::BLUE]);
    let moved = Affine2::from_scale_angle_translation(vec2(-1.0, 1.0), 0.0, vec2(95.0, 7.0));
    for gradient in [&pair, &table] {
        let polygon = picture(|canvas| canvas.transform(moved).draw_polygon(&corners, gradient));
        assert_same(&polygon, &picture(|c| c.transform(moved).draw_rect(area, gradient)), 3);
    }
}
