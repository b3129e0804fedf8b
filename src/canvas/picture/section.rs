//! Consecutive draws of a picture that share their scope.
//!
//! A section can always be *issued*: drawn on a canvas as its calls would be. To save that work it is
//! *baked*: issued once on a spare canvas, whose planned batches are then kept.

use std::ops::Range;
use std::sync::Mutex;

use glam::{Affine2, Vec4, Vec4Swizzles};

use super::bake::{BakeCache, Dependence};
use super::place::FixedRun;
use super::recorder::{DeferredDraw, FittedCall};
use crate::canvas::grid::is_circle;
use crate::canvas::{Canvas, Scope};
use crate::math::{Color, edges};
use crate::platform::sync;
use crate::report::CallSite;
use crate::stream::{Kind, Narrow, RecordFeatures, Run, Shape, Stream, Wide};

/// Issuing this many records costs about as much as a draw call of their own.
const SMALL: usize = 128;

enum Part {
    /// A range of the section's narrow or wide records.
    Fixed(FixedRun, Range<usize>),
    /// With the transform from its coordinates to the picture's.
    Call(Affine2, DeferredDraw),
}

#[derive(Default)]
pub(super) struct Section {
    /// Each with a box around it.
    parts: Vec<(Vec4, Part)>,
    narrows: Vec<Narrow>,
    wides: Vec<Wide>,
    bounds: Vec4,
    /// About how many records its deferred calls make. It is 0 only if it has none.
    deferred_records: usize,
    /// It may have a box or a line, which a fractional scale fits to the device's pixels.
    has_boxes: bool,
    bakes: Mutex<BakeCache>,
}

impl Section {
    /// One of fixed records.
    pub fn of_runs(stream: &Stream, runs: &[Run]) -> Self {
        let mut section = Self::default();
        for run in runs {
            let first =
                if run.command.is_wide() { section.wides.len() } else { section.narrows.len() };
            match run.command.is_wide() {
                true => section
                    .wides
                    .extend_from_slice(&stream.arenas.wides_in(run.segment)[run.records()]),
                false => section
                    .narrows
                    .extend_from_slice(&stream.arenas.narrows_in(run.segment)[run.records()]),
            }
            section.has_boxes |= run.features.has(RecordFeatures::BOX)
                && section.narrows.get(first..).is_some_and(|all| all.iter().any(may_be_fitted));
            let part = Part::Fixed(FixedRun::of(stream, run), first..first + run.count as usize);
            section.push(stream.run_bounds(run).unwrap_or_default(), part);
        }
        section
    }

    /// A section of one deferred call, which draws under `transform`.
    pub fn of_call(transform: Affine2, call: FittedCall) -> Self {
        let FittedCall { bounds, records, is_box, draw } = call;
        let corners = edges::corners(bounds).map(|corner| transform.transform_point2(corner));
        // An impossible call must not be culled, or it would not be reported.
        let is_valid = corners.iter().all(|corner| corner.is_finite());
        let bounds =
            if is_valid { edges::around(corners) } else { edges::grow(Vec4::ZERO, f32::INFINITY) };
        let mut section = Self { deferred_records: records, has_boxes: is_box, ..Self::default() };
        section.push(bounds, Part::Call(transform, draw));
        section
    }

    pub fn append(&mut self, next: Self) {
        for (bounds, mut part) in next.parts {
            if let Part::Fixed(run, records) = &mut part {
                let before = if run.is_wide() { self.wides.len() } else { self.narrows.len() };
                *records = before + records.start..before + records.end;
            }
            self.push(bounds, part);
        }
        self.narrows.extend(next.narrows);
        self.wides.extend(next.wides);
        self.deferred_records += next.deferred_records;
        self.has_boxes |= next.has_boxes;
    }

    fn push(&mut self, bounds: Vec4, part: Part) {
        self.bounds =
            if self.parts.is_empty() { bounds } else { edges::union(self.bounds, bounds) };
        self.parts.push((bounds, part));
    }

    /// Draws it under the transform of `canvas`, in the cheapest way. `is_crowded` if its picture
    /// has many items.
    pub fn draw(&self, canvas: &mut Canvas, tint: Color, is_crowded: bool, site: CallSite) {
        if canvas.scope.state.clip.rect.is_empty() || is_outside(self.bounds, view(&canvas.scope)) {
            return canvas.cull();
        }
        let was_faded = std::mem::replace(&mut canvas.scope.is_faded, tint.a < 1.0);
        let mut bakes = sync::lock(&self.bakes);
        let is_repeated = bakes.is_repeated(canvas.stream().frame_id());
        let is_small = self.narrows.len() + self.wides.len() + self.deferred_records < SMALL;
        let state = canvas.scope.state;
        let is_drawn_twice = canvas.stream().fills_behind(&state);
        let issue = |canvas: &mut Canvas| self.issue(canvas, site);
        let is_fitted = self.has_boxes && canvas.scope.box_zoom().is_some();
        let needs = match self.deferred_records {
            _ if is_fitted => Dependence::LogicalPixels,
            0 => Dependence::None,
            _ => Dependence::DevicePixels,
        };
        let is_worth = !(is_small && (is_crowded || is_repeated) || is_drawn_twice);
        let bake = is_worth.then(|| bakes.get(canvas, needs, issue)).flatten();
        drop(bakes);
        match bake {
            Some(bake) => bake.draw(canvas, tint, site),
            None => {
                let first = canvas.stream().arenas.lengths();
                self.issue(canvas, site);
                canvas.stream().arenas.tint_from(first, tint);
            }
        }
        canvas.scope.is_faded = was_faded;
    }

    /// Makes those of its draws that may be in view, as the program would have.
    pub fn issue(&self, canvas: &mut Canvas, site: CallSite) {
        // The charge ends the work of nested pictures that are out of view.
        if !canvas.stream().charge(self.parts.len(), site) {
            return;
        }
        let view = view(&canvas.scope);
        for (bounds, part) in &self.parts {
            match part {
                Part::Fixed(_, records) if is_outside(*bounds, view) => {
                    canvas.stream().tally.culled += records.len()
                }
                Part::Call(..) if is_outside(*bounds, view) => canvas.stream().tally.culled += 1,
                Part::Fixed(run, records) if run.is_wide() => {
                    run.place_wides(canvas, &self.wides[records.clone()])
                }
                Part::Fixed(run, records) => {
                    run.place_narrows(canvas, &self.narrows[records.clone()])
                }
                Part::Call(local, draw) if *local == Affine2::IDENTITY => draw(canvas),
                Part::Call(local, draw) => draw(canvas.transform(*local)),
            }
        }
    }
}

/// False for circles, and for lines that are neither level nor upright.
fn may_be_fitted(record: &Narrow) -> bool {
    let size = edges::size(record.rect.into());
    match record.meta.kind() {
        Kind::Line => size.x == 0.0 || size.y == 0.0,
        Kind::Box => !is_circle(size, record.get::<Shape>().radius.get()),
        _ => true,
    }
}

/// What can be seen, in the picture's coordinates, with room for fringes and hairlines.
fn view(scope: &Scope) -> Vec4 {
    scope.visible_under(&scope.transform, 3.0 + scope.scale)
}

/// False if either box holds a NaN.
fn is_outside(bounds: Vec4, view: Vec4) -> bool {
    edges::between(bounds.xy(), view.xy()).cmpgt(edges::between(view.zw(), bounds.zw())).any()
}
