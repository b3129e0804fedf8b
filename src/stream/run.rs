use std::ops::Range;

use super::{RecordFeatures, SegmentId, StateId, TextureId};
use crate::report::CallSite;

/// The type of a command, and with it the arena that holds its records.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Command {
    /// Sprites, glyphs, rectangles, circles and lines in narrow records.
    Rect,
    /// Sprites, glyphs, rectangles, circles and lines in wide records.
    WideRect,
    NinePatch,
    Point,
    Line,
    Triangle,
    Quad,
    /// The triangles of a mesh that was placed on the CPU, one or two to a record.
    Mesh,
    /// One of the stream's externals.
    External,
    /// In a picture being recorded, a call that is kept for the replay. It has no record.
    Deferred,
}

impl Command {
    /// Every command, in the order of the discriminants.
    pub const ALL: [Self; 10] = [
        Self::Rect,
        Self::WideRect,
        Self::NinePatch,
        Self::Point,
        Self::Line,
        Self::Triangle,
        Self::Quad,
        Self::Mesh,
        Self::External,
        Self::Deferred,
    ];

    pub fn is_wide(self) -> bool {
        self != Self::Rect
    }

    /// The type as the batch rules see it: the width of the record plays no part.
    pub fn family(self) -> Self {
        if self == Self::WideRect { Self::Rect } else { self }
    }

    /// How many of each instance's two triangles have an area.
    pub fn triangles(self) -> usize {
        if self == Self::Triangle { 1 } else { 2 }
    }
}

/// Consecutive records that share their state, texture, command type and features.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Run {
    pub state: StateId,
    pub texture: Option<TextureId>,
    pub command: Command,
    /// The shader features that the records and their texture need. The state may need more.
    pub features: RecordFeatures,
    /// The run began in the middle of a call, which the previous run is also part of.
    pub continues_call: bool,
    pub segment: SegmentId,
    /// The first record, in the segment's arena for the command.
    pub first: u32,
    pub count: u32,
    /// The call that began the run.
    pub site: CallSite,
}

impl Run {
    /// The bytes that a run is charged in the frame's budget: it may become a batch, with a report, and
    /// is copied when it is sorted.
    pub const BUDGET_BYTES: usize = 384;
    /// One call of one untextured record, at `index` in the stream's own arena.
    #[inline]
    pub fn single(
        state: StateId,
        (command, features): (Command, RecordFeatures),
        index: usize,
        site: CallSite,
    ) -> Self {
        let (segment, first) = (SegmentId::OWN, index as u32);
        Self {
            state,
            texture: None,
            command,
            features,
            continues_call: false,
            segment,
            first,
            count: 1,
            site,
        }
    }

    pub fn records(&self) -> Range<usize> {
        self.first as usize..(self.first + self.count) as usize
    }
}

const _: () = assert!(size_of::<Run>() <= 32);
