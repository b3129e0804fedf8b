//! Sorts the records of a retained batch by where they lie, as far as they do not overlap, so that a
//! few ranges of them cover what is in view.

use std::ops::Range;

use glam::{UVec2, Vec2, Vec4, Vec4Swizzles};

use crate::math::edges;

/// A region holds about this many records. Smaller ones cull closer, and take longer to test.
const REGION_RECORDS: usize = 256;
const MOST_REGIONS_A_SIDE: u32 = 32;
/// The overlap check has this many cells a side.
const CELLS: u32 = 256;
/// A record that covers more cells than this is taken to overlap everything.
const MOST_CELLS: u32 = 1024;

#[derive(Clone, Copy)]
pub(super) struct Footprint {
    pub bounds: Vec4,
    /// The record's anti-aliasing reaches half a device pixel beyond its bounds, at any scale.
    pub has_fringe: bool,
}

/// Consecutive records that lie in one part of the picture.
pub(crate) struct Region {
    pub records: Range<usize>,
    pub bounds: Vec4,
}

/// A round and a region. Each round goes through all the regions once.
type RegionKey = (u32, u32);

/// An order of the records that gives the same picture, and the regions in that order.
pub(super) fn arrange(records: &[Footprint]) -> (Vec<usize>, Vec<Region>) {
    let (keys, mut order) = (keys(records), Vec::from_iter(0..records.len()));
    crate::math::compact_sort(&mut order, |a, b| keys[*a].cmp(&keys[*b]).then(a.cmp(b)));
    let mut end = 0;
    let regions = order.chunk_by(|a, b| keys[*a] == keys[*b]).map(|region| {
        let bounds = region.iter().map(|index| records[*index].bounds).reduce(edges::union);
        end += region.len();
        Region { records: end - region.len()..end, bounds: bounds.unwrap_or_default() }
    });
    let regions = regions.collect();
    (order, regions)
}

/// For each record, the least key of its own region that is no less than that of any earlier record
/// that it may overlap.
fn keys(records: &[Footprint]) -> Vec<RegionKey> {
    let side = ((records.len() / REGION_RECORDS).isqrt() as u32).min(MOST_REGIONS_A_SIDE);
    if side <= 1 {
        return vec![RegionKey::default(); records.len()];
    }
    let all = records.iter().map(|it| it.bounds).reduce(edges::union).unwrap_or_default();
    let cell_of = |point: Vec2, margin: f32| {
        let cell = (point - all.xy()) / edges::size(all) * CELLS as f32 + margin;
        cell.as_uvec2().min(UVec2::splat(CELLS - 1))
    };
    let mut cells = vec![RegionKey::default(); (CELLS * CELLS) as usize];
    let (mut floor, mut greatest) = (RegionKey::default(), RegionKey::default());
    let key_of = |&Footprint { bounds, has_fringe }: &Footprint| {
        let margin = if has_fringe { 0.5 } else { 0.0 };
        let (first, last) = (cell_of(bounds.xy(), -margin), cell_of(bounds.zw(), margin));
        let is_large = (last.saturating_sub(first) + 1).element_product() > MOST_CELLS;
        let rows = || {
            (first.y..=last.y)
                .map(|y| (y * CELLS + first.x) as usize..=(y * CELLS + last.x) as usize)
        };
        let least = match is_large {
            true => greatest,
            false => rows().flat_map(|row| &cells[row]).fold(floor, |a, b| a.max(*b)),
        };
        let region = (first + last) * side / (2 * CELLS);
        let region = region.y * side + region.x;
        let key = (least.0 + u32::from(region < least.1), region);
        greatest = greatest.max(key);
        match is_large {
            true => floor = key,
            false => rows().for_each(|row| cells[row].fill(key)),
        }
        key
    };
    records.iter().map(key_of).collect()
}
