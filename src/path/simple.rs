//! The polygons whose area is found in one pass: nearly all that games and charts draw.

use glam::Vec2;

use super::area::{Area, AreaLayer, Bands};
use super::contours::sides;

/// Up to this many sides, comparing each with each is quicker than resolving them.
const MOST_COMPARED: usize = 32;
/// The square of the cosine of half the sharpest turn that a border takes with a miter.
const LEAST_FLATNESS: f32 = 1.0 / 16.0;

/// Makes `area` the `bands` of `polygon`, whose neighbouring points differ. False if that takes the
/// exact way, and then `area` is of no use. `spare` is working memory.
#[inline]
pub(super) fn enclose(
    polygon: &[Vec2],
    bands: Bands,
    area: &mut Area,
    spare: &mut Vec<Vec2>,
) -> bool {
    area.clear();
    if polygon.len() < 3 {
        return true;
    }
    let Some(sense) = sense_if_simple(polygon) else {
        return bands.stroke.is_none()
            && bands.border == 0.0
            && between_graphs(polygon, area, spare);
    };
    for layer in AreaLayer::BOTH {
        let Some((from, to)) = bands.depths(layer) else { continue };
        for (depth, is_hole) in [(Some(from), false), (to, true)] {
            let start = area.points.len();
            match depth {
                None => continue,
                Some(0.0) => area.points.extend_from_slice(polygon),
                Some(depth) if inset(polygon, sense, depth, &mut area.points) => {}
                Some(_) => return false,
            }
            if is_hole {
                area.points[start..].reverse();
            }
            area.finish(start, layer);
        }
    }
    true
}

/// 1 if the polygon runs clockwise and -1 if not, provided that it is seen not to touch itself.
#[inline]
fn sense_if_simple(polygon: &[Vec2]) -> Option<f32> {
    // Seen from its middle, most go round once and never turn back.
    let middle =
        polygon[0] + polygon.iter().map(|it| *it - polygon[0]).sum::<Vec2>() / polygon.len() as f32;
    let (mut least, mut most, mut area, mut passes) = (f32::MAX, f32::MIN, 0.0, 0);
    let mut last = polygon[polygon.len() - 1] - middle;
    for point in polygon {
        let next = *point - middle;
        let swept = last.perp_dot(next);
        (least, most) =
            (if swept < least { swept } else { least }, if swept > most { swept } else { most });
        area += swept;
        passes += u32::from((last.y < 0.0) != (next.y < 0.0));
        last = next;
    }
    let is_star = passes == 2 && (least > 0.0 || most < 0.0);
    (is_star || polygon.len() <= MOST_COMPARED && !touches_itself(polygon)).then_some(area.signum())
}

#[inline(never)]
fn touches_itself(polygon: &[Vec2]) -> bool {
    let straddles = |[a, b]: [Vec2; 2], [c, d]: [Vec2; 2]| {
        (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) <= 0.0
    };
    let are_near = |[a, b]: [Vec2; 2], [c, d]: [Vec2; 2]| {
        a.min(b).cmple(c.max(d)).all() && c.min(d).cmple(a.max(b)).all()
    };
    sides(polygon).enumerate().any(|(index, side)| {
        let later = sides(polygon).take(polygon.len() - usize::from(index == 0)).skip(index + 2);
        later
            .into_iter()
            .any(|other| are_near(side, other) && straddles(side, other) && straddles(other, side))
    })
}

/// Adds `polygon` with each side moved inwards by `depth`. False if a side vanishes or meets another.
#[inline]
fn inset(polygon: &[Vec2], sense: f32, depth: f32, out: &mut Vec<Vec2>) -> bool {
    let (start, count) = (out.len(), polygon.len());
    let mut before = (polygon[0] - polygon[count - 1]).normalize();
    let (mut is_convex, mut is_sound) = (true, true);
    out.extend((0..count).map(|index| {
        let (point, next) =
            (polygon[index], polygon[if index + 1 == count { 0 } else { index + 1 }]);
        let after = (next - point).normalize();
        let twice_flatness = 1.0 + before.dot(after);
        let is_reflex = before.perp_dot(after) * sense < 0.0;
        is_convex &= !is_reflex;
        is_sound &= !is_reflex | (twice_flatness >= 2.0 * LEAST_FLATNESS);
        let miter = (std::mem::replace(&mut before, after) + after).perp();
        point + miter * (sense * depth / twice_flatness)
    }));
    let inner = &out[start..];
    let keeps_its_way = |([a, b], [c, d]): ([Vec2; 2], [Vec2; 2])| (b - a).dot(d - c) > 0.0;
    is_sound
        && sides(polygon).zip(sides(inner)).all(keeps_its_way)
        && (is_convex || sense_if_simple(inner) == Some(sense))
}

/// Adds what lies between two graphs over x, which may cross: an area chart. False if the polygon
/// is no such pair.
fn between_graphs(polygon: &[Vec2], area: &mut Area, lower: &mut Vec<Vec2>) -> bool {
    let count = polygon.len();
    let left = (0..count)
        .fold(0, |left, index| if polygon[index].x < polygon[left].x { index } else { left });
    let step = |graph: usize, index: usize| match graph {
        0 => {
            if index + 1 == count {
                0
            } else {
                index + 1
            }
        }
        _ => index.checked_sub(1).unwrap_or(count - 1),
    };

    // The two go right together, and change places where they cross.
    lower.clear();
    area.points.push(polygon[left]);
    let (mut reached, mut x, mut heights, mut upper) =
        ([left; 2], polygon[left].x, [polygon[left].y; 2], 0);
    for _ in 0..count {
        let next = [0, 1].map(|graph| polygon[step(graph, reached[graph])]);
        let ahead = |graph: usize| if next[graph].x < x { f32::INFINITY } else { next[graph].x };
        let graph = usize::from(ahead(1) < ahead(0));
        let (point, [from, to]) = (next[graph], [polygon[reached[1 - graph]], next[1 - graph]]);
        if point.x < x || point.x > from.x.max(to.x) {
            return false;
        }
        let mut now = [point.y; 2];
        now[1 - graph] = if to.x > from.x {
            from.y + (to.y - from.y) * ((point.x - from.x) / (to.x - from.x))
        } else {
            from.y
        };
        let [was, is] = [heights, now].map(|pair| pair[1 - upper] - pair[upper]);
        if is < 0.0 {
            let crossing = Vec2::new(x, heights[graph]).lerp(point, was / (was - is));
            area.points.push(crossing);
            lower.push(crossing);
            upper = 1 - upper;
        }
        if graph == upper {
            area.points.push(point)
        } else {
            lower.push(point)
        }
        (reached[graph], x, heights) = (step(graph, reached[graph]), point.x, now);
    }
    area.points.extend(lower.iter().rev());
    area.finish(0, AreaLayer::Whole);
    true
}
