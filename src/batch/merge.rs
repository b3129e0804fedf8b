//! `Batching::Merged`: lets unlike draws share a batch, and moves a draw back to an earlier batch
//! where nothing drawn in between overlaps it.

use std::ops::Range;

use smallvec::SmallVec;

use super::atlas::TextureLocations;
use super::checks::Pipeline;
use super::cost::{BatchCost, Work};
use super::cut::Cutter;
use super::grid::{Cells, GridArea, OverlapGrid};
use super::merged::{MergedBatch, Needs};
use super::plan::{Source, TextureLocation};
use super::share::share;
use crate::report::{Reason, Reasons};
use crate::stream::{Command, Features, Run, Stream};

/// How many of the latest groups a draw may join. It bounds the cost of each draw.
const LOOK_BACK: usize = 64;
/// A longer run pays for a draw call of its own, so it is not worth examining record by record.
const LONGEST_MOVED_RUN: u32 = 512;
/// A record that covers more cells than this is taken to overlap everything.
const MOST_CELLS: u32 = 1024;

/// Records of one run that go to one group.
#[derive(Clone, Copy, Default)]
struct RunPiece {
    group: u32,
    run: u32,
    first: u32,
    count: u32,
    /// How many of the following runs join the same group whole.
    followers: u32,
}

#[derive(Default)]
pub(super) struct Merger {
    groups: Vec<MergedBatch>,
    pieces: Vec<RunPiece>,
    spare_pieces: Vec<RunPiece>,
    grid: OverlapGrid,
    /// No draw may go before this group: it holds something that the grid does not know of.
    barrier: usize,
    is_reordered: bool,
}

impl Merger {
    pub fn merge(
        &mut self,
        stream: &Stream,
        runs: Range<usize>,
        area: GridArea,
        locations: TextureLocations,
        cutter: &mut Cutter,
    ) {
        self.groups.clear();
        self.pieces.clear();
        self.grid.reset(area);
        (self.barrier, self.is_reordered) = (0, false);

        let mut index = runs.start;
        while index < runs.end {
            self.place_run(
                stream,
                index,
                locations.of(stream, &stream.runs[index]).map(|it| it.source),
            );
            index += 1 + self.place_followers(stream, &stream.runs[index..runs.end], locations);
        }
        if self.is_reordered {
            self.sort_pieces();
        }

        share(stream, &mut self.groups, cutter.material_breaks());

        let mut group = None;
        cutter.shared_material = self.groups.first().and_then(|first| first.shared_material);
        for piece in &self.pieces {
            let batch = &self.groups[piece.group as usize];
            let is_first = group.replace(piece.group) != Some(piece.group);
            if is_first && piece.group > 0 && !batch.follows {
                cutter.end_batch(batch.reasons);
                cutter.shared_material = batch.shared_material;
            }
            let records = piece.first as usize..(piece.first + piece.count) as usize;
            cutter.add(
                piece.run as usize,
                records,
                locations.of(stream, &stream.runs[piece.run as usize]),
            );
            if is_first {
                cutter.add_pixels(batch.load.pixels());
            }
            if piece.followers > 0 {
                let first = piece.run as usize + 1;
                cutter.add_followers(first..first + piece.followers as usize, locations);
            }
        }
    }

    #[inline]
    fn place_run(&mut self, stream: &Stream, index: usize, source: Option<Source>) {
        let run = &stream.runs[index];
        let state = stream.state(run.state);
        let (pipeline, features) = (Pipeline::of(state), state.features() | run.features);
        let needs_of = |records: &Range<usize>| {
            let pixels = stream.shaded_pixels(run, records.clone());
            Needs {
                pipeline,
                source,
                is_external: run.command == Command::External,
                clip: state.clip.rect,
                work: Work { features, slots: 0, pixels, records: records.len() as u32 },
            }
        };

        // While only the last group is open, bounding boxes make no difference. A break for cost alone
        // closes that group, so again only the last is open.
        let (mut rest, needs) = (run.records(), needs_of(&run.records()));
        let is_last_enough = match self.groups.last() {
            Some(last) => {
                self.barrier + 1 == self.groups.len()
                    && last.pipeline.resembles(&needs.pipeline)
                    && [Reasons::default(), Reason::Cost.into()]
                        .contains(&last.break_reasons(stream, &needs))
            }
            None => true,
        };
        if is_last_enough
            || run.count > LONGEST_MOVED_RUN
            || state.is_displaced()
            || state.needs_own_scissor
        {
            // Few draws could share the scissor of a run that occlusion cut, so its group is closed.
            let group = self.join(stream, index, rest, &needs, usize::MAX);
            self.barrier = group + usize::from(state.needs_own_scissor);
            return;
        }

        while !rest.is_empty() {
            let (records, cells) = neighbours(stream, &self.grid, run, rest.clone());
            rest.start = records.end;
            let needs = needs_of(&records);
            if cells.count() > MOST_CELLS {
                self.barrier = self.join(stream, index, records, &needs, usize::MAX);
            } else {
                let earliest = self.grid.latest(cells).max(self.barrier);
                let group = self.join(stream, index, records, &needs, earliest);
                self.grid.mark(cells, group);
            }
        }
    }

