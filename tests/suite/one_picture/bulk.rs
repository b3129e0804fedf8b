//! Random calls of bulk sprites.

use quadrille::SheetFrame;
use quadrille::prelude::*;

use crate::screen::Random;

/// Draws a swarm within `reach` of `at`: too small for a draw of its own, or over a small chunk.
pub fn draw(canvas: &mut Canvas, random: &mut Random, at: Vec2, reach: f32, texture: &Texture) {
    let corner = SheetFrame::new(Rect::new(0.0, 0.0, 3.0, 2.0));
    let odd = corner.turned(true).trimmed(Vec2::ONE, vec2(4.0, 6.0)).pivot(Vec2::Y);
    let sheet = SpriteSheet::new(texture, [corner, odd]).unwrap();
    let count = *random.pick(&[5, 150]);
    let sprites = (0..count).map(|index| {
        BulkSprite::at(at + random.point(Vec2::splat(2.0 * reach)) - reach)
            .frame(index % 2)
            .scale(random.range(-1.0, 2.0))
            .rotation(random.range(-3.0, 6.0).max(0.0))
            .tint(Color::hsv(random.range(0.0, 360.0), 0.5, 1.0))
    });
    canvas.draw_sprites(&sheet, sprites);
}
