//! Leaves out the points that make no difference to the picture.

use std::ops::Range;

use glam::{Vec2, Vec4, Vec4Swizzles};

use super::Contours;
use crate::math::edges;

/// A point is left out if it lies within this of the last, in device pixels.
pub(super) const NEAREST: f32 = 0.03;
/// A point is also left out if it lies within this of a straight line that goes on past it. A curve
/// then strays from its chords by a quarter of that.
const STRAIGHTNESS: f32 = 0.05;
/// Where sides are on average longer than this, so few are in line that the search does not pay.
const SHORT_SIDE: f32 = 2.0;
/// The width of the columns in which a noisy stroke keeps only its first, last and outermost points.
const COLUMN: f32 = 0.25;

/// Adds to `out` the `points` of `from` that matter. A stroke gives the `size` of a box around it.
#[inline]
pub(super) fn copy(from: &Contours, points: Range<usize>, size: Option<Vec2>, out: &mut Contours) {
    let smooth = from.smooth.get(points.start..points.end.min(from.smooth.len())).unwrap_or(&[]);
    let (points, first) = (&from.points[points], out.points.len());
    let (travel, shortest) = survey(points);
    let sides = points.len() as i32 as f32 - 1.0;

    // An area keeps its noise, since each of its pixels shows the share of the edges that pass above.
    let is_noisy = |axis: &usize| {
        travel[*axis] * 4.0 < sides * COLUMN
            && size.is_some_and(|size| travel[1 - axis] > 8.0 * travel[*axis].max(size[1 - axis]))
    };
    match (0..2).find(is_noisy).filter(|_| smooth.is_empty()) {
        Some(axis) => keep_extremes(points, axis, &mut out.points),
        None => out.points.extend_from_slice(points),
    }
    if !smooth.is_empty() {
        out.smooth.resize(first, false);
        out.smooth.extend_from_slice(smooth);
    }
    if shortest <= NEAREST * NEAREST
        || travel.element_sum() < sides * SHORT_SIDE
        || out.points.len() - first < points.len()
    {
        straighten(out, first);
    }
}

/// How far a line travels along each axis, and the square of its shortest side.
#[inline]
fn survey(points: &[Vec2]) -> (Vec2, f32) {
    let (mut travel, mut shortest) = (Vec4::ZERO, Vec4::INFINITY);
    let mut add = |from: Vec4, to: Vec4, weight: f32| {
        let squares = (to - from) * (to - from);
        (travel, shortest) =
            (travel + (to - from).abs() * weight, shortest.min(squares + squares.yxwz()));
    };
    let mut rest = points;
    while let [a, b, c, ..] = *rest {
        add(edges::between(a, b), edges::between(b, c), 1.0);
        rest = &rest[2..];
    }
    if let [a, b] = *rest {
        add(edges::between(a, a), edges::between(b, b), 0.5);
    }
    (travel.xy() + travel.zw(), shortest.x.min(shortest.z))
}

/// Adds the first, last and outermost of each run of `points` that stay within a column of that `axis`.
fn keep_extremes(mut points: &[Vec2], axis: usize, out: &mut Vec<Vec2>) {
    let split = |point: Vec2| if axis == 0 { (point.x, point.y) } else { (point.y, point.x) };
    while let Some(&first) = points.first() {
        let (column, start) = split(first);
        let (mut least, mut most, mut count) = ((start, 0), (start, 0), 0);
        for (_, across) in
            points.iter().map(|it| split(*it)).take_while(|it| (it.0 - column).abs() < COLUMN)
        {
            least = if across < least.0 { (across, count) } else { least };
            most = if across > most.0 { (across, count) } else { most };
            count += 1;
        }
        out.extend([0, least.1.min(most.1), least.1.max(most.1), count - 1].map(|at| points[at]));
        points = &points[count..];
    }
}

/// Removes the repeated points from `first` on, and those that lie in line with their neighbours.
fn straighten(out: &mut Contours, first: usize) {
    let (points, smooth) =
        (&mut out.points[first..], out.smooth.get_mut(first..).unwrap_or(&mut []));
    // The last side begins at `start`, and set out along `way`. The first and the last stay as they are,
    // since the caps take their angles from them.
    let (mut start, mut last, mut way, mut end) = (points[0], points[0], Vec2::ZERO, 0);
    for index in 1..points.len() {
        let (point, is_smooth) = (points[index], smooth.get(index) == Some(&true));
        let step = point - last;
        let is_near = step.length_squared() <= NEAREST * NEAREST;
        if !is_near {
            let aside = way.perp_dot(point - start);
            let is_straight = aside * aside < STRAIGHTNESS * STRAIGHTNESS * way.length_squared();
            if !(is_straight && way.dot(step) > 0.0 && end > 1 && index + 1 < points.len()) {
                (start, way, end) = (last, step, end + 1);
            }
            (points[end], last) = (point, point);
        }
        if let Some(flag) = smooth.get_mut(end) {
            *flag = is_smooth && (*flag || !is_near);
        }
    }
    out.truncate(first + end + 1);
}
