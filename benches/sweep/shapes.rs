//! The kinds of shape that are swept.

use std::f32::consts::TAU;

use quadrille::prelude::*;

const GLASS: Color = Color::rgba(0.2, 0.6, 1.0, 0.5);

#[derive(Clone, Copy)]
pub struct Case {
    /// The side of the box around the shape, in pixels.
    pub size: f32,
    pub points: usize,
    /// Of its stroke or border.
    pub width: f32,
}

pub struct Shape {
    pub name: &'static str,
    /// The point at a share of the way along it, in a box from -1 to 1, given some noise in that range.
    pub point: Option<fn(f32, f32) -> Vec2>,
    /// Its pixels grow with the square of its size.
    pub is_filled: bool,
    pub has_width: bool,
    pub draw: fn(&mut Canvas, &Geometry),
}

/// A shape about the origin.
pub struct Geometry {
    points: Vec<Vec2>,
    /// The same, closed along the bottom of the box.
    area: Vec<Vec2>,
    /// Smooth curves that pass by the points.
    curves: BezierPath,
    /// A character for each point.
    text: String,
    /// The text about fills the box.
    style: TextStyle,
    radius: f32,
    width: f32,
    phase: f32,
}

impl Geometry {
    pub fn new(shape: &Shape, Case { size, points: count, width }: Case, phase: f32) -> Self {
        let (radius, point) = (size / 2.0, shape.point.unwrap_or(circle));
        let noise = |index: usize| ((index * index % 8191) as f32 * 2.4 + phase).sin();
        let place =
            |index| point((index as f32 + phase * 0.01) / count as f32, noise(index)) * radius;
        let points: Vec<_> = (0..count).map(place).collect();
        let area =
            [&points[..], &[vec2(points[count - 1].x, radius), vec2(points[0].x, radius)]].concat();
        let mut curves = BezierPath::new();
        curves.move_to(points[count - 1].midpoint(points[0]));
        for (point, next) in points.iter().zip(points.iter().cycle().skip(1)) {
            curves.quadratic_to(*point, point.midpoint(*next));
        }
        let letter = |index: usize| match index % 7 {
            6 => ' ',
            _ => char::from(b'a' + (13.0 + 12.9 * noise(index)) as u8),
        };
        let text = (0..count).map(letter).collect();
        let style =
            TextStyle::new(size / (count as f32).sqrt()).wrap(size).anchor(Vec2::splat(0.5));
        Self { points, area, curves, text, style, radius, width, phase }
    }

    fn stroke(&self, color: Color) -> Stroke {
        Stroke::new(self.width, color)
    }

    fn band(&self) -> Paint<'static> {
        Paint::stroke(self.width, Color::WHITE)
    }

    fn bordered(&self) -> Paint<'static> {
        Paint::fill(GLASS).border(self.width, Color::WHITE)
    }
}

fn circle(share: f32, _: f32) -> Vec2 {
    Vec2::from_angle(share * TAU)
}

fn flower(share: f32, _: f32) -> Vec2 {
    Vec2::from_angle(share * TAU) * (0.8 + 0.2 * (share * 5.0 * TAU).cos())
}

fn wave(share: f32, _: f32) -> Vec2 {
    vec2(2.0 * share - 1.0, 0.5 * (share * TAU).sin())
}

fn signal(share: f32, noise: f32) -> Vec2 {
    wave(share, noise) + Vec2::Y * noise * 0.1
}

fn knot(share: f32, _: f32) -> Vec2 {
    vec2((share * TAU).cos(), (share * 2.0 * TAU + 0.3).sin())
}

const fn fill(
    name: &'static str,
    point: fn(f32, f32) -> Vec2,
    draw: fn(&mut Canvas, &Geometry),
) -> Shape {
    Shape { name, point: Some(point), is_filled: true, has_width: false, draw }
}

