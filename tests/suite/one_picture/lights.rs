//! The lights, occluders and lighting scopes of random scenes.

use quadrille::prelude::*;

use super::scene::SIZE;
use crate::screen::Random;

pub fn scope<'c>(
    canvas: &'c mut Canvas,
    random: &mut Random,
    textures: &[Texture],
) -> &'c mut Canvas {
    match random.below(6) {
        0 => canvas.unlit(),
        1 => canvas.lit().light_mask(random.below(4)),
        2 => canvas.lit().normal_map(random.pick(textures)),
        _ => canvas.lit(),
    }
}

/// Adds a light and an occluder, and sets the ambient light.
pub fn add(canvas: &mut Canvas, random: &mut Random, textures: &[Texture]) {
    let (at, radius, angle) =
        (random.point(SIZE), random.range(20.0, 150.0), random.range(-3.0, 3.0));
    let light = match random.below(4) {
        0 => Light::directional(angle),
        1 => Light::spot(at, radius, angle, 1.5),
        2 => Light::point(at, radius).texture(random.pick(textures)).rotation(angle),
        _ => Light::point(at, radius),
    };
    let shadows = *random.pick(&[Shadows::Off, Shadows::Hard, Shadows::Soft(5.0)]);
    let color = Color::hsv(random.range(0.0, 360.0), 0.6, 0.25);
    canvas.add_light(&light.color(color).mask(1 + random.below(3)).shadows(shadows));
    canvas.add_occluder(Occluder::rect(Rect::from_center(random.point(SIZE), vec2(20.0, 9.0))));
    canvas.set_ambient_light(Color::hsv(random.range(0.0, 360.0), 0.3, 0.4));
}
