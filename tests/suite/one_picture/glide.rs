//! The law that whatever a camera glides past never steps back.

use quadrille::prelude::*;

use crate::screen::*;

const KINDS: u32 = 12;

/// One white thing of about `size`, near the origin.
fn draw(canvas: &mut Canvas, kind: u32, size: Vec2, white: &Texture) {
    let rect = Rect::from_top_left(Vec2::ZERO, size);
    let text = |rendering| TextStyle::new(size.y + 6.0).rendering(rendering);
    match kind {
        0 => canvas.draw_rect(rect, Color::WHITE),
        1 => canvas.draw_rect(Rect::new(0.0, 0.0, 1.0, 9.0), Color::WHITE),
        2 => canvas.draw_rect(rect, Paint::fill(Color::WHITE).radius(2.0)),
        3 => canvas.draw_circle(Vec2::ZERO, size.x, Color::WHITE),
        4 => canvas.draw_line(Vec2::ZERO, vec2(0.0, size.y), 2.0, Color::WHITE),
        5 => canvas.draw_sprite(white, Sprite::in_rect(rect)),
        6 => canvas.draw_nine_patch(white, NinePatch::new(rect, [1.0; 4])),
        7 => canvas.draw_text("l", Vec2::ZERO, &text(TextRendering::Smooth)),
        8 => canvas.draw_text("l", Vec2::ZERO, &text(TextRendering::Pixel)),
        9 => canvas.group(1.0).draw_rect(rect, Color::WHITE),
        10 => {
            let picture = Picture::record(|it| it.draw_rect(rect, Color::WHITE));
            canvas.draw_picture(&picture, Affine2::IDENTITY);
        }
        _ => Blur::new().unwrap().draw(canvas, 3.0, |it| it.draw_rect(rect, Color::WHITE)).unwrap(),
    }
}

/// How far right the middle of the ink lies, in device pixels.
fn middle(image: &Image) -> f32 {
    pixels(image).map(|(x, _, it)| x as f32 * f32::from(it[1]) / 255.0).sum::<f32>() / ink(image)
}

#[test]
fn what_a_camera_glides_past_never_steps_back() {
    let white = solid(4, 4, Color::WHITE);
    for scale in [1.0, 1.25, 1.5, 2.0] {
        let mut screen = Headless::new(base_config().size(84, 64).scale(scale)).unwrap();
        let mut random = Random(scale.to_bits().into());
        for kind in (0..KINDS).flat_map(|kind| [kind; 3]) {
            let size = random.point(vec2(5.0, 5.0)) + 5.0;
            let size = if random.one_in(2) { size.round() } else { size };
            let (speed, zoom) = (*random.pick(&[0.1, 0.25, 0.4]), *random.pick(&[1.0, 1.0, 1.3]));
            let (snaps, start) = (random.one_in(4), -(random.below(4) as f32));
            let places: Vec<f32> = (0..24)
                .map(|frame| {
                    let at = vec2(start + frame as f32 * speed, 5.0);
                    let camera = Camera::new(at).zoom(zoom).snap(snaps);
                    middle(
                        &screen.render(|it| draw(it.camera(&camera), kind, size, &white)).unwrap(),
                    )
                })
                .collect();
            let is_steady = places.windows(2).all(|pair| pair[1] <= pair[0] + 0.01);
            assert!(is_steady && places[23] < places[0] - 0.9, "{kind} at {scale}: {places:?}");
        }
    }
}
