use std::f32::consts::{PI, TAU};

use quadrille::prelude::*;

use super::{HALF_WHITE, assert_ink, picture, points, share, worst_error};
use crate::screen::*;

const WIDTHS: [f32; 3] = [4.0, 6.0, 12.0];

fn line(points: &[Vec2], stroke: Stroke) -> Image {
    picture(|canvas| canvas.draw_polyline(points, stroke))
}

fn white(width: f32) -> Stroke {
    Stroke::new(width, Color::WHITE)
}

fn distance_to(line: &[Vec2], point: Vec2) -> f32 {
    let distances = line.windows(2).map(|ends| {
        let along = ends[1] - ends[0];
        let share = ((point - ends[0]).dot(along) / along.length_squared()).clamp(0.0, 1.0);
        point.distance(ends[0] + along * share)
    });
    distances.fold(f32::INFINITY, f32::min)
}

/// How far any pixel of a round stroke lies outside its range. That is one value, its share, unless the
/// edges of several sides cross it. It may then have as little as the greatest share of any one side.
fn worst_stroke_error(image: &Image, alpha: f32, route: &[Vec2], width: f32) -> f32 {
    let errors = pixels(image).map(|(x, y, pixel)| {
        let share = |line: &[Vec2]| match distance_to(line, centre(x, y)) < width / 2.0 + 1.0 {
            true => share(x, y, |point| distance_to(line, point) < width / 2.0),
            false => 0.0,
        };
        let found = f32::from(pixel[0]) / 255.0 / alpha;
        (found - share(route)).max(route.windows(2).map(share).fold(0.0, f32::max) - found)
    });
    errors.fold(0.0, f32::max)
}

#[test]
fn caps_add_their_areas() {
    for width in WIDTHS {
        for (cap, extra) in
            [(LineCap::Butt, 0.0), (LineCap::Square, 1.0), (LineCap::Round, PI / 4.0)]
        {
            let image = line(&points([(20, 20), (68, 56)]), white(width).cap(cap));
            assert_ink(&image, 60.0 * width + extra * width * width, 1.5);
            let dot = line(&points([(50, 50), (50, 50)]), white(width).cap(cap));
            assert_ink(&dot, extra * width * width, 1.0);
        }
    }
}

#[test]
fn joins_add_their_areas() {
    let corner = points([(20, 20), (70, 20), (70, 80)]);
    for width in WIDTHS {
        for (join, share) in
            [(LineJoin::Miter, 1.0), (LineJoin::Round, PI / 4.0), (LineJoin::Bevel, 0.5)]
        {
            let area = 110.0 * width + (share - 1.0) * width * width / 4.0;
            assert_ink(&line(&corner, white(width).join(join)), area, 0.6);
        }
    }
}

#[test]
fn a_closed_stroke_on_whole_pixels_is_crisp() {
    let square = points([(20, 20), (80, 20), (80, 80), (20, 80)]);
    for width in WIDTHS {
        assert_pixels(&line(&square, white(width).closed(true)), 1, |x, y| {
            let from_middle = (centre(x, y) - 50.0).abs().max_element();
            if (from_middle - 30.0).abs() < width / 2.0 { WHITE } else { BLACK }
        });
    }
}

#[test]
fn a_miter_past_its_limit_is_bevelled() {
    // The sine of half the angle is 5/13, so the miter is 2.6 half widths long.
    let vee = points([(25, 90), (50, 30), (75, 90)]);
    for width in WIDTHS {
        let tip = |limit| ink_bounds(&line(&vee, white(width).miter_limit(limit))).unwrap().y;
        assert!((tip(2.61) - (30.0 - 1.3 * width)).abs() <= 1.0, "{}", tip(2.61));
        assert!((tip(2.59) - (30.0 - width * 2.5 / 13.0)).abs() <= 1.0, "{}", tip(2.59));
    }
}

#[test]
fn d9_a_near_reversal_with_a_repeated_point_stays_within_the_miter_limit() {
    let hairpin = [vec2(10.0, 50.0), vec2(60.0, 50.0), vec2(60.0, 50.0), vec2(10.0, 50.01)];
    for stroke in [white(6.0), white(12.0), Stroke::new(6.0, HALF_WHITE)] {
        let image = line(&hairpin, stroke);
        let bounds = ink_bounds(&image).unwrap();
        assert!(bounds.x >= 9.0 && bounds.x + bounds.w <= 61.0 && bounds.h <= 13.0, "{bounds:?}");
        assert!(image.pixel(58, 50)[0] >= 127);
    }
}

