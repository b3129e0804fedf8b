//! One batch of `Batching::Merged`, and which draws it can take.

use smallvec::SmallVec;

use super::checks::Pipeline;
use super::cost::{BatchCost, Work};
use super::plan::{SLOTS, Source};
use crate::math::PixelRect;
use crate::report::{Reason, Reasons};
use crate::stream::{Features, MaterialId, Stream};

/// A batch, before the ends of chunks cut it.
pub(super) struct MergedBatch {
    pub pipeline: Pipeline,
    pub sources: SmallVec<[Source; SLOTS]>,
    pub is_external: bool,
    pub load: BatchCost,
    /// The clip rectangle of the latest draw.
    pub clip: PixelRect,
    /// The batch shares the draw call of the batch before it.
    pub follows: bool,
    /// The material that draws this batch and those that share its draw call, if any do.
    pub shared_material: Option<MaterialId>,
    pub reasons: Reasons,
    pub pieces: u32,
}

/// What some records ask of a group.
#[derive(Clone, Copy)]
pub(super) struct Needs {
    pub pipeline: Pipeline,
    pub source: Option<Source>,
    pub is_external: bool,
    pub clip: PixelRect,
    /// The records' work, with no texture slot assigned yet.
    pub work: Work,
}

impl MergedBatch {
    /// Why the batch cannot take a draw with these needs; empty if it can.
    #[inline]
    pub fn break_reasons(&self, stream: &Stream, needs: &Needs) -> Reasons {
        let reasons = (self.pipeline.differences(stream, &needs.pipeline))
            .union_if(Reason::SlotsFull, !self.has_slot(needs))
            .union_if(Reason::CommandType, self.is_external || needs.is_external);
        let is_worth = || {
            let slots = needs.source.map_or(0, |source| self.slot_bit(source));
            self.load.is_worth(Work { slots, ..needs.work }, self.joining(needs))
        };
        reasons.union_if(Reason::Cost, reasons.is_empty() && !is_worth())
    }

    #[inline(always)]
    pub fn has_slot(&self, needs: &Needs) -> bool {
        self.sources.len() < self.pipeline.slots()
            || needs.source.is_none_or(|source| self.sources.contains(&source))
    }

    /// The bit of the slot that `source` has, or would get.
    #[inline]
    pub fn slot_bit(&self, source: Source) -> u16 {
        1 << self.sources.iter().position(|held| *held == source).unwrap_or(self.sources.len())
    }

    /// The extra feature that a draw needs to join: per-instance clips, if its clip differs from the last.
    #[inline]
    pub fn joining(&self, needs: &Needs) -> Features {
        Features::NONE.union_if(Features::CLIPS, self.clip != needs.clip)
    }

    #[inline]
    pub fn add(&mut self, needs: &Needs) {
        let slots = needs.source.map_or(0, |source| self.slot_bit(source));
        self.sources.extend(needs.source.filter(|_| slots >> self.sources.len() != 0));
        self.load.add(Work {
            features: needs.work.features | self.joining(needs),
            slots,
            ..needs.work
        });
        self.clip = needs.clip;
        self.pieces += 1;
    }

    #[inline(always)]
    pub fn accepts(&self, stream: &Stream, needs: &Needs) -> bool {
        self.pipeline.resembles(&needs.pipeline)
            && self.has_slot(needs)
            && self.break_reasons(stream, needs).is_empty()
    }
}
