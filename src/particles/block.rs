//! Particles that were born one after another, and are drawn by one draw call.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};

use crate::math::edges;
use crate::stream::{Aging, Particle, RetainedRecords};

const WORDS: usize = size_of::<Particle>() / size_of::<u32>();

/// A block takes births for this many seconds, so that its clock stays small enough for an `f32`.
const OPEN_SECONDS: f64 = 8.0;

pub(super) struct Block {
    pub records: Arc<RetainedRecords>,
    /// The particles before this index are dead.
    pub first: usize,
    /// The block's clock: the seconds since it was made.
    pub now: f64,
    extent: Extent,
}

impl Clone for Block {
    fn clone(&self) -> Self {
        // An open block is copied, since two clones that each add particles cannot share a GPU buffer.
        let own = || Arc::new(RetainedRecords::new(self.records.words.clone()));
        Self { records: if self.is_open() { own() } else { self.records.clone() }, ..*self }
    }
}

/// The extremes among some particles.
#[derive(Clone, Copy)]
struct Extent {
    /// The position, then the velocity.
    least: Vec4,
    most: Vec4,
    /// The scale, the life, and the time of death.
    longest: Vec3,
}

impl Extent {
    const NONE: Self =
        Self { least: Vec4::INFINITY, most: Vec4::NEG_INFINITY, longest: Vec3::NEG_INFINITY };

    #[inline]
    fn including(self, particle: &Particle) -> Self {
        let Particle { sprite, velocity, birth, life, .. } = *particle;
        let start = edges::between(sprite.position, velocity);
        let longest = self.longest.max(Vec3::new(sprite.scale.abs(), life, birth + life));
        Self { least: self.least.min(start), most: self.most.max(start), longest }
    }
}

impl Block {
    /// The most particles in one block.
    const SIZE: usize = 16_384;

    /// An empty block with room for `expected` particles. It reuses the memory of `old`, if not shared.
    pub fn new(expected: usize, old: Option<Self>) -> Self {
        let old = old.and_then(|it| Arc::into_inner(it.records));
        let room = expected.min(Self::SIZE) * WORDS;
        let mut words =
            old.map(|it| it.words).filter(|it| it.capacity() == room).unwrap_or_default();
        words.clear();
        words.reserve_exact(room);
        let records = Arc::new(RetainedRecords::new(words));
        Self { records, first: 0, now: 0.0, extent: Extent::NONE }
    }

    /// The particles from `first` on, some of which may be dead.
    pub fn particles(&self) -> &[Particle] {
        &bytemuck::cast_slice(&self.records.words)[self.first..]
    }

    /// How many more particles the block can take.
    pub fn room(&self) -> usize {
        Self::SIZE - self.births()
    }

    pub fn is_open(&self) -> bool {
        self.room() > 0 && self.now < OPEN_SECONDS
    }

    pub fn births(&self) -> usize {
        self.records.words.len() / WORDS
    }

    /// How many particles a block has to take while it is open, at `rate` births a second.
    pub fn births_at(rate: f32) -> usize {
        Self::SIZE.min((f64::from(rate) * (OPEN_SECONDS + 1.0)) as usize)
    }

    pub fn has_living(&self) -> bool {
        (self.now as f32) < self.extent.longest.z
    }

    pub fn age(&mut self, seconds: f64) {
        self.now += seconds;
        let now = self.now as f32;
        self.first += self.particles().iter().take_while(|it| now - it.birth >= it.life).count();
    }

    /// Adds `count` particles. `make` gets the index of each, from 0.
    pub fn extend(&mut self, count: usize, make: impl Fn(usize) -> Particle) {
        let mut extent = self.extent;
        // A frame that has drawn the particles keeps its own copy of the records.
        let words = &mut Arc::make_mut(&mut self.records).words;
        let first = words.len();
        let room = (first + count * WORDS).max(2 * first).min(Self::SIZE * WORDS);
        if words.capacity() < first + count * WORDS {
            words.reserve_exact(room - first);
        }
        words.resize(first + count * WORDS, 0);
        for (index, particle) in
            bytemuck::cast_slice_mut(&mut words[first..]).iter_mut().enumerate()
        {
            *particle = make(index);
            extent = extent.including(particle);
        }
        self.extent = extent;
    }

    /// A box that the block's sprites never leave, if a sprite of scale 1 extends `radius` from its pivot.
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
