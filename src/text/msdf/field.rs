//! Measures the distances from each texel to the boundary.

use std::ops::Range;

use glam::Vec2;

use super::polygon::Polygon;
use super::segment::{OutlineSegment, PseudoDistance};

/// Channels differ only this near to the boundary, in texels. Farther texels play no part in
/// where the edge falls, and could only add artefacts.
pub(super) const NEAR: f32 = 2.5;
/// How far, in texels, a channel looks for a segment that is assigned to it.
const REACH: f32 = 3.5;
const MAX_SIDE: f32 = 2048.0;
const MAX_TEXELS: f32 = 512.0 * 1024.0;
/// The most pairs of a texel and a segment to measure.
const MAX_PAIRS: f32 = 32e6;

/// The position and size of a field's texels.
#[derive(Clone, Copy)]
pub(super) struct TexelGrid {
    /// The top left corner, in whole texels from the pen.
    pub origin: Vec2,
    pub width: usize,
    pub height: usize,
}

impl TexelGrid {
    /// A grid around `boundary`, whose outermost texel centres are at least `margin` away from it.
    fn around(boundary: &[OutlineSegment], margin: f32) -> Option<Self> {
        let bounds = boundary.iter().map(|segment| segment.bounds(margin + 0.5));
        let [min, max] = bounds.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])?;
        let (origin, size) = (min.floor(), max.ceil() - min.floor());
        let fits = size.max_element() <= MAX_SIDE && size.element_product() <= MAX_TEXELS;
        fits.then_some(Self { origin, width: size.x as usize, height: size.y as usize })
    }

    #[inline]
    pub fn centre(&self, x: usize, y: usize) -> Vec2 {
        // Through `i32`, which vector instructions can convert.
        self.origin + 0.5 + Vec2::new(x as i32 as f32, y as i32 as f32)
    }

    /// The columns and rows whose centres are in a box.
    fn within(&self, bounds: [Vec2; 2]) -> [Range<usize>; 2] {
        let [min, max] = bounds.map(|corner| corner - self.origin - 0.5);
        let span = |min: f32, max: f32, count: usize| {
            (min.ceil() as usize).min(count)..((max + 1.0) as usize).min(count)
        };
        [span(min.x, max.x, self.width), span(min.y, max.y, self.height)]
    }
}

pub(super) struct DistanceField {
    pub grid: TexelGrid,
    /// Red, green, blue and the true distance, in texels and positive inside.
    pub texels: Vec<[f32; 4]>,
}

impl DistanceField {
    /// `None` if there is no boundary, or past a limit.
    pub fn measure(polygon: &Polygon, boundary: &[OutlineSegment], range: f32) -> Option<Self> {
        let limit = Some(range / 2.0).filter(|limit| *limit > 0.0)?;
        let grid = TexelGrid::around(boundary, limit)?;
        let bounds = boundary.iter().map(|segment| segment.bounds(limit.max(REACH)));
        if bounds.map(|[min, max]| (max - min).element_product()).sum::<f32>() > MAX_PAIRS {
            return None;
        }
        let mut distances = distances(grid, boundary, limit);
        negate_outside(&mut distances, grid, polygon);
        let mut field = Self { grid, texels: distances.iter().map(|value| [*value; 4]).collect() };
        field.part_channels(boundary, NEAR.min(limit));
        Some(field)
    }

    /// Gives each channel of the texels within `near` the pseudo-distance to its nearest segment.
    fn part_channels(&mut self, boundary: &[OutlineSegment], near: f32) {
        let grid = self.grid;
        let mut ranks = vec![[REACH * REACH; 3]; self.texels.len()];
        for segment in boundary {
            let [columns, rows] = grid.within(segment.bounds(REACH));
            for y in rows {
                for x in columns.clone() {
                    let index = y * grid.width + x;
                    let (texel, ranks) = (&mut self.texels[index], &mut ranks[index]);
                    if texel[3].abs() >= near {
                        continue;
                    }
                    let PseudoDistance { rank, value } = segment.pseudo_distance(grid.centre(x, y));
                    for channel in 0..3 {
                        if segment.channels[channel] && rank < ranks[channel] {
                            (ranks[channel], texel[channel]) = (rank, value);
                        }
                    }
                }
            }
        }
        for texel in &mut self.texels {
            if median(*texel) * texel[3] < 0.0 {
                *texel = [texel[3]; 4];
            }
        }
    }
}

/// The median of red, green and blue.
#[inline]
pub(super) fn median([r, g, b, _]: [f32; 4]) -> f32 {
    let (low, high) = if r < g { (r, g) } else { (g, r) };
    let capped = if b < high { b } else { high };
    if capped > low { capped } else { low }
}

/// The unsigned distance from each texel to the boundary, capped at `limit`.
fn distances(grid: TexelGrid, boundary: &[OutlineSegment], limit: f32) -> Vec<f32> {
    let mut squares = vec![limit * limit; grid.width * grid.height];
    for segment in boundary {
        let [columns, rows] = grid.within(segment.bounds(limit));
        for y in rows {
            let row = &mut squares[y * grid.width..][columns.clone()];
            for (least, x) in row.iter_mut().zip(columns.clone()) {
                let square = segment.distance_squared(grid.centre(x, y));
                *least = if square < *least { square } else { *least };
            }
        }
    }
    squares.into_iter().map(f32::sqrt).collect()
}

fn negate_outside(distances: &mut [f32], grid: TexelGrid, polygon: &Polygon) {
    let mut turns = vec![0; distances.len()];
    let left = f64::from(grid.centre(0, 0).x);
    for line in &polygon.lines {
        let [_, rows] =
            grid.within([line.from.min(line.to), line.from.max(line.to)].map(|end| end.as_vec2()));
        for y in rows {
            let Some((x, turn)) = line.crossing(grid.centre(0, y).y.into()) else { continue };
            let column = (x - left + 1.0) as usize;
            if column < grid.width {
                turns[y * grid.width + column] += turn;
            }
        }
    }
    for (row, turns) in distances.chunks_mut(grid.width).zip(turns.chunks(grid.width)) {
        let mut winding = 0;
        for (distance, turn) in row.iter_mut().zip(turns) {
            winding += turn;
            *distance = if winding == 0 { -*distance } else { *distance };
        }
    }
}
