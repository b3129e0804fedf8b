//! Counts what becomes of each call while a frame is recorded.

use std::sync::Once;
use std::time::Duration;

use super::{AtlasUse, CallSite, Problem, ProblemKind};
use crate::platform::Stopwatch;

/// What became of a frame's calls.
#[derive(Debug, Default)]
pub(crate) struct Tally {
    pub commands: usize,
    pub culled: usize,
    pub skipped: usize,
    pub problems: Vec<Problem>,
    /// The use of the glyph atlas when the frame ended.
    pub glyph_atlas: AtlasUse,
    pub cache_bytes: usize,
    pub font_bytes: usize,
    pub record_time: Duration,
    started: Stopwatch,
}

impl Tally {
    #[cold]
    pub fn skip(&mut self, kind: ProblemKind, location: CallSite) {
        // Problems are printed when the frame ends, which a runaway loop may prevent, so this warns at once.
        static FIRST_FULL_FRAME: Once = Once::new();
        if kind == ProblemKind::FrameFull {
            let warning = "the frame is full, so further draws are left out: does a loop run away?";
            FIRST_FULL_FRAME
                .call_once(|| crate::platform::log::warn(format_args!("{location}: {warning}")));
        }
        self.skipped += 1;
        self.note(kind, location);
    }

    /// Reports a problem without counting a skipped call.
    #[cold]
    pub fn note(&mut self, kind: ProblemKind, location: CallSite) {
        Problem { kind, location }.add_to(&mut self.problems);
    }

    pub fn add(&mut self, other: &Self) {
        self.commands += other.commands;
        self.culled += other.culled;
        self.skipped += other.skipped;
        self.cache_bytes += other.cache_bytes;
        other.problems.iter().for_each(|problem| self.note(problem.kind, problem.location));
    }

    pub fn reset(&mut self) {
        (self.commands, self.culled, self.skipped, self.cache_bytes) = (0, 0, 0, 0);
        self.problems.clear();
        self.started = Stopwatch::start();
    }

    pub fn stop_clock(&mut self) {
        self.record_time = self.started.elapsed();
    }
}
