//! The boss's dance. A quadrille is a set of figures, and here each figure is a few volleys that
//! repeat, over plumes of motes that make up the number of bullets.

use std::f32::consts::{PI, TAU};

use quadrille::prelude::*;

use super::art::{AZURE, IVORY, MINT, VIOLET, ramp};
use super::bullets::{Bullet, Bullets, Flock, Kind};
use crate::random::Random;

pub struct Figure {
    pub name: &'static str,
    volleys: &'static [Volley],
}

/// Bullets that leave together, again and again.
struct Volley {
    kind: Kind,
    /// The seconds in a beat. A volley leaves on each of the first `play` beats in every `bar`.
    beat: f32,
    play: u32,
    bar: u32,
    count: u32,
    speed: f32,
    curl: f32,
    aim: Aim,
}

enum Aim {
    /// Evenly all round, turning by this many radians a second.
    Spiral(f32),
    /// At the ship, in a fan with this many radians between bullets.
    Fan(f32),
}

const fn volley(kind: Kind, count: u32, beat: f32, speed: f32, aim: Aim) -> Volley {
    Volley { kind, beat, play: 1, bar: 1, count, speed, curl: 0.0, aim }
}

impl Volley {
    const fn curl(self, curl: f32) -> Self {
        Self { curl, ..self }
    }

    const fn rhythm(self, play: u32, bar: u32) -> Self {
        Self { play, bar, ..self }
    }
}

pub const FIGURES: [Figure; 3] = [
    Figure {
        name: "L’Été",
        volleys: &[
            volley(Kind::Leaf, 16, 0.17, 84.0, Aim::Spiral(-0.2)).curl(0.3).rhythm(9, 12),
            volley(Kind::Pearl, 16, 0.12, 84.0, Aim::Spiral(0.2)).curl(-0.3).rhythm(13, 17),
            volley(Kind::Bubble, 16, 4.08, 62.0, Aim::Spiral(0.048)),
            volley(Kind::Comet, 3, 0.2, 210.0, Aim::Fan(0.2)).rhythm(3, 13),
        ],
    },
    Figure {
        name: "La Pastourelle",
        volleys: &[
            volley(Kind::Leaf, 30, 0.16, 105.0, Aim::Spiral(0.1)).curl(0.55).rhythm(4, 14),
            volley(Kind::Pearl, 5, 0.05, 120.0, Aim::Spiral(-0.7)).rhythm(16, 20),
            volley(Kind::Bubble, 5, 1.6, 130.0, Aim::Fan(0.3)),
        ],
    },
    Figure {
        name: "Finale",
        volleys: &[
            volley(Kind::Leaf, 6, 0.07, 125.0, Aim::Spiral(0.55)).curl(-0.4).rhythm(10, 13),
            volley(Kind::Leaf, 6, 0.07, 125.0, Aim::Spiral(-0.55)).curl(0.4).rhythm(10, 13),
            volley(Kind::Pearl, 64, 1.1, 85.0, Aim::Spiral(0.045)),
            volley(Kind::Comet, 7, 0.15, 240.0, Aim::Fan(0.16)).rhythm(2, 12),
        ],
    },
];

/// One step of the dance.
pub struct Step {
    /// The time at the end of the step, and its length, in seconds.
    pub time: f32,
    pub dt: f32,
    pub boss: Vec2,
    pub ship: Vec2,
    /// The number of bullets to keep in the air.
    pub wanted: usize,
}

impl Figure {
    pub fn dance(&self, step: &Step, bullets: &mut Bullets, random: &mut Random) {
        let in_volleys =
            |bullets: &mut Bullets| bullets.count() - bullets.of_kind(Kind::Mote).count();
        for volley in self.volleys {
            if in_volleys(bullets) + volley.count as usize <= step.wanted {
                volley.fire(step, bullets.of_kind(volley.kind));
            }
        }
        let motes = step.wanted.saturating_sub(in_volleys(bullets));
        scatter_motes(step, motes, bullets.of_kind(Kind::Mote), random);
    }
}

impl Volley {
    /// Fires if a beat fell within the step.
    fn fire(&self, step: &Step, bullets: &mut Flock) {
        let beat = (step.time / self.beat) as u32;
        if beat == ((step.time - step.dt) / self.beat) as u32 || beat % self.bar >= self.play {
            return;
        }
        // Leaving at the beat itself, not at the end of the step, keeps the spacing even.
        let fired = beat as f32 * self.beat;
        let count = self.count as f32;
        let (first, gap) = match self.aim {
            Aim::Spiral(turn) => (turn * fired, TAU / count),
            Aim::Fan(gap) => ((step.ship - step.boss).to_angle() - gap * (count - 1.0) / 2.0, gap),
        };
        // Each phrase begins large and tapers off.
        let scale = 1.0 - 0.5 * (beat % self.bar) as f32 / self.play as f32;
        for n in 0..self.count {
            let velocity = Vec2::from_angle(first + gap * n as f32) * self.speed;
            let at = step.boss + velocity * (step.time - fired);
            bullets.push(Bullet { at, velocity, curl: self.curl, scale, tint: Color::WHITE });
        }
    }
}

/// Brings the motes towards `wanted`. They fly in plumes with clear lanes between, so that the game
/// can be played with any number of them.
fn scatter_motes(step: &Step, wanted: usize, motes: &mut Flock, random: &mut Random) {
    const ARMS: f32 = 8.0;
    const SECONDS_PER_PLUME: f32 = 3.06;
    const THREADS: f32 = 7.0;
    /// Shorter than a mote's average flight, or their number would never be reached.
    const SECONDS_TO_FILL: f32 = 4.0;

    motes.truncate(wanted);
    let allowance = (wanted as f32 * step.dt / SECONDS_TO_FILL).ceil() as usize;
    // The more there are, the finer and fainter each one is.
    let boldness = (20_000.0 / wanted as f32).powf(0.3).clamp(0.6, 1.4);
    let faintness = (250_000.0 / wanted as f32).min(1.0);
    for _ in 0..allowance.min(wanted - motes.count()) {
        let age = random.unit() * step.dt;
        let time = step.time - age;
        // A plume swells and then narrows, and the next one leaves half way between two arms.
        let plumes = time / SECONDS_PER_PLUME;
        let arm = (random.unit() * ARMS).floor() + plumes.floor() / 2.0;
        let swell = (plumes.fract().powf(1.3) * PI).sin();
        // Its motes lie along threads, from -1 on one edge to 1 on the other.
        let thread = (random.unit() * THREADS).floor() / (THREADS - 1.0) * 2.0 - 1.0;
        // A few are large, and stray from their thread.
        let sparkle = random.unit().powi(40);
        let stray = (0.003 + 0.04 * sparkle) * random.bell();
        let angle = arm / ARMS * TAU + 0.13 * swell * thread + stray;
        let velocity = Vec2::from_angle(angle) * 74.0;

        let scale = 0.8 * boldness + 0.9 * sparkle;
        let color = MINT.lerp(AZURE, ramp(0.0, 0.45, plumes.fract()));
        let color = color.lerp(VIOLET, ramp(0.4, 0.9, plumes.fract())).lerp(IVORY, sparkle * 0.7);
        let tint = color.with_alpha(boldness.min(1.0) * faintness * (0.35 + 0.65 * thread.abs()));
        motes.push(Bullet { at: step.boss + velocity * age, velocity, curl: 0.0, scale, tint });
    }
}