    /// A fast path for the runs after `runs[0]`, which has just been placed. If only its group is open,
    /// adds the following runs that have its state (except perhaps the clip) and need nothing new of
    /// the group. Returns how many.
    #[inline]
    fn place_followers(
        &mut self,
        stream: &Stream,
        runs: &[Run],
        locations: TextureLocations,
    ) -> usize {
        let is_alone = self.barrier + 1 == self.groups.len();
        let ([leader, runs @ ..], Some(group), Some(piece)) =
            (runs, self.groups.last_mut(), self.pieces.last_mut())
        else {
            return 0;
        };
        let (has_clips, unclipped) =
            (group.load.has(Features::CLIPS), stream.states.unclipped(leader.state));
        let follows = |run: &Run| {
            (run.segment, run.command) == (leader.segment, Command::Rect)
                && (run.state == leader.state
                    || has_clips && stream.states.unclipped(run.state) == unclipped)
        };
        let state = stream.state(leader.state);
        let is_plain =
            || !group.is_external && !state.ink.is_lcd_blended() && !stream.fills_behind(state);
        if !(is_alone && runs.first().is_some_and(follows) && is_plain()) {
            return 0;
        }

        let (locations, pixels_of) = (locations.under(state), stream.shaded_pixels_like(leader));
        let (mut count, mut work) = (0, Work { features: state.features(), ..Work::default() });
        let mut room = group.load.room();
        // A direct-mapped cache of the textures whose slots are in `work`, by the low bits of the id.
        let mut slotted = [None; 16];
        for run in runs.iter().take_while(|run| follows(run)) {
            let mut more = Work {
                features: run.features.into(),
                slots: 0,
                pixels: pixels_of(run),
                records: run.count,
            };
            if !room.take(more) {
                break;
            } else if let Some(id) = run.texture
                && !(slotted[id.index() % 16] == run.texture && TextureLocations::may_share(run))
            {
                more.slots = locations
                    .of_run(run)
                    .map_or(0, |TextureLocation { source, .. }| group.slot_bit(source));
                if more.slots >> group.sources.len() != 0 {
                    break;
                }
                slotted[id.index() % 16] = run.texture.filter(|_| TextureLocations::may_share(run));
            }
            (count, work) = (count + 1, work.plus(more));
        }
        group.load.add(work);
        group.clip = runs[..count as usize]
            .last()
            .map_or(group.clip, |run| stream.state(run.state).clip.rect);
        piece.followers = count;
        count as usize
    }

    /// Adds records to the oldest group from `earliest` on that takes them, or else to a new one. The
    /// last group is always a candidate. The oldest leaves most room for the draws to come.
    #[inline]
    fn join(
        &mut self,
        stream: &Stream,
        run: usize,
        records: Range<usize>,
        needs: &Needs,
        earliest: usize,
    ) -> usize {
        let count = self.groups.len();
        let earliest = earliest.clamp(count.saturating_sub(LOOK_BACK), count.saturating_sub(1));
        let index = (earliest..count)
            .find(|index| self.groups[*index].accepts(stream, needs))
            .unwrap_or_else(|| self.add_group(stream, needs, earliest));
        self.is_reordered |= index + 1 < self.groups.len();

        self.groups[index].add(needs);
        let (first, count) = (records.start as u32, records.len() as u32);
        self.pieces.push(RunPiece {
            group: index as u32,
            run: run as u32,
            first,
            count,
            followers: 0,
        });
        index
    }

    fn add_group(&mut self, stream: &Stream, needs: &Needs, earliest: usize) -> usize {
        let out_of_reach = &self.groups[self.groups.len().saturating_sub(LOOK_BACK)..earliest];
        let is_blocked = out_of_reach.iter().rev().any(|group| group.accepts(stream, needs));
        let reasons = self.groups.last().map(|last| last.break_reasons(stream, needs));
        self.groups.push(MergedBatch {
            pipeline: needs.pipeline,
            sources: SmallVec::new(),
            is_external: needs.is_external,
            load: BatchCost::default(),
            clip: needs.clip,
            follows: false,
            shared_material: None,
            reasons: reasons.unwrap_or_default().union_if(Reason::Overlap, is_blocked),
            pieces: 0,
        });
        self.groups.len() - 1
    }

    /// A stable counting sort by group. Each group's count becomes its next free place.
    fn sort_pieces(&mut self) {
        let mut total = 0;
        for group in &mut self.groups {
            total += std::mem::replace(&mut group.pieces, total);
        }
        // The two vectors are swapped, so each needs the other's capacity.
        self.spare_pieces.clear();
        self.spare_pieces.reserve_exact(self.pieces.capacity());
        self.spare_pieces.resize(self.pieces.len(), RunPiece::default());
        for piece in &self.pieces {
            let place = &mut self.groups[piece.group as usize].pieces;
            self.spare_pieces[*place as usize] = *piece;
            *place += 1;
        }
        std::mem::swap(&mut self.pieces, &mut self.spare_pieces);
    }
}

/// The first of `records` and those after it that lie close by, such as the glyphs of a word,
/// with the cells that they cover. They move as one, and so does a whole run of LCD text.
#[inline]
fn neighbours(
    stream: &Stream,
    grid: &OverlapGrid,
    run: &Run,
    records: Range<usize>,
) -> (Range<usize>, Cells) {
    let clip = stream.state(run.state).clip.rect;
    let cells_of = |record| grid.cells_under(stream.bounds(run, record), clip);
    if stream.state(run.state).ink.is_lcd_blended() {
        return (records, grid.cells_under(stream.run_bounds(run).unwrap_or_default(), clip));
    }
    let mut all = cells_of(records.start);
    for record in records.start + 1..records.end {
        let next = cells_of(record);
        let both = all.union(next);
        if both.count() > (all.count() + next.count()).min(MOST_CELLS) {
            return (records.start..record, all);
        }
        all = both;
    }
    (records, all)
}
