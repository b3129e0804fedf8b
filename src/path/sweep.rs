//! From a boundary to patches that do not overlap.
//!
//! Along a row of pixels, each side that crosses it adds a ramp to the coverage, up or down, across
//! a fringe one pixel wide and centred on the side. The sum is linear between the ends of the ramps,
//! however near they lie, so slivers and sharp tips keep their true weight. While the ends keep
//! their order, the patch between two of them grows down through the rows.

use std::mem;
use std::ops::Range;

use glam::{IVec2, dvec2};

use super::boundary::to_pixels;
use super::contours::{Contours, sides};
use super::{Fault, Patch, within_limit};

/// The most crossings of a side with a row that one area may take.
const MAX_WORK: usize = 1 << 23;

#[derive(Clone, Copy)]
struct Side {
    top: f64,
    bottom: f64,
    /// At `top`.
    x: f64,
    slope: f64,
    /// 1 if the area lies to its right, and -1 if to its left.
    sign: f64,
    /// The index of the last strip that began with this side.
    strip: usize,
}

/// One end of a side's ramp.
#[derive(Clone, Copy)]
struct Knot {
    /// In the middle of the row.
    x: f64,
    slope: f64,
    /// What it adds to the rate at which coverage changes with x.
    bend: f64,
    /// What the ramp adds to the coverage in all.
    rise: f64,
    side: usize,
    /// Which of the side's ramps it ends.
    ramp: u8,
    is_start: bool,
    /// The side crosses the whole row.
    is_whole: bool,
}

/// The knots from one uncovered stretch of a row to the next, and the first row that had them.
/// Its patches all end together, so that they share whole edges and leave no crack.
struct Strip {
    knots: Range<usize>,
    /// None once a strip of the next row has taken over.
    top: Option<f64>,
}

#[derive(Default)]
struct Row {
    middle: f64,
    knots: Vec<Knot>,
    strips: Vec<Strip>,
}

#[derive(Default)]
pub(super) struct Sweep {
    sides: Vec<Side>,
    active: Vec<usize>,
    row: Row,
    above: Row,
    /// Pixels are wholly in or out, by their centres.
    is_hard: bool,
}

impl Sweep {
    pub fn run(
        &mut self,
        boundary: &Contours<IVec2>,
        is_hard: bool,
        patches: &mut Vec<Patch>,
    ) -> Result<(), Fault> {
        self.is_hard = is_hard;
        self.load(boundary);
        let (mut y, mut next, mut work) = (f64::NEG_INFINITY, 0, 0);
        loop {
            self.active.retain(|side| self.sides[*side].bottom > y);
            while self.sides.get(next).is_some_and(|side| side.top < y + 1.0) {
                self.active.push(next);
                next += 1;
            }
            self.find_knots(y);
            let arrival = self.sides.get(next).map_or(f64::INFINITY, |side| side.top.floor());
            y = self.find_strips(y, arrival, patches);
            work += self.active.len();
            within_limit(patches.len())?;
            if work > MAX_WORK {
                return Err(Fault::TooComplex);
            } else if y == f64::INFINITY {
                return Ok(());
            }
        }
    }

    fn load(&mut self, boundary: &Contours<IVec2>) {
        self.sides.clear();
        self.active.clear();
        self.row.strips.clear();
        let all = || boundary.iter().flat_map(|(points, _)| sides(points));
        let area: i128 = all().map(|[a, b]| i128::from(a.x + b.x) * i128::from(b.y - a.y)).sum();
        for [a, b] in all().map(|ends| ends.map(to_pixels)) {
            let sign = if (a.y > b.y) == (area > 0) { 1.0 } else { -1.0 };
            let (a, b) = if a.y < b.y { (a, b) } else { (b, a) };
            let [top, bottom] = [a.y, b.y].map(|y| if self.is_hard { (y - 0.5).ceil() } else { y });
            if top < bottom {
                let slope = (b.x - a.x) / (b.y - a.y);
                let x = a.x + slope * (top - a.y);
                self.sides.push(Side { top, bottom, x, slope, sign, strip: 0 });
            }
        }
        self.sides.sort_unstable_by(|a, b| a.top.total_cmp(&b.top));
    }

    fn find_knots(&mut self, y: f64) {
        mem::swap(&mut self.row, &mut self.above);
        self.row.middle = y + 0.5;
        self.row.knots.clear();
        for &side in &self.active {
            let Side { top, bottom, x, slope, sign, .. } = self.sides[side];
            let (from, to) = (top.max(y), bottom.min(y + 1.0));
            let (x, run) = (x + slope * (from.midpoint(to) - top), slope * (to - from));
            // With this width the pixels of each row or column sum to the true area.
            let width = if self.is_hard { 1.0 / 1024.0 } else { run.abs().max(1.0) };
            // Near the diagonal a pixel's coverage is an S curve, which two ramps follow closely.
            let apart = run.abs().min(1.0) * 0.27;
            let is_diagonal = !self.is_hard && (0.33..3.0).contains(&run.abs());
            let shifts: &[f64] = if is_diagonal { &[-apart, apart] } else { &[0.0] };
            let (rise, is_whole) = (sign * (to - from) / shifts.len() as f64, to - from == 1.0);
            for (ramp, shift) in (0..).zip(shifts) {
                let (x, bend) = (x + shift - width * 0.5, rise / width);
                let start = Knot { x, slope, bend, rise, side, ramp, is_start: true, is_whole };
                let end = Knot { x: x + width, bend: -bend, is_start: false, ..start };
                self.row.knots.extend([start, end]);
            }
        }
        self.row.knots.sort_unstable_by(|a, b| a.x.total_cmp(&b.x));
    }

