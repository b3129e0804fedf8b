//! Cuts contours into dashes.

use std::ops::Range;

use glam::Vec2;
use smallvec::SmallVec;

use super::{Contours, Fault, Pen, within_limit};

/// A dash of no length is given this one, in device pixels, so that its caps have a direction.
const SHORTEST: f32 = 1.0 / 64.0;

pub(super) fn cut(contours: &Contours, pen: &Pen, out: &mut Contours) -> Result<(), Fault> {
    out.clear();
    let pattern = pen.stroke.pattern().map(|length| length * pen.scale).collect();
    let mut dasher =
        Dasher { contours, pen, out, pattern, hidden: &contours.hidden, index: 0, left: 0.0 };
    contours.chains.iter().try_for_each(|(points, closes)| dasher.chain(points.clone(), *closes))
}

/// Its lengths are those of the pen's own space.
struct Dasher<'a> {
    contours: &'a Contours,
    pen: &'a Pen<'a>,
    out: &'a mut Contours,
    /// Dashes and gaps in turn.
    pattern: SmallVec<[f64; 16]>,
    /// Those of the contours' that are still to come.
    hidden: &'a [(usize, f64)],
    /// Where in the pattern it is, and how much is left of that dash or gap.
    index: usize,
    left: f64,
}

impl Dasher<'_> {
    fn chain(&mut self, points: Range<usize>, is_closed: bool) -> Result<(), Fault> {
        let (all, first) = (&self.contours.points, self.out.chains.len());
        let origin = all[points.start];
        let mut travelled = f64::from(self.pen.stroke.dash_offset) * self.pen.scale;
        self.seek(travelled);
        for end in points.start + 1..points.end {
            if let Some(((_, length), rest)) = self.hidden.split_first().filter(|it| it.0.0 == end)
            {
                (self.hidden, travelled) = (rest, travelled + length);
                self.finish();
                self.seek(travelled);
            } else {
                travelled += self.side([all[end - 1], all[end]], self.contours.is_smooth(end))?;
            }
        }
        if all[points].iter().all(|point| *point == origin) {
            self.out.points.push(origin);
            self.out.finish(false);
        }

        // A dash that runs across the start of a closed contour is one.
        let out = &mut *self.out;
        let head = out.chains.get(first).map_or(out.start..out.start, |(head, _)| head.clone());
        if is_closed && out.unfinished().len() > 1 && out.points[head.start] == origin {
            for point in head.clone().skip(1) {
                out.push(out.points[point], out.is_smooth(point));
            }
            out.finish(head.is_empty());
            if !head.is_empty() {
                out.chains.swap_remove(first);
            }
        }
        self.finish();
        Ok(())
    }

    /// Ends the dash, or drops it if it has only just begun.
    fn finish(&mut self) {
        if self.out.unfinished().windows(2).all(|pair| pair[0] == pair[1]) {
            self.out.truncate(self.out.start);
        }
        self.out.finish(false);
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

    /// Inks the dashes of one side, and gives its length.
    #[inline]
    fn side(&mut self, [a, b]: [Vec2; 2], ends_smoothly: bool) -> Result<f64, Fault> {
        let (way, mut at) = (b.as_dvec2() - a.as_dvec2(), 0.0);
        let length = self.pen.measure(way);
        let point = |at: f64| (a.as_dvec2() + way * (at / length)).as_vec2();
        while length > 0.0 {
            let is_dash = self.index.is_multiple_of(2);
            if is_dash && self.out.unfinished().is_empty() {
                self.out.points.push(point(at));
            }
            if at + self.left > length {
                self.left -= length - at;
                if is_dash {
                    self.out.push(b, ends_smoothly);
                }
                break;
            }
            at += self.left;
            if is_dash {
                let is_dot = *self.out.unfinished() == [point(at)];
                let nudge =
                    if is_dot { (b - a).normalize_or_zero() * SHORTEST } else { Vec2::ZERO };
                self.out.points.push(point(at) + nudge);
                self.out.finish(false);
                within_limit(self.out.chains.len())?;
            }
            self.index = (self.index + 1) % self.pattern.len();
            self.left = self.pattern[self.index];
        }
        Ok(length)
    }
}
