//! Tells when memory that a spike left behind should be given back.

use super::{FrameTexture, Pass, Stream};

/// How many kinds of memory a stream watches.
pub(super) const ARENAS: usize = 9;

/// Watches `N` kinds of memory that is kept from frame to frame.
pub(crate) struct Ebb<const N: usize> {
    /// For each, the most bytes that a frame has needed, and how many frames in a row needed far less.
    kinds: [(usize, u32); N],
}

impl<const N: usize> Ebb<N> {
    /// About two seconds, so that a load that comes and goes keeps its memory.
    const FRAMES: u32 = 120;
    /// Less than this is not worth growing again for.
    const SLACK: usize = 64 << 10;

    /// Notes the bytes that a frame needed. If true, free all: the next frame takes what it needs.
    pub fn is_out(&mut self, needed: [usize; N]) -> bool {
        for ((peak, frames), bytes) in self.kinds.iter_mut().zip(needed) {
            *peak = bytes.max(*peak);
            *frames = if bytes + bytes / 2 + Self::SLACK < *peak { *frames + 1 } else { 0 };
        }
        let is_out = self.kinds.iter().any(|(_, frames)| *frames >= Self::FRAMES);
        if is_out {
            *self = Self::default();
        }
        is_out
    }
}

impl<const N: usize> Default for Ebb<N> {
    fn default() -> Self {
        Self { kinds: [(0, 0); N] }
    }
}

impl Stream {
    /// Notes the bytes in use in each arena. Call it before any of them is emptied.
    pub(super) fn note_needs(&mut self) {
        let usage = [
            size_of_val(&self.quads[..]),
            size_of_val(&self.wides[..]),
            self.blocks.bytes,
            self.meshes.bytes,
            size_of_val(&self.externals[..]),
            size_of_val(&self.runs[..]),
            size_of_val(&self.states[..]) + size_of_val(&self.slabs[..]),
            self.materials.bytes(),
            self.passes.len() * size_of::<Pass>() + self.textures.len() * size_of::<FrameTexture>(),
        ];
        self.needed = std::array::from_fn(|arena| self.needed[arena].max(usage[arena]));
    }
}
