//! Polylines and polygons of very many points, as charts have.

use std::f32::consts::TAU;

use quadrille::prelude::*;

use super::{HALF_WHITE, SIDE, assert_ink, picture};
use crate::screen::*;

/// `count` points of two periods of a wave, from one side of the picture to the other.
fn wave(count: usize) -> Vec<Vec2> {
    let point = |share: f32| vec2(share * 120.0 - 10.0, 50.0 + 9.0 * (share * 2.0 * TAU).sin());
    (0..count).map(|index| point(index as f32 / (count - 1) as f32)).collect()
}

#[test]
fn g7_a_wave_is_the_same_with_any_number_of_points() {
    for (width, color) in
        [1.0, 12.0].into_iter().flat_map(|it| [(it, Color::WHITE), (it, HALF_WHITE)])
    {
        let mut screen = screen(SIDE, SIDE);
        let mut draw = |count| {
            let image = screen.render(|c| c.draw_polyline(&wave(count), Stroke::new(width, color)));
            assert_eq!(screen.stats().problems, []);
            assert!(screen.stats().instances <= count.min(2_000), "{}", screen.stats());
            image.unwrap()
        };
        let coarse = draw(300);
        assert!(ink(&coarse) > 100.0 * width * color.a);
        for count in [1_000, 30_000, 100_000] {
            assert_same(&draw(count), &coarse, 12);
        }
    }
}

#[test]
fn a_noisy_signal_fills_its_band_evenly() {
    let mut random = Random(5);
    let signal: Vec<_> = (0..100_000)
        .map(|index| vec2(index as f32 / 1000.0, [30.0, 70.0][index % 2] + random.range(-2.0, 2.0)))
        .collect();
    for (color, level) in [(HALF_WHITE, 128), (Color::WHITE, 255)] {
        let image = picture(|canvas| canvas.draw_polyline(&signal, Stroke::new(1.5, color)));
        assert_pixels(&image, 1, |_, y| match y {
            32..68 => Some([level, level, level, 255]),
            ..26 | 74.. => Some(BLACK),
            _ => None,
        });
    }
}

#[test]
fn a_translucent_tangle_is_even() {
    let mut random = Random(3);
    let tangle: Vec<_> = (0..20_000).map(|_| random.point(Vec2::splat(60.0)) + 20.0).collect();
    let stroke = Stroke::new(1.5, HALF_WHITE).join(LineJoin::Round);
    let image = picture(|canvas| canvas.draw_polyline(&tangle, stroke));
    assert_pixels(&image, 1, |x, y| match (centre(x, y) - 50.0).abs().max_element() {
        ..25.0 => Some([128, 128, 128, 255]),
        33.0.. => Some(BLACK),
        _ => None,
    });
}

#[test]
fn an_area_chart_covers_what_lies_between_its_graph_and_its_axis() {
    for count in [500, 100_000] {
        // Over an axis that it stays above, and one that it crosses.
        for axis in [80.0, 50.0] {
            let mut chart = wave(count);
            chart.extend([vec2(110.0, axis), vec2(-10.0, axis)]);
            let image = picture(|canvas| canvas.draw_polygon(&chart, Color::WHITE));
            let depth = |x: f32| (axis - 50.0 - 9.0 * ((x + 10.0) / 60.0 * TAU).sin()).abs();
            let column = |x: u32| {
                (0..16).map(|at| depth(x as f32 + (at as f32 + 0.5) / 16.0)).sum::<f32>() / 16.0
            };
            assert_ink(&image, (0..SIDE).map(column).sum(), 2.0);
            for x in 0..SIDE {
                let found: f32 = (0..SIDE).map(|y| f32::from(image.pixel(x, y)[0]) / 255.0).sum();
                assert!((found - column(x)).abs() < 0.1, "{count} points, column {x}: {found}");
            }
        }
    }
}

#[test]
fn a_noisy_chart_is_drawn_stretched_and_as_a_bordered_area() {
    let mut random = Random(6);
    let mut signal: Vec<_> = (0..15_000)
        .map(|index| {
            vec2(index as f32 / 125.0 - 10.0, [30.0, 50.0][index % 2] + random.range(-1.0, 1.0))
        })
        .collect();
    let squeezed = Affine2::from_scale(vec2(1.0, 0.9));
    let line =
        picture(|it| it.transform(squeezed).draw_polyline(&signal, Stroke::new(1.5, HALF_WHITE)));
    assert_pixels(&line, 1, |_, y| match y {
        28..44 => Some([128, 128, 128, 255]),
        ..25 | 47.. => Some(BLACK),
        _ => None,
    });

    signal.extend([vec2(110.0, 90.0), vec2(-10.0, 90.0)]);
    let area =
        picture(|it| it.draw_polygon(&signal, Paint::fill(Color::RED).border(2.0, Color::BLUE)));
    assert_pixels(&area, 3, |_, y| match y {
        ..28 | 90.. => Some(BLACK),
        55..88 => Some(RED),
        88..90 => Some(BLUE),
        _ => None,
    });
    // Halfway up its teeth, half of each pixel is in, and all of that is border.
    let [red, _, blue, _] = area.pixel(50, 40);
    assert!(red <= 3 && blue.abs_diff(134) < 12, "{red} {blue}");
}
