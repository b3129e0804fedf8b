//! Cuts a stroke that meets itself into upright boxes of whole pixels, each with the steps of the
//! pen that can reach it.
//!
//! A step is one word: the way across and the way down, each in 15 bits of 1/256 pixel, with a flag
//! above it. `stroke_coverage` in `shaders/cell.glsl` follows them.

use std::ops::Range;

use glam::{IVec2, Vec2, Vec4, Vec4Swizzles};

use super::line::{Line, Pen};
use super::{Fault, LineJoin, MAX_SHADING, PointPages, within_limit};
use crate::math::edges;

const UNITS: f32 = 256.0;
/// The longest step, along either axis.
const LONGEST: i32 = (1 << 14) - 2;
/// The step draws no line. It ends the last with a cap.
const MOVES: u32 = 1 << 15;
/// On a line: it begins with a round join. On a move: there is no cap, and the next line is joined
/// to it as if it were one.
const MARKED: u32 = 1 << 31;

/// A slanted line is divided until its box has no more pixels than this, which keeps its cells thin.
const LARGEST_BOX: f32 = 256.0;
/// A strip is divided across if its pixels times its steps are more than this. Fewer spare the GPU
/// more shading, and make more instances.
const MOST_SHADING: f32 = 1024.0;
/// A cell takes up to this many steps that cannot reach it, rather than move the pen past them.
const LONGEST_GAP: u32 = 3;

pub(crate) struct StrokeCell {
    pub rect: Vec4,
    /// Where the pen starts, from the corner.
    pub start: Vec2,
    pub words: Range<u32>,
}

#[derive(Default)]
pub(crate) struct StrokeCells {
    pub cells: Vec<StrokeCell>,
    /// The steps of the whole line, and then those of each cell that needs several parts of it.
    pub words: Vec<u32>,
    /// For each step of the line, where it starts, and the pixels that it and the join at its end
    /// can reach, as a box that is folded.
    starts: Vec<IVec2>,
    boxes: Vec<Vec4>,
    strips: [Vec<Strip>; 2],
    parts: Vec<StepRange>,
    shading: f32,
}

/// Consecutive steps.
#[derive(Clone, Copy)]
struct StepRange {
    start: u32,
    end: u32,
    /// The index of the one before it in its strip; 0 for none.
    previous: u32,
}

#[derive(Clone, Copy)]
struct Strip {
    /// Around its steps, with the right and the bottom negated. It may reach past the strip.
    extent: Vec4,
    latest: StepRange,
    steps: u32,
}

/// Negates a box's right and bottom, so that a union is one minimum.
const FOLD: Vec4 = Vec4::new(1.0, 1.0, -1.0, -1.0);

impl Strip {
    const EMPTY: Self = Self {
        extent: Vec4::INFINITY,
        latest: StepRange { start: 0, end: 0, previous: 0 },
        steps: 0,
    };
}

impl StrokeCells {
    /// Cuts the stroke along `line`, as far as it lies in `clip`.
    pub(super) fn cut(&mut self, line: &mut Line, pen: &Pen, clip: Vec4) -> Result<(), Fault> {
        let longest = (LONGEST - 1) as f32 / UNITS;
        line.divide(|Vec2 { x, y }| {
            match (x * y <= LARGEST_BOX) & (x < longest) & (y < longest) {
                true => 0,
                false => (x * y / LARGEST_BOX).sqrt().max(x.max(y) / longest) as usize,
            }
        })?;
        self.cells.clear();
        self.words.clear();
        self.starts.clear();
        self.boxes.clear();
        self.shading = 0.0;
        for (points, is_closed) in &line.chains {
            self.add_chain(line, points.clone(), *is_closed, pen)?;
        }

        let (mut extent, mut sizes, mut lines) = (Vec4::INFINITY, Vec4::ZERO, 0.0);
        for reach in self.boxes.iter().filter(|reach| reach.x.is_finite()) {
            (extent, sizes, lines) =
                (extent.min(*reach), sizes + (*reach + reach.zwxy()), lines + 1.0);
        }
        // Strips as wide as a step's box hold each step about twice. A GPU shades four pixels at once.
        let widths = ((-sizes.xy() / lines / 4.0).round() * 4.0).max(Vec2::splat(4.0));
        let (area, axis) = (extent.max(clip * FOLD) * FOLD, widths.min_position());
        if edges::size(area).min_element() <= 0.0 {
            return Ok(());
        }

        self.parts.clear();
        self.parts.push(Strip::EMPTY.latest);
        let all = StepRange { start: 0, end: self.boxes.len() as u32, previous: 0 };
        let [mut strips, mut crosswise] = std::mem::take(&mut self.strips);
        let outcome = self.divide(all, area, axis, widths[axis], &mut strips).try_for_each(
            |(strip, rect)| {
                if edges::size(rect).element_product() * strip.steps as f32 <= MOST_SHADING {
                    return self.add_cell(strip.latest, rect);
                }
                let kept = self.parts.len();
                let outcome = self
                    .divide(strip.latest, rect, 1 - axis, widths[1 - axis], &mut crosswise)
                    .try_for_each(|(cell, rect)| self.add_cell(cell.latest, rect));
                self.parts.truncate(kept);
                outcome
            },
        );
        self.strips = [strips, crosswise];
        outcome
    }

