//! The chains of points that are handed to the GPU.

use std::ops::Range;

use glam::{BVec4A, Vec2, Vec4};

use super::thin::{self, NEAREST};
use super::{LineCap, Pen};
use crate::math::edges;

/// How many padding points follow a chain, so that four sides and their neighbours can be read at any point.
const PADDING: usize = 4;

/// The outline of a fill or the centre line of a stroke: chains of points in device pixels, in one buffer.
#[derive(Default)]
pub(crate) struct Line {
    /// There is always a spare point before each chain.
    pub(super) points: Vec<Vec2>,
    /// The points of each finished chain, and whether it is closed. A closed one ends where it begins.
    pub(super) chains: Vec<(Range<usize>, bool)>,
    /// Where the unfinished chain begins.
    pub(super) start: usize,
    /// Whether the line has curves, in which case its points are [`marked`].
    pub has_curves: bool,
    /// Whether the line is a fill with many sides to a column of pixels, which a stroke would not need.
    pub(super) is_noisy: bool,
    /// The total distance that the sides travel along each axis.
    pub travel: Vec2,
}

/// Sets the lowest bit of a point's y to tell whether it lies within a curve, and so is no corner. That moves
/// the point by far less than can be seen, and the flag survives wherever the point is copied.
#[inline(always)]
pub(super) fn marked(point: Vec2, is_smooth: bool) -> Vec2 {
    point.with_y(f32::from_bits(point.y.to_bits() & !1 | u32::from(is_smooth)))
}

/// Whether a point lies within a curve. Only meaningful for a line that has curves.
#[inline(always)]
pub(crate) fn is_marked(point: Vec2) -> bool {
    point.y.to_bits() & 1 != 0
}

/// A polyline of at least two points, in which no two neighbours are equal.
#[derive(Clone, Copy)]
pub(crate) struct Chain<'a> {
    /// The point before the first, the points, and then copies of the one after the last. An open chain
    /// turns back at its ends.
    pub padded: &'a [Vec2],
    /// The index in the line at which `padded` begins.
    pub(super) first: usize,
    pub has_curves: bool,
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

    /// The point before `first`, and the six from there on.
    #[inline(always)]
    pub fn window(&self, first: usize) -> &[Vec2; 7] {
        self.padded[first..].first_chunk().expect("it is padded")
    }

    #[inline]
    pub fn is_smooth(&self, point: usize) -> bool {
        self.has_curves && is_marked(self.padded[point + 1])
    }

    /// Whether each of the four points from `first` on lies within a curve.
    #[inline(always)]
    pub fn four_are_smooth(&self, first: usize) -> BVec4A {
        let [_, a, b, c, d, ..] = self.window(first);
        // The bit becomes the highest of the exponent: 2 or 0.
        let bits = bytemuck::cast::<_, glam::UVec4>([a.y, b.y, c.y, d.y]) << 31_u32 >> 1_u32;
        bytemuck::cast::<_, Vec4>(bits).cmpgt(Vec4::ZERO)
    }

    /// Which of the four sides from `first` on exist in the chain.
    #[inline(always)]
    pub fn four_are_sides(&self, first: usize) -> BVec4A {
        Vec4::new(0.0, 1.0, 2.0, 3.0).cmplt(Vec4::splat((self.sides() - first) as i32 as f32))
    }

    /// The x and the y of the four padded points from `first` on.
    #[inline(always)]
    pub fn four_points(&self, first: usize) -> [Vec4; 2] {
        let &[a, b, c, d] = self.padded[first..].first_chunk().expect("it is padded");
        [Vec4::new(a.x, b.x, c.x, d.x), Vec4::new(a.y, b.y, c.y, d.y)]
    }

    /// The x and the y of the four sides from the padded point `first` on, in the pen's own space.
    #[inline(always)]
    pub fn four_sides(&self, first: usize, pen: &Pen) -> [Vec4; 2] {
        let &[a, b, c, d, e] = self.padded[first..].first_chunk().expect("it is padded");
        let low = edges::between(b, c) - edges::between(a, b);
        let high = edges::between(d, e) - edges::between(c, d);
        let (x, y) =
            (Vec4::new(low.x, low.z, high.x, high.z), Vec4::new(low.y, low.w, high.y, high.w));
        match pen.stretch() {
            Some(it) => [x * it.x_axis.x + y * it.y_axis.x, x * it.x_axis.y + y * it.y_axis.y],
            None => [x, y],
        }
    }
}

/// Four turns, each from one side to the next, in the pen's own space. The other fields are multiplied by
/// `lengths`, which saves dividing by the length of each side.
pub(crate) struct Turns {
    /// The product of the two sides' lengths.
    pub lengths: Vec4,
    /// 1 plus the cosine.
    pub flatness: Vec4,
    pub sine: Vec4,
    /// Divided by `flatness`, this is the x and the y of the miter on the right, for a half width of 1.
    pub miter: [Vec4; 2],
}

