//! Glyphs with no smoothing, by TrueType's rules of scan conversion.

use super::Bitmap;
use super::bitmap::PixelBox;
use crate::text::font::outline::{Polygons, sides};

/// In pixels. A shorter crossing only grazes a corner or a curve.
const THINNEST_STROKE: f32 = 0.1;

/// Sets the pixels whose centres are inside the outline, and one more wherever a thin stroke would
/// slip between two centres and vanish.
pub(super) fn draw(polygons: &Polygons, area: PixelBox) -> Bitmap {
    let mut is_set = vec![false; area.len()];
    let strides = [1, area.size.x as usize];
    let mut thin = Vec::new();
    for (along, across) in [(0, 1), (1, 0)] {
        spans(polygons, area, along, |line, from, to| {
            let pixel = |at: f32| {
                let is_inside = at >= 0.0 && at < area.size[along] as f32;
                is_inside.then(|| line * strides[across] + at as usize * strides[along])
            };
            let [first, end] = [from, to].map(|at| centres_before(at, area.size[along]));
            if first == end && to - from >= THINNEST_STROKE {
                let middle = (from + to) / 2.0;
                thin.push([middle, middle - 0.5, middle + 0.5].map(pixel));
            } else if along == 0 {
                is_set[line * strides[1]..][first..end].fill(true);
            }
        });
    }
    for [nearest, before, after] in thin {
        if let Some(nearest) = nearest {
            is_set[nearest] |= ![before, after].into_iter().flatten().any(|pixel| is_set[pixel]);
        }
    }
    Bitmap::new(area, is_set.into_iter().map(|is_set| [if is_set { 255 } else { 0 }; 4]))
}

/// Calls `give` with each span inside the outline, on the scanlines through pixel centres `along` an axis:
/// the scanline's index, and the span's two ends measured from the area's edge.
fn spans(polygons: &Polygons, area: PixelBox, along: usize, mut give: impl FnMut(usize, f32, f32)) {
    let across = 1 - along;
    let mut crossings = Vec::new();
    for (a, b) in polygons.iter().flat_map(|polygon| sides(polygon)) {
        let [a, b] = [a.0, b.0].map(|point| point - area.corner.as_vec2());
        let [from, to] = [a, b].map(|end| centres_before(end[across], area.size[across]));
        crossings.extend((from.min(to)..from.max(to)).map(|line| {
            let part = (line as f32 + 0.5 - a[across]) / (b[across] - a[across]);
            (line, a[along] + (b[along] - a[along]) * part, if from < to { 1 } else { -1 })
        }));
    }
    crate::math::compact_sort(&mut crossings, |a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));

    let (mut winding, mut start) = (0, 0.0);
    for (line, at, turn) in crossings {
        if winding == 0 {
            start = at;
        }
        winding += turn;
        if winding == 0 {
            give(line, start, at);
        }
    }
}

/// How many of `count` pixels have their centre before `at`.
fn centres_before(at: f32, count: u32) -> usize {
    ((at - 0.5).ceil() as usize).min(count as usize)
}
