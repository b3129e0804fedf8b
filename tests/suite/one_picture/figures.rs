//! Random figures, gradients and nine-patches.

use quadrille::prelude::*;

use crate::screen::Random;

/// Draws one of them in `rect`, whose sides may be negative.
pub fn draw(canvas: &mut Canvas, random: &mut Random, rect: Rect, texture: &Texture) {
    // A large hollow one is drawn in pieces.
    let rect = Rect::from_top_left(rect.top_left(), rect.size() * *random.pick(&[1.0, 1.0, 4.0]));
    let (center, reach) = (rect.center(), rect.size().abs() * 0.5);
    let radii = [(); 4].map(|()| random.range(-4.0, 12.0).max(0.0));
    let stops: Vec<_> = (0..2 + random.below(3)).map(|_| color(random)).collect();
    let gradient = match random.one_in(2) {
        true => Gradient::linear(rect.top_left(), center + random.point(reach), stops),
        false => Gradient::radial(center, reach.x + 2.0, stops),
    };
    let width = random.range(0.3, 5.0);
    let paint = match random.below(4) {
        0 => Paint::fill(color(random)),
        1 => Paint::stroke(width, color(random)).round_ends(true),
        2 => Paint::gradient(&gradient),
        _ => Paint::gradient_stroke(width, &gradient),
    };
    let paint = if random.one_in(2) { paint.border(width * 0.3, color(random)) } else { paint };

    match random.below(6) {
        5 => canvas.draw_rect(rect, paint.radius(radii[0])),
        0 => canvas.draw_rect(rect, paint.radii(radii)),
        1 => canvas.draw_ellipse(center, reach, paint),
        2 => canvas.draw_arc(center, reach.x, width..random.range(-3.0, 9.0), paint),
        3 => {
            let shadow = BoxShadow::new(random.range(-1.0, 8.0).max(0.0), color(random));
            canvas.draw_shadow(rect, shadow.radii(radii).spread(width - 2.0).offset(reach * 0.2));
        }
        _ => {
            let source = Rect::from_top_left(Vec2::ZERO, texture.size().min(vec2(9.0, 7.0)));
            let patch = NinePatch::new(rect, [1.0, 2.0, 1.0, 1.0]).source(source);
            let patch = patch.scale(*random.pick(&[1.0, 2.0, 1.3])).tint(color(random));
            let patch = patch.tile_x(random.one_in(2)).tile_y(random.one_in(2));
            canvas.draw_nine_patch(texture, patch);
        }
    }
}

fn color(random: &mut Random) -> Color {
    Color::hsv(random.range(0.0, 360.0), 0.8, 0.9).with_alpha(random.range(0.2, 1.4).min(1.0))
}
