//! Bloom on a float target: only what is brighter than white glows. Hold Space to turn it off.

use quadrille::prelude::*;

/// Multiplies a colour by each draw's own number, far past what 8 bits could hold.
const NEON: &str =
    "vec4 fragment(Fragment f) { return vec4(f.color.rgb * f.custom.x, f.color.a); }";

fn main() -> quadrille::Result<()> {
    let (glow, neon) = (Glow::new()?, Material::new(NEON)?);
    let word = TextStyle::new(96.0).color(Color::hex(0xff3d8b)).anchor(Vec2::splat(0.5));

    quadrille::run(Config::new().title("Bloom").size(900, 500), move |canvas, app| {
        let (time, middle) = (app.time() as f32, canvas.size() / 2.0);
        let strength = if app.input().held(Key::Space) { 0.0 } else { 0.3 };
        glow.draw(canvas, 1.0, strength, |scene| {
            scene.clear(Color::hex(0x0b0a14));
            let sign = scene.transform(Affine2::from_translation(middle)).material(&neon);
            let frame = Rect::from_center(vec2(0.0, -40.0), vec2(560.0, 190.0));
            let tube = Paint::stroke(5.0, Color::hex(0x30b8ff)).radius(40.0);
            sign.custom(Vec4::splat(5.0)).draw_rect(frame, tube);
            sign.custom(Vec4::splat(3.0 + (time * 3.0).sin() * 0.4)).draw_text(
                "Open late",
                frame.center(),
                &word,
            );
            for bulb in 0..9 {
                let at = vec2((bulb - 4) as f32 * 66.0, 140.0);
                sign.custom(Vec4::splat(0.5 * 1.5f32.powi(bulb))).draw_circle(
                    at,
                    10.0,
                    Color::hex(0xffa030),
                );
            }
        })
    })
}
