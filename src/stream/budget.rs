//! The frame's memory budget, which stops a runaway draw loop. Each item is also charged for the memory
//! that planning and drawing it will take.

use super::{Command, FrameTexture, Narrow, Pass, Run, Stream, Wide};
use crate::memory::ShrinkTimer;
use crate::report::limits::MAX_FRAME_BYTES;
use crate::report::{CallSite, ProblemKind};

/// The charge for a pass: the bytes of the smallest framebuffer.
const PASS_BYTES: usize = 16 << 10;
const SHADER_BYTES: usize = 64 << 10;
/// How many kinds of memory are watched for spikes.
const KINDS: usize = 11;

#[derive(Default)]
pub(super) struct Budget {
    /// The bytes held by appended forks, and by calls outside the arenas.
    charged_bytes: usize,
    /// This frame's peak use of each kind of memory, in bytes.
    needed: [usize; KINDS],
    shrink: ShrinkTimer<KINDS>,
}

impl Budget {
    pub fn add(&mut self, bytes: usize) {
        self.charged_bytes += bytes;
    }

    /// Begins a frame. True if the stream holds far more memory than recent frames needed.
    pub fn reset(&mut self) -> bool {
        self.charged_bytes = 0;
        self.shrink.is_due(std::mem::take(&mut self.needed))
    }
}

impl Stream {
    pub fn is_full(&self) -> bool {
        self.bytes() >= MAX_FRAME_BYTES
    }

    /// Counts `bytes` that a call holds outside the arenas. False, with the problem reported, if
    /// the frame is full.
    pub fn charge(&mut self, bytes: usize, site: CallSite) -> bool {
        let has_room = !self.is_full();
        match has_room {
            true => self.budget.add(bytes),
            false => self.tally.skip(ProblemKind::FrameFull, site),
        }
        has_room
    }

    /// Makes room for a run and `count` records, unless the frame is full.
    #[cold]
    pub(super) fn grow(&mut self, command: Command, count: usize) -> bool {
        let left = MAX_FRAME_BYTES.saturating_sub(self.bytes());
        if left > 0 {
            reserve(&mut self.runs, 1, left / Run::BUDGET_BYTES);
            match command.is_wide() {
                true => reserve(&mut self.arenas.wides, count, left / size_of::<Wide>()),
                false => reserve(&mut self.arenas.narrows, count, left / size_of::<Narrow>()),
            }
        }
        left > 0
    }

    /// The bytes that are not copied when this stream is appended to another.
    pub(super) fn unmoved_bytes(&self) -> usize {
        let ([narrows, wides], [_, blocks, poses]) = (self.arenas.bytes(), self.externals.bytes());
        narrows + wides + blocks + poses + self.forks.bytes() + self.budget.charged_bytes
    }

    fn bytes(&self) -> usize {
        let [externals, ..] = self.externals.bytes();
        let draws = self.runs.len() * Run::BUDGET_BYTES + externals + self.states.bytes();
        let passes = self.passes.len() * PASS_BYTES + size_of_val(&self.passes.reads[..]);
        let materials = self.materials.bytes() + self.materials.shaders().len() * SHADER_BYTES;
        let [edges, pages] = self.coverage.bytes();
        self.unmoved_bytes() + edges + pages + draws + passes + materials + self.textures.bytes()
    }

    /// Notes the bytes in use of each kind of memory. Call it before any of them is emptied.
    pub fn note_needs(&mut self) {
        let ([narrows, wides], [externals, blocks, poses]) =
            (self.arenas.bytes(), self.externals.bytes());
        let (runs, states, materials) =
            (size_of_val(&self.runs[..]), self.states.bytes(), self.materials.bytes());
        let surfaces =
            self.passes.len() * size_of::<Pass>() + self.textures.len() * size_of::<FrameTexture>();
        let [edges, _] = self.coverage.bytes();
        #[cfg(feature = "paths")]
        let points = self.paths.as_mut().map_or(0, |paths| std::mem::take(&mut paths.needed));
        #[cfg(not(feature = "paths"))]
        let points = 0;
        let usage = [
            narrows, wides, edges, points, externals, blocks, poses, runs, states, materials,
            surfaces,
        ];
        self.budget.needed = std::array::from_fn(|kind| self.budget.needed[kind].max(usage[kind]));
    }
}

/// Doubles `arena` if it cannot take `count` more, but by little more than `left`: the budget is
/// not looked at again until that is used up.
fn reserve<T>(arena: &mut Vec<T>, count: usize, left: usize) {
    if arena.capacity() - arena.len() < count {
        arena.reserve_exact(arena.capacity().min(left / 2).max(count).max(4));
    }
}