    fn add_chain(
        &mut self,
        line: &Line,
        range: Range<usize>,
        is_closed: bool,
        pen: &Pen,
    ) -> Result<(), Fault> {
        let points = &line.points[range.clone()];
        let at = units(points[0]);
        // A closed chain comes by way of its last segment, so that it starts with a join.
        let arrival = is_closed.then(|| shortened(at - units(points[points.len() - 2])));
        let from = at - arrival.unwrap_or_default();
        if let Some((start, last)) = self.starts.last().zip(self.words.last()) {
            let mut pen = *start + stride_of(*last);
            for word in moves(pen, from) {
                self.add_step(word, pen, Vec4::INFINITY);
                pen += stride_of(word);
            }
        }
        let first = self.words.len();
        if let Some(stride) = arrival {
            self.add_step(word(stride, MOVES | MARKED), from, Vec4::INFINITY);
        }

        let (first_line, reach) = (self.words.len(), pen.reach());
        let folded = |point: Vec2| edges::between(point, point) * FOLD;
        self.starts.extend(points.iter().map(|point| units(*point)));
        self.words
            .extend(self.starts[first_line..].windows(2).map(|pair| word(pair[1] - pair[0], 0)));
        self.boxes
            .extend(points.windows(2).map(|pair| folded(pair[0]).min(folded(pair[1])) - reach));
        // A closed chain repeats its first line with no ink, for the sake of the last join.
        self.words.push(if is_closed { self.words[first_line] } else { word(IVec2::ZERO, MOVES) });
        self.boxes.push(Vec4::INFINITY);
        within_limit(self.words.len())?;

        // Each join belongs to the box of the line before it, and to the word of the one after.
        let (mut before, is_pointed) =
            ((points[1] - points[0]).normalize(), pen.miter_limit() > 1.0);
        let mut join =
            |point: Vec2, next: Vec2, index: usize, reached: &mut Vec4, word: &mut u32| {
                let onward = (next - point).normalize();
                let cosine = before.dot(onward);
                match pen.join(cosine, line.is_smooth(index)) {
                    LineJoin::Miter if is_pointed => {
                        let outward = (reach / (1.0 + cosine)).copysign(onward.perp_dot(before));
                        *reached = reached.min(folded(point + (before + onward).perp() * outward));
                    }
                    LineJoin::Bevel => {}
                    _ => *word |= MARKED,
                }
                before = onward;
            };
        let steps = self.boxes[first_line..].iter_mut().zip(&mut self.words[first_line + 1..]);
        for ((pair, index), (reached, word)) in
            points[1..].windows(2).zip(range.start + 1..range.end).zip(steps)
        {
            join(pair[0], pair[1], index, reached, word);
        }
        if is_closed {
            let last = self.words.len() - 1;
            join(
                points[0],
                points[1],
                range.end - 1,
                &mut self.boxes[last - 1],
                &mut self.words[last],
            );
            self.words[first_line] = self.words[last];
            // The step that comes to the start reaches the first line's pixels, and the join's.
            let corner = self.boxes[last - 1].max(folded(points[0]) - reach * pen.miter_limit());
            self.boxes[first] = self.boxes[first_line].min(corner);
        }
        // Adding 1.5 × 2^23 rounds, which leaves the pixels whose centres lie in a box.
        self.boxes[first..]
            .iter_mut()
            .for_each(|reach| *reach = (*reach + 12_582_912.0) - 12_582_912.0);
        Ok(())
    }

    fn add_step(&mut self, word: u32, start: IVec2, reach: Vec4) {
        self.words.push(word);
        self.starts.push(start);
        self.boxes.push(reach);
    }