#[test]
fn round_strokes_match_a_supersampled_reference_and_never_darken() {
    let (mut random, mut screen) = (Random(2), screen(40, 40));
    for round in 0..36 {
        let route: Vec<_> = (0..6).map(|_| random.point(Vec2::splat(50.0)) - 5.0).collect();
        let (width, alpha) = ([1.5, 4.0, 11.0][round % 3], [0.5, 1.0][round % 2]);
        let stroke = Stroke::new(width, Color::WHITE.with_alpha(alpha));
        let stroke = stroke.cap(LineCap::Round).join(LineJoin::Round);
        let image = screen.render(|canvas| canvas.draw_polyline(&route, stroke)).unwrap();
        let error = worst_stroke_error(&image, alpha, &route, width);
        // Where two fringes of an opaque stroke coincide, a half and a half make three quarters.
        assert!(error < if alpha < 1.0 { 0.15 } else { 0.33 }, "round {round}: {error}");
        assert!(pixels(&image).all(|(.., pixel)| f32::from(pixel[0]) <= alpha * 256.0));
    }
}

#[test]
fn strokes_of_many_short_sides_match_a_supersampled_reference() {
    let (mut random, mut screen) = (Random(4), screen(40, 24));
    for round in 0..12 {
        // A noisy chart, and a smooth one.
        let noise = [8.0, 0.0][round / 6];
        let height = |x: f32| 8.0 + 4.0 * (x * 0.3).sin();
        let point = |x: f32| vec2(x, height(x) + random.range(0.0, 1.0) * noise);
        let route: Vec<_> = (0..50).map(|index| 4.0 + index as f32 * 0.63).map(point).collect();
        let (width, alpha) = ([2.0, 3.0, 6.0][round % 3], [0.5, 1.0][round % 2]);
        let stroke = Stroke::new(width, Color::WHITE.with_alpha(alpha));
        let stroke = stroke.cap(LineCap::Round).join(LineJoin::Round);
        let image = screen.render(|canvas| canvas.draw_polyline(&route, stroke)).unwrap();
        let error = worst_stroke_error(&image, alpha, &route, width);
        assert!(error < 0.25, "round {round}: {error}");
        assert!(pixels(&image).all(|(.., pixel)| f32::from(pixel[0]) <= alpha * 256.0));
    }
}

#[test]
fn a_stroke_thinner_than_a_pixel_fades_evenly() {
    for alpha in [1.0, 0.8] {
        let image =
            line(&points([(0, 20), (100, 50)]), Stroke::new(0.25, Color::WHITE.with_alpha(alpha)));
        for x in 2..98 {
            let column: f32 = (0..100).map(|y| f32::from(image.pixel(x, y)[0]) / 255.0).sum();
            assert!((column / alpha - 0.261).abs() < 0.03, "column {x}: {column}");
        }
    }
}

#[test]
fn dashes_keep_their_lengths_round_corners_and_from_far_away() {
    for width in WIDTHS {
        let dashed = white(width).dashes(&[7.0, 3.0]).dash_offset(2.0);
        let image = line(&points([(-10_000_000, 50), (40, 50), (10_000_000, 50)]), dashed);
        assert_pixels(&image, 1, |x, y| {
            (y == 50).then_some(if (x + 2) % 10 < 7 { WHITE } else { BLACK })
        });
        let image = line(&points([(5, 10), (50, 10), (50, 99)]), white(width).dashes(&[10.0]));
        assert_pixels(&image, 1, |x, y| {
            (x == 50 && (20..99).contains(&y)).then_some(if (y + 35) % 20 < 10 {
                WHITE
            } else {
                BLACK
            })
        });
    }
}

#[test]
fn a_dash_across_the_start_of_a_closed_contour_has_a_join() {
    let square = points([(20, 20), (80, 20), (80, 80), (20, 80)]);
    let stroke = white(12.0).closed(true).dashes(&[30.0, 30.0]).dash_offset(15.0);
    assert_ink(&line(&square, stroke), 120.0 * 12.0, 0.5);
}

