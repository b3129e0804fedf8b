//! Partitions a frame's runs by the pass that they draw to, and puts the passes in order.

use std::ops::Range;

use glam::Vec4;

use super::plan::{Plan, PlannedPass};
use crate::error::{Error, ErrorKind};
use crate::math::{PixelRect, edges};
use crate::report::ProblemKind;
use crate::stream::{Composite, Destination, Ink, PassId, Quad, Run, Sorter, Stream};

/// The groups and copies of targets of one frame may take this much of the GPU's memory.
const MAX_TEMPORARY_BYTES: usize = 1 << 30;

/// The most pixels in a group that shares a surface. A larger one is worth a pass of its own.
const MOST_SMALL_PIXELS: usize = 256 * 256;
const LONGEST_SMALL_SIDE: u32 = 1024;

/// What is known of one pass.
#[derive(Clone, Default)]
struct PassRuns {
    /// The range of the pass's runs in `by_pass`.
    runs: Range<usize>,
    is_drawn: bool,
    /// The next group to draw with the same root; for a root, its first group.
    next_group: Option<PassId>,
}

#[derive(Default)]
pub(super) struct Scheduler {
    sorter: Sorter,
    shares: Vec<PassRuns>,
    recorded: Vec<Run>,
    by_pass: Vec<Run>,
    scheduled: Vec<Run>,
    /// For each pass, its step and the last that reads it.
    lives: Vec<Option<[usize; 2]>>,
}

impl Scheduler {
    /// Leaves the stream's runs in the order that they are drawn in, and a step in `plan` for each
    /// pass. No surface may be larger than `max_side`.
    pub fn arrange(&mut self, stream: &mut Stream, plan: &mut Plan, max_side: u32) {
        if stream.passes.len() == 1 {
            self.sorter.sort(stream);
            return plan.passes.push(PlannedPass::new(PassId::VIEW, 0..stream.runs.len()));
        }
        std::mem::swap(&mut self.recorded, &mut stream.runs);
        self.part(stream);
        self.fit_groups(stream);
        self.choose(stream, max_side);

        self.scheduled.clear();
        for root in stream.passes.roots() {
            let groups = std::iter::successors(self.next_group(root), |id| self.next_group(*id));
            let passes = groups.chain([root]).filter(|id| self.shares[id.index()].is_drawn);
            plan.passes.extend(passes.map(|pass| PlannedPass::new(pass, 0..0)));
        }
        for step in &mut plan.passes {
            step.runs = self.schedule(stream, step.pass);
        }
        std::mem::swap(&mut self.scheduled, &mut stream.runs);
    }

    /// Fills in [`Plan::last_reads`]. A group with no step of its own is taken to read with its root.
    pub fn find_last_reads(&mut self, stream: &Stream, plan: &mut Plan) {
        self.lives.clear();
        self.lives.resize(stream.passes.len(), None);
        (0..)
            .zip(&plan.passes)
            .for_each(|(at, step)| self.lives[step.pass.index()] = Some([at; 2]));
        for (reader, read) in &stream.passes.reads {
            let own =
                self.lives[reader.index()].or(self.lives[stream.passes[*reader].root.index()]);
            if let (Some([step, _]), Some([_, last])) = (own, &mut self.lives[read.index()]) {
                *last = step.max(*last);
            }
        }
        let last_read = |step: &PlannedPass| Some((self.lives[step.pass.index()]?[1], step.pass));
        plan.last_reads.extend(plan.passes.iter().filter_map(last_read));
        crate::math::compact_sort(&mut plan.last_reads, |a, b| a.0.cmp(&b.0));
    }

    fn next_group(&self, id: PassId) -> Option<PassId> {
        self.shares[id.index()].next_group
    }

    /// The pass of the recorded run with this index, unless a `clear` discarded the run.
    fn pass_of(&self, stream: &Stream, index: usize) -> Option<PassId> {
        let state = stream.state(self.recorded[index].state);
        let is_kept = index >= stream.passes[state.pass].first_run || state.ink == Ink::Mask;
        is_kept.then_some(state.pass)
    }