    /// Sorts the steps of `part` and those before it into the strips of `area` that lie along
    /// `axis`. Gives each strip that has any, with its box.
    fn divide<'a>(
        &mut self,
        mut part: StepRange,
        area: Vec4,
        axis: usize,
        width: f32,
        strips: &'a mut Vec<Strip>,
    ) -> impl Iterator<Item = (Strip, Vec4)> + use<'a> {
        let (origin, folded) = ((area[axis] / width).floor() * width, area * FOLD);
        strips.clear();
        strips.resize(((area[axis + 2] - origin) / width).ceil() as usize, Strip::EMPTY);
        // From a box to the strips of its first and last pixels.
        let (scale, shift) = (FOLD / width, (FOLD * 0.5 - origin) / width - 0.5);
        while part.end > 0 {
            for (step, reach) in
                (part.start..).zip(&self.boxes[part.start as usize..part.end as usize])
            {
                let reach = reach.max(folded);
                if !(reach + reach.zwxy()).cmplt(Vec4::ZERO).all() {
                    continue;
                }
                // Adding 1.5 × 2^23 rounds, and leaves the integer in the low bits.
                let places = reach * scale + shift + 12_582_912.0;
                let [first, last] =
                    if axis == 0 { [places.x, places.z] } else { [places.y, places.w] };
                let [first, last] =
                    [first, last].map(|place| (place.to_bits() & 0x3f_ffff) as usize);
                for strip in &mut strips[first..last + 1] {
                    if strip.steps == 0 {
                        strip.latest.start = step;
                    } else if step.wrapping_sub(strip.latest.end) > LONGEST_GAP {
                        self.parts.push(strip.latest);
                        strip.latest = StepRange {
                            start: step,
                            end: step,
                            previous: self.parts.len() as u32 - 1,
                        };
                    }
                    (strip.latest.end, strip.extent) = (step + 1, strip.extent.min(reach));
                    strip.steps += 1;
                }
            }
            part = self.parts[part.previous as usize];
        }
        strips.iter().zip(0..).filter(|(strip, _)| strip.steps > 0).map(move |(strip, index)| {
            let (mut rect, start) = (strip.extent * FOLD, origin + width * index as f32);
            (rect[axis], rect[axis + 2]) =
                (rect[axis].max(start), rect[axis + 2].min(start + width));
            (*strip, rect)
        })
    }

    /// A cell follows each of its parts, and one step more for the join at the end.
    #[inline]
    fn add_cell(&mut self, mut part: StepRange, rect: Vec4) -> Result<(), Fault> {
        let start = self.starts[part.start as usize].as_vec2() / UNITS - rect.xy();
        let mut words = part.start..part.end + 1;
        if part.previous != 0 {
            words.start = self.words.len() as u32;
            loop {
                let (last, next) = (part.end as usize, self.parts[part.previous as usize]);
                self.words.extend_from_within(part.start as usize..=last);
                if part.previous == 0 {
                    break;
                }
                let end = self.starts[last] + stride_of(self.words[last]);
                self.words.extend(moves(end, self.starts[next.start as usize]));
                part = next;
            }
            words.end = self.words.len() as u32;
        }
        self.shading += edges::size(rect).element_product() * words.len() as f32;
        self.cells.push(StrokeCell { rect, start, words });
        match self.shading <= MAX_SHADING && self.words.len() <= PointPages::MAX_WORDS {
            true => within_limit(self.cells.len()),
            false => Err(Fault::TooComplex),
        }
    }
}

#[inline]
fn units(point: Vec2) -> IVec2 {
    IVec2::from(point.to_array().map(|it| crate::math::nearest(f64::from(it * UNITS))))
}

#[inline]
fn word(stride: IVec2, flags: u32) -> u32 {
    (stride.x + (1 << 14)) as u32 | ((stride.y + (1 << 14)) as u32) << 16 | flags
}

#[inline]
fn stride_of(word: u32) -> IVec2 {
    IVec2::new(word as i32 & 0x7fff, (word >> 16) as i32 & 0x7fff) - (1 << 14)
}

/// As much of `stride` as one step can hold.
fn shortened(stride: IVec2) -> IVec2 {
    (stride.as_dvec2() * (f64::from(LONGEST) / f64::from(stride.abs().max_element())).min(1.0))
        .as_ivec2()
}

/// The steps that take the pen from one line to another, and leave no ink.
fn moves(mut from: IVec2, to: IVec2) -> impl Iterator<Item = u32> {
    let way = std::iter::from_fn(move || {
        let stride = (to - from).clamp(IVec2::splat(-LONGEST), IVec2::splat(LONGEST));
        from += stride;
        (stride != IVec2::ZERO).then(|| word(stride, MOVES))
    });
    let [lift, settle] = [MOVES | MARKED, MOVES].map(|flags| word(IVec2::ZERO, flags));
    std::iter::once(lift).chain(way).chain((from == to).then_some(settle))
}
