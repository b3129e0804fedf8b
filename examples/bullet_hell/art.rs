//! The palette, and every sprite as a function from a point to a colour.
//!
//! Points run from -1 to 1 across a sprite, and things that have a front face right.

use quadrille::Result;
use quadrille::prelude::*;

pub const NIGHT: Color = Color::hex(0x070618);
pub const PLUM: Color = Color::hex(0x2a1048);
pub const VIOLET: Color = Color::hex(0x8a5cff);
pub const ROSE: Color = Color::hex(0xff4794);
pub const AMBER: Color = Color::hex(0xffa03c);
pub const GOLD: Color = Color::hex(0xffd68a);
pub const AZURE: Color = Color::hex(0x3fa9ff);
pub const MINT: Color = Color::hex(0x6dffe0);
pub const IVORY: Color = Color::hex(0xfff6ea);

/// A square texture of `side` texels.
pub fn paint(side: u32, color_at: impl Fn(Vec2) -> Color) -> Result<Texture> {
    let point = |x, y| (vec2(x as f32, y as f32) + 0.5) / side as f32 * 2.0 - 1.0;
    let image = Image::from_fn(side, side, |x, y| color_at(point(x, y)))?;
    Ok(Texture::new(image).mipmaps(true))
}

/// Rises smoothly from 0 where `x` is `from` to 1 where it is `to`.
pub fn ramp(from: f32, to: f32, x: f32) -> f32 {
    let t = ((x - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// Coats of paint, the lowest first, each with its opacity.
pub fn coats<const N: usize>(coats: [(Color, f32); N]) -> Color {
    coats.into_iter().fold(Color::TRANSPARENT, |below, (color, opacity)| {
        let alpha = opacity + below.a * (1.0 - opacity);
        if alpha > 0.0 { below.lerp(color, opacity / alpha).with_alpha(alpha) } else { below }
    })
}

/// The strength of a light, which is 1 at its middle and gone at distance 1.
fn falloff(distance: f32) -> f32 {
    (-4.0 * distance * distance).exp() * ramp(1.0, 0.6, distance)
}

/// A soft white spot, to be tinted.
pub fn glow(p: Vec2) -> Color {
    Color::WHITE.with_alpha(falloff(p.length()))
}

/// A white glint with four rays, to be tinted.
pub fn glint(p: Vec2) -> Color {
    let rays = falloff((p * vec2(1.0, 14.0)).length()) + falloff((p * vec2(14.0, 1.0)).length());
    let light = rays + falloff(p.length() * 4.0) + 0.2 * falloff(p.length() * 1.3);
    Color::WHITE.with_alpha(light.min(1.0))
}

/// A white-hot bead in a halo.
pub fn pearl(p: Vec2, color: Color) -> Color {
    let r = p.length();
    coats([(color, 0.6 * falloff(r)), (color, ramp(0.36, 0.28, r)), (IVORY, ramp(0.27, 0.13, r))])
}

/// A bubble with a bright rim.
pub fn bubble(p: Vec2, color: Color) -> Color {
    let r = p.length();
    let rim = (r - 0.46).abs();
    coats([
        (NIGHT, 0.55 * ramp(0.48, 0.44, r)),
        (color, 0.6 * falloff(rim / 0.5)),
        (color, ramp(0.1, 0.03, rim)),
        (IVORY, 0.95 * ramp(0.045, 0.01, rim)),
        (IVORY, falloff(r * 6.0)),
    ])
}

/// A leaf of light, pointed at both ends.
pub fn leaf(p: Vec2, color: Color) -> Color {
    let outside = p.y.abs() - 0.19 * (1.0 - (p.x / 0.62).powi(2));
    coats([
        (color, 0.55 * falloff((p * vec2(1.0, 1.45)).length())),
        (color, ramp(0.03, -0.03, outside)),
        (IVORY, ramp(-0.04, -0.17, outside)),
    ])
}

/// A bright head with a long tail.
pub fn comet(p: Vec2, color: Color) -> Color {
    let from_head = p - vec2(0.55, 0.0);
    let r = (from_head * vec2(if from_head.x < 0.0 { 0.29 } else { 1.0 }, 1.6)).length() / 0.45;
    coats([(color, 0.6 * falloff(r)), (color, falloff(r * 2.0)), (IVORY, ramp(0.24, 0.06, r))])
}

/// One of the boss's petals: stained glass in a gold frame, with its root on the left.
pub fn petal(p: Vec2, color: Color) -> Color {
    let along = (p.x + 1.0) / 1.9;
    let width = 0.3 * ramp(-0.25, 0.6, along) * (1.0 - ramp(0.45, 1.08, along)).powf(0.8) - 0.025;
    let outside = p.y.abs() * 0.85 - width;
    let inside = ramp(0.006, -0.006, outside);
    let facet = if p.y < 0.0 { 1.0 } else { 0.68 };
    coats([
        (color, 0.3 * ramp(0.08, -0.04, outside) * ramp(1.0, 0.85, p.x)),
        (NIGHT.lerp(PLUM, 0.6), inside),
        (color, inside * facet * ramp(0.25, 0.95, along)),
        (GOLD, 0.55 * ramp(0.012, 0.0, (outside + 0.075).abs())),
        (GOLD, ramp(0.02, 0.006, outside.abs()) * ramp(0.98, 0.9, p.x)),
    ])
}

/// The player's ship, a swallow of folded paper. Unlike the rest, it faces up.
pub fn swallow(p: Vec2) -> Color {
    let q = vec2(p.x.abs(), p.y);
    let wing = polygon(q, &[(0.05, -0.2), (0.62, 0.22), (0.86, 0.82), (0.46, 0.42), (0.05, 0.4)]);
    let stripe = polygon(q, &[(0.52, 0.14), (0.62, 0.22), (0.86, 0.82), (0.66, 0.5)]);
    let hull = polygon(q, &[(-0.2, 0.3), (0.0, -0.92), (0.2, 0.3), (0.0, 0.66)]);
    let shade = |color: Color| if p.x > 0.0 { color.lerp(PLUM, 0.28) } else { color };
    coats([(shade(IVORY.lerp(AZURE, 0.45)), wing), (MINT, stripe), (shade(IVORY), hull)])
}

/// How much of `p` a polygon covers: 1 inside, 0 outside, and soft at the edge.
fn polygon(p: Vec2, corners: &[(f32, f32)]) -> f32 {
    let (mut distance, mut inside) = (f32::MAX, false);
    for (&a, &b) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let (edge, to_p) = (Vec2::from(b) - Vec2::from(a), p - Vec2::from(a));
        let nearest = edge * (to_p.dot(edge) / edge.length_squared()).clamp(0.0, 1.0);
        distance = distance.min(to_p.distance(nearest));
        inside ^= (a.1 > p.y) != (b.1 > p.y) && to_p.x < edge.x * to_p.y / edge.y;
    }
    ramp(0.015, -0.015, if inside { -distance } else { distance })
}
