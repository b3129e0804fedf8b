//! Draws small groups side by side on shared surfaces, so that any number of them take one pass, and
//! their sprites one texture.
//!
//! A group's records are moved to its cell by whole pixels. A group that holds others goes on a later
//! page than theirs. All batching modes do this alike, since a rasterizer can round in another way at
//! another place.

use std::ops::Range;

use glam::{IVec2, UVec2, Vec2, Vec4};
use smallvec::SmallVec;

use super::plan::{Plan, PlannedPass};
use crate::assets::Sampler;
use crate::math::{PixelRect, Shelves, edges};
use crate::stream::{Clip, Command, Ink, PassId, Quad, Run, Slab, State, Stream, TextureId};

/// Every GPU allows a surface of this size.
const PAGE: UVec2 = UVec2::splat(2048);

struct Page {
    /// The page's place in the draw order: greater than the level of every page that it reads.
    level: u32,
    texture: TextureId,
    pass: PassId,
    shelves: Shelves,
}

/// A group on a page.
struct Member {
    page: u32,
    runs: Range<usize>,
    /// The pixels of the group that are read.
    shown: PixelRect,
    /// The offset from the group's area to its cell.
    shift: Vec2,
}

#[derive(Default)]
pub(super) struct GroupPages {
    /// For each pass that is on a page, the page's index and the offset to the pass's cell.
    places: Vec<Option<(u32, Vec2)>>,
    pages: Vec<Page>,
    spare: Vec<Shelves>,
    /// The groups on the pages of the current root.
    members: Vec<Member>,
    /// The members of one page that have runs left.
    turns: Vec<usize>,
    steps: Vec<PlannedPass>,
}

impl GroupPages {
    /// Replaces the steps of small groups with those of pages.
    pub fn pack(&mut self, stream: &mut Stream, plan: &mut Plan) {
        self.places.clear();
        self.spare.extend(self.pages.drain(..).map(|page| page.shelves));
        let is_candidate = |step: &PlannedPass, stream: &Stream| {
            stream.passes[step.pass].group().is_some_and(|it| it.small_part.is_some())
                && !step.is_idle
        };
        if plan.passes.iter().filter(|step| is_candidate(step, stream)).nth(1).is_none() {
            return;
        }
        self.places.resize(stream.passes.len(), None);
        let mut steps = std::mem::replace(&mut plan.passes, std::mem::take(&mut self.steps));
        let (mut first_step, mut first_page) = (0, 0);
        for step in steps.drain(..) {
            let is_root = stream.passes[step.pass].root == step.pass;
            let cell = is_candidate(&step, stream).then(|| self.add(stream, &step, first_page));
            self.read_from_pages(stream, step.runs.clone());
            if cell.flatten().is_none() {
                plan.passes.push(step);
            }
            if is_root {
                let first = plan.passes.len();
                self.close(stream, plan, first_page);
                let count = plan.passes.len() - first;
                plan.passes[first_step..].rotate_right(count);
                (first_step, first_page) = (plan.passes.len(), self.pages.len());
            }
        }
        self.steps = steps;
    }

    /// Points the sprites of groups that are on pages at their cells. Two runs can share a sprite.
    fn read_from_pages(&self, stream: &mut Stream, runs: Range<usize>) {
        for index in runs {
            let run = stream.runs[index];
            let place = read_by(stream, &run).and_then(|pass| self.places[pass.index()]);
            let Some((page, shift)) = place else { continue };
            stream.runs[index].texture = Some(self.pages[page as usize].texture);
            for sprite in &mut stream.arenas.segment_mut(run.segment).0[run.records()] {
                let quad: &mut Quad = sprite.get_mut();
                let source = Vec4::from(quad.rect) + edges::between(shift, shift);
                quad.source = source.to_array().map(|edge| edge as u16);
            }
        }
    }

