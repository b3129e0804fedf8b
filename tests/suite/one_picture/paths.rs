//! Random polylines, polygons and paths.

use std::f32::consts::TAU;

use quadrille::prelude::*;

use crate::screen::Random;

/// Draws one of them within `reach` of `at`.
pub fn draw(canvas: &mut Canvas, random: &mut Random, at: Vec2, reach: f32, colors: [Color; 2]) {
    let points = [(); 6].map(|()| at + random.point(Vec2::splat(2.0 * reach)) - reach);
    let [a, b, c, d, e, f] = points;
    let mut path = BezierPath::new();
    path.fill_rule(*random.pick(&[FillRule::NonZero, FillRule::EvenOdd]));
    path.move_to(a).cubic_to(b, c, d).quadratic_to(e, f).close().arc(at, reach * 0.4, 1.0..5.0);

    let stroke = Stroke::new(*random.pick(&[0.4, 1.0, 3.0, 9.0]), colors[0])
        .cap(*random.pick(&[LineCap::Butt, LineCap::Round, LineCap::Square]))
        .join(*random.pick(&[LineJoin::Miter, LineJoin::Round, LineJoin::Bevel]))
        .dashes(&[5.0, 3.0][..random.below(3) as usize])
        .closed(random.one_in(3));
    let stops = [colors[0], colors[1], Color::WHITE];
    let gradient = Gradient::radial(a, reach, stops.into_iter().take(2 + random.below(2) as usize));
    let paint = match random.below(5) {
        3 => Paint::stroke(4.0, colors[0]).border(1.0, colors[1]),
        2 => Paint::gradient(&gradient),
        0 => Paint::stroke(2.0, colors[0]),
        1 => Paint::fill(colors[0]).border(1.5, colors[1]),
        _ => Paint::fill(colors[0]),
    };
    // A convex polygon, a star, or a chart with its axis.
    let (count, dent) = (*random.pick(&[3, 7, 40]), *random.pick(&[1.0, 0.6]));
    let (is_chart, start) = (random.one_in(3), random.range(0.0, TAU));
    let point = |index: usize| {
        let share = index as f32 / count as f32;
        match is_chart {
            true => vec2(2.0 * share - 1.0, random.range(-0.3, 0.3)),
            false => Vec2::from_angle(start + share * TAU) * [1.0, dent][index % 2],
        }
    };
    let orderly: Vec<_> = (0..count).map(point).map(|point| at + point * reach).collect();
    match random.below(7) {
        6 => canvas.draw_polyline(&points, stroke.gradient(&gradient)),
        4 => canvas.draw_polyline(&orderly, stroke),
        5 => canvas.draw_polygon(&orderly, paint),
        0 => canvas.draw_polyline(&points, stroke),
        1 => canvas.draw_polygon(&points, paint),
        2 => canvas.draw_path(&path, paint),
        _ => canvas.draw_path_stroke(&path, stroke),
    }
}
