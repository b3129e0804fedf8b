//! The boss: a glass flower set in an astrolabe, whose dial shows its health.

use std::f32::consts::{FRAC_PI_2, TAU};

use quadrille::Result;
use quadrille::prelude::*;

use super::art::{self, AMBER, GOLD, IVORY, NIGHT, ROSE, VIOLET};
use super::figures::{FIGURES, Figure};
use super::game::ARENA;

/// The radius of the part that can be hit, and that hurts.
pub const RADIUS: f32 = 121.0;
const HITS_PER_FIGURE: u32 = 360;

pub struct Boss {
    pub at: Vec2,
    hits: u32,
    /// The rings of petals, from the outermost in.
    petals: [Texture; 3],
    glow: Texture,
    glint: Texture,
}

impl Boss {
    pub fn new() -> Result<Self> {
        let petal = |color| art::paint(192, |p| art::petal(p, color));
        Ok(Self {
            at: Self::place(0.0),
            hits: 0,
            petals: [petal(VIOLET)?, petal(ROSE)?, petal(AMBER)?],
            glow: art::paint(128, art::glow)?,
            glint: art::paint(256, art::glint)?,
        })
    }

    fn place(time: f32) -> Vec2 {
        vec2(ARENA.w / 2.0 + 6.0 * (time * 0.26).sin(), 270.0 + 4.0 * (time * 0.52).sin())
    }

    pub fn advance(&mut self, time: f32) {
        self.at = Self::place(time);
    }

    pub fn figure(&self) -> &'static Figure {
        &FIGURES[(self.hits / HITS_PER_FIGURE) as usize % FIGURES.len()]
    }

    /// Takes a hit, and says whether that ended a figure.
    pub fn hit(&mut self) -> bool {
        self.hits += 1;
        self.hits.is_multiple_of(HITS_PER_FIGURE)
    }

    /// The light that lies behind the bullets.
    pub fn draw_aura(&self, canvas: &mut Canvas) {
        canvas.draw_sprite(&self.glow, self.light(760.0, ROSE.with_alpha(0.34)));
    }

    pub fn draw(&self, canvas: &mut Canvas, time: f32) {
        // Bullets come out of this shadow, so that they do not crowd the dial.
        canvas.draw_sprite(&self.glow, self.light(440.0, NIGHT));
        self.draw_dial(canvas, time);
        canvas.draw_sprite(&self.glow, self.light(340.0, ROSE.with_alpha(0.7)));

        let rings = [(104.0, 0.12), (80.0, -0.17), (52.0, 0.25)];
        for (texture, (length, turn)) in self.petals.iter().zip(rings) {
            let size = Vec2::splat(length + 2.5 * (time * 1.6 + length).sin());
            let petal = Sprite::at(self.at).size(size).pivot(vec2(0.0, 0.5));
            for angle in around(12) {
                canvas.draw_sprite(texture, petal.rotation(angle + turn * time));
            }
        }

        let pulse = 1.0 + 0.08 * (time * 3.0).sin();
        canvas.draw_sprite(&self.glow, self.light(150.0 * pulse, AMBER.with_alpha(0.9)));
        canvas.draw_sprite(&self.glow, self.light(52.0 * pulse, IVORY));
        canvas.draw_sprite(&self.glint, self.light(130.0 * pulse, IVORY));
    }

    fn draw_dial(&self, canvas: &mut Canvas, time: f32) {
        let health = 1.0 - (self.hits % HITS_PER_FIGURE) as f32 / HITS_PER_FIGURE as f32;
        canvas.draw_circle(self.at, RADIUS, NIGHT.with_alpha(0.9));
        canvas.draw_circle(self.at, 108.0, Paint::stroke(1.0, GOLD.with_alpha(0.45)));
        canvas.draw_circle(self.at, RADIUS, Paint::stroke(1.5, GOLD.with_alpha(0.85)));
        for angle in around(96) {
            let out = Vec2::from_angle(angle - FRAC_PI_2);
            let color = GOLD.with_alpha(if angle < health * TAU { 0.95 } else { 0.2 });
            canvas.draw_line(self.at + out * 111.0, self.at + out * 116.5, 1.5, color);
        }
        for angle in around(4) {
            let moon = self.at + Vec2::from_angle(angle - 0.3 * time) * 120.5;
            canvas.draw_circle(moon, 6.0, NIGHT);
            canvas.draw_circle(moon, 6.0, Paint::stroke(1.2, GOLD));
            canvas.draw_circle(moon, 2.4, IVORY);
        }
    }

    fn light(&self, size: f32, color: Color) -> Sprite {
        Sprite::at(self.at).size(Vec2::splat(size)).tint(color)
    }
}

/// `count` angles, spread evenly round a circle.
fn around(count: u32) -> impl Iterator<Item = f32> {
    (0..count).map(move |n| n as f32 / count as f32 * TAU)
}