    /// Gives a group a cell on a page from the `first` on, unless its draws depend on where they lie.
    fn add(&mut self, stream: &mut Stream, step: &PlannedPass, first: usize) -> Option<()> {
        let (pass, mut level) = (&stream.passes[step.pass], 0);
        let (area, shown, root, site) =
            (pass.area, pass.group()?.small_part?, pass.root, pass.site);
        for run in &stream.runs[step.runs.clone()] {
            let state = stream.state(run.state);
            (!state.is_shaded() && !state.clears && run.command != Command::External)
                .then_some(())?;
            if let Some(read) = read_by(stream, run).filter(|it| stream.passes[*it].root != *it) {
                level = level.max(self.pages[self.places[read.index()]?.0 as usize].level + 1);
            }
        }
        let size = UVec2::new(area.width(), area.height());
        let open = self.pages.iter_mut().enumerate().skip(first).rfind(|it| it.1.level == level);
        let found =
            open.and_then(|(index, page)| Some((index, page.shelves.allocate(size, PAGE)?)));
        let (page, corner) = found.or_else(|| {
            let pass = stream.passes.add_group(root, PixelRect::default(), 0.0, site);
            stream.passes.note_read(root, pass, Sampler::default());
            let mut shelves = self.spare.pop().unwrap_or_default();
            shelves.clear();
            let (corner, texture) =
                (shelves.allocate(size, PAGE)?, stream.textures.drawn(pass, None));
            self.pages.push(Page { level, texture, pass, shelves });
            Some((self.pages.len() - 1, corner))
        })?;
        let shift =
            IVec2::new(i32::from(corner[0]) - area.x0, i32::from(corner[1]) - area.y0).as_vec2();
        self.places[step.pass.index()] = Some((page as u32, shift));
        self.members.push(Member { page: page as u32, runs: step.runs.clone(), shown, shift });
        Some(())
    }

    /// Adds a step for each page from the `first` on.
    fn close(&mut self, stream: &mut Stream, plan: &mut Plan, first: usize) {
        let mut order: SmallVec<[usize; 8]> = (first..self.pages.len()).collect();
        crate::math::compact_sort(&mut order, |a, b| {
            self.pages[*a].level.cmp(&self.pages[*b].level)
        });
        for index in order {
            let (Page { pass, shelves, .. }, start) = (&self.pages[index], stream.runs.len());
            // The size is rounded up, so that one framebuffer serves while the groups change.
            let step = |side: u32| side.next_multiple_of((side.next_power_of_two() / 4).max(64));
            stream.passes[*pass].area = PixelRect::of_size(shelves.size.to_array().map(step));
            // The groups' runs are interleaved, so that groups which are built alike share batches.
            self.turns.extend(
                (0..self.members.len()).filter(|it| self.members[*it].page as usize == index),
            );
            let mut masks = SmallVec::<[usize; 8]>::new();
            while !self.turns.is_empty() {
                self.turns.retain(|&turn| {
                    let member = &mut self.members[turn];
                    let Some(run) = stream.runs[member.runs.clone()].first().copied() else {
                        return false;
                    };
                    if stream.state(run.state).ink == Ink::Mask {
                        masks.push(turn);
                        return false;
                    }
                    member.add_moved(stream, run, *pass);
                    member.runs.start += 1;
                    !member.runs.is_empty()
                });
            }
            for member in masks.into_iter().map(|turn| &self.members[turn]) {
                member.add_moved(stream, stream.runs[member.runs.start], *pass);
            }
            plan.passes.push(PlannedPass::new(*pass, start..stream.runs.len()));
        }
        self.members.clear();
    }
}

impl Member {
    /// Moves the records of `run` to the group's cell, and adds a run for them.
    #[inline]
    fn add_moved(&self, stream: &mut Stream, run: Run, page: PassId) {
        let (shift, state) = (self.shift, *stream.state(run.state));
        let (narrows, wides) = stream.arenas.segment_mut(run.segment);
        let by = edges::between(shift, shift);
        match run.command.is_wide() {
            true => wides[run.records()].iter_mut().for_each(|wide| wide.move_by(shift)),
            false => narrows[run.records()].iter_mut().for_each(|narrow| narrow.move_by(shift)),
        }
        let (mut clip, all) =
            (Clip { rect: stream.passes[page].area, ..state.clip }, state.clip.rect);
        if all.union(self.shown) != all || clip.slabs.count > 0 {
            clip.rect = PixelRect::around(all.edges() + by).intersect(clip.rect);
            let slabs = stream.states.slabs(clip.slabs).iter().map(|it| moved(*it, shift));
            clip.slabs = stream.intern_slabs(&slabs.collect::<SmallVec<[_; Slab::MAX_NESTED]>>());
        }
        if let Some(state) = stream.intern(State { pass: page, clip, ..state }) {
            stream.runs.push(Run { state, ..run });
        }
    }
}

fn moved(slab: Slab, by: Vec2) -> Slab {
    let along = slab.normal.dot(by);
    Slab { low: slab.low + along, high: slab.high + along, ..slab }
}

#[inline]
fn read_by(stream: &Stream, run: &Run) -> Option<PassId> {
    stream.textures[run.texture?].pass()
}
