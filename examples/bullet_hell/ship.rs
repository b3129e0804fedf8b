//! The player's ship, its shots, and the autopilot that flies it until someone takes over.

use std::f32::consts::{FRAC_PI_2, TAU};

use quadrille::Result;
use quadrille::prelude::*;

use super::art::{self, AZURE, MINT, NIGHT, ROSE};
use super::bullets::Bullets;
use super::game::ARENA;

/// Only the jewel in the middle of the ship can be hit.
pub const RADIUS: f32 = 2.5;
const SPEED: f32 = 290.0;
const SHOT_SPEED: f32 = 760.0;
const SECONDS_TO_RELOAD: f32 = 0.11;

pub struct Ship {
    pub at: Vec2,
    /// The seconds for which it cannot be hurt.
    pub shield: f32,
    pub shots: Vec<Vec2>,
    lean: f32,
    reload: f32,
    hull: Texture,
    shot: Texture,
    glow: Texture,
}

impl Ship {
    pub fn new() -> Result<Self> {
        Ok(Self {
            at: vec2(ARENA.w / 2.0, ARENA.h - 110.0),
            shield: 0.0,
            shots: Vec::new(),
            lean: 0.0,
            reload: 0.0,
            hull: art::paint(128, art::swallow)?,
            shot: art::paint(96, |p| art::comet(p, MINT))?,
            glow: art::paint(64, art::glow)?,
        })
    }

    /// Flies in the direction `steer`, whose length is the fraction of full speed, and fires.
    pub fn advance(&mut self, steer: Vec2, dt: f32) {
        self.at = self.place_after(steer, dt);
        self.lean += (steer.x - self.lean) * (1.0 - (-10.0 * dt).exp());
        self.shield = (self.shield - dt).max(0.0);

        self.shots.retain_mut(|shot| {
            shot.y -= SHOT_SPEED * dt;
            shot.y > -30.0
        });
        self.reload -= dt;
        if self.reload <= 0.0 {
            self.reload += SECONDS_TO_RELOAD;
            self.shots.extend([-11.0, 11.0].map(|side| self.at + vec2(side, -12.0)));
        }
    }

    fn place_after(&self, steer: Vec2, seconds: f32) -> Vec2 {
        let bounds = ARENA.grow(-20.0);
        (self.at + steer * SPEED * seconds).clamp(bounds.top_left(), bounds.bottom_right())
    }

    /// The safest way to steer for the next moment, and of safe ways the one that nears `home`.
    pub fn autopilot(&self, home: Vec2, bullets: &Bullets) -> Vec2 {
        const FORESIGHT: f32 = 0.5;
        let threats: Vec<_> = bullets.threats().collect();
        let cost = |steer: Vec2| {
            let goal = self.place_after(steer, FORESIGHT);
            let velocity = (goal - self.at) / FORESIGHT;
            let danger = threats.iter().map(|&(bullet, radius)| {
                let (offset, closing) = (bullet.at - self.at, bullet.velocity - velocity);
                let when =
                    (-offset.dot(closing) / closing.length_squared()).clamp(0.015, FORESIGHT);
                let clearance = (offset + closing * when).length() - radius - RADIUS;
                art::ramp(5.0, -2.0, clearance).powi(3) / when
            });
            1000.0 * danger.sum::<f32>() + goal.distance(home)
        };
        let ways = (0..16).map(|n| Vec2::from_angle(n as f32 / 16.0 * TAU));
        let choices =
            ways.flat_map(|way| [0.15, 0.4, 0.9].map(|pace| way * pace)).chain([Vec2::ZERO]);
        let costed = choices.map(|steer| (cost(steer), steer));
        costed.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(Vec2::ZERO, |(_, steer)| steer)
    }

    pub fn draw(&self, canvas: &mut Canvas, time: f32) {
        for &shot in &self.shots {
            let sprite = Sprite::at(shot).size(vec2(60.0, 38.0)).rotation(-FRAC_PI_2);
            canvas.draw_sprite(&self.shot, sprite);
        }

        // Within this scope the ship is upright at the origin.
        let banked = vec2(1.0 - 0.2 * self.lean.abs(), 1.0);
        let canvas = canvas.transform(Affine2::from_scale_angle_translation(
            banked,
            0.2 * self.lean,
            self.at,
        ));
        let middle = Sprite::at(Vec2::ZERO);

        canvas
            .draw_sprite(&self.glow, middle.size(Vec2::splat(150.0)).tint(AZURE.with_alpha(0.45)));
        let flame = vec2(54.0 + 7.0 * (time * 47.0).sin(), 54.0);
        canvas
            .draw_sprite(&self.shot, Sprite::at(vec2(0.0, 35.0)).size(flame).rotation(-FRAC_PI_2));
        canvas.draw_sprite(&self.hull, middle.size(Vec2::splat(66.0)));
        canvas.draw_circle(Vec2::ZERO, RADIUS + 2.0, NIGHT);
        canvas.draw_circle(Vec2::ZERO, RADIUS + 0.5, ROSE);
        if self.shield > 0.0 {
            let color = MINT.with_alpha(self.shield.min(0.8));
            canvas.draw_circle(Vec2::ZERO, 38.0, Paint::stroke(1.5, color));
        }
    }
}
