//! Appends a fork to its parent stream. The records are not copied; the ids in its runs are remapped.

use std::mem::take;

use super::fork::{Origin, Renames};
use super::{
    Clip, Command, Destination, PassId, Run, SegmentId, Shading, State, Stream, TextureId,
};
use crate::error::{Error, ErrorKind};
use crate::report::limits::MAX_FORKS;
use crate::report::{CallSite, ProblemKind};

impl Stream {
    /// Takes over the draws of `fork`, as if they were made now, from a scope in the pass `within`.
    pub fn append(&mut self, mut fork: Box<Self>, within: PassId, site: CallSite) {
        let admitted = self.admit(&fork, within);
        let origin = match admitted.and_then(|it| self.adopt_coverage(&mut fork).map(|()| it)) {
            Ok(origin) => origin,
            Err(problem) => {
                fork.fail_readbacks(problem);
                return self.tally.skip(problem, site);
            }
        };
        fork.note_needs();
        let mut names = take(&mut self.forks.renames);
        self.adopt_passes(&fork, origin, &mut names.passes);
        self.textures.adopt(
            &mut fork.textures,
            origin.normal_map,
            &names.passes,
            &mut names.textures,
        );
        self.materials.adopt(
            &fork.materials,
            origin.material,
            &names.textures,
            &mut names.materials,
        );
        self.adopt_states(&fork, &mut names);
        self.tally.add(&fork.tally);
        self.lights.adopt(&mut fork.lights, &names.passes, &mut self.tally);
        self.adopt_runs(&mut fork, &names);
        self.forks.renames = names;

        self.budget.add(fork.unmoved_bytes());
        self.arenas.adopt(&mut fork.arenas);
        fork.release();
        fork.passes.reset([0; 2]);
        self.forks.keep(origin.slot, fork);
    }

    fn admit(&self, fork: &Self, within: PassId) -> Result<Origin, ProblemKind> {
        let origin = fork.forks.origin.filter(|origin| origin.parent == self.id);
        let origin = origin.filter(|origin| !self.passes.is_finished_group(origin.pass));
        if self.is_full() || self.arenas.segments.len() + fork.arenas.segments.len() >= MAX_FORKS {
            Err(ProblemKind::FrameFull)
        } else if origin.is_some() && self.passes.is_read_by(&fork.passes, within) {
            Err(ProblemKind::TargetInUse)
        } else {
            origin.ok_or(ProblemKind::StrayFork)
        }
    }

    fn adopt_coverage(&mut self, fork: &mut Self) -> Result<(), ProblemKind> {
        if cfg!(feature = "paths") && !fork.coverage.is_empty() {
            let corner =
                self.coverage.allocate(fork.coverage.cells.size).ok_or(ProblemKind::FrameFull)?;
            fork.close_run();
            self.coverage.adopt(&fork.coverage, corner, &fork.runs, &mut fork.arenas);
        }
        Ok(())
    }

    fn fail_readbacks(&self, problem: ProblemKind) {
        for pass in self.passes.ids() {
            if let Destination::Readback(readback) = &self.passes[pass].destination {
                readback.fill(Err(Error::new(ErrorKind::InvalidInput, problem.to_string())));
            }
        }
    }

    fn adopt_passes(&mut self, fork: &Self, origin: Origin, names: &mut Vec<PassId>) {
        if let Some(background) = fork.passes[PassId::VIEW].cleared_to() {
            self.clear(PassId::VIEW, background);
        }
        names.clear();
        for id in fork.passes.ids() {
            let own = &fork.passes[id];
            let (pass, previous) = match id == origin.own_pass && own.group().is_some() {
                true => (origin.pass, None),
                false => self.passes.adopt(own, names),
            };
            if let Some(previous) = previous {
                self.copy_pass(previous, pass, own.site);
            }
            self.passes.adopt_changes(pass, own);
            names.push(pass);
        }
        for (id, pass) in fork.passes.ids().zip(&*names) {
            self.passes[*pass].adopt_runs(&fork.passes[id], self.runs.len());
        }
        self.passes.adopt_reads(&fork.passes, names);
        // The material and normal map that the fork inherited may sample render targets.
        let pass = names[origin.own_pass.index()];
        if pass != origin.pass && (origin.material.is_some() || origin.normal_map.is_some()) {
            self.passes.share_reads(origin.pass, pass, 0);
        }
    }

    fn adopt_states(&mut self, fork: &Self, names: &mut Renames) {
        names.states.clear();
        for state in fork.states.all() {
            let normal_map = state.shading.normal_map.map(|id| names.textures[id.index()]);
            let slabs = self.states.add_slabs(fork.states.slabs(state.clip.slabs));
            let state = State {
                pass: names.passes[state.pass.index()],
                clip: Clip { slabs, ..state.clip },
                material: state.material.map(|id| names.materials[id.index as usize]),
                shading: Shading { normal_map, ..state.shading },
                ..*state
            };
            names.states.push(self.states.find(&state).unwrap_or_else(|| self.states.add(state)));
        }
    }

    fn adopt_runs(&mut self, fork: &mut Self, names: &Renames) {
        fork.close_run();
        self.close_run();
        self.end_run();
        let texture = |id: TextureId| names.textures[id.index()];
        let (segments, externals) =
            (self.arenas.segments.len() as u16, self.externals.len() as u32);
        self.runs.extend(fork.runs.iter().map(|run| Run {
            state: names.states[run.state.0 as usize],
            texture: run.texture.map(texture),
            segment: SegmentId(segments + 1 + run.segment.0),
            first: run.first + if run.command == Command::External { externals } else { 0 },
            ..*run
        }));
        self.externals.adopt(&mut fork.externals, &names.textures);
    }
}
