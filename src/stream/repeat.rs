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

    /// The [`lowest_point`](super::Group::lowest_point) of that group, if it has one.
    pub fn lowest_point_of_group(&self, run: &Run) -> Option<f32> {
        self.passes[self.group_shown_by(run)?].group()?.lowest_point
    }

    /// Repeats in `to` the runs drawn to `from` since `mark`, in the states that `change` returns. A
    /// run is left out if it returns `None`. Runs drawn meanwhile directly to `to`, or to a pass that
    /// `to` will be repeated in, keep their order among the repeated runs.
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
            let is_there = self.passes.repeated_in(to).any(|pass| pass == state.pass);
            if state.pass != from && !is_there {
                continue;
            } else if self.is_full() {
                self.tally.skip(ProblemKind::FrameFull, run.site);
                break;
            }
            if is_there {
                self.runs[index] = Run { state: StateId::default(), count: 0, ..run };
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
        // An empty run goes last, because the last run is extended to the end of its arena.
        self.push_empty_run(StateId::default());
        self.passes.share_reads(from, to, mark.reads);
    }

    /// The intersection of two clips. With `is_hard`, the edges of `outer` are not anti-aliased.
    pub fn clip_to_both(&mut self, inner: Clip, outer: Clip, is_hard: bool) -> Clip {
        let harden = |slab: &Slab| if is_hard { slab.hardened() } else { *slab };
        let outer_slabs = self.states.slabs(outer.slabs).iter().map(harden);
        let both = self.states.slabs(inner.slabs).iter().copied().chain(outer_slabs);
        let slabs: SmallVec<[Slab; 2 * Slab::MAX_NESTED]> = both.collect();
        Clip { rect: inner.rect.intersect(outer.rect), slabs: self.intern_slabs(&slabs) }
    }
}
