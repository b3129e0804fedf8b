//! Occlusion culling: drops or crops what a later opaque draw hides.
//!
//! It walks each pass from the last draw to the first, with a mask of the pixels that are covered so
//! far. A small record is replaced by a shorter one. A large one is drawn under a few scissors.

mod mask;
mod opaque;

use std::ops::Range;

use glam::Vec4;
use smallvec::SmallVec;

use self::mask::Mask;
use self::opaque::{OpaqueParts, SLACK, ink};
use super::plan::{Layout, Plan};
use super::trim::{self, Trimmer};
use crate::assets::Filter;
use crate::math::{PixelRect, edges};
use crate::stream::{
    Bordered, Clip, Command, External, FrameTexture, Geometry, Kind, Meta, Narrow, Options, Quad,
    Run, SegmentId, Shape, State, Stream,
};

// Costs, measured in the pixels that a laptop's GPU shades in the same time.
const INSTANCE: usize = 128;
/// The cost of a draw call that changes nothing but the scissor.
const SCISSOR: usize = 16 << 10;
/// The costs of testing a run, a record, and a record closely; and of covering a block on a record's rim.
const RUN: usize = 64;
const LOOK: usize = 32;
const CLOSE_LOOK: usize = 320;
const BLOCK: usize = 16;

/// A smaller record hides too few blocks to be worth covering.
const LEAST_OCCLUDER: f32 = 256.0;
/// A record with fewer pixels than this is kept or dropped whole, never cropped.
const LEAST_CUT: usize = 4 * INSTANCE;
/// A long run is split into stretches of this many records. Samples decide which are examined.
const STRETCH: usize = 256;
const SAMPLES: usize = 8;
/// After a search that cost more than it saved, this many frames of similar size skip the search.
const RESTING_FRAMES: u32 = 60;
/// A saving below this is not worth applying, and a cost below it does not pause the search.
const MIN_SAVING: usize = 4 << 10;

#[derive(Default)]
pub(super) struct Occlusion {
    mask: Mask,
    opaque: OpaqueParts,
    /// What is left of a pass, from the last run to the first.
    runs: Vec<Run>,
    /// Each step of the plan that has changed, with its new runs.
    changed: Vec<(usize, Range<usize>)>,
    // The totals of the current search.
    cost: usize,
    saved_pixels: usize,
    hidden_records: usize,
    /// The frames left without a search, and the commands of the frame that had the last.
    rest: (u32, usize),
}

impl Occlusion {
    /// Gives the passes of `plan` new runs, if that saves more than it costs to find them.
    pub fn cull(&mut self, stream: &mut Stream, plan: &mut Plan, trimmer: &mut Trimmer) {
        let (commands, (frames, judged)) = (stream.tally.commands, self.rest);
        self.rest.0 = frames.saturating_sub(1);
        if frames > 0 && commands.abs_diff(judged) <= judged / 8 {
            return;
        }
        (self.cost, self.saved_pixels, self.hidden_records) = (0, 0, 0);
        self.changed.clear();
        // A pass that is drawn in parts has little left to hide.
        for (index, step) in plan.passes.iter().enumerate().filter(|it| !it.1.keeps_pixels) {
            let (before, area) = (self.saved_pixels, stream.passes[step.pass].extent());
            self.mask.reset(area);
            self.runs.clear();
            // The runs after the last that hides anything stay as they are.
            let mut untouched = step.runs.clone();
            for index in step.runs.clone().rev() {
                if self.mask.is_empty() {
                    self.runs.clear();
                    untouched.start = index + 1;
                }
                self.visit(stream, stream.runs[index], trimmer);
            }
            if self.saved_pixels > before {
                let first = stream.runs.len();
                stream.runs.extend(self.runs.iter().rev());
                stream.runs.extend_from_within(untouched);
                self.changed.push((index, first..stream.runs.len()));
            }
        }
        let pays = self.saved_pixels + INSTANCE * self.hidden_records >= self.cost.max(MIN_SAVING);
        self.rest = (if pays || self.cost < MIN_SAVING { 0 } else { RESTING_FRAMES }, commands);
        if pays {
            self.changed.drain(..).for_each(|(step, runs)| plan.passes[step].runs = runs);
            (plan.saved_pixels, plan.hidden_records) = (self.saved_pixels, self.hidden_records);
            stream.note_needs();
        }
    }

