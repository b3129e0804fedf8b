//! How particles are born, and what becomes of them.

use std::f32::consts::TAU;
use std::ops::Range;

use glam::{Vec2, Vec4, vec2};

use crate::math::{Color, direction, nearest};
use crate::report::ProblemKind;
use crate::stream::{Aging, BulkSprite, Particle};

/// The settings of an [`Emitter`](crate::Emitter).
///
/// Where there are two numbers, each particle gets one between them at random. If a number is
/// NaN or infinite, or a rate, a life or a drag is negative, the emitter draws nothing and
/// [reports](crate::Stats::problems) that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ParticleStyle {
    pub(super) rate: f32,
    life: Vec2,
    speed: Vec2,
    direction: f32,
    spread: f32,
    area: Vec2,
    radius: Vec2,
    scale: Vec2,
    rotation: Vec2,
    spin: Vec2,
    tint: Color,
    pub(super) aging: Aging,
}

impl Default for ParticleStyle {
    fn default() -> Self {
        Self::new()
    }
}

impl ParticleStyle {
    /// Particles that come only in bursts, and fly for a second at 100 units a second in any direction.
    pub const fn new() -> Self {
        Self {
            rate: 0.0,
            life: Vec2::ONE,
            speed: Vec2::splat(100.0),
            direction: 0.0,
            spread: TAU,
            area: Vec2::ZERO,
            radius: Vec2::ZERO,
            scale: Vec2::ONE,
            rotation: Vec2::ZERO,
            spin: Vec2::ZERO,
            tint: Color::WHITE,
            aging: Aging {
                gravity: Vec2::ZERO,
                drag: 0.0,
                faces_forward: 0.0,
                first_frame: 0.0,
                frame_count: 1.0,
                last_size: 0.0,
                last_color: 0.0,
                sizes: [1.0; Aging::STOPS],
                colors: [Vec4::ONE; Aging::STOPS],
            },
        }
    }

    /// Sets how many particles are emitted per second.
    #[must_use]
    pub const fn rate(self, rate: f32) -> Self {
        Self { rate, ..self }
    }

    /// Sets the range of a particle's lifetime, in seconds.
    #[must_use]
    pub const fn life(self, least: f32, most: f32) -> Self {
        Self { life: vec2(least, most), ..self }
    }

    /// Sets the range of a particle's initial speed, in units a second.
    #[must_use]
    pub const fn speed(self, least: f32, most: f32) -> Self {
        Self { speed: vec2(least, most), ..self }
    }

    /// Launches particles in a fan that is `spread` radians wide, around `radians` clockwise from the right.
    #[must_use]
    pub const fn direction(self, radians: f32, spread: f32) -> Self {
        Self { direction: radians, spread, ..self }
    }

    /// Spawns particles anywhere in a box of this size around the emitter, as for rain.
    #[must_use]
    pub const fn area(self, size: Vec2) -> Self {
        Self { area: size, ..self }
    }

    /// Sets how far from the emitter a particle spawns along its direction, which makes a ring or a disc.
    #[must_use]
    pub const fn radius(self, least: f32, most: f32) -> Self {
        Self { radius: vec2(least, most), ..self }
    }

    /// Sets the range of a particle's scale, a factor on its size for all its life.
    #[must_use]
    pub const fn scale(self, least: f32, most: f32) -> Self {
        Self { scale: vec2(least, most), ..self }
    }

    /// Sets the range of a particle's rotation at birth, in radians.
    #[must_use]
    pub const fn rotation(self, least: f32, most: f32) -> Self {
        Self { rotation: vec2(least, most), ..self }
    }

    /// Sets the range of a particle's angular velocity, in radians a second.
    #[must_use]
    pub const fn spin(self, least: f32, most: f32) -> Self {
        Self { spin: vec2(least, most), ..self }
    }

    /// Sets a colour that a particle keeps from birth, and that multiplies its [`colors`](Self::colors).
    #[must_use]
    pub const fn tint(self, tint: Color) -> Self {
        Self { tint, ..self }
    }

    /// Sets the acceleration of every particle, in units a second squared.
    #[must_use]
    pub const fn gravity(mut self, gravity: Vec2) -> Self {
        self.aging.gravity = gravity;
        self
    }

    /// Slows particles as air does: after `1 / drag` seconds, 37% of their speed is left.
    #[must_use]
    pub const fn drag(mut self, drag: f32) -> Self {
        self.aging.drag = drag;
        self
    }

    /// Rotates each particle so that its right side points along its velocity, as for streaks.
    #[must_use]
    pub const fn face_forward(mut self, faces: bool) -> Self {
        self.aging.faces_forward = faces as u8 as f32;
        self
    }

