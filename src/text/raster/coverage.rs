//! How much of each pixel an outline covers.

use glam::{DVec2, UVec2, Vec2, uvec2};

use super::bitmap::PixelBox;
use crate::text::font::outline::{Polygons, sides};

pub(crate) struct Coverage {
    pub(super) area: PixelBox,
    /// Coverage from 0 to 255, row by row, with `columns` samples across each pixel.
    pub samples: Vec<u8>,
}

impl Coverage {
    /// Takes `columns` samples across each pixel, each supersampled `fineness` times on both axes.
    pub(super) fn of(polygons: &Polygons, area: PixelBox, columns: u32, fineness: u32) -> Self {
        Self::by_rule(polygons, area, columns, fineness, f32::abs)
    }

    /// The pixels of an image of this `size` that `polygons` touch, each with how much of it they cover.
    #[cfg(feature = "svg")]
    pub fn within(
        polygons: &Polygons,
        size: UVec2,
        fineness: u32,
        is_even_odd: bool,
    ) -> Option<impl Iterator<Item = (UVec2, f32)>> {
        let most = size.as_vec2().extend(size.x as f32).extend(size.y as f32);
        let bounds = crate::text::font::outline::bounds(polygons)?;
        let area = PixelBox::around(bounds.min(most).max(glam::Vec4::ZERO));
        let rule =
            |it: f32| if is_even_odd { (it - 2.0 * (it / 2.0).round()).abs() } else { it.abs() };
        let samples = (0..).zip(Self::by_rule(polygons, area, 1, fineness, rule).samples);
        let place = move |index: u32| {
            area.corner.as_uvec2() + uvec2(index % area.size.x, index / area.size.x)
        };
        let covered = samples
            .filter(|it| it.1 > 0)
            .map(move |(index, part)| (place(index), f32::from(part) / 255.0));
        Some(covered.filter(move |it| it.0.cmplt(size).all()))
    }

    /// `rule` gives the coverage of a winding number.
    fn by_rule(
        polygons: &Polygons,
        area: PixelBox,
        columns: u32,
        fineness: u32,
        rule: impl Fn(f32) -> f32,
    ) -> Self {
        let scale = uvec2(columns, 1) * fineness;
        let point = |point: Vec2| ((point - area.corner.as_vec2()) * scale.as_vec2()).as_dvec2();
        let size = area.size * scale;
        let mut steps = vec![0.0; size.element_product() as usize];
        for ((from, _), (to, _)) in polygons.iter().flat_map(|polygon| sides(polygon)) {
            add_edge(&mut steps, size, point(from), point(to));
        }
        let mut samples = Vec::with_capacity(steps.len());
        for row in steps.chunks_exact(size.x.max(1) as usize) {
            let mut winding = 0.0;
            samples.extend(row.iter().map(|step| {
                winding += step;
                (rule(winding) * 255.0 + 0.5) as u8
            }));
        }
        if fineness > 1 {
            samples = averaged(&samples, fineness, size / fineness);
        }
        Self { area, samples }
    }
}

/// Accumulates an edge's signed area. Each sample gets its area to the right of the edge, less the previous
/// sample's, so that a running sum along the row gives the winding number.
fn add_edge(steps: &mut [f32], size: UVec2, from: DVec2, to: DVec2) {
    // The integral of a ramp from 0 to 1.
    let swept = |x: f64| x.clamp(0.0, 1.0).powi(2) / 2.0 + (x - 1.0).max(0.0);
    let (top, bottom, slope) =
        (from.y.min(to.y), from.y.max(to.y), (to.x - from.x) / (to.y - from.y));
    for row in (top as u32..size.y).take_while(|row| f64::from(*row) < bottom && slope.is_finite())
    {
        let ends = [top.max(row.into()), bottom.min(f64::from(row) + 1.0)];
        let [a, b] = ends.map(|y| from.x + (y - from.y) * slope);
        let (left, right, height) =
            (a.min(b), a.max(b), (ends[1] - ends[0]).copysign(to.y - from.y));
        let mut before = 0.0;
        for column in left as u32..(right as u32).saturating_add(2).min(size.x) {
            let edge = f64::from(column) + 1.0;
            let share = match right - left > 1e-6 {
                true => (swept(edge - left) - swept(edge - right)) / (right - left),
                false => (edge - left).clamp(0.0, 1.0),
            };
            steps[(row * size.x + column) as usize] += ((share - before) * height) as f32;
            before = share;
        }
    }
}

/// Downsamples `fine` to `size`, by averaging squares of side `fineness`.
fn averaged(fine: &[u8], fineness: u32, size: UVec2) -> Vec<u8> {
    debug_assert!(fineness.is_power_of_two());
    let halvings = fineness.ilog2();
    let mut sums = vec![0_u16; size.element_product() as usize];
    for (y, row) in (0..).zip(fine.chunks_exact((size.x * fineness) as usize)) {
        let sums = &mut sums[((y >> halvings) * size.x) as usize..];
        for (x, sample) in (0_u32..).zip(row) {
            sums[(x >> halvings) as usize] += u16::from(*sample);
        }
    }
    let half = (fineness * fineness / 2) as u16;
    sums.iter().map(|sum| ((sum + half) >> (2 * halvings)) as u8).collect()
}