    /// Makes the next frame search for occlusion, whatever the last search found.
    pub fn end_rest(&mut self) {
        self.rest.0 = 0;
    }

    #[inline]
    fn visit(&mut self, stream: &mut Stream, run: Run, trimmer: &mut Trimmer) {
        let state = stream.state(run.state);
        // LCD glyphs that touch must stay in one run.
        let can_lose = !state.is_displaced() && !state.ink.is_lcd_blended();
        let (clip, reach) = (state.clip.rect.edges(), opaque::reach(stream, state));
        let (mut rest, after) = (run.records(), self.runs.len());
        while !rest.is_empty() {
            let stretch = rest.end.saturating_sub(STRETCH).max(rest.start)..rest.end;
            rest.end = stretch.start;
            let may_hide = reach.filter(|_| self.may_hide(stream, &run, stretch.clone()));
            let may_lose = can_lose && !self.mask.is_empty();
            self.cost += RUN;
            if may_hide.is_none()
                && !(may_lose && self.may_lose(stream, &run, stretch.clone(), clip))
            {
                self.keep(run, stretch, after);
                continue;
            } else if may_hide.is_none() && self.cut_line(stream, run, stretch.clone(), after) {
                continue;
            }
            self.cost += LOOK * stretch.len();
            for record in stretch.rev() {
                let ink = ink(stream.bounds(&run, record), clip);
                let [any, all] = if can_lose && !self.mask.is_empty() {
                    self.mask.hides(ink)
                } else {
                    [false; 2]
                };
                if all {
                    self.leave_out(stream, &run, record..record + 1);
                    continue;
                } else if !any || ink.area() < LEAST_CUT {
                    self.keep(run, record..record + 1, after);
                } else if !self.cut(stream, run, record, after, trimmer) {
                    continue;
                }
                if let Some(reach) = may_hide {
                    self.cover(stream, &run, record, reach);
                }
            }
        }
    }

    /// Whether some samples of `records` are large and opaque.
    #[inline]
    fn may_hide(&mut self, stream: &Stream, run: &Run, records: Range<usize>) -> bool {
        let texture = run.texture.map(|id| &stream.textures[id]);
        if run.command != Command::Rect {
            return samples(records).any(|it| area(stream.bounds(run, it)) >= LEAST_OCCLUDER);
        }
        let narrows = stream.arenas.narrows_in(run.segment);
        let large = samples(records).map(|it| narrows[it]);
        let mut large = large.filter(|it| it.area() >= LEAST_OCCLUDER);
        large.any(|it| self.opaque.narrow(it, texture, 0.0).is_some_and(is_worth_covering))
    }

    /// Whether enough of some samples of `records` is hidden.
    #[inline]
    fn may_lose(&self, stream: &Stream, run: &Run, records: Range<usize>, clip: Vec4) -> bool {
        let mut wanted = LOOK * samples(records.clone()).len();
        samples(records).any(|record| {
            let ink = ink(stream.bounds(run, record), clip);
            let [any, all] = self.mask.hides(ink);
            wanted = wanted
                .saturating_sub(usize::from(all) * INSTANCE + usize::from(any) * ink.area() / 2);
            wanted == 0
        })
    }

    /// If `records` lie in a row, as a line of text does, drops the hidden ones at both ends and
    /// returns true. That takes one query of the mask.
    #[inline]
    fn cut_line(&mut self, stream: &Stream, run: Run, records: Range<usize>, after: usize) -> bool {
        const TALLEST: f32 = 64.0;
        let ends = [records.start, records.end - 1].map(|it| stream.bounds(&run, it));
        if records.len() < SAMPLES || edges::size(edges::union(ends[0], ends[1])).y > TALLEST {
            return false;
        }
        let all = Run { first: records.start as u32, count: records.len() as u32, ..run };
        let bounds = stream.run_bounds(&all).filter(|it| edges::size(*it).y <= TALLEST);
        let Some(ink) = bounds.map(|it| ink(it, stream.state(run.state).clip.rect.edges())) else {
            return false;
        };
        let mut kept = records.end..records.end;
        if let Some(shown) = self.mask.shown(ink).map(PixelRect::edges) {
            let shows = |record: &usize| edges::meet(stream.bounds(&run, *record), shown);
            kept.start = records.clone().find(shows).unwrap_or(records.end);
            kept.end = kept.clone().rfind(shows).map_or(kept.start, |last| last + 1);
        }
        self.cost += CLOSE_LOOK + LOOK / 2 * records.len();
        self.leave_out(stream, &run, records.start..kept.start);
        self.leave_out(stream, &run, kept.end..records.end);
        if !kept.is_empty() {
            self.keep(run, kept, after);
        }
        true
    }

