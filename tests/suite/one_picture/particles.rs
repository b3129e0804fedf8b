//! Random emitters.

use quadrille::prelude::*;

use crate::screen::Random;

/// Draws particles within about `reach` of `at`: too few for a draw of their own, or enough.
pub fn draw(canvas: &mut Canvas, random: &mut Random, at: Vec2, reach: f32, texture: &Texture) {
    let frames = [Rect::new(0.0, 0.0, 3.0, 2.0), Rect::new(1.0, 1.0, 2.0, 2.0)];
    let style = ParticleStyle::new().rate(*random.pick(&[8.0, 200.0])).life(0.5, 1.0).frames(0..2);
    let style = style.speed(0.0, reach).gravity(random.point(Vec2::splat(reach))).spin(-4.0, 4.0);
    let style = style.drag(random.range(0.0, 1.0)).face_forward(random.one_in(2));
    let style = style.sizes([0.5, 1.5]).colors([Color::WHITE, Color::ORANGE]);
    let mut emitter = Emitter::new(&SpriteSheet::new(texture, frames).unwrap(), style);
    emitter.update(random.range(1.0, 9.0), at);
    canvas.draw_particles(&emitter);
}
