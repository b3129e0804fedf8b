//! The record of a particle, and how it ages. `shaders/particle.glsl` does the same sums.

use std::f32::consts::TAU;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec4, Vec4Swizzles};

use super::{BulkSprite, RetainedRecords};

/// A particle as it was born. It is never written again.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Particle {
    /// The sprite at birth. Its frame is not used.
    pub sprite: BulkSprite,
    pub velocity: Vec2,
    /// The time of birth in seconds, on the clock of the particle's block.
    pub birth: f32,
    pub life: f32,
    /// The angular velocity, in turns per second.
    pub spin: f32,
}

const _: () = assert!(size_of::<Particle>() == 40);

/// How the particles of an emitter change with age, laid out as the shader's uniforms.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Aging {
    pub gravity: Vec2,
    pub drag: f32,
    /// 1 if a particle turns to where it is going, else 0.
    pub faces_forward: f32,
    pub first_frame: f32,
    pub frame_count: f32,
    /// The index of the last stop in use in `sizes`. `last_color` is the same for `colors`.
    pub last_size: f32,
    pub last_color: f32,
    pub sizes: [f32; Aging::STOPS],
    /// The colour stops, with premultiplied alpha.
    pub colors: [Vec4; Aging::STOPS],
}

impl Aging {
    pub const STOPS: usize = 8;
    pub const ROWS: usize = size_of::<Self>() / size_of::<Vec4>();

    /// How far a unit of velocity and a unit of gravity have carried a particle after `age` seconds.
    pub fn travel(&self, age: f32) -> [f32; 2] {
        let x = self.drag * age;
        // The quotient loses precision near zero, so its Taylor series is used there.
        let fall = match x < 0.25 {
            true => 0.5 + x * (-1.0 / 6.0 + x * (1.0 / 24.0 + x * (-1.0 / 120.0 + x / 720.0))),
            false => ((-x).exp() - 1.0 + x) / x / x,
        };
        [age * (1.0 - x * fall), age * age * fall]
    }

    /// How `particle` looks when the clock of its block says `now`. None if it is dead.
    pub fn sprite(&self, particle: &Particle, now: f32) -> Option<BulkSprite> {
        let age = Some(now - particle.birth).filter(|age| *age < particle.life)?;
        let ([flight, fall], spent) = (self.travel(age), age / particle.life);
        let mut rotation = f32::from(particle.sprite.rotation) / 65_536.0 + particle.spin * age;
        let velocity = particle.velocity * (1.0 - self.drag * flight) + self.gravity * flight;
        if self.faces_forward > 0.0 && velocity != Vec2::ZERO {
            rotation += velocity.to_angle() / TAU;
        }

        let between = |last: f32| {
            let (place, index) = (spent * last, (spent * last).floor());
            (index as usize, (index + 1.0).min(last) as usize, place - index)
        };
        let (from, to, share) = between(self.last_size);
        let size = self.sizes[from] + (self.sizes[to] - self.sizes[from]) * share;
        let (from, to, share) = between(self.last_color);
        let color = self.colors[from].lerp(self.colors[to], share);
        let color = (color.xyz() / color.w.max(1e-20)).extend(color.w);
        let tint = Vec4::from(particle.sprite.tint.map(f32::from)) * color + 0.5;
        let frame = (spent * self.frame_count).floor().min(self.frame_count - 1.0);
        Some(BulkSprite {
            position: particle.sprite.position + particle.velocity * flight + self.gravity * fall,
            scale: particle.sprite.scale * size,
            tint: tint.to_array().map(|channel| channel as u8),
            rotation: (rotation.rem_euclid(1.0) * 65_536.0 + 0.5) as u32 as u16,
            frame: (self.first_frame + frame) as u16,
        })
    }
}

/// A block of particles at one moment.
#[derive(Clone)]
pub(crate) struct ParticleDraw {
    pub records: Arc<RetainedRecords>,
    /// The index of the first particle to draw. All before it are dead.
    pub first: usize,
    pub now: f32,
    /// The sheet's texels per unit.
    pub density: f32,
    pub aging: Arc<Aging>,
}

impl ParticleDraw {
    pub fn particles(&self) -> &[Particle] {
        &bytemuck::cast_slice(&self.records.words)[self.first..]
    }
}
