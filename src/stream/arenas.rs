//! The memory that holds a stream's records: its own, and that of the forks appended to it.

use std::mem::take;

use glam::Vec4;

use super::{Command, Quad, Run, SegmentId, Wide};
use crate::math::Color;

/// The arenas of an appended fork.
#[derive(Default)]
pub(super) struct ForkArenas {
    pub quads: Vec<Quad>,
    pub wides: Vec<Wide>,
}

#[derive(Default)]
pub(crate) struct Arenas {
    pub quads: Vec<Quad>,
    pub wides: Vec<Wide>,
    pub(super) segments: Vec<ForkArenas>,
}

impl Arenas {
    /// The narrow arena of `segment`.
    #[inline]
    pub fn quads_in(&self, segment: SegmentId) -> &[Quad] {
        self.segments.get(segment.index()).map_or(&self.quads, |segment| &segment.quads)
    }

    /// The wide arena of `segment`.
    #[inline]
    pub fn wides_in(&self, segment: SegmentId) -> &[Wide] {
        self.segments.get(segment.index()).map_or(&self.wides, |segment| &segment.wides)
    }

    /// The first record of `run`, which must be of narrow ones.
    pub fn first_quad_mut(&mut self, run: &Run) -> &mut Quad {
        let segment = self.segments.get_mut(run.segment.index());
        &mut segment.map_or(&mut self.quads, |segment| &mut segment.quads)[run.first as usize]
    }

    /// How many records the own narrow arena holds, and the wide one.
    pub fn lengths(&self) -> [usize; 2] {
        [self.quads.len(), self.wides.len()]
    }

    /// Multiplies by `tint` the colours of all records added since the arenas had these lengths.
    pub fn tint_from(&mut self, [quads, wides]: [usize; 2], tint: Color) {
        if tint != Color::WHITE {
            let tint = tint.to_vec4().clamp(Vec4::ZERO, Vec4::ONE);
            self.quads[quads..].iter_mut().for_each(|quad| quad.tint(tint));
            self.wides[wides..].iter_mut().for_each(|wide| wide.tint(tint));
        }
    }

    /// The length and capacity of the own arena for `command`.
    #[inline]
    pub(super) fn usage(&self, command: Command) -> (usize, usize) {
        match command.is_wide() {
            true => (self.wides.len(), self.wides.capacity()),
            false => (self.quads.len(), self.quads.capacity()),
        }
    }

    /// The bytes in the own narrow arena, and in the wide one.
    pub(super) fn bytes(&self) -> [usize; 2] {
        [size_of_val(&self.quads[..]), size_of_val(&self.wides[..])]
    }

    /// Takes all the arenas of `fork` as further segments, without a copy.
    pub(super) fn adopt(&mut self, fork: &mut Self) {
        self.segments
            .push(ForkArenas { quads: take(&mut fork.quads), wides: take(&mut fork.wides) });
        self.segments.append(&mut fork.segments);
    }
}