impl Turns {
    /// Computes the turns from the x, the y and the length of the sides before and after them.
    #[inline(always)]
    pub fn new([last_x, last_y, last]: [Vec4; 3], [x, y, next]: [Vec4; 3]) -> Self {
        Self {
            lengths: last * next,
            flatness: x * last_x + y * last_y + last * next,
            sine: last_x * y - last_y * x,
            miter: [-(y * last + last_y * next), x * last + last_x * next],
        }
    }
}

impl Line {
    /// The line's chains, which must have been [finished](Self::finish).
    #[inline]
    pub fn chains(&self) -> impl ExactSizeIterator<Item = Chain<'_>> + Clone {
        self.chains.iter().map(|&(ref range, is_closed)| {
            let (first, has_curves) = (range.start - 1, self.has_curves);
            Chain { padded: &self.points[first..range.end + PADDING], first, has_curves, is_closed }
        })
    }

    /// The [window](Chain::window) of a chain that begins at this `index` of the line's points.
    #[inline(always)]
    pub fn window(&self, index: u32) -> &[Vec2; 7] {
        self.points[index as usize..].first_chunk().expect("it is padded")
    }

    /// The number of points in all chains, without padding.
    #[inline]
    pub(super) fn point_count(&self) -> usize {
        self.points.len().saturating_sub(self.chains.len() * (PADDING + 1))
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        self.points.clear();
        self.points.push(Vec2::ZERO);
        self.chains.clear();
        (self.start, self.has_curves, self.is_noisy, self.travel) = (1, false, false, Vec2::ZERO);
    }

    #[inline]
    pub(super) fn unfinished(&self) -> &[Vec2] {
        &self.points[self.start..]
    }

    /// Makes a chain of the unfinished points as they are.
    #[inline]
    pub(super) fn cut(&mut self, is_closed: bool) {
        self.chains.push((self.start..self.points.len(), is_closed));
        self.start = self.points.len();
    }

    /// Thins the unfinished points and makes a chain of them, if enough are left. A stroke has a `pen`.
    #[inline(always)]
    pub(super) fn finish(&mut self, mut is_closed: bool, pen: Option<&Pen>) {
        let (&[first, ..], &[.., last]) = (self.unfinished(), self.unfinished()) else { return };
        let thinned = thin::thin(&mut self.points[self.start..], pen.is_some());
        self.points.truncate(self.start + thinned.count);
        self.travel += thinned.travel;
        self.is_noisy |= thinned.is_noisy;
        let (points, start) = (&mut self.points, self.start);
        if is_closed {
            while matches!(points[start..], [_, .., last] if last.distance_squared(first) <= NEAREST * NEAREST)
            {
                points.pop();
            }
            is_closed = points.len() - start > 1;
            if is_closed {
                points.push(first);
            }
        }
        match pen {
            _ if is_closed => {}
            Some(pen) if points.len() - start > 1 => self.add_caps(pen),
            Some(pen) if pen.stroke.cap != LineCap::Butt => {
                let length =
                    if pen.has_round_caps() { NEAREST / 4.0 } else { pen.radius.max(NEAREST) };
                let way = pen.to_screen(pen.to_own(last - first).normalize_or(Vec2::X) * length);
                points[start] -= way;
                points.push(first + way);
            }
            _ => return points.truncate(start),
        }
        let (points, start) = (&mut self.points, self.start);
        let (second, penultimate) = (points[start + 1], points[points.len() - 2]);
        let [before, after] = if is_closed { [penultimate, second] } else { [second, penultimate] };
        points[start - 1] = before;
        self.cut(is_closed);
        self.points.extend_from_slice(&[after; PADDING + 1]);
        self.start = self.points.len();
    }

    /// Fits the ends of the unfinished chain to its caps, so that all are round or cut straight.
    #[inline]
    fn add_caps(&mut self, pen: &Pen) {
        let (points, start) = (&mut self.points, &mut self.start);
        let mut end = points.len() - 1;
        if pen.stroke.cap == LineCap::Square {
            for (tip, next) in [(*start, *start + 1), (end, end - 1)] {
                let outward = pen.to_own(points[tip] - points[next]).normalize_or_zero();
                points[tip] += pen.to_screen(outward * pen.radius);
            }
        }
        // A straight cap fades over the last half pixel, which must lie in one side.
        let is_passed = |tip: Vec2, next: Vec2, after: Vec2| {
            tip.distance_squared(next) < 0.25
                && (next - tip).normalize().dot((after - next).normalize()) > 0.9
        };
        while end - *start > 1 && is_passed(points[*start], points[*start + 1], points[*start + 2])
        {
            points[*start + 1] = points[*start];
            *start += 1;
        }
        while end - *start > 1 && is_passed(points[end], points[end - 1], points[end - 2]) {
            points[end - 1] = points[end];
            end -= 1;
        }
        points.truncate(end + 1);
    }
}
