//! Curved lasers, which the boss whips out in a ring.

use std::f32::consts::TAU;

use quadrille::Result;
use quadrille::prelude::*;

use super::art::{self, IVORY, MINT};

const LASERS: u32 = 6;
const POINTS: usize = 40;
/// Seconds from one ring to the next, and from a laser's head to its tail.
const PERIOD: f32 = 6.5;
const LENGTH: f32 = 1.7;
const SPEED: f32 = 230.0;
/// The width of the glow, and the radius of the part that hurts.
const WIDTH: f32 = 26.0;
const RADIUS: f32 = 3.0;

pub struct Lasers {
    beam: Texture,
}

impl Lasers {
    pub fn new() -> Result<Self> {
        let beam = |p: Vec2| {
            let glow = art::glow(vec2(0.0, p.y)).a;
            art::coats([(MINT, 0.8 * glow), (IVORY, art::ramp(0.2, 0.05, p.y.abs()))])
        };
        Ok(Self { beam: art::paint(64, beam)? })
    }

    /// Whether one comes within `reach` of `point`.
    pub fn hurt(boss: Vec2, time: f32, point: Vec2, reach: f32) -> bool {
        let is_near = |pair: &[RibbonPoint]| {
            let (along, to_point) = (pair[1].position - pair[0].position, point - pair[0].position);
            let share = (to_point.dot(along) / along.length_squared().max(1e-6)).clamp(0.0, 1.0);
            to_point.distance(along * share) < reach + RADIUS * pair[0].width / WIDTH
        };
        (0..LASERS).any(|laser| course(boss, time, laser).windows(2).any(is_near))
    }

    pub fn draw(&self, canvas: &mut Canvas, boss: Vec2, time: f32) {
        let canvas = canvas.blend(Blend::Add);
        for laser in 0..LASERS {
            canvas.draw_ribbon(&course(boss, time, laser), Ribbon::stretched(&self.beam));
        }
    }
}

/// One laser, from its head to its tail. Each point follows the head's way, a little later.
fn course(boss: Vec2, time: f32, laser: u32) -> [RibbonPoint; POINTS] {
    let (ring, age) = ((time / PERIOD).floor(), time % PERIOD);
    let sense = if ring % 2.0 == 0.0 { 1.0 } else { -1.0 };
    std::array::from_fn(|index| {
        let along = index as f32 / (POINTS - 1) as f32;
        let flown = (age - along * LENGTH).max(0.0);
        let bend = 0.42 * flown + 0.3 * (flown * 3.4).sin() / (1.0 + flown);
        let angle = laser as f32 / LASERS as f32 * TAU + ring + sense * bend;
        let width = WIDTH * (4.0 * along * (1.0 - along)).sqrt();
        RibbonPoint::new(boss + Vec2::from_angle(angle) * flown * SPEED, width, Color::WHITE)
    })
}