    /// Continues or ends each strip of the row above, and gives the next row that may differ from
    /// this one. No side arrives before the row `arrival`.
    fn find_strips(&mut self, y: f64, arrival: f64, patches: &mut Vec<Patch>) -> f64 {
        let Self { sides, row, above, is_hard, .. } = self;
        row.strips.clear();
        let (mut first, mut ramps, mut level, mut is_steady) = (0, 0, 0.0, true);
        for (index, knot) in row.knots.iter().enumerate() {
            ramps += if knot.is_start { 1 } else { -1 };
            level += if knot.is_start { knot.rise } else { 0.0 };
            if ramps > 0 || level.abs() > 1e-6 {
                continue;
            }
            let range = mem::replace(&mut first, index + 1)..index + 1;
            let knots = &row.knots[range.clone()];
            let is_whole = knots.iter().all(|knot| knot.is_whole);
            if !(is_whole && keep_order(knots, -0.5) && keep_order(knots, 0.5)) {
                is_steady = false;
                emit_row(knots, y, *is_hard, patches);
                continue;
            }
            let known = mem::replace(&mut sides[knots[0].side].strip, row.strips.len());
            let name = |knot: &Knot| (knot.side, knot.ramp, knot.is_start);
            let same = above.strips.get_mut(known).filter(|strip| {
                above.knots[strip.knots.clone()].iter().map(name).eq(knots.iter().map(name))
            });
            let top = same.and_then(|strip| strip.top.take()).or(Some(y));
            row.strips.push(Strip { knots: range, top });
        }
        for strip in &above.strips {
            if let Some(top) = strip.top {
                emit_strip(
                    &above.knots[strip.knots.clone()],
                    above.middle,
                    [top, y],
                    *is_hard,
                    patches,
                );
            }
        }
        let event =
            row.knots.iter().map(|knot| sides[knot.side].bottom.floor()).fold(arrival, f64::min);
        match is_steady && keep_order(&row.knots, event - row.middle) {
            true => event.max(y + 1.0),
            false => y + 1.0,
        }
    }
}

/// Whether the knots are still in order `down` from the middle of their row.
fn keep_order(knots: &[Knot], down: f64) -> bool {
    knots.is_sorted_by_key(|knot| knot.x + knot.slope * down)
}

/// The x of each knot and the coverage there, `down` from the middle of their row.
fn profile(knots: &[Knot], down: f64, is_hard: bool) -> impl Iterator<Item = (f64, f32)> {
    let (mut last, mut rate, mut coverage) = (0.0, 0.0, 0.0);
    knots.iter().map(move |knot| {
        let x = knot.x + knot.slope * down;
        coverage += rate * (x - last);
        (last, rate) = (x, rate + knot.bend);
        (x, if is_hard { 1.0 } else { coverage.clamp(0.0, 1.0) as f32 })
    })
}

fn emit_strip(knots: &[Knot], middle: f64, rows: [f64; 2], is_hard: bool, out: &mut Vec<Patch>) {
    let [top, bottom] = rows.map(|y| profile(knots, y - middle, is_hard));
    emit(top.zip(bottom).map(|(top, bottom)| [top, bottom]), rows, out);
}

/// Of the knots between two pixel centres, only the first and the last can matter.
fn emit_row(knots: &[Knot], y: f64, is_hard: bool, out: &mut Vec<Patch>) {
    let gap = |index: usize| knots.get(index).map(|knot| (knot.x - 0.5).floor());
    let matters = |index: usize| index == 0 || gap(index - 1) != gap(index + 1);
    let posts = profile(knots, 0.0, is_hard).enumerate().filter(|(index, _)| matters(*index));
    emit(posts.map(|(_, post)| [post; 2]), [y, y + 1.0], out);
}

/// A patch between each two posts, which have an x and a coverage at `top` and at `bottom`.
fn emit(
    mut posts: impl Iterator<Item = [(f64, f32); 2]>,
    [top, bottom]: [f64; 2],
    out: &mut Vec<Patch>,
) {
    let Some(mut left) = posts.next() else { return };
    for right in posts {
        let corners = [(left[0], top), (right[0], top), (right[1], bottom), (left[1], bottom)];
        let coverage = corners.map(|((_, coverage), _)| coverage);
        let corners = corners.map(|((x, _), y)| dvec2(x, y).as_vec2());
        let has_width = corners[0] != corners[1] || corners[2] != corners[3];
        if has_width && coverage.iter().any(|coverage| *coverage > 1e-3) {
            out.push(Patch { corners, coverage });
        }
        left = right;
    }
}
