//! Finds the boundary of a glyph's filled area, whatever the contours' overlaps and directions.

use glam::{DVec2, Vec2};

use super::polygon::{Line, Polygon};
use super::segment::OutlineSegment;
use crate::math::compact_sort;

/// How far to each side of a line to look for ink, in texels. A thinner gap, as rounding leaves
/// between contours that abut, counts as closed.
const PROBE: f64 = 0.008;
const MAX_CUTS: usize = 4096;

/// A point where another line meets the one at index `line`.
struct Cut {
    line: usize,
    along: f64,
    point: DVec2,
}

/// The boundary as chains of segments joined end to start, usually closed. `None` past `MAX_CUTS`.
pub(super) fn trace(polygon: &Polygon) -> Option<Vec<Vec<OutlineSegment>>> {
    let mut cuts = cuts(&polygon.lines)?.into_iter().peekable();
    let mut segments = Vec::with_capacity(polygon.lines.len());
    for (index, line) in polygon.lines.iter().enumerate() {
        let mut rest = *line;
        while let Some(Cut { point, .. }) = cuts.next_if(|cut| cut.line == index) {
            let piece = Line { to: point, joints: [rest.joints[0], true], ..rest };
            segments.extend(border(polygon, piece));
            (rest.from, rest.joints[0]) = (point, true);
        }
        segments.extend(border(polygon, rest));
    }
    Some(link(segments))
}

/// The points where `lines` meet, sorted by line and then along it. `None` past `MAX_CUTS`.
fn cuts(lines: &[Line]) -> Option<Vec<Cut>> {
    let top = |index: usize| lines[index].from.y.min(lines[index].to.y);
    let mut order: Vec<usize> = (0..lines.len()).collect();
    compact_sort(&mut order, |a, b| top(*a).total_cmp(&top(*b)));

    let mut cuts = Vec::new();
    for (place, &first) in order.iter().enumerate() {
        let a = &lines[first];
        let (min, max) = (a.from.min(a.to), a.from.max(a.to));
        for &second in order[place + 1..].iter().take_while(|other| top(**other) <= max.y) {
            let b = &lines[second];
            if b.from.x.max(b.to.x) < min.x || b.from.x.min(b.to.x) > max.x {
                continue;
            }
            for point in intersections(a, b).into_iter().flatten() {
                for line in [first, second] {
                    let Line { from, to, .. } = lines[line];
                    if (point - from).dot(to - point) > 0.0 {
                        cuts.push(Cut { line, along: point.distance_squared(from), point });
                    }
                }
            }
        }
        if cuts.len() > MAX_CUTS {
            return None;
        }
    }
    compact_sort(&mut cuts, |a, b| a.line.cmp(&b.line).then(a.along.total_cmp(&b.along)));
    Some(cuts)
}

/// The point where two lines cross, or else each end point that is collinear with the other line.
fn intersections(a: &Line, b: &Line) -> [Option<DVec2>; 4] {
    let side = |line: &Line, end: DVec2| ((line.to - line.from).perp_dot(end - line.from), end);
    let ends = [side(b, a.from), side(b, a.to), side(a, b.from), side(a, b.to)];
    let [p, q, r, s] = ends.map(|(side, _)| side);
    if p * q < 0.0 && r * s < 0.0 {
        return [Some(a.from.lerp(a.to, p / (p - q))), None, None, None];
    }
    ends.map(|(side, end)| (side == 0.0).then_some(end))
}

/// A line that nothing crosses is on the border if it has ink on one side only.
fn border(polygon: &Polygon, Line { from, to, joints }: Line) -> Option<OutlineSegment> {
    let (middle, probe) = (from.midpoint(to), (to - from).try_normalize()?.perp() * PROBE);
    // Rounding gives the same point to lines that were cut there one by one.
    let [from, to] = [from, to].map(|end| ((end * 2048.0).round() / 2048.0).as_vec2());
    match (polygon.contains(middle + probe), polygon.contains(middle - probe)) {
        _ if from == to => None,
        (true, false) => Some(OutlineSegment::new(from, to, joints)),
        (false, true) => Some(OutlineSegment::new(to, from, [joints[1], joints[0]])),
        _ => None,
    }
}

fn link(mut segments: Vec<OutlineSegment>) -> Vec<Vec<OutlineSegment>> {
    // Adding zero turns -0 into 0.
    let key = |point: Vec2| (point + 0.0).to_array().map(f32::to_bits);
    compact_sort(&mut segments, |a, b| [a.from, a.to].map(key).cmp(&[b.from, b.to].map(key)));
    segments.dedup_by_key(|segment| (segment.from, segment.to));

    let mut used = vec![false; segments.len()];
    let mut chains = Vec::new();
    for start in 0..segments.len() {
        let mut chain = Vec::new();
        let mut next = Some(start).filter(|start| !used[*start]);
        while let Some(index) = next {
            used[index] = true;
            chain.push(segments[index]);
            let end = segments[index].to;
            let first = segments.partition_point(|segment| key(segment.from) < key(end));
            next = (first..segments.len())
                .take_while(|index| segments[*index].from == end)
                .find(|index| !used[*index]);
        }
        if !chain.is_empty() {
            chains.push(chain);
        }
    }
    chains
}
