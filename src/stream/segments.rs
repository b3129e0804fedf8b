//! Where a run's records lie: in the stream's own arenas, or in those of a fork that was appended.

use glam::Vec4;

use super::{Command, Quad, Run, Stream, Wide};
use crate::math::{PixelRect, edges};

/// The arenas of an appended fork.
#[derive(Default)]
pub(super) struct Segment {
    pub quads: Vec<Quad>,
    pub wides: Vec<Wide>,
}

/// One more than an index into a stream's segments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SegmentId(pub(super) u16);

impl SegmentId {
    /// The stream's own arenas.
    pub const OWN: Self = Self(0);

    #[inline]
    fn index(self) -> usize {
        usize::from(self.0).wrapping_sub(1)
    }
}

impl Stream {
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

    /// A box that holds every pixel centre that one record of `run` can change.
    #[inline]
    pub fn bounds(&self, run: &Run, record: usize) -> Vec4 {
        match run.command {
            Command::Rect => self.quads_in(run.segment)[record].bounds(),
            Command::External => self.externals[record].bounds,
            _ => self.wides_in(run.segment)[record].bounds(),
        }
    }

    /// The box around all the records of `run`.
    pub fn run_bounds(&self, run: &Run) -> Option<Vec4> {
        run.records().map(|record| self.bounds(run, record)).reduce(edges::union)
    }

    /// The pixels that one record of `run` can change, if any.
    #[inline]
    pub fn ink(&self, run: &Run, record: usize) -> Option<PixelRect> {
        let state = self.state(run.state);
        let bounds =
            if state.is_displaced() { state.clip.rect.edges() } else { self.bounds(run, record) };
        Some(PixelRect::around(bounds).intersect(state.clip.rect)).filter(|ink| !ink.is_empty())
    }

    /// How far down the screen one record of `run` reaches.
    pub fn lowest_point(&self, run: &Run, record: usize) -> f32 {
        match run.command.is_wide() {
            true => self.bounds(run, record).w,
            false => self.quads_in(run.segment)[record].lowest_point(),
        }
    }
}
