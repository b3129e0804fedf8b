//! Radii, borders, ellipses, arcs and shadows, against the geometry that defines them.

use std::f32::consts::{PI, TAU};

use quadrille::ProblemKind::{Negative, NotFinite};
use quadrille::prelude::*;

use crate::bad_input::assert_skipped;
use crate::screen::*;

const MIDDLE: Vec2 = vec2(64.3, 63.6);
const FILL: Paint = Paint::fill(Color::WHITE);

/// Maps from around the origin to the middle of a screen of 128 pixels: one of each kind.
pub fn views() -> [Affine2; 5] {
    [
        Affine2::IDENTITY,
        Affine2::from_angle(0.7),
        Affine2::from_scale(vec2(-1.4, 0.6)),
        Affine2::from_cols(vec2(1.0, 0.3), vec2(-0.6, 0.9), Vec2::ZERO),
        Affine2::from_scale_angle_translation(vec2(0.5, 1.3), 2.0, Vec2::ZERO),
    ]
    .map(|view| Affine2::from_translation(MIDDLE) * view)
}

/// Checks under each view that the red channel is the share of each pixel that is `inside`, and
/// that it adds up to `area`.
#[track_caller]
fn assert_shape(area: f32, inside: impl Fn(Vec2) -> bool, draw: impl Fn(&mut Canvas)) {
    let mut screen = screen(128, 128);
    for view in views() {
        let image = screen.render(|canvas| draw(canvas.transform(view))).unwrap();
        assert_eq!((screen.stats().draw_calls, screen.stats().skipped), (1, 0));
        let (found, wanted) = (ink(&image), area * view.matrix2.determinant().abs());
        assert!((found - wanted).abs() < 1.0 + wanted * 0.003, "{found}, not {wanted}: {view}");

        let back = view.inverse();
        for (x, y, pixel) in pixels(&image) {
            let hits = |side: u32, reach: f32| {
                let spot = |i| (centre(i % side, i / side) / side as f32 - 0.5) * reach;
                let points =
                    (0..side * side).map(|i| back.transform_point2(centre(x, y) + spot(i)));
                points.filter(|point| inside(*point)).count() as f32 / (side * side) as f32
            };
            let rough = hits(2, 3.0);
            if rough != f32::from(pixel[0]) / 255.0 {
                // A straight ramp is not quite a pixel's area, least of all at a sharp corner.
                let error = hits(10, 1.0) - f32::from(pixel[0]) / 255.0;
                assert!(error.abs() < 0.3, "at {x}, {y}: off by {error} under {view}");
            }
        }
    }
}

fn is_in_rounded(rect: Rect, radii: [f32; 4], point: Vec2) -> bool {
    let (near, far) = (point - rect.top_left(), rect.top_left() + rect.size() - point);
    let corners = [near, vec2(far.x, near.y), far, vec2(near.x, far.y)];
    let is_cut = |(inside, r): (Vec2, f32)| (r - inside).max(Vec2::ZERO).length() > r;
    near.min(far).min_element() >= 0.0 && !corners.into_iter().zip(radii).any(is_cut)
}

fn rounded_area(rect: Rect, radii: [f32; 4]) -> f32 {
    rect.w * rect.h - radii.iter().map(|r| r * r * (1.0 - PI / 4.0)).sum::<f32>()
}

#[test]
fn each_corner_has_its_own_radius() {
    let rect = Rect::new(-30.0, -20.0, 60.0, 40.0);
    let cases = [
        ([4.0, 0.0, 12.0, 20.0], [4.0, 0.0, 12.0, 20.0]),
        // Over half a side, so that opposite corners reach past each other.
        ([38.0, 0.0, 38.0, 2.0], [38.0, 0.0, 38.0, 2.0]),
        // The left side has room for half of 60 + 20.
        ([60.0, 10.0, 0.0, 20.0], [30.0, 5.0, 0.0, 10.0]),
    ];
    for (given, radii) in cases {
        let inside = |point| is_in_rounded(rect, radii, point);
        assert_shape(rounded_area(rect, radii), inside, |c| c.draw_rect(rect, FILL.radii(given)));
    }
}