const fn bordered(
    name: &'static str,
    point: fn(f32, f32) -> Vec2,
    draw: fn(&mut Canvas, &Geometry),
) -> Shape {
    Shape { has_width: true, ..fill(name, point, draw) }
}

const fn line(
    name: &'static str,
    point: fn(f32, f32) -> Vec2,
    draw: fn(&mut Canvas, &Geometry),
) -> Shape {
    Shape { is_filled: false, ..bordered(name, point, draw) }
}

const fn hollow(name: &'static str, draw: fn(&mut Canvas, &Geometry)) -> Shape {
    Shape { point: None, ..line(name, circle, draw) }
}

pub const SHAPES: &[Shape] = &[
    fill("convex", circle, |canvas, it| canvas.draw_polygon(&it.points, GLASS)),
    fill("star", flower, |canvas, it| canvas.draw_polygon(&it.points, GLASS)),
    fill("curves", flower, |canvas, it| canvas.draw_path(&it.curves, GLASS)),
    fill("noisy area", signal, |canvas, it| canvas.draw_polygon(&it.area, GLASS)),
    bordered("bordered convex", circle, |canvas, it| {
        canvas.draw_polygon(&it.points, it.bordered())
    }),
    bordered("bordered star", flower, |canvas, it| canvas.draw_polygon(&it.points, it.bordered())),
    bordered("bordered area", signal, |canvas, it| canvas.draw_polygon(&it.area, it.bordered())),
    line("line", wave, |canvas, it| canvas.draw_polyline(&it.points, it.stroke(Color::WHITE))),
    line("noisy line", signal, |canvas, it| {
        canvas.draw_polyline(&it.points, it.stroke(Color::WHITE))
    }),
    line("translucent noise", signal, |canvas, it| {
        canvas.draw_polyline(&it.points, it.stroke(GLASS))
    }),
    line("translucent knot", knot, |canvas, it| {
        canvas.draw_path_stroke(&it.curves, it.stroke(GLASS))
    }),
    line("dashes", wave, |canvas, it| {
        canvas.draw_polyline(&it.points, it.stroke(Color::WHITE).dashes(&[6.0, 4.0]))
    }),
    hollow("ring", |canvas, it| canvas.draw_circle(Vec2::ZERO, it.radius, it.band())),
    hollow("arc", |canvas, it| {
        canvas.draw_arc(Vec2::ZERO, it.radius, it.phase..it.phase + 4.0, it.band())
    }),
    hollow("hollow ellipse", |canvas, it| {
        canvas.draw_ellipse(Vec2::ZERO, vec2(1.0, 0.6) * it.radius, it.band())
    }),
    hollow("hollow box", |canvas, it| {
        let rect = Rect::new(-it.radius, -it.radius, 2.0 * it.radius, 2.0 * it.radius);
        canvas.draw_rect(rect, it.band().radius(it.radius / 8.0));
    }),
    #[cfg(feature = "svg")]
    Shape {
        is_filled: true,
        has_width: false,
        ..hollow("SVG icon", |canvas, it| {
            static ICON: std::sync::LazyLock<Picture> =
                std::sync::LazyLock::new(|| Picture::open("examples/chat/robot.svg").unwrap());
            canvas.draw_picture_in(
                &ICON,
                Rect::from_center(Vec2::ZERO, Vec2::splat(2.0 * it.radius)),
            );
        })
    },
    fill("text", circle, |canvas, it| canvas.draw_text(&it.text, Vec2::ZERO, &it.style)),
    bordered("outlined text", circle, |canvas, it| {
        canvas.draw_text(&it.text, Vec2::ZERO, &it.style.outline(it.width / 4.0, Color::BLUE))
    }),
    bordered("fading text", circle, |canvas, it| {
        let style = it.style.color(GLASS).outline(it.width / 4.0, Color::BLUE);
        canvas.draw_text(&it.text, Vec2::ZERO, &style)
    }),
];