    /// A stable counting sort by pass. A mask is left out, to be drawn last.
    fn part(&mut self, stream: &Stream) {
        self.shares.clear();
        self.shares.resize(stream.passes.len(), PassRuns::default());
        self.by_pass.clone_from(&self.recorded);
        for is_counted in [false, true] {
            for (index, run) in self.recorded.iter().enumerate() {
                let is_mask = stream.state(run.state).ink == Ink::Mask;
                let Some(pass) = self.pass_of(stream, index).filter(|_| !is_mask) else { continue };
                let runs = &mut self.shares[pass.index()].runs;
                if is_counted {
                    self.by_pass[runs.end] = *run;
                }
                runs.end += 1;
            }
            let mut total = 0;
            for share in self.shares.iter_mut().filter(|_| !is_counted) {
                total += std::mem::replace(&mut share.runs, total..total).end;
            }
        }
    }

    /// Shrinks each group to what it holds, and places the sprites that draw it. Nested groups have
    /// higher ids, so going backwards fits them first.
    fn fit_groups(&mut self, stream: &mut Stream) {
        for id in stream.passes.ids().rev() {
            let pass = &stream.passes[id];
            let Some(group) = pass.group() else { continue };
            let runs = &self.by_pass[self.shares[id.index()].runs.clone()];
            let (mut ink, mut bounds) = (edges::NONE, edges::NONE);
            for (seen, all) in runs.iter().filter_map(|run| self::ink(stream, run)) {
                bounds = edges::union(bounds, all);
                if edges::meet(seen, seen) {
                    ink = edges::union(ink, seen);
                }
            }
            let moves = |run: &Run| {
                stream.state(run.state).is_displaced()
                    || stream.lowest_point_of_group(run).is_some()
            };
            let points = runs.iter().map(|run| stream.lowest_point_of_run(run));
            let lowest_point = runs.iter().any(moves).then(|| points.fold(f32::MIN, f32::max));
            let grown =
                PixelRect::around(edges::grow(PixelRect::around(ink).edges(), group.margin));
            let is_filled =
                !group.ignores_background && pass.background.is_some_and(|color| color.a > 0.0);
            let mut area = if is_filled { pass.area } else { pass.area.intersect(grown) };
            let mask = group.mask.map(|run| self.recorded[run]);
            if let Some(mask) = &mask {
                area = area
                    .intersect(PixelRect::around(self::ink(stream, mask).unwrap_or_default().0));
            }
            // A small group's surface holds its records whole, so none is cut wherever the surface lies.
            let whole = PixelRect::around(bounds).union(area);
            let is_pinned =
                |it: &Composite| stream.state(self.recorded[it.run].state).needs_own_texture();
            let is_small = !area.is_empty()
                && whole.width().max(whole.height()) <= LONGEST_SMALL_SIDE
                && whole.area() <= MOST_SMALL_PIXELS
                && !(is_filled || group.is_apart)
                && !group.composites.iter().any(is_pinned);
            let area = if area.is_empty() { PixelRect::default() } else { area };
            let surface = if is_small { whole } else { area };
            let mut show = |Run { segment, first, .. }, surface, zoom: f32| {
                let quad: &mut Quad =
                    stream.arenas.segment_mut(segment).0[first as usize].get_mut();
                *quad = Quad { rect: (area.edges() * zoom).into(), ..quad.showing(area, surface) };
            };
            group.composites.iter().for_each(|it| show(self.recorded[it.run], surface, it.zoom));
            if let Some((mask, read)) =
                mask.and_then(|it| Some((it, stream.textures[it.texture?].pass()?)))
            {
                show(mask, stream.passes[read].area, 1.0);
            }
            stream.passes[id].area = surface;
            if let Destination::Group(group) = &mut stream.passes[id].destination {
                (group.small_part, group.lowest_point) = (is_small.then_some(area), lowest_point);
            }
        }
    }

