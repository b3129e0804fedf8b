//! Leaves out the points that make no difference to the picture.

use glam::{Vec2, Vec4, Vec4Swizzles};

use crate::math::edges;

/// A point is left out if it lies within this distance of the previous point, in device pixels.
pub(super) const NEAREST: f32 = 0.03;
/// A point is also left out if it lies within this of a straight line that goes on past it. A curve
/// then strays from its chords by a quarter of that.
const STRAIGHTNESS: f32 = 0.04;
/// Where sides are on average longer than this, so few are collinear that the search does not pay.
const SHORT_SIDE: f32 = 1.5;
/// The width of the columns in which a noisy stroke keeps only its first, last and outermost points.
const COLUMN: f32 = 0.25;

/// What [`thin`] found out about a chain.
pub(super) struct Thinned {
    /// How many points are left, at the front of the slice.
    pub count: usize,
    /// The total distance that the chain travels along each axis.
    pub travel: Vec2,
    /// Whether the chain goes up and down many times in each column of pixels.
    pub is_noisy: bool,
}

/// Thins a chain of `points` in place.
#[inline(always)]
pub(super) fn thin(points: &mut [Vec2], is_stroke: bool) -> Thinned {
    let ((travel, shortest), mut count) = (survey(points), points.len());
    let sides = count as i32 as f32 - 1.0;
    let is_noisy = (4.0 * travel.min_element() < sides * COLUMN)
        & (travel.max_element() > 8.0 * travel.min_element());
    if is_noisy | (shortest <= NEAREST * NEAREST) | (travel.element_sum() < sides * SHORT_SIDE) {
        // A fill keeps its noise, since each of its pixels shows the share of the sides that pass above.
        if is_noisy && is_stroke {
            count = keep_extremes(points, travel.min_position());
        }
        count = straighten(&mut points[..count]);
    }
    Thinned { count, travel, is_noisy }
}

/// How far a line travels along each axis, and the square of its shortest side.
#[inline(always)]
fn survey(mut points: &[Vec2]) -> (Vec2, f32) {
    let (mut travel, mut shortest) = (Vec4::ZERO, Vec4::INFINITY);
    let mut add = |ways: Vec4, weight: f32| {
        let squares = ways * ways;
        (travel, shortest) = (travel + ways.abs() * weight, shortest.min(squares + squares.yxwz()));
    };
    while let [a, b, c, ..] = *points {
        add(edges::between(b, c) - edges::between(a, b), 1.0);
        points = &points[2..];
    }
    if let [a, b] = *points {
        add(edges::between(b - a, b - a), 0.5);
    }
    (travel.xy() + travel.zw(), shortest.min(shortest.zwxy()).x)
}

/// Of each run of `points` that stay within a column along that `axis`, moves the first, last and
/// outermost to the front, and counts them.
fn keep_extremes(points: &mut [Vec2], axis: usize) -> usize {
    let split = |point: &Vec2| if axis == 0 { (point.x, point.y) } else { (point.y, point.x) };
    let (mut first, mut kept) = (0, 0);
    while let Some((column, start)) = points.get(first).map(split) {
        let (mut least, mut most, mut end) = ((start, first), (start, first), first);
        for (_, across) in
            points[first..].iter().map(split).take_while(|it| (it.0 - column).abs() < COLUMN)
        {
            least = if across < least.0 { (across, end) } else { least };
            most = if across > most.0 { (across, end) } else { most };
            end += 1;
        }
        let [a, b, c, d] = [first, least.1.min(most.1), least.1.max(most.1), end - 1];
        let mut four = [points[a], points[b], points[c], points[d]];
        // The sides to the outermost points go straight across, so that they make no miters of their own.
        if end - first > 4 {
            (four[1][axis], four[2][axis]) = (four[0][axis], four[3][axis]);
            points[kept..kept + 4].copy_from_slice(&four);
        } else {
            points.copy_within(first..end, kept);
        }
        (kept, first) = (kept + (end - first).min(4), end);
    }
    kept
}

/// Moves to the front the `points` that are neither repeated nor collinear with their neighbours, and returns
/// how many there are.
fn straighten(points: &mut [Vec2]) -> usize {
    // The latest side begins at `start`, in the direction `way`. The chain's first and last sides stay as
    // they are, since the caps take their angles from them.
    let (mut start, mut last, mut way, mut end) = (points[0], points[0], Vec2::ZERO, 0);
    for index in 1..points.len() {
        let (point, step) = (points[index], points[index] - last);
        if step.length_squared() <= NEAREST * NEAREST {
            continue;
        }
        let aside = way.perp_dot(point - start);
        let is_straight = aside * aside < STRAIGHTNESS * STRAIGHTNESS * way.length_squared();
        if !(is_straight & (way.dot(step) > 0.0) & (end > 1) & (index + 1 < points.len())) {
            (start, way, end) = (last, step, end + 1);
        }
        (points[end], last) = (point, point);
    }
    end + 1
}