    /// One to eight factors on the size, which a particle passes through evenly in its life.
    #[must_use]
    pub fn sizes<const N: usize>(mut self, sizes: [f32; N]) -> Self {
        self.aging.last_size = fill(&mut self.aging.sizes, sizes);
        self
    }

    /// One to eight tints, which a particle passes through evenly in its life. To fade it out, end
    /// with [`Color::TRANSPARENT`].
    #[must_use]
    pub fn colors<const N: usize>(mut self, colors: [Color; N]) -> Self {
        let premultiplied = |color: Color| {
            let [r, g, b, a] = color.to_vec4().to_array().map(|it| it.clamp(0.0, 1.0));
            Vec4::new(r * a, g * a, b * a, a)
        };
        self.aging.last_color = fill(&mut self.aging.colors, colors.map(premultiplied));
        self
    }

    /// The frames of the sheet that a particle shows in turn, once in its life. The default is `0..1`.
    #[must_use]
    pub fn frames(mut self, frames: Range<usize>) -> Self {
        (self.aging.first_frame, self.aging.frame_count) =
            (frames.start as f32, frames.len() as f32);
        self
    }

    /// Why the style cannot be drawn from a sheet with this many `frames`, if it cannot.
    pub(super) fn problem(&self, frames: usize) -> Option<ProblemKind> {
        let Self { life, speed, area, radius, scale, rotation, spin, aging, .. } = *self;
        let fan = vec2(self.direction, self.spread);
        // The difference between the two numbers of a pair must be finite too.
        let is_finite = [life, speed, area, radius, scale, rotation, spin, fan]
            .iter()
            .all(|pair| (pair.y - pair.x).is_finite())
            && bytemuck::cast_slice::<_, f32>(&[aging]).iter().all(|it| it.is_finite());
        if !is_finite || !self.rate.is_finite() || self.tint.is_nan() {
            Some(ProblemKind::NotFinite)
        } else if life.min_element().min(self.rate).min(aging.drag) < 0.0 {
            Some(ProblemKind::Negative)
        } else {
            let (first, count) = (aging.first_frame, aging.frame_count);
            (count == 0.0 || first + count > frames as f32).then_some(ProblemKind::NoSuchFrame)
        }
    }

    pub(super) fn longest_life(&self) -> f32 {
        self.life.max_element()
    }

    /// A function that makes a particle from its number, position and birth time. Nothing else affects it.
    pub(super) fn maker(&self, seed: u64) -> impl Fn(u64, Vec2, f32) -> Particle + use<> {
        let Self { life, speed, area, radius, scale, .. } = *self;
        let [rotation, spin] = [self.rotation / TAU, self.spin / TAU];
        let fan = (self.direction / TAU).fract() + vec2(-0.5, 0.5) * (self.spread / TAU).min(1.0);
        let (tint, stream) = (self.tint.to_rgba8(), hashed(seed));
        let within = |ends: Vec2, share: f32| ends.x + (ends.y - ends.x) * share;
        #[inline(always)]
        move |number, at, birth| {
            let first = stream.wrapping_add(number.wrapping_mul(3));
            let [[a, b, c], [d, e, f], [g, h, i]] =
                [0, 1, 2].map(|at| shares(first.wrapping_add(at)));
            let heading = direction(nearest(f64::from(within(fan, a)) * 2_f64.powi(32)) as u32);
            let sprite = BulkSprite {
                position: at + (vec2(b, c) - 0.5) * area + heading * within(radius, d),
                scale: within(scale, e),
                tint,
                rotation: nearest(f64::from(within(rotation, h)) * 65_536.0) as u16,
                frame: 0,
            };
            Particle {
                sprite,
                velocity: heading * within(speed, f),
                birth,
                life: within(life, g),
                spin: within(spin, i),
            }
        }
    }
}

/// Puts `values` in `stops`, and gives the index of the last.
fn fill<T: Copy, const N: usize>(stops: &mut [T; Aging::STOPS], values: [T; N]) -> f32 {
    const { assert!(N >= 1 && N <= Aging::STOPS, "there must be from one to eight") };
    *stops = std::array::from_fn(|index| values[index.min(N - 1)]);
    (N - 1) as f32
}

/// The value at `index` of the SplitMix64 sequence, which allows random access.
#[inline]
fn hashed(index: u64) -> u64 {
    let bits = index.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// Three random numbers from 0 to 1.
#[inline]
fn shares(index: u64) -> [f32; 3] {
    let bits = hashed(index);
    [0, 21, 42].map(|shift| (bits >> shift & 0x1f_ffff) as i32 as f32 / 2_097_152.0)
}