    /// Decides which passes are drawn, and chains each root's groups from the last to the first.
    fn choose(&mut self, stream: &mut Stream, max_side: u32) {
        let mut bytes = 0;
        for id in stream.passes.ids() {
            let pass = &stream.passes[id];
            let is_shown = |Composite { run, .. }: &Composite| {
                self.pass_of(stream, *run).is_some_and(|pass| self.shares[pass.index()].is_drawn)
                    && ink(stream, &self.recorded[*run])
                        .is_some_and(|(seen, _)| edges::meet(seen, seen))
            };
            if pass.area.is_empty()
                || pass.group().is_some_and(|it| !it.composites.iter().any(is_shown))
            {
                continue;
            }
            let [width, height] = pass.size();
            if pass.is_temporary() {
                bytes += width as usize * height as usize * pass.format.texel_bytes();
            }
            let problem = match id {
                PassId::VIEW => None,
                _ if width.max(height) > max_side => Some(ProblemKind::TextureTooLarge),
                _ => (pass.is_temporary() && bytes > MAX_TEMPORARY_BYTES)
                    .then_some(ProblemKind::FrameFull),
            };
            self.shares[id.index()].is_drawn = problem.is_none();
            if pass.root != id {
                self.shares[id.index()].next_group =
                    self.shares[pass.root.index()].next_group.replace(id);
            }
            if let Some(problem) = problem {
                if let Destination::Readback(readback) = &pass.destination {
                    readback.fill(Err(Error::new(ErrorKind::TooLarge, problem.to_string())));
                }
                stream.tally.skip(problem, pass.site);
            }
        }
    }

    /// Appends the runs of `pass`, sorted, and tells where they went.
    fn schedule(&mut self, stream: &mut Stream, pass: PassId) -> Range<usize> {
        let first = self.scheduled.len();
        let Stream { runs, textures, passes, .. } = &mut *stream;
        let is_drawable = |run: &Run| {
            let read = run.texture.and_then(|id| textures[id].pass());
            run.count > 0 && read.is_none_or(|read| self.shares[read.index()].is_drawn)
        };
        let mask = passes[pass].group().and_then(|group| group.mask).map(|run| self.recorded[run]);
        runs.clear();
        // Without its mask, nothing of a group shows.
        if mask.as_ref().is_none_or(is_drawable) {
            // An empty run still holds the place of its block in the order.
            let emptied =
                |run: &Run| Run { count: run.count * u32::from(is_drawable(run)), ..*run };
            runs.extend(self.by_pass[self.shares[pass.index()].runs.clone()].iter().map(emptied));
            self.sorter.sort(stream);
            self.scheduled.extend(stream.runs.iter().filter(|run| run.count > 0).chain(&mask));
        }
        first..self.scheduled.len()
    }
}

/// The bounding box of all that a sealed `stream` draws to its view. Its bottom is where sorting by y
/// would put the lowest call. The stream is of no use afterwards.
pub(crate) fn extent(stream: &mut Stream) -> Option<Vec4> {
    let mut scheduler =
        Scheduler { recorded: std::mem::take(&mut stream.runs), ..Scheduler::default() };
    scheduler.part(stream);
    scheduler.fit_groups(stream);
    let (stream, runs) =
        (&*stream, &scheduler.by_pass[scheduler.shares[PassId::VIEW.index()].runs.clone()]);
    let boxes = runs.iter().flat_map(|run| {
        let lowest = stream.lowest_point_of_run(run);
        let boxes = run.records().map(move |record| stream.bounds(run, record));
        boxes.filter(|bounds| *bounds != Vec4::ZERO).map(move |bounds| bounds.with_w(lowest))
    });
    boxes.reduce(edges::union)
}

/// The bounding box of `run` within its clip (inverted if empty), and its unclipped bounding box.
#[inline]
fn ink(stream: &Stream, run: &Run) -> Option<(Vec4, Vec4)> {
    let state = stream.state(run.state);
    let clip = state.clip.rect.edges();
    let all = stream.run_bounds(run).map(|all| if state.is_displaced() { clip } else { all })?;
    Some((edges::intersection(all, clip), all))
}
