//! Draws the runs of one pass in another as well. The two share their records.

use smallvec::SmallVec;

use super::{Clip, Composite, Destination, PassId, Run, Slab, State, StateId, Stream};
use crate::report::ProblemKind;

/// A point in the recording of a stream.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    pub runs: usize,
    reads: usize,
}

impl Stream {
    pub fn mark(&mut self) -> Mark {
        self.close_run();
        self.end_run();
        Mark { runs: self.runs.len(), reads: self.passes.reads.len() }
    }

    /// The group that `run` is a sprite of.
    pub fn group_shown_by(&self, run: &Run) -> Option<PassId> {
        self.textures.pass(run.texture?).filter(|pass| self.passes[*pass].group().is_some())
    }

    /// Draws to `to` what has been drawn to `from` since `mark`, in the states that `change` gives.
    /// A run for which it gives none is left out. What went to `to` itself in that time keeps its place
    /// among them.
    pub fn repeat(
        &mut self,
        (from, mark): (PassId, Mark),
        to: PassId,
        mut change: impl FnMut(&mut Self, State) -> Option<State>,
    ) {
        let (end, mut last) = (self.mark().runs, None::<(StateId, Option<StateId>)>);
        for index in mark.runs.max(self.passes[from].first_run)..end {
            let run = self.runs[index];
            let state = *self.state(run.state);
            if state.pass != from && state.pass != to {
                continue;
            } else if self.is_full() {
                self.tally.skip(ProblemKind::FrameFull, run.site);
                break;
            }
            if state.pass == to {
                self.runs[index].count = 0;
                last = Some((run.state, Some(run.state)));
            }
            let known = last.filter(|(id, _)| *id == run.state).map(|(_, new)| new);
            let new = known.unwrap_or_else(|| {
                change(self, state).and_then(|state| self.intern(State { pass: to, ..state }))
            });
            last = Some((run.state, new));
            let Some(state) = new else { continue };
            if let Some(shown) = self.group_shown_by(&run)
                && let Destination::Group(group) = &mut self.passes[shown].destination
                && let Some(&own) = group.composites.iter().find(|it| it.run == index)
            {
                group.composites.push(Composite { run: self.runs.len(), ..own });
            }
            self.runs.push(Run { state, ..run });
        }
        // The last run takes all the records up to the end of its arena.
        self.push_empty_run(StateId::default());
        self.passes.share_reads(from, to, mark.reads);
    }

    /// What lies in both clips. With `is_hard`, the edges of `outer` are not anti-aliased.
    pub fn clip_to_both(&mut self, inner: Clip, outer: Clip, is_hard: bool) -> Clip {
        let harden = |slab: &Slab| if is_hard { slab.hardened() } else { *slab };
        let outer_slabs = self.states.slabs(outer.slabs).iter().map(harden);
        let both = self.states.slabs(inner.slabs).iter().copied().chain(outer_slabs);
        let slabs: SmallVec<[Slab; 2 * Slab::MAX_NESTED]> = both.collect();
        Clip { rect: inner.rect.intersect(outer.rect), slabs: self.intern_slabs(&slabs) }
    }
}
