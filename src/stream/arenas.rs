//! The memory that holds a stream's records: its own, and that of the forks appended to it.

use std::mem::take;

use glam::Vec4;

use super::{Command, Narrow, SegmentId, Wide};
use crate::math::Color;

/// The arenas of an appended fork.
#[derive(Default)]
pub(super) struct ForkArenas {
    pub narrows: Vec<Narrow>,
    pub wides: Vec<Wide>,
}

#[derive(Default)]
pub(crate) struct Arenas {
    pub narrows: Vec<Narrow>,
    pub wides: Vec<Wide>,
    pub(super) segments: Vec<ForkArenas>,
}

impl Arenas {
    /// The narrow arena of `segment`.
    #[inline]
    pub fn narrows_in(&self, segment: SegmentId) -> &[Narrow] {
        self.segments.get(segment.index()).map_or(&self.narrows, |segment| &segment.narrows)
    }

    /// The wide arena of `segment`.
    #[inline]
    pub fn wides_in(&self, segment: SegmentId) -> &[Wide] {
        self.segments.get(segment.index()).map_or(&self.wides, |segment| &segment.wides)
    }

    /// Both arenas of `segment`.
    pub fn segment_mut(&mut self, segment: SegmentId) -> (&mut [Narrow], &mut [Wide]) {
        match self.segments.get_mut(segment.index()) {
            Some(ForkArenas { narrows, wides }) => (narrows, wides),
            None => (&mut self.narrows, &mut self.wides),
        }
    }

    /// The record counts of the stream's own narrow and wide arenas.
    pub fn lengths(&self) -> [usize; 2] {
        [self.narrows.len(), self.wides.len()]
    }

    /// Multiplies by `tint` the colours of all records added since the arenas had these lengths.
    pub fn tint_from(&mut self, [narrows, wides]: [usize; 2], tint: Color) {
        if tint != Color::WHITE {
            let tint = tint.to_vec4().clamp(Vec4::ZERO, Vec4::ONE);
            self.narrows[narrows..].iter_mut().for_each(|narrow| narrow.tint(tint));
            self.wides[wides..].iter_mut().for_each(|wide| wide.tint(tint));
        }
    }

    /// The length and capacity of the stream's own arena for `command`.
    #[inline]
    pub(super) fn usage(&self, command: Command) -> (usize, usize) {
        match command.is_wide() {
            true => (self.wides.len(), self.wides.capacity()),
            false => (self.narrows.len(), self.narrows.capacity()),
        }
    }

    /// The bytes in use in the stream's own narrow and wide arenas.
    pub(super) fn bytes(&self) -> [usize; 2] {
        [size_of_val(&self.narrows[..]), size_of_val(&self.wides[..])]
    }

    /// Takes all the arenas of `fork` as further segments, without a copy.
    pub(super) fn adopt(&mut self, fork: &mut Self) {
        self.segments
            .push(ForkArenas { narrows: take(&mut fork.narrows), wides: take(&mut fork.wides) });
        self.segments.append(&mut fork.segments);
    }
}
