//! A window, some text, and a ball to steer with the arrow keys.

use quadrille::prelude::*;

fn main() -> quadrille::Result<()> {
    let label = TextStyle::new(20.0);
    let mut ball = vec2(320.0, 240.0);

    quadrille::run(Config::new().title("Hello").size(640, 480), move |canvas, app| {
        ball += app.input().arrows() * 300.0 * app.dt();

        canvas.clear(Color::hex(0x101820));
        canvas.draw_circle(ball, 40.0, Color::GOLD);
        canvas.draw_text("Hello! The arrow keys move the ball.", vec2(24.0, 20.0), &label);
    })
}