#[test]
fn a_border_on_whole_pixels_has_exactly_its_pixels() {
    let rect = Rect::new(2.0, 3.0, 26.0, 24.0);
    let depth = |x, y| (centre(x, y) - vec2(2.0, 3.0)).min(vec2(28.0, 27.0) - centre(x, y));
    let paints = [
        (Paint::fill(Color::BLUE), [RED, RED, BLUE, BLUE, BLUE, BLUE, BLUE, BLUE]),
        (Paint::fill(Color::TRANSPARENT), [RED, RED, BLACK, BLACK, BLACK, BLACK, BLACK, BLACK]),
        (Paint::stroke(7.0, Color::BLUE), [RED, RED, BLUE, BLUE, BLUE, RED, RED, BLACK]),
    ];
    for (paint, rings) in paints {
        let image = render(32, 32, |canvas| canvas.draw_rect(rect, paint.border(2.0, Color::RED)));
        assert_pixels(&image, 0, |x, y| match depth(x, y).min_element() {
            ..0.0 => BLACK,
            depth => rings[(depth as usize).min(7)],
        });
    }
}

#[test]
fn no_background_shows_between_a_fill_and_its_border() {
    let rect = Rect::new(-30.0, -20.0, 60.0, 40.0);
    let mut screen = screen(128, 128);
    for view in views() {
        let mut all = |paint: Paint, arc: Paint| {
            let image = screen.render(|canvas| {
                let canvas = canvas.transform(view);
                canvas.draw_rect(
                    rect.translate(vec2(0.0, -22.0)),
                    paint.radii([9.0, 0.0, 2.0, 15.0]),
                );
                canvas.draw_ellipse(vec2(-20.0, 20.0), vec2(18.0, 11.0), paint);
                canvas.draw_arc(vec2(20.0, 20.0), 17.0, 1.0..5.5, arc);
            });
            image.unwrap()
        };
        // An arc of one colour has a narrow record, which rounds its angles.
        let white = Gradient::linear(Vec2::ZERO, Vec2::X, [Color::WHITE; 2]);
        let paint = FILL.border(3.3, Color::YELLOW);
        let (plain, bordered) = (all(FILL, Paint::gradient(&white)), all(paint, paint));
        assert_same(&all(FILL, FILL), &plain, 1);
        assert!(pixels(&bordered).any(|(.., pixel)| pixel == [255, 255, 0, 255]));
        assert!(pixels(&bordered).all(|(x, y, pixel)| pixel[..2] == plain.pixel(x, y)[..2]));
    }
    let (inner, radii) = (Rect::new(-26.0, -16.0, 52.0, 32.0), [6.0; 4]);
    assert_shape(
        rounded_area(inner, radii),
        |point| is_in_rounded(inner, radii, point),
        |canvas| canvas.draw_rect(rect, FILL.radius(10.0).border(4.0, Color::BLUE)),
    );
}

#[test]
fn an_ellipse_has_its_area_and_a_stroke_of_even_width() {
    for radii in [vec2(40.0, 22.0), vec2(3.0, 40.0), vec2(20.0, 20.0)] {
        let inside = |point: Vec2| (point / radii).length() <= 1.0;
        assert_shape(PI * radii.x * radii.y, inside, |c| c.draw_ellipse(Vec2::ZERO, radii, FILL));
    }
    let (radii, width) = (vec2(40.0, 22.0), 5.0);
    let edge: Vec<_> = (0..=60).map(|i| Vec2::from_angle(i as f32 * PI / 120.0) * radii).collect();
    let length = 4.0 * edge.windows(2).map(|pair| pair[0].distance(pair[1])).sum::<f32>();
    let inside = |point: Vec2| {
        (0.7..=1.0).contains(&(point / radii).length())
            && edge.iter().any(|on| on.distance(point.abs()) <= width)
    };
    assert_shape(length * width - PI * width * width, inside, |canvas| {
        canvas.draw_ellipse(Vec2::ZERO, radii, Paint::stroke(width, Color::WHITE));
    });
}

