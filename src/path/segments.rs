//! A stroke as one instance for each segment. Neighbours are parted along the miter.

use glam::Vec2;

use super::LineJoin;
use super::line::{Line, Pen};

/// The widest stroke whose segments may overlap at a corner. In a wider one, the hard ends of short
/// segments would show.
const WIDEST_OVERLAPPING: f32 = 4.0;
/// A bevel that reaches no farther than this from its corner is two straight ends.
const SHALLOWEST_BEVEL: f32 = 0.4;
/// The least of one plus the cosine of a turn whose miter a record can hold.
const SHARPEST: f32 = 2.0 / 62.0;

/// How a segment ends. `shaders/place_shapes.glsl` has the same numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    /// At the miter.
    Miter,
    /// Round the end point: as far as the miter, or all the way if there is none.
    Round,
    /// Straight across, with a soft edge.
    Butt,
    /// At the miter on the outside, and straight across on the inside.
    Overlap,
}

pub(crate) struct Segment {
    pub points: [Vec2; 2],
    /// For each point, how it ends, and the way to the miter on its right, in half widths.
    pub ends: [(End, Vec2); 2],
}

/// A segment's direction and length.
#[derive(Clone, Copy)]
struct Leg(Vec2, f32);

impl Leg {
    #[inline]
    fn between(a: Vec2, b: Vec2) -> Self {
        let length = a.distance(b);
        Self((b - a) * length.recip(), length)
    }
}

/// Makes `out` the segments of `line`. False if some would overlap where that shows, which it does
/// not everywhere if the stroke `is_opaque`.
#[inline]
pub(super) fn trace(line: &Line, pen: &Pen, is_opaque: bool, out: &mut Vec<Segment>) -> bool {
    out.clear();
    if !is_opaque && line.chains.len() > 1 {
        return false;
    }
    let may_overlap = is_opaque && 2.0 * pen.half_width <= WIDEST_OVERLAPPING;
    let cap = (if pen.has_round_caps() { End::Round } else { End::Butt }, Vec2::ZERO);
    for (range, is_closed) in &line.chains {
        let (points, first) = (&line.points[range.clone()], out.len());
        let opening = Leg::between(points[0], points[1]);
        let (mut leg, mut start) = (opening, cap);
        for index in 1..points.len() {
            let next = points.get(index + 1).map(|next| Leg::between(points[index], *next));
            let next = next.or(is_closed.then_some(opening));
            let is_smooth = line.is_smooth(range.start + index);
            let Some([end, onward]) =
                next.map_or(Some([cap; 2]), |next| join(leg, next, is_smooth, pen, may_overlap))
            else {
                return false;
            };
            out.push(Segment { points: [points[index - 1], points[index]], ends: [start, end] });
            (leg, start) = (next.unwrap_or(leg), onward);
        }
        out[first].ends[0] = start;
        if !is_opaque && !stays_apart(points, *is_closed) {
            return false;
        }
    }
    true
}

/// How one segment ends and the next begins.
#[inline]
fn join(
    before: Leg,
    after: Leg,
    is_smooth: bool,
    pen: &Pen,
    may_overlap: bool,
) -> Option<[(End, Vec2); 2]> {
    let cosine = before.0.dot(after.0);
    let miter = (before.0 + after.0).perp() / (1.0 + cosine);
    // The miter may take up to half of each segment.
    let room = before.1.min(after.1) * 0.5;
    let is_held = 1.0 + cosine >= SHARPEST;
    let fits =
        is_held && (1.0 - cosine) * pen.reach() * pen.reach() <= (1.0 + cosine) * room * room;
    let is_shallow = || {
        (0.5 + 0.5 * cosine) * pen.half_width * pen.half_width
            <= SHALLOWEST_BEVEL * SHALLOWEST_BEVEL
    };
    match pen.join(cosine, is_smooth) {
        LineJoin::Miter if fits => Some([(End::Miter, miter); 2]),
        LineJoin::Round if fits => Some([(End::Round, miter); 2]),
        _ if !may_overlap => None,
        LineJoin::Miter => is_held.then_some([(End::Overlap, miter); 2]),
        LineJoin::Round => None,
        LineJoin::Bevel => is_shallow().then_some([(End::Butt, Vec2::ZERO); 2]),
    }
}

/// Whether a line whose miters all fit is seen never to meet itself: it keeps on along some
/// direction, or goes once round a convex polygon.
fn stays_apart(points: &[Vec2], is_closed: bool) -> bool {
    let steps = || points.windows(2).map(|pair| pair[1] - pair[0]);
    if !is_closed {
        let chord = points[points.len() - 1] - points[0];
        let ways = [chord, chord.with_y(0.0), chord.with_x(0.0)];
        return ways.into_iter().any(|way| steps().all(|step| step.dot(way) > 0.0));
    }
    let turns = || steps().zip(steps().cycle().skip(1));
    turns().filter(|(a, b)| (a.y < 0.0) != (b.y < 0.0)).count() == 2
        && [1.0, -1.0].into_iter().any(|sense| turns().all(|(a, b)| a.perp_dot(b) * sense >= 0.0))
}