    #[inline]
    fn leave_out(&mut self, stream: &Stream, run: &Run, records: Range<usize>) {
        if !records.is_empty() {
            self.hidden_records += records.len();
            let first = stream.shaded_pixels(run, records.start..records.start + 1) as usize;
            self.saved_pixels += (1 + first) * records.len();
        }
    }

    /// Keeps `records` of `run`, whose pieces begin at the index `after`.
    #[inline]
    fn keep(&mut self, run: Run, records: Range<usize>, after: usize) {
        let (first, count) = (records.start as u32, records.len() as u32);
        let follows = |it: &&mut Run| {
            (it.first, it.segment, it.state) == (first + count, run.segment, run.state)
        };
        match self.runs[after..].last_mut().filter(follows) {
            Some(next) => (next.first, next.count) = (first, next.count + count),
            None => self.runs.push(Run { first, count, ..run }),
        }
    }

    /// Keeps what shows of one record. False if nothing does.
    #[inline(never)]
    fn cut(
        &mut self,
        stream: &mut Stream,
        run: Run,
        record: usize,
        after: usize,
        trimmer: &mut Trimmer,
    ) -> bool {
        self.cost += CLOSE_LOOK;
        let (state, texture) =
            (stream.state(run.state), run.texture.map(|id| &stream.textures[id]));
        let narrow = (run.command == Command::Rect).then(|| {
            let whole = stream.arenas.narrows_in(run.segment)[record];
            let texture = texture.filter(|it| {
                trimmer.is_large(&whole)
                    && trim::has_transparent_texels(it)
                    && state.ignores_clear_texels()
            });
            texture.and_then(|it| trimmer.narrows(it)(&whole)).map_or(whole, Narrow::from)
        });
        let bounds = narrow.map_or_else(|| stream.bounds(&run, record), |it| it.bounds());
        let ink = ink(bounds, state.clip.rect.edges());
        let Some(shown) = self.mask.shown(ink) else {
            self.leave_out(stream, &run, record..record + 1);
            return false;
        };

        let shorter = narrow.filter(|_| shown.area() + INSTANCE < ink.area());
        let shorter = shorter.and_then(|it| shortened(it, shown, state, texture));
        let left = shorter.map_or(ink, |it| self::ink(it.bounds(), ink.edges())).area();
        if left > 2 * SCISSOR {
            let mut pieces = SmallVec::new();
            self.mask.split(shown, SCISSOR, &mut pieces);
            // Each piece costs its instances again. A thin line gains nothing.
            let instances = if run.command == Command::External {
                stream.externals[record].geometry.instances()
            } else {
                1
            };
            let price = pieces.len() * SCISSOR + (pieces.len() - 1) * instances * INSTANCE;
            let (pixels, in_pieces) = (
                stream.shaded_pixels(&run, record..record + 1),
                pieces.iter().map(|it| it.area()).sum::<usize>(),
            );
            let share =
                |saved: usize| (saved as f32 * (pixels / ink.area() as f32).min(1.0)) as usize;
            if share(left.saturating_sub(in_pieces)) > price && !stream.is_full() {
                let whole = *state;
                for rect in pieces {
                    let cut = State {
                        clip: Clip { rect, ..whole.clip },
                        needs_own_scissor: true,
                        ..whole
                    };
                    let state = stream.states.add(cut);
                    self.runs.push(Run { state, first: record as u32, count: 1, ..run });
                }
                self.saved_pixels += share(ink.area() - in_pieces);
                return true;
            }
        }
        match shorter.filter(|_| left < ink.area()) {
            Some(shorter) => {
                let first = stream.arenas.narrows.len() as u32;
                stream.arenas.narrows.push(shorter);
                self.runs.push(Run { first, count: 1, segment: SegmentId::OWN, ..run });
                self.saved_pixels += ink.area() - left;
            }
            None => self.keep(run, record..record + 1, after),
        }
        true
    }

