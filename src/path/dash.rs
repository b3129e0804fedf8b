//! Cuts contours into dashes.

use std::ops::Range;

use glam::Vec2;
use smallvec::SmallVec;

use super::line::marked;
use super::{Fault, Hidden, Line, Pen, within_limit};

/// A dash of no length is given this one, in device pixels, so that its caps have a direction.
const SHORTEST: f32 = 1.0 / 64.0;

pub(super) fn cut(line: &Line, hidden: &[Hidden], pen: &Pen, out: &mut Line) -> Result<(), Fault> {
    out.clear();
    out.has_curves = line.has_curves;
    let pattern = pen.stroke.pattern().map(|length| length * pen.scale).collect();
    let mut dasher =
        Dasher { points: &line.points, hidden, pen, out, pattern, index: 0, left: 0.0, count: 0 };
    line.chains.iter().try_for_each(|(points, closes)| dasher.chain(points.clone(), *closes))
}

/// Walks a line and emits its dashes. All lengths are in the pen's own space.
struct Dasher<'a> {
    points: &'a [Vec2],
    /// The hidden sides that are still to come.
    hidden: &'a [Hidden],
    pen: &'a Pen<'a>,
    out: &'a mut Line,
    /// Dashes and gaps in turn.
    pattern: SmallVec<[f64; 16]>,
    count: usize,
    /// The index of the current dash or gap in the pattern, and the length that is left of it.
    index: usize,
    left: f64,
}

impl Dasher<'_> {
    fn chain(&mut self, points: Range<usize>, is_closed: bool) -> Result<(), Fault> {
        let origin = self.points[points.start];
        if self.points[points.clone()].iter().all(|point| *point == origin) {
            self.out.points.push(origin);
            self.out.finish(false, Some(self.pen));
        }
        let offset = f64::from(self.pen.stroke.dash_offset) * self.pen.scale;
        self.seek(offset);
        let (first, is_inked) = (self.out.chains.len(), self.index.is_multiple_of(2));
        let (hidden, mut travelled) = (self.hidden, offset);
        for end in points.start + 1..points.end {
            if let [hidden, rest @ ..] = self.hidden
                && hidden.end == end
            {
                (self.hidden, travelled) = (rest, travelled + hidden.length);
                self.finish();
                self.seek(travelled);
            } else {
                travelled += self.side(end, false)?;
            }
        }

        // A dash across the start of a closed contour is one piece, so the first dash is redone as its end.
        let is_hidden = |end: usize| hidden.iter().take(1).any(|it| it.end == end);
        let arrives = self.out.unfinished().iter().any(|point| *point != origin);
        if is_closed && is_inked && arrives && !is_hidden(points.start + 1) {
            if self.out.chains.len() == first && self.out.unfinished()[0] == marked(origin, false) {
                self.out.finish(true, Some(self.pen));
                return Ok(());
            }
            self.seek(offset);
            let has_first = self.out.chains.len() > first && self.left > 0.0;
            for end in
                (points.start + 1..points.end).take_while(|end| has_first && !is_hidden(*end))
            {
                self.side(end, true)?;
                if self.out.unfinished().is_empty() {
                    break;
                }
            }
            self.finish();
            if has_first {
                self.out.chains.swap_remove(first);
            }
        }
        self.finish();
        Ok(())
    }

    /// Ends the dash, or drops it if it has only just begun.
    fn finish(&mut self) {
        if self.out.unfinished().windows(2).all(|pair| pair[0] == pair[1]) {
            self.out.points.truncate(self.out.start);
        }
        self.out.finish(false, Some(self.pen));
    }

    fn seek(&mut self, travelled: f64) {
        let mut phase = travelled.rem_euclid(self.pattern.iter().sum());
        self.index = 0;
        while phase > 0.0 && phase >= self.pattern[self.index] {
            phase -= self.pattern[self.index];
            self.index = (self.index + 1) % self.pattern.len();
        }
        self.left = self.pattern[self.index] - phase;
    }

    /// Emits the dashes of the side that leads to the point `end`, or `only_one`, and returns its length.
    #[inline]
    fn side(&mut self, end: usize, only_one: bool) -> Result<f64, Fault> {
        let (a, b) = (self.points[end - 1], self.points[end]);
        let (way, mut at) = (b.as_dvec2() - a.as_dvec2(), 0.0);
        let length = self.pen.measure(way);
        let point = |at: f64| marked((a.as_dvec2() + way * (at / length)).as_vec2(), false);
        if length == 0.0 {
            return Ok(0.0);
        }
        loop {
            let is_dash = self.index.is_multiple_of(2);
            if is_dash && self.out.unfinished().is_empty() {
                self.out.points.push(point(at));
            }
            if at + self.left > length {
                self.left -= length - at;
                if is_dash {
                    self.out.points.push(b);
                }
                break;
            }
            at += self.left;
            if is_dash {
                let is_dot = *self.out.unfinished() == [point(at)];
                let nudge =
                    if is_dot { (b - a).normalize_or_zero() * SHORTEST } else { Vec2::ZERO };
                self.out.points.push(point(at) + nudge);
                self.out.finish(false, Some(self.pen));
                self.count += 1;
                within_limit(self.count)?;
                if only_one {
                    break;
                }
            }
            self.index = (self.index + 1) % self.pattern.len();
            self.left = self.pattern[self.index];
        }
        Ok(length)
    }
}