#[test]
fn slices_and_arcs_cover_their_share_of_a_turn() {
    let band = Paint::stroke(8.0, Color::WHITE);
    for sweep in [0.01, 1.0, PI, -2.0, 4.5, TAU - 0.02, TAU, 9.0] {
        let (angles, turn) = (0.4..0.4 + sweep, sweep.abs().min(TAU));
        let is_within = |point: Vec2| {
            ((point.to_angle() - 0.4) * sweep.signum()).rem_euclid(TAU) <= turn
                && point.length() <= 40.0
        };
        assert_shape(turn * 800.0, is_within, |c| {
            c.draw_arc(Vec2::ZERO, 40.0, angles.clone(), FILL)
        });
        let is_on_band = |point: Vec2| is_within(point) && point.length() >= 32.0;
        assert_shape(turn * 288.0, is_on_band, |c| {
            c.draw_arc(Vec2::ZERO, 40.0, angles.clone(), band)
        });
        if turn < 5.0 {
            let ends = [angles.start, angles.end].map(|angle| Vec2::from_angle(angle) * 36.0);
            assert_shape(
                turn * 288.0 + PI * 16.0,
                |point| is_on_band(point) || ends.iter().any(|end| end.distance(point) <= 4.0),
                |canvas| canvas.draw_arc(Vec2::ZERO, 40.0, angles.clone(), band.round_ends(true)),
            );
        }
    }
}

#[test]
fn a_hollow_shape_in_pieces_is_as_it_is_whole() {
    // A material that moves corners keeps a shape whole.
    let whole = Material::new(
        "vec2 vertex(Vertex v) { return v.position; } vec4 fragment(Fragment f) { return f.color; }",
    )
    .unwrap();
    let (mut screen, glass) = (screen(128, 128), Color::WHITE.with_alpha(0.5));
    for (view, width) in views().into_iter().flat_map(|view| [0.6, 2.0, 7.0].map(|it| (view, it))) {
        let (band, rect) = (Paint::stroke(width, glass), Rect::new(-60.0, -45.0, 120.0, 90.0));
        let draws: [&dyn Fn(&mut Canvas); 6] = [
            &|c| c.draw_circle(Vec2::ZERO, 60.0, band),
            &|c| c.draw_ellipse(Vec2::ZERO, vec2(62.0, 45.0), band),
            &|c| c.draw_arc(Vec2::ZERO, 60.0, 1.0..5.5, band.round_ends(true)),
            &|c| c.draw_arc(Vec2::ZERO, 60.0, 0.5..-3.0, band.border(0.3, Color::RED)),
            &|c| c.draw_rect(rect, band.radius(14.0)),
            &|c| c.draw_rect(rect, band.radii([0.0, 30.0, 5.0, 14.0])),
        ];
        for draw in draws {
            let wanted = screen.render(|c| draw(c.transform(view).material(&whole))).unwrap();
            assert_eq!(screen.stats().instances, 1);
            assert_same(&screen.render(|c| draw(c.transform(view))).unwrap(), &wanted, 2);
            assert!(screen.stats().instances > 1 || width > 2.0, "{view} {width}");
        }
    }
}

#[test]
fn an_edge_is_one_pixel_soft_at_any_zoom() {
    for zoom in [0.01, 1.0, 5000.0] {
        // The top of each shape crosses the view a quarter of the way down row 8.
        let view = Affine2::from_scale_angle_translation(Vec2::splat(zoom), 0.0, vec2(2.0, 8.25));
        let r = 20_000.0 / zoom;
        let draws: [&dyn Fn(&mut Canvas); 3] = [
            &|c| c.draw_ellipse(vec2(0.0, r), vec2(2.0 * r, r), FILL),
            &|c| c.draw_arc(vec2(0.0, r), r, -2.0..-1.0, FILL),
            &|c| c.draw_rect(Rect::new(-r * 1e4, 0.0, r * 2e4, r * 1e4), FILL.radii([r / 9.0; 4])),
        ];
        for draw in draws {
            let image = render(4, 16, |canvas| draw(canvas.transform(view)));
            assert_pixels(&image, 3, |_, y| match y {
                ..8 => BLACK,
                8 => [191, 191, 191, 255],
                _ => WHITE,
            });
        }
    }
}

/// The share of a Gaussian around `point` that lies in the shape, summed row by row.
fn blurred(rect: Rect, radii: [f32; 4], deviation: f32, point: Vec2) -> f32 {
    // The tanh form of the normal distribution, good to 0.0002.
    let below = |x: f32| {
        let x = x / deviation;
        0.5 + 0.5 * (0.797_884_6 * (x + 0.044_715 * x.powi(3))).tanh()
    };
    let notch = |r: f32, depth: f32| r - (r * r - (r - depth).max(0.0).powi(2)).sqrt();
    let rows = (0..(rect.h * 8.0) as u32).map(|row| {
        let (top, bottom) = ((row as f32 + 0.5) / 8.0, rect.h - (row as f32 + 0.5) / 8.0);
        let left = rect.x + notch(radii[0], top).max(notch(radii[3], bottom));
        let right = rect.x + rect.w - notch(radii[1], top).max(notch(radii[2], bottom));
        let y = rect.y + top - point.y;
        (below(y + 0.0625) - below(y - 0.0625)) * (below(right - point.x) - below(left - point.x))
    });
    rows.sum()
}