    /// Covers what one record makes opaque within `reach`.
    #[inline]
    fn cover(&mut self, stream: &Stream, run: &Run, record: usize, reach: PixelRect) {
        let (texture, arenas) = (run.texture.map(|id| &stream.textures[id]), &stream.arenas);
        let opaque = match run.command {
            Command::Rect => {
                self.opaque.narrow(arenas.narrows_in(run.segment)[record], texture, SLACK)
            }
            Command::External => {
                return self.cover_picture(stream, &stream.externals[record], reach);
            }
            _ => self.opaque.wide(arenas.wides_in(run.segment)[record], texture),
        };
        self.add(opaque, reach);
    }

    /// Covers what the sprites of a picture, such as the tiles of a map, make opaque within `reach`.
    fn cover_picture(&mut self, stream: &Stream, picture: &External, reach: PixelRect) {
        let External { geometry, placement, textures, .. } = picture;
        let Geometry::Records { records, range, features } = geometry else { return };
        let is_plain = placement.tint.w >= 1.0 && placement.flags == 0;
        if !is_plain
            || placement.transform.zoom.is_none()
            || Layout::of(*features) != Layout::Narrow
        {
            return;
        }
        // The GPU may round a large translation differently.
        let slack =
            SLACK + placement.transform.affine.translation.abs().max_element() * f32::EPSILON * 2.0;
        self.cost += LOOK * range.len();
        for record in &bytemuck::cast_slice::<_, Narrow>(&records.words)[range.clone()] {
            let mut placed = *record;
            placed.rect = placement.transform.zoomed(record.rect.into()).into();
            if record.meta.is(Kind::Sprite)
                && edges::meet(edges::ordered(placed.rect.into()), reach.edges())
            {
                let texture = textures.get(record.meta.slot()).map(|id| &stream.textures[*id]);
                let opaque = self.opaque.narrow(placed, texture, slack);
                self.add(opaque, reach);
            }
        }
    }

    #[inline]
    fn add(&mut self, opaque: Option<PixelRect>, reach: PixelRect) {
        if let Some(rect) = opaque.map(|it| it.intersect(reach)).filter(|it| !it.is_empty()) {
            self.cost += CLOSE_LOOK + BLOCK * self.mask.cover(rect);
        }
    }
}

/// The records to sample: the first, which is often a background, and some of the rest.
#[inline]
fn samples(records: Range<usize>) -> impl ExactSizeIterator<Item = usize> {
    let step = records.len() / SAMPLES + 1;
    records.step_by(step)
}

#[inline]
fn area(bounds: Vec4) -> f32 {
    edges::size(bounds).element_product().abs()
}

fn is_worth_covering(opaque: PixelRect) -> bool {
    // Hard edges may leave a tile a row and a column short.
    !opaque.is_empty()
        && ((opaque.width() + 1) as f32 * (opaque.height() + 1) as f32) >= LEAST_OCCLUDER
}

/// A record that looks the same in `shown` and reaches little farther, if one can be made.
#[inline]
fn shortened(
    mut record: Narrow,
    shown: PixelRect,
    state: &State,
    texture: Option<&FrameTexture>,
) -> Option<Narrow> {
    (record.meta.number() == 0 && state.material.is_none()).then_some(())?;
    let margin = match record.meta.kind() {
        Kind::Solid => 0.0,
        Kind::Box => record.get::<Shape>().radius.get() + record.get::<Shape>().stroke.get() + 2.0,
        Kind::BorderedBox => {
            let Bordered { radius, border, .. } = record.get();
            (f32::from(radius) + f32::from(border)) / 256.0 + 2.0
        }
        Kind::Sprite | Kind::Silhouette => {
            let (quad, sampler) = (record.get::<Quad>(), texture?.sampler);
            // At any other scale, rounding could move the line between two texels by a pixel.
            let is_nearest =
                record.meta.has(Meta::NEAREST) || state.options.has(Options::PIXEL_ART);
            let is_whole = || (quad.scale() - quad.scale().round()).abs().max_element() < 1e-4;
            let is_exact = !is_nearest || sampler.filter == Filter::Sharp || is_whole();
            return (is_exact && !sampler.mipmaps)
                .then(|| quad.cut_to(quad.part(quad.texels_in(shown))).into());
        }
        _ => return None,
    };
    let kept = edges::grow(shown.edges(), margin);
    record.rect = Vec4::from(record.rect)
        .max(glam::Vec4Swizzles::xyxy(kept))
        .min(glam::Vec4Swizzles::zwzw(kept))
        .into();
    Some(record)
}
