//! Particles that were born one after another, and are drawn by one draw call.

use std::sync::Arc;

use glam::{Vec2, Vec4, Vec4Swizzles};

use crate::assets::unique_id;
use crate::math::edges;
use crate::stream::{Aging, Particle, RetainedRecords};

const WORDS: usize = size_of::<Particle>() / size_of::<u32>();

#[derive(Clone)]
pub(super) struct Block {
    pub records: Arc<RetainedRecords>,
    /// In seconds. Each block has its own clock, which stays small enough for an `f32`.
    pub now: f64,
    extent: Extent,
}

/// The extremes among some particles.
#[derive(Clone, Copy)]
struct Extent {
    /// The position, then the velocity.
    least: Vec4,
    most: Vec4,
    /// The scale, the life, the time of death, and the negative of that.
    longest: Vec4,
}

impl Extent {
    const NONE: Self =
        Self { least: Vec4::INFINITY, most: Vec4::NEG_INFINITY, longest: Vec4::NEG_INFINITY };

    #[inline]
    fn and(self, particle: &Particle) -> Self {
        let Particle { position, velocity, scale, birth, life, .. } = *particle;
        let start = edges::between(position, velocity);
        let longest = self.longest.max(Vec4::new(scale.abs(), life, birth + life, -(birth + life)));
        Self { least: self.least.min(start), most: self.most.max(start), longest }
    }
}

impl Block {
    /// The most particles in one.
    pub const SIZE: usize = 16_384;

    pub fn new() -> Self {
        Self { records: Arc::new(RetainedRecords::new(Vec::new())), now: 0.0, extent: Extent::NONE }
    }

    /// A new one in the same memory.
    pub fn emptied(mut self) -> Self {
        self.words_mut().clear();
        Self { now: 0.0, extent: Extent::NONE, ..self }
    }

    /// Some of them may be dead.
    pub fn particles(&self) -> &[Particle] {
        bytemuck::cast_slice(&self.records.words)
    }

    pub fn is_full(&self) -> bool {
        self.particles().len() == Self::SIZE
    }

    pub fn has_living(&self) -> bool {
        (self.now as f32) < self.extent.longest.z
    }

    /// A frame that has drawn them keeps its own copy.
    fn words_mut(&mut self) -> &mut Vec<u32> {
        let records = Arc::make_mut(&mut self.records);
        records.id = unique_id();
        &mut records.words
    }

    /// Adds `count` particles. `make` gets the index of each among them.
    pub fn extend(&mut self, count: usize, make: impl Fn(usize) -> Particle) {
        let mut extent = self.extent;
        let words = self.words_mut();
        let first = words.len();
        words.resize(first + count * WORDS, 0);
        for (index, particle) in
            bytemuck::cast_slice_mut(&mut words[first..]).iter_mut().enumerate()
        {
            *particle = make(index);
            extent = extent.and(particle);
        }
        self.extent = extent;
    }

    /// Takes out the dead, and sets the clock back to under a second.
    pub fn tidy(&mut self) {
        let (now, elapsed) = (self.now as f32, self.now.floor());
        if elapsed == 0.0 && now < -self.extent.longest.w {
            return;
        }
        let (mut kept, mut extent) = (0, Extent::NONE);
        let words = self.words_mut();
        let particles: &mut [Particle] = bytemuck::cast_slice_mut(words);
        for index in 0..particles.len() {
            let particle = particles[index];
            if now - particle.birth < particle.life {
                particles[kept] = Particle { birth: particle.birth - elapsed as f32, ..particle };
                (extent, kept) = (extent.and(&particles[kept]), kept + 1);
            }
        }
        words.truncate(kept * WORDS);
        (self.now, self.extent) = (self.now - elapsed, extent);
    }

    /// A box that its sprites never leave, if one of scale 1 reaches `radius` from its pivot.
    pub fn bounds(&self, aging: &Aging, radius: f32) -> Vec4 {
        let Extent { least, most, longest } = self.extent;
        let [flight, fall] = aging.travel(longest.y);
        let (back, ahead) = (least.zw() * flight, most.zw() * flight);
        let fallen = aging.gravity * fall;
        let low = least.xy() + back.min(Vec2::ZERO) + fallen.min(Vec2::ZERO);
        let high = most.xy() + ahead.max(Vec2::ZERO) + fallen.max(Vec2::ZERO);
        let size = aging.sizes.iter().fold(0.0, |most, size| size.abs().max(most));
        edges::grow(edges::between(low, high), radius * longest.x * size)
    }
}
