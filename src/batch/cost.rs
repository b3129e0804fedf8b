//! Whether a draw is worth adding to a batch.
//!
//! All the records of a batch have one width, and all its pixels one program. A draw joins unless
//! the pixels and bytes that this wastes cost more than a draw call would. Waste that comes in small
//! amounts is added up, and is forgiven whenever the batch's program is needed again.

use super::plan::Layout;
use super::variant::Variant;
use crate::stream::{Features, Tail};

/// The cost of a draw call, in the units of [`Variant::weight_of`]: that of sampling a texture in
/// 50,000 pixels. A lower one spares weak GPUs more shading, and gives strong ones more calls.
const DRAW_CALL: f32 = 1e6;
/// The cost of uploading a byte, which makes a draw call worth 32 KB.
const BYTE: f32 = 32.0;
/// A guess at what a material adds to a pixel. A weak GPU runs all that a program has.
const MATERIAL: f32 = 100.0;

/// The features that some records need, and how much they draw.
#[derive(Clone, Copy, Default)]
pub(super) struct Work {
    pub features: Features,
    /// A bit for each texture slot of the batch that the records sample.
    pub slots: u16,
    pub pixels: f32,
    pub records: u32,
}

impl Work {
    #[inline]
    pub fn plus(self, other: Self) -> Self {
        Self {
            features: self.features | other.features,
            slots: self.slots | other.slots,
            pixels: self.pixels + other.pixels,
            records: self.records + other.records,
        }
    }

    #[inline]
    fn needs(&self) -> Features {
        // Clearing the lowest bit twice tells whether more than one, or more than two, slots are used.
        let but_one = self.slots & self.slots.wrapping_sub(1);
        (self.features.union_if(Features::TWO_SLOTS, but_one != 0))
            .union_if(Features::ALL_SLOTS, but_one & but_one.wrapping_sub(1) != 0)
    }

    #[inline]
    fn cost(&self, rate: Rate) -> f32 {
        self.pixels * rate.pixel + self.records as i32 as f32 * rate.record
    }

    /// How much more this work costs at `rate` than in a batch of its own.
    fn waste(&self, rate: Rate) -> f32 {
        self.cost(rate) - self.cost(Rate::of(self.needs()))
    }
}

/// What a pixel and a record cost beyond the cheapest.
#[derive(Clone, Copy, Default)]
struct Rate {
    pixel: f32,
    record: f32,
}

impl Rate {
    fn of(needs: Features) -> Self {
        let bytes = Layout::of(needs).stride() - Layout::Narrow.stride();
        Self { pixel: Variant::weight_of(needs) as f32, record: bytes as f32 * BYTE }
    }
}

/// The work in a batch so far, and how much of its cost is waste.
#[derive(Default)]
pub(super) struct BatchCost {
    all: Work,
    needs: Features,
    rate: Rate,
    /// The latest draws. They cost less than a draw call, so their waste is not worth finding yet.
    recent: Work,
    /// The waste of the draws before `recent`, since the whole program was last needed.
    wasted: f32,
}

/// Some work, with the number of materials in the program that draws it.
#[derive(Clone, Copy)]
pub(super) struct SharedCost {
    work: Work,
    needs: Features,
    rate: Rate,
    materials: usize,
}

impl SharedCost {
    #[inline]
    fn total(&self) -> f32 {
        let Self { work, rate, materials, .. } = *self;
        let tail = Tail::bytes(work.features) as f32 * BYTE;
        work.cost(Rate {
            pixel: rate.pixel + materials as f32 * MATERIAL,
            record: rate.record + tail,
        })
    }

    /// The cost of `self` and `next` in one draw call, which also needs `more` and has this many
    /// `materials`. None if two calls cost less.
    #[inline]
    pub fn with(self, next: Self, more: Work, materials: usize) -> Option<Self> {
        let work = self.work.plus(next.work).plus(more);
        let needs = work.needs();
        let rate = if needs == self.needs { self.rate } else { Rate::of(needs) };
        let both = Self { work, needs, rate, materials };
        (both.total() - self.total() - next.total() <= DRAW_CALL).then_some(both)
    }
}

/// The budget for draws that a batch accepts without a full cost check: those that need no new feature,
/// and are too small to matter.
pub(super) struct Room {
    features: Features,
    rate: Rate,
    cost: f32,
}

impl Room {
    /// Subtracts `work` from the budget. False if it does not fit.
    #[inline(always)]
    pub fn take(&mut self, work: Work) -> bool {
        self.cost -= work.cost(self.rate);
        self.features.has(work.features) && self.cost > 0.0
    }
}

impl BatchCost {
    #[inline]
    pub fn under(&self, materials: usize) -> SharedCost {
        SharedCost { work: self.all, needs: self.needs, rate: self.rate, materials }
    }

    pub fn pixels(&self) -> f32 {
        self.all.pixels
    }

    #[inline]
    pub fn has(&self, features: Features) -> bool {
        self.needs.has(features)
    }

    #[inline]
    pub fn room(&self) -> Room {
        Room {
            features: self.needs,
            rate: self.rate,
            cost: DRAW_CALL - self.recent.cost(self.rate),
        }
    }

    /// Whether `work` costs less in this batch than in one of its own. `joining` has the extra features
    /// that sharing the batch would need.
    #[inline]
    pub fn is_worth(&self, work: Work, joining: Features) -> bool {
        let joined = Work { features: work.features | joining, ..work };
        let needs = self.all.plus(joined).needs();
        needs == self.needs && self.room().take(work) || self.weigh(work, joined, needs)
    }

    #[inline(never)]
    fn weigh(&self, alone: Work, joined: Work, needs: Features) -> bool {
        let rate = if needs == self.needs { self.rate } else { Rate::of(needs) };
        let on_earlier = self.all.cost(rate) - self.all.cost(self.rate);
        let on_recent = self.recent.plus(joined).waste(rate);
        let on_recent = if on_recent > 0.0 { self.wasted + on_recent } else { 0.0 };
        on_earlier + on_recent.max(alone.waste(rate)) <= DRAW_CALL
    }

    #[inline]
    pub fn add(&mut self, work: Work) {
        (self.all, self.recent) = (self.all.plus(work), self.recent.plus(work));
        if std::mem::replace(&mut self.needs, self.all.needs()) != self.needs {
            self.rate = Rate::of(self.needs);
        }
        if self.recent.cost(self.rate) >= DRAW_CALL {
            let waste = std::mem::take(&mut self.recent).waste(self.rate);
            self.wasted = if waste > 0.0 { self.wasted + waste } else { 0.0 };
        }
    }
}
