//! Working memory for paths. A stream allocates it for its first path, and reuses it for the others.

use glam::Vec2;

use super::{Cut, End};
use crate::path::{Flattener, Strips};

/// A point at which a stroke needs more than a miter, with how the side before it ends and how the side
/// after it begins.
pub(crate) type Corner = (usize, [(End, Cut); 2]);

#[derive(Default)]
pub(crate) struct PathMemory {
    pub flattener: Flattener,
    pub strips: Strips,
    /// The cut at each point of a stroke.
    pub cuts: Vec<Cut>,
    pub corners: Vec<Corner>,
    /// The most bytes of points that a call has had in this frame.
    pub(super) needed: usize,
}

impl PathMemory {
    /// Records the peak memory use. Call it after each path.
    #[inline]
    pub fn note_use(&mut self) {
        self.needed = self.needed.max(self.flattener.point_count * size_of::<Vec2>());
    }

    pub(super) fn capacity_bytes(&self) -> usize {
        self.flattener.capacity_bytes()
            + self.strips.capacity_bytes()
            + self.cuts.capacity() * size_of::<Cut>()
    }
}
