//! The middle line of a stroke, in device pixels.

use std::ops::Range;

use glam::{DAffine2, Vec2, Vec4, Vec4Swizzles};

use super::contours::Contours;
use super::dash::StrokePoint;
use super::{Fault, LineCap, LineJoin, Stroke, TOLERANCE, within_limit};
use crate::math::edges;

/// A point is left out if it lies within this of the last.
pub(super) const NEAREST: f32 = TOLERANCE as f32;
/// A point is also left out if it lies within this of a straight line that goes on past it.
const STRAIGHTNESS: f32 = 0.01;

/// A stroke, with its width in device pixels.
#[derive(Clone, Copy)]
pub(crate) struct Pen<'a> {
    pub(super) stroke: &'a Stroke,
    pub half_width: f32,
    /// The least cosine of a turn that gets a miter: at a corner, and within a curve.
    sharpest_miters: [f32; 2],
}

impl<'a> Pen<'a> {
    pub(super) fn new(stroke: &'a Stroke, scale: f32) -> Self {
        let half_width = stroke.width * 0.5 * scale;
        let limit = |is_smooth| stroke.longest_miter(is_smooth, TOLERANCE / f64::from(half_width));
        let sharpest_miters =
            [false, true].map(|it| (2.0 / limit(it).powi(2) - 1.0).max(-0.999_999) as f32);
        Self { stroke, half_width, sharpest_miters }
    }

    /// How far from the line its fringe ends.
    #[inline]
    pub fn reach(&self) -> f32 {
        self.half_width + 0.5
    }

    /// The line's own ends allow for square caps, so all others are cut straight.
    pub fn has_round_caps(&self) -> bool {
        self.stroke.cap == LineCap::Round
    }

    /// The longest miter that it leaves pointed, in half widths.
    pub fn miter_limit(&self) -> f32 {
        if self.stroke.join == LineJoin::Miter { self.stroke.miter_limit } else { 1.0 }
    }

    /// Where the turn has this `cosine`.
    #[inline]
    pub(super) fn join(&self, cosine: f32, is_smooth: bool) -> LineJoin {
        match cosine >= self.sharpest_miters[usize::from(is_smooth)] {
            true => LineJoin::Miter,
            false => self.stroke.blunt_join(is_smooth),
        }
    }
}

/// Chains of at least two points, of which neighbours differ. A closed one ends where it begins.
#[derive(Default)]
pub(super) struct Line {
    pub points: Vec<Vec2>,
    /// For each point, whether it lies within a curve. Empty if none does.
    smooth: Vec<bool>,
    pub chains: Vec<(Range<usize>, bool)>,
}

impl Line {
    #[inline]
    pub fn is_smooth(&self, point: usize) -> bool {
        self.smooth.get(point) == Some(&true)
    }

    /// Makes it the line through `points`, without those that make no difference.
    #[inline]
    pub fn through(&mut self, points: &[Vec2], pen: &Pen) {
        self.clear();
        let Some((&first, rest)) = points.split_first() else { return };
        self.points.resize(points.len(), first);
        let (out, mut end) = (&mut self.points[..], 0);
        // The last segment begins at `start`, and set out along `way`. The first and the last stay
        // as they are, since the caps take their angles from them.
        let (mut start, mut last, mut way) = (first, first, Vec2::ZERO);
        for (index, &point) in rest.iter().enumerate() {
            let step = point - last;
            if step.length_squared() <= NEAREST * NEAREST {
                continue;
            }
            let aside = way.perp_dot(point - start);
            let is_straight = aside * aside < STRAIGHTNESS * STRAIGHTNESS * way.length_squared();
            if !(is_straight && way.dot(step) > 0.0 && end > 1 && index + 1 < rest.len()) {
                (start, way, end) = (last, step, end + 1);
            }
            (out[end], last) = (point, point);
        }
        self.points.truncate(end + 1);
        self.finish(0, pen.stroke.is_closed, Vec2::X, pen);
    }

    /// Makes it the line along `stretches`.
    pub fn along(&mut self, stretches: &Contours<StrokePoint>, to_device: DAffine2, pen: &Pen) {
        self.clear();
        for (joints, is_closed) in stretches.iter() {
            let start = self.points.len();
            for joint in joints {
                let point = to_device.transform_point2(joint.at).as_vec2();
                if self.points[start..]
                    .last()
                    .is_none_or(|last| last.distance_squared(point) > NEAREST * NEAREST)
                {
                    self.points.push(point);
                    self.smooth.push(joint.is_smooth);
                }
            }
            let heading = to_device.transform_vector2(joints[0].heading).normalize();
            self.finish(start, is_closed, heading.as_vec2(), pen);
            self.smooth.resize(self.points.len(), false);
        }
    }

    /// Cuts each segment in as many places as `cuts` says for its size, which grows with that.
    #[inline]
    pub fn divide(&mut self, cuts: impl Fn(Vec2) -> usize) -> Result<(), Fault> {
        let size_of = |pair: &[Vec2]| (pair[1] - pair[0]).abs();
        let segments =
            || self.chains.iter().flat_map(|(range, _)| self.points[range.clone()].windows(2));
        let widened = |pair| edges::between(size_of(pair), Vec2::ZERO);
        if cuts(segments().map(widened).fold(Vec4::ZERO, Vec4::max).xy()) == 0 {
            return Ok(());
        }
        let cuts_of = |pair: &[Vec2]| cuts(size_of(pair));
        let (given, added) = (self.points.len(), segments().map(cuts_of).sum::<usize>());
        within_limit(given + added)?;
        self.smooth.resize(given, false);
        for (range, _) in &mut self.chains {
            let start = self.points.len();
            for index in range.clone() {
                let pair = [index, (index + 1).min(range.end - 1)].map(|at| self.points[at]);
                let parts = cuts_of(&pair) + 1;
                self.points.extend(
                    (0..parts)
                        .map(|part| pair[0] + (pair[1] - pair[0]) * (part as f32 / parts as f32)),
                );
                self.smooth.push(self.smooth[index]);
                self.smooth.resize(self.points.len(), true);
            }
            *range = start..self.points.len();
        }
        Ok(())
    }

    fn clear(&mut self) {
        self.points.clear();
        self.smooth.clear();
        self.chains.clear();
    }

    /// Makes a chain of the points from `start` on. If there is only one, it has this `heading`.
    fn finish(&mut self, mut start: usize, is_closed: bool, heading: Vec2, pen: &Pen) {
        let (first, points) = (self.points[start], &mut self.points);
        if is_closed {
            while matches!(points[start..], [_, .., last] if last.distance(first) <= NEAREST) {
                points.pop();
            }
            if points.len() - start > 1 {
                points.push(first);
                return self.chains.push((start..points.len(), true));
            }
        }
        let is_dot = points.len() - start == 1;
        if is_dot && pen.stroke.cap == LineCap::Butt {
            return points.truncate(start);
        } else if is_dot {
            let reach =
                if pen.has_round_caps() { 1.0 / 128.0 } else { pen.half_width.max(NEAREST) };
            points[start] -= heading * reach;
            points.push(first + heading * reach);
            return self.chains.push((start..start + 2, false));
        }

        let mut end = points.len() - 1;
        if pen.stroke.cap == LineCap::Square {
            for (tip, next) in [(start, start + 1), (end, end - 1)] {
                let outward = (points[tip] - points[next]).normalize();
                points[tip] += outward * pen.half_width;
            }
        }
        // A straight cap fades over the last half pixel, which must lie in one segment.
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
        self.chains.push((start..end + 1, false));
    }
}
