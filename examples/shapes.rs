//! A weather panel made of shapes alone: gradients, shadows, arcs, paths and a nine-patch.

use std::f32::consts::{PI, TAU};

use quadrille::prelude::*;

const INK: Color = Color::hex(0x2b2850);
const FAINT: Color = Color::hex(0xe4e1f2);
const CORAL: Color = Color::hex(0xff6b81);
const AMBER: Color = Color::hex(0xffc371);
const VIOLET: Color = Color::hex(0x6c5ce7);

fn main() -> quadrille::Result<()> {
    // Gradients of more than two colours are made once.
    let dusk = Gradient::linear(Vec2::ZERO, vec2(0.0, 270.0), [INK, VIOLET, CORAL, AMBER]);
    let heat = dusk.along(vec2(-60.0, 0.0), vec2(150.0, 0.0));
    let stamp = Texture::new(Image::from_fn(72, 72, perforated)?).mipmaps(true);
    let label = TextStyle::new(30.0).color(INK).anchor(vec2(0.5, 0.5));

    quadrille::run(
        Config::new().title("Shapes").size(800, 440).warm_up(true),
        move |canvas, app| {
            let time = app.time() as f32;
            canvas.clear(Color::hex(0xefedf7));
            landscape(card(canvas, Rect::new(32.0, 32.0, 340.0, 376.0)), &dusk, time);
            chart(card(canvas, Rect::new(400.0, 32.0, 368.0, 176.0)), time);

            let gauge = card(canvas, Rect::new(400.0, 232.0, 176.0, 176.0));
            let (center, start, sweep) = (vec2(88.0, 94.0), 0.75 * PI, 1.5 * PI);
            let level = 0.7 + 0.2 * time.sin();
            gauge.draw_arc(
                center,
                64.0,
                start..start + sweep,
                Paint::stroke(14.0, FAINT).round_ends(true),
            );
            let band = Paint::gradient_stroke(14.0, &heat).round_ends(true);
            gauge.draw_arc(center, 64.0, start..start + sweep * level, band);
            gauge.draw_text(&format!("{:.0}°", level * 30.0), center, &label);

            let tilted =
                canvas.transform(Affine2::from_angle_translation(0.08, vec2(686.0, 320.0)));
            let paper = Rect::from_center(Vec2::ZERO, vec2(156.0, 156.0));
            tilted.draw_shadow(
                paper,
                BoxShadow::new(10.0, INK.with_alpha(0.3)).offset(Vec2::Y * 3.0),
            );
            let frame = NinePatch::new(paper, [24.0; 4]).scale(0.5).tile_x(true).tile_y(true);
            tilted.draw_nine_patch(&stamp, frame);
            for (from, to, color) in [(0.0, 0.45, VIOLET), (0.45, 0.8, CORAL), (0.8, 1.0, AMBER)] {
                let slice = Paint::fill(color).border(1.5, Color::WHITE);
                tilted.draw_arc(Vec2::ZERO, 56.0, from * TAU - 1.0..to * TAU - 1.0, slice);
            }
        },
    )
}

/// Draws a card, and returns a canvas whose origin is its corner.
fn card(canvas: &mut Canvas, rect: Rect) -> &mut Canvas {
    let shadow = BoxShadow::new(24.0, INK.with_alpha(0.25)).offset(vec2(0.0, 10.0)).spread(-4.0);
    canvas.draw_shadow(rect, shadow.radius(20.0));
    canvas.draw_rect(rect, Paint::fill(Color::WHITE).border(1.0, FAINT).radius(20.0));
    canvas.transform(Affine2::from_translation(rect.top_left()))
}

fn landscape(canvas: &mut Canvas, dusk: &Gradient, time: f32) {
    let sky = Paint::gradient(dusk).radii([12.0, 12.0, 0.0, 0.0]);
    canvas.draw_rect(Rect::new(10.0, 10.0, 320.0, 260.0), sky);
    let sun = vec2(200.0, 168.0);
    canvas.draw_circle(sun, 100.0, &Gradient::radial(sun, 100.0, [AMBER, Color::TRANSPARENT]));
    canvas.draw_circle(sun, 36.0, Color::hex(0xfff4d6));

    let ridge = [(10, 270), (10, 215), (78, 140), (124, 196), (150, 176), (226, 250), (284, 196)];
    let ridge = ridge.into_iter().chain([(330, 236), (330, 270)]);
    let ridge: Vec<_> = ridge.map(|(x, y)| vec2(x as f32, y as f32)).collect();
    canvas.draw_polygon(&ridge, Color::hex(0x45387f));

    let lake = Gradient::linear(vec2(0.0, 270.0), vec2(0.0, 366.0), [VIOLET, INK]);
    let lake = Paint::gradient(&lake).radii([0.0, 0.0, 12.0, 12.0]);
    canvas.draw_rect(Rect::new(10.0, 270.0, 320.0, 96.0), lake);
    for row in [0.0, 1.0, 2.0, 3.0, 4.0] {
        let center = vec2(sun.x + 7.0 * (time + row * 2.0).sin(), 283.0 + row * 15.0);
        canvas.draw_ellipse(
            center,
            vec2(54.0 - row * 9.0, 3.0),
            AMBER.with_alpha(0.9 - row * 0.15),
        );
    }
}

fn chart(canvas: &mut Canvas, time: f32) {
    let height = |day: f32| 92.0 - day * 4.0 + 28.0 * (day * 1.7 + time).sin();
    let days = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0].map(|day| vec2(28.0 + day * 62.4, height(day)));
    let mean = Stroke::new(2.0, CORAL).dashes(&[5.0, 7.0]).cap(LineCap::Round);
    canvas.draw_polyline(&[vec2(28.0, 82.0), vec2(340.0, 82.0)], mean);

    let mut curve = BezierPath::new();
    curve.move_to(days[0]);
    for pair in days.windows(2) {
        curve.cubic_to(pair[0] + Vec2::X * 28.0, pair[1] - Vec2::X * 28.0, pair[1]);
    }
    canvas.draw_path_stroke(&curve, Stroke::new(3.0, VIOLET));
    curve.line_to(vec2(340.0, 152.0)).line_to(vec2(28.0, 152.0));
    canvas.draw_path(&curve, VIOLET.with_alpha(0.12));
    for day in days {
        canvas.draw_circle(day, 6.5, Paint::fill(Color::WHITE).border(3.0, VIOLET));
    }
}

/// A texel of a postage stamp, which has a hole every 24 texels along its edges.
fn perforated(x: u32, y: u32) -> Color {
    let along = vec2((x % 24) as f32, (y % 24) as f32) - 11.5;
    let inside = vec2(x.min(71 - x) as f32, y.min(71 - y) as f32) + 0.5;
    let hole = along.x.hypot(inside.y).min(along.y.hypot(inside.x));
    // A clear margin lets the filter smooth the outer edge.
    Color::WHITE.with_alpha((hole - 8.0).min(inside.min_element() - 2.0).clamp(0.0, 1.0))
}
