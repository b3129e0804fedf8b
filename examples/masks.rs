//! Groups and masks.

use quadrille::prelude::*;

const PAPER: Color = Color::hex(0xf4efe6);
const NIGHT: Color = Color::hex(0x1d2140);

fn main() -> quadrille::Result<()> {
    let caption = TextStyle::new(15.0).color(PAPER).anchor(vec2(0.5, 0.0));

    quadrille::run(Config::new().title("Groups and masks").size(900, 520), move |canvas, app| {
        let time = app.time() as f32;
        canvas.clear(NIGHT);

        let titles = ["each part at 60%", "group(0.6)", "draw_and_mask"];
        for (column, title) in titles.into_iter().enumerate() {
            let tile = canvas
                .transform(Affine2::from_translation(vec2(170.0 + 280.0 * column as f32, 130.0)));
            tile.draw_text(title, vec2(0.0, 105.0), &caption);
            tile.draw_rect(
                Rect::new(-120.0, 10.0, 240.0, 14.0),
                Paint::fill(Color::hex(0xff6b9d)).radius(7.0),
            );
            match column {
                0 => cloud(tile, PAPER.with_alpha(0.6)),
                1 => cloud(tile.group(0.6), PAPER),
                _ => waves(tile.draw_and_mask(|mask| cloud(mask, PAPER)), time, 0.0),
            }
        }

        let middle = canvas.size() * vec2(0.5, 0.75);
        let word = TextStyle::new(170.0).anchor(Vec2::splat(0.5)).outline(4.0, Color::WHITE);
        let banner = canvas.transform(Affine2::from_translation(middle));
        waves(banner.mask(|mask| mask.draw_text("Quadrille", Vec2::ZERO, &word)), time, -100.0);
    })
}

fn cloud(canvas: &mut Canvas, color: Color) {
    for (x, y, radius) in
        [(-58.0, 22.0, 42.0), (-8.0, -18.0, 58.0), (54.0, 16.0, 48.0), (0.0, 30.0, 40.0)]
    {
        canvas.draw_circle(vec2(x, y), radius, color);
    }
}

/// Rows of scallops, from `top` down.
fn waves(canvas: &mut Canvas, time: f32, top: f32) {
    for row in 0..10 {
        let color = Color::hsv(50.0 - row as f32 * 24.0, 0.62, 1.0);
        let drift = (time + row as f32 * 1.3).sin() * 26.0;
        for column in -9..=9 {
            canvas.draw_circle(
                vec2(column as f32 * 52.0 + drift, top + 38.0 + row as f32 * 20.0),
                38.0,
                color,
            );
        }
    }
}