#[test]
fn a_shadow_is_its_box_under_a_gaussian_of_half_the_blur() {
    let (rect, mut screen) = (Rect::new(-24.0, -18.0, 44.0, 30.0), screen(128, 128));
    // Moved by (2, 3) and grown by 4. A radius of 2 grows by only 4 × (1 - 0.5³).
    let cast = Rect::new(-26.0, -19.0, 52.0, 38.0);
    for (given, radii) in [([0.0; 4], [0.0; 4]), ([20.0, 0.0, 2.0, 8.0], [24.0, 0.0, 5.5, 12.0])] {
        for (blur, view) in [3.0, 12.0, 8.0, 30.0, 5.0].into_iter().zip(views()) {
            let shadow = BoxShadow::new(blur, Color::WHITE).offset(vec2(2.0, 3.0)).spread(4.0);
            let image = screen.render(|c| c.transform(view).draw_shadow(rect, shadow.radii(given)));
            assert_pixels(&image.unwrap(), 2, |x, y| {
                ((x + 3 * y) % 7 == 0).then(|| {
                    let point = view.inverse().transform_point2(centre(x, y));
                    let level = (blurred(cast, radii, blur / 2.0, point) * 255.0).round() as u8;
                    [level, level, level, 255]
                })
            });
        }
    }
    let sharp = screen.render(|canvas| canvas.draw_shadow(rect, BoxShadow::new(0.0, Color::RED)));
    assert_pixels(&sharp.unwrap(), 0, only_in(rect, RED));
}

#[test]
fn impossible_figures_are_reported_and_empty_ones_culled() {
    let (at, rect, nan) = (vec2(8.0, 8.0), Rect::new(4.0, 4.0, 8.0, 8.0), f32::NAN);
    let (shadow, mut screen) = (BoxShadow::new(2.0, Color::RED), screen(16, 16));
    for (bad, kind) in [(nan, NotFinite), (-1.0, Negative)] {
        let draws: [&dyn Fn(&mut Canvas); 7] = [
            &|c| c.draw_rect(rect, FILL.radii([1.0, 1.0, bad, 1.0])),
            &|c| c.draw_rect(rect, FILL.border(bad, Color::RED)),
            &|c| c.draw_ellipse(at, vec2(4.0, bad), FILL),
            &|c| c.draw_arc(at, bad, 0.0..1.0, FILL),
            &|c| c.draw_arc(at, 4.0, 0.0..1.0, Paint::stroke(bad, Color::RED)),
            &|c| c.draw_shadow(rect, BoxShadow::new(bad, Color::RED)),
            &|c| c.draw_shadow(rect, shadow.radius(bad)),
        ];
        draws.into_iter().for_each(|draw| assert_skipped(&mut screen, kind, draw));
    }
    let draws: [&dyn Fn(&mut Canvas); 5] = [
        &|c| c.draw_rect(rect, FILL.border(1.0, Color::RED.with_alpha(nan))),
        &|c| c.draw_arc(at, 4.0, 0.0..f32::INFINITY, FILL),
        &|c| c.draw_ellipse(at, vec2(4.0, 1e30), FILL),
        &|c| c.draw_shadow(rect, shadow.spread(nan)),
        &|c| c.draw_shadow(rect, shadow.offset(Vec2::INFINITY)),
    ];
    draws.into_iter().for_each(|draw| assert_skipped(&mut screen, NotFinite, draw));

    let image = screen.render(|canvas| {
        canvas.draw_ellipse(at, vec2(4.0, 0.0), FILL);
        canvas.draw_arc(at, 4.0, 1.0..1.0, FILL);
        canvas.draw_shadow(rect, shadow.spread(-5.0));
        canvas.transform(Affine2::from_scale(Vec2::X)).draw_arc(at, 4.0, 0.0..1.0, FILL);
    });
    assert_eq!(ink_bounds(&image.unwrap()), None);
    assert_eq!((screen.stats().culled, screen.stats().skipped), (4, 0));
}
