//! Tells when memory that a spike left behind should be given back.

use crate::memory::cache::IDLE_FRAMES;

/// Counts the frames in which `N` kinds of memory, kept from frame to frame, were mostly unused.
pub(crate) struct ShrinkTimer<const N: usize> {
    /// For each kind, the peak bytes that a frame has needed, and how many frames in a row needed far less.
    kinds: [(usize, u32); N],
}

impl<const N: usize> ShrinkTimer<N> {
    /// Savings below this many bytes are not worth the cost of reallocating.
    const SLACK: usize = 64 << 10;

    /// Records the bytes that a frame needed. If it returns true, free all the memory and let it grow again.
    pub fn is_due(&mut self, needed: [usize; N]) -> bool {
        for ((peak, frames), bytes) in self.kinds.iter_mut().zip(needed) {
            *peak = bytes.max(*peak);
            *frames = if bytes + bytes / 2 + Self::SLACK < *peak { *frames + 1 } else { 0 };
        }
        let is_due = self.kinds.iter().any(|(_, frames)| *frames >= IDLE_FRAMES);
        if is_due {
            *self = Self::default();
        }
        is_due
    }
}

impl<const N: usize> Default for ShrinkTimer<N> {
    fn default() -> Self {
        Self { kinds: [(0, 0); N] }
    }
}