#[test]
fn dashes_of_no_length_are_dots_and_microscopic_ones_a_tone() {
    let across = points([(10, 50), (90, 50)]);
    let dots = white(6.0).dashes(&[0.0, 20.0]);
    assert_ink(&line(&across, dots.cap(LineCap::Round)), 5.0 * 9.0 * PI, 3.0);
    assert_ink(&line(&across, dots), 0.0, 0.0);
    assert_ink(&line(&across, white(6.0).dashes(&[0.0, 0.0])), 480.0, 0.5);
    assert_near(line(&across, white(6.0).dashes(&[1e-20, 3e-20])).pixel(50, 50), [64, 64, 64, 255]);
    let plain = Gradient::linear(Vec2::ZERO, Vec2::X, [Color::WHITE; 2]);
    let stroke = white(6.0).dashes(&[1e-20, 3e-20]).gradient(&plain);
    assert_near(picture(|it| it.draw_polyline(&across, stroke)).pixel(50, 50), [64, 64, 64, 255]);
}

#[test]
fn dashes_on_a_curve_do_not_depend_on_how_much_of_it_is_in_view() {
    let mut circle = BezierPath::new();
    circle.arc(vec2(250.0, 250.0), 240.0, 0.0..TAU);
    let draw = |canvas: &mut Canvas| canvas.draw_path_stroke(&circle, white(4.0).dashes(&[9.0]));
    let (whole, part) = (render(500, 500, draw), picture(draw));
    assert!(ink(&part) > 100.0);
    assert_pixels(&part, 16, |x, y| whole.pixel(x, y));
}

#[test]
fn a_stroked_circle_is_a_ring_under_any_transform() {
    let mut circle = BezierPath::new();
    circle.arc(Vec2::ZERO, 30.0, 0.0..TAU).close();
    for scale in [Vec2::ONE, vec2(-1.0, 1.0), vec2(1.3, 0.4)] {
        let transform = Affine2::from_scale_angle_translation(scale, 0.4, vec2(50.0, 50.0));
        let image =
            picture(|canvas| canvas.transform(transform).draw_path_stroke(&circle, white(5.0)));
        let inverse = transform.inverse();
        let error =
            worst_error(&image, 1.0, |p| (inverse.transform_point2(p).length() - 30.0).abs() < 2.5);
        assert!(error < 0.12, "{scale}: {error}");
    }
}

#[test]
fn a_gradient_colours_a_stroke_as_it_would_a_rectangle() {
    let (zigzag, all) = (
        points([(10, 80), (35, 15), (60, 85), (90, 20), (20, 40)]),
        Rect::new(-99.0, -99.0, 300.0, 300.0),
    );
    let stops = [Color::RED, Color::BLUE, Color::GREEN];
    let gradients = [
        Gradient::linear(Vec2::ZERO, vec2(90.0, 40.0), stops[..2].to_vec()),
        Gradient::radial(Vec2::splat(50.0), 50.0, stops),
    ];
    let stretched = Affine2::from_scale(vec2(1.0, 0.7));
    for (gradient, transform) in
        gradients.iter().flat_map(|it| [Affine2::from_angle(0.2), stretched].map(|by| (it, by)))
    {
        let stroke = Stroke::new(7.0, Color::WHITE).join(LineJoin::Round);
        let white = Gradient::linear(Vec2::ZERO, Vec2::X, [Color::WHITE; 2]);
        let coverage =
            picture(|it| it.transform(transform).draw_polyline(&zigzag, stroke.gradient(&white)));
        let colors = picture(|it| it.transform(transform).draw_rect(all, gradient));
        let found =
            picture(|it| it.transform(transform).draw_polyline(&zigzag, stroke.gradient(gradient)));
        assert_ink(
            &coverage,
            ink(&picture(|it| it.transform(transform).draw_polyline(&zigzag, stroke))),
            8.0,
        );
        assert_pixels(&found, 3, |x, y| {
            let [r, g, b, a] = colors.pixel(x, y);
            let share =
                |channel| (u16::from(channel) * u16::from(coverage.pixel(x, y)[0]) / 255) as u8;
            [share(r), share(g), share(b), a]
        });
    }
}
