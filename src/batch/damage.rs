//! Finds where a frame differs from the last, and cuts its runs down to that.
//!
//! Each tile of the view has a hash of the records that touch it, in their order.

use smallvec::SmallVec;

use super::fingerprint::{Fingerprints, hash};
use super::plan::{Plan, PlannedPass};
use crate::math::{Blend, PixelRect};
use crate::stream::{Clip, Command, Kind, Meta, PassId, Quad, RecordFeatures, Run, State, Stream};

/// Smaller tiles redraw less, and take longer to hash.
const TILE: i32 = 16;
/// The most damage rectangles. Each takes a walk over the runs, so any more are joined to the nearest.
const MOST_RECTS: usize = 4;

#[derive(Default)]
pub(super) struct Damage {
    prints: Fingerprints,
    tiles: Vec<u64>,
    /// The view's size and tiles in the last frame.
    last: ([u32; 2], Vec<u64>),
    rects: Vec<PixelRect>,
    runs: Vec<Run>,
}

impl Damage {
    /// Leaves in `stream` and its scheduled `plan` only what turns the last frame into this one.
    pub fn trim(&mut self, stream: &mut Stream, plan: &mut Plan) {
        let Some((view, others)) =
            plan.passes.split_last_mut().filter(|(it, _)| it.pass == PassId::VIEW)
        else {
            return;
        };
        self.prints.begin_frame(stream);
        for step in others.iter_mut() {
            step.is_idle = self.prints.add_pass(stream, step.pass, &stream.runs[step.runs.clone()]);
        }
        self.hash_tiles(stream, view);
        let is_comparable = std::mem::replace(&mut self.last.0, stream.pixels()) == stream.pixels();
        if is_comparable {
            self.find_rects(stream.pixels());
        }
        std::mem::swap(&mut self.tiles, &mut self.last.1);

        for step in others {
            let is_in_view = stream.passes[step.pass].root == PassId::VIEW;
            step.is_idle |= is_comparable && self.rects.is_empty() && is_in_view;
            if step.is_idle {
                step.runs = 0..0;
            }
        }
        let area = self.rects.iter().map(|rect| rect.area()).sum();
        if is_comparable && area < plan.redrawn_pixels * 3 / 4 && self.cut_runs(stream, view) {
            (view.keeps_pixels, plan.redrawn_pixels) = (true, area);
        }
    }

    fn hash_tiles(&mut self, stream: &Stream, view: &PlannedPass) {
        let [columns, rows] = stream.pixels().map(|side| side.div_ceil(TILE as u32) as usize);
        let background = stream.passes[PassId::VIEW].background.map(|color| color.to_rgba8());
        self.tiles.clear();
        self.tiles.resize(columns * rows, hash(background));
        for run in &stream.runs[view.runs.clone()] {
            let state = self.prints.of_run(stream, run);
            for record in run.records() {
                let Some(ink) = stream.ink(run, record) else { continue };
                let print = self.prints.of_record(stream, run, state, record);
                let [x0, y0, x1, y1] =
                    [ink.x0, ink.y0, ink.x1 - 1, ink.y1 - 1].map(|edge| (edge / TILE) as usize);
                for row in y0..=y1 {
                    for tile in &mut self.tiles[row * columns + x0..=row * columns + x1] {
                        *tile = hash((*tile, print));
                    }
                }
            }
        }
    }

    /// Finds the damage rectangles: bounding boxes of the changed tiles, stacked vertically.
    fn find_rects(&mut self, pixels: [u32; 2]) {
        self.rects.clear();
        let columns = pixels[0].div_ceil(TILE as u32) as usize;
        for (y, (now, last)) in
            (0..).zip(self.tiles.chunks(columns).zip(self.last.1.chunks(columns)))
        {
            let mut changed = (0..columns as i32).filter(|x| now[*x as usize] != last[*x as usize]);
            let Some(first) = changed.next() else { continue };
            let end = changed.next_back().unwrap_or(first) + 1;
            let row =
                PixelRect { x0: first * TILE, y0: y * TILE, x1: end * TILE, y1: (y + 1) * TILE };
            self.rects.push(row.intersect(PixelRect::of_size(pixels)));
        }
        // Joins the two neighbours that waste least, while that is nothing or there are too many.
        let waste =
            |pair: &[PixelRect]| pair[0].union(pair[1]).area() - pair[0].area() - pair[1].area();
        while let Some((waste, index)) = self.rects.windows(2).map(waste).zip(0..).min()
            && (waste == 0 || self.rects.len() > MOST_RECTS)
        {
            let next = self.rects.remove(index + 1);
            self.rects[index] = self.rects[index].union(next);
        }
    }

    /// Gives the view, for each rectangle, a run that clears it and the records that reach into it.
    /// False, with the view as it was, if the frame has no room for that.
    fn cut_runs(&mut self, stream: &mut Stream, view: &mut PlannedPass) -> bool {
        self.runs.clear();
        let view_pass = &stream.passes[PassId::VIEW];
        let (color, site) = (view_pass.background.unwrap_or_default().to_rgba8(), view_pass.site);
        for &rect in &self.rects {
            // The normal blend needs no program of its own.
            let blend = if color[3] == 255 { Blend::Normal } else { Blend::Replace };
            let Some(state) = stream.intern(State { blend, ..State::root(PassId::VIEW, rect) })
            else {
                return false;
            };
            let first = stream.arenas.narrows.len();
            stream
                .arenas
                .narrows
                .push(Quad::solid(rect.edges(), color, Meta::new(Kind::Solid)).into());
            self.runs.push(Run::single(state, (Command::Rect, RecordFeatures::SOLID), first, site));

            for index in view.runs.clone() {
                let (run, whole) = (stream.runs[index], *stream.state(stream.runs[index].state));
                let reaches = |record: &usize| {
                    stream.ink(&run, *record).is_some_and(|ink| !ink.intersect(rect).is_empty())
                };
                let mut pieces = SmallVec::<[std::ops::Range<usize>; 16]>::new();
                for record in run.records().filter(reaches) {
                    let is_full = pieces.len() == pieces.inline_size();
                    match pieces.last_mut() {
                        Some(last) if last.end == record || is_full => last.end = record + 1,
                        // LCD glyphs that touch must stay in one run.
                        _ if whole.ink.is_lcd_blended() => {
                            pieces.push(run.records());
                            break;
                        }
                        _ => pieces.push(record..record + 1),
                    }
                }
                if pieces.is_empty() {
                    continue;
                }
                let clip = Clip { rect: whole.clip.rect.intersect(rect), ..whole.clip };
                let Some(state) = stream.intern(State { clip, ..whole }) else { return false };
                let piece = |records: std::ops::Range<usize>| Run {
                    state,
                    first: records.start as u32,
                    count: records.len() as u32,
                    ..run
                };
                self.runs.extend(pieces.into_iter().map(piece));
            }
        }
        stream.runs.truncate(view.runs.start);
        stream.runs.extend_from_slice(&self.runs);
        view.runs.end = stream.runs.len();
        true
    }
}
