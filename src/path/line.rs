//! The chains of points that are handed to the GPU.

use glam::{Vec2, Vec4};

use super::thin::{self, NEAREST};
use super::{Contours, Fault, LineCap, Pen, within_limit};
use crate::math::edges;

/// The copies of a chain's last point that follow it, so that four sides can be read from any point.
const PADDING: usize = 4;

/// The outline of an area or the middle of a stroke, in device pixels.
#[derive(Default)]
pub(crate) struct Line {
    pub(super) contours: Contours,
}

/// At least two points, of which neighbours differ. A closed chain ends where it begins.
#[derive(Clone, Copy)]
pub(crate) struct Chain<'a> {
    /// The point before the first, the points, and the padding. An open chain turns back at its ends.
    pub padded: &'a [Vec2],
    /// As in the padded points, as far as any lies within a curve.
    smooth: &'a [bool],
    pub is_closed: bool,
}

impl Chain<'_> {
    #[inline]
    pub fn sides(&self) -> usize {
        self.padded.len() - PADDING - 2
    }

    #[inline]
    pub fn points(&self) -> &[Vec2] {
        &self.padded[1..self.padded.len() - PADDING]
    }

    /// The point that follows the last.
    #[inline]
    pub fn after(&self) -> Vec2 {
        self.padded[if self.is_closed { 2 } else { self.sides() }]
    }

    #[inline]
    pub fn is_smooth(&self, point: usize) -> bool {
        self.smooth.get(point + 1) == Some(&true)
    }

    #[inline]
    pub fn has_curves(&self) -> bool {
        !self.smooth.is_empty()
    }

    /// The x and the y of the four sides from `first` on, in the pen's own space, and then those of
    /// the side before each. Those past the end have no length.
    #[inline(always)]
    pub fn four_sides(&self, first: usize, pen: &Pen) -> [[Vec4; 2]; 2] {
        let points: &[Vec2; 6] = self.padded[first..].first_chunk().expect("it is padded");
        let pair = |at: usize| edges::between(points[at], points[at + 1]);
        [1, 0].map(|at| {
            let (a, b) = (pair(at + 1) - pair(at), pair(at + 3) - pair(at + 2));
            let (x, y) = (Vec4::new(a.x, a.z, b.x, b.z), Vec4::new(a.y, a.w, b.y, b.w));
            pen.stretch.map_or([x, y], |it| [it.x_axis, it.y_axis].map(|row| x * row.x + y * row.y))
        })
    }
}

impl Line {
    #[inline]
    pub fn chain_count(&self) -> usize {
        self.contours.chains.len()
    }

    #[inline]
    pub fn chain(&self, index: usize) -> Chain<'_> {
        let (Contours { points, smooth, .. }, (range, is_closed)) =
            (&self.contours, self.contours.chains[index].clone());
        let smooth = smooth.get(range.start..range.end.min(smooth.len())).unwrap_or(&[]);
        Chain { padded: &points[range], smooth, is_closed }
    }

    /// Makes it the line along `contours`, which lie within `bounds`. A stroke has a `pen`.
    #[inline]
    pub(super) fn trace(
        &mut self,
        contours: &Contours,
        bounds: Vec4,
        pen: Option<&Pen>,
    ) -> Result<(), Fault> {
        self.contours.clear();
        for (points, is_closed) in &contours.chains {
            self.contours.points.push(Vec2::ZERO);
            thin::copy(
                contours,
                points.clone(),
                pen.map(|_| edges::size(bounds)),
                &mut self.contours,
            );
            let heading = contours.points[points.end - 1] - contours.points[points.start];
            self.finish(*is_closed, heading, pen);
        }
        let padding = self.contours.chains.len() * (PADDING + 1);
        within_limit(self.contours.points.len().saturating_sub(padding))
    }

    /// Makes a chain of the latest points. If there is only one, it has this `heading`.
    #[inline]
    fn finish(&mut self, mut is_closed: bool, heading: Vec2, pen: Option<&Pen>) {
        let out = &mut self.contours;
        let first = out.points[out.start + 1];
        if is_closed {
            while matches!(*out.unfinished(), [_, _, .., last] if last.distance_squared(first) <= NEAREST * NEAREST)
            {
                out.truncate(out.points.len() - 1);
            }
            is_closed = out.unfinished().len() > 2;
            out.points.extend(is_closed.then_some(first));
        }
        match pen {
            _ if is_closed => {}
            Some(pen) if out.unfinished().len() > 2 => add_caps(out, pen),
            Some(pen) if pen.stroke.cap != LineCap::Butt => {
                let length = if pen.has_round_caps() { 0.0 } else { pen.radius };
                let way =
                    pen.to_screen(pen.to_own(heading).normalize_or(Vec2::X) * length.max(NEAREST));
                out.points[out.start + 1] -= way * if pen.has_round_caps() { 0.25 } else { 1.0 };
                out.points.push(2.0 * first - out.points[out.start + 1]);
            }
            _ => return out.truncate(out.start),
        }
        let end = out.points.len() - 1;
        out.points[out.start] = out.points[if is_closed { end - 1 } else { out.start + 2 }];
        out.points.extend([out.points[end]; PADDING]);
        out.finish(is_closed);
    }
}

/// Fits the ends of the unfinished chain to its caps, so that all are round or cut straight.
#[inline]
fn add_caps(out: &mut Contours, pen: &Pen) {
    let (points, mut start) = (&mut out.points, out.start + 1);
    let mut end = points.len() - 1;
    if pen.stroke.cap == LineCap::Square {
        for (tip, next) in [(start, start + 1), (end, end - 1)] {
            let outward = pen.to_own(points[tip] - points[next]).normalize_or_zero();
            points[tip] += pen.to_screen(outward * pen.radius);
        }
    }
    // A straight cap fades over the last half pixel, which must lie in one side.
    let is_passed = |[tip, next, after]: [Vec2; 3]| {
        tip.distance_squared(next) < 0.25
            && (next - tip).normalize().dot((after - next).normalize()) > 0.9
    };
    while end - start > 1 && is_passed([0, 1, 2].map(|step| points[start + step])) {
        points[start + 1] = points[start];
        start += 1;
    }
    while end - start > 1 && is_passed([0, 1, 2].map(|step| points[end - step])) {
        points[end - 1] = points[end];
        end -= 1;
    }
    out.truncate(end + 1);
    out.start = start - 1;
}
