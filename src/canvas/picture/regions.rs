//! Sorts a picture's records by their set of textures and by where they lie, as far as they do not
//! overlap, so that few draw calls cover what is in view.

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
pub(super) struct Entry {
    pub bounds: Vec4,
    /// It reaches beyond its bounds by half a pixel, however large that is.
    pub has_fringe: bool,
    pub set: usize,
    /// For the caller to find the record by.
    pub source: [u32; 2],
}

/// Consecutive records of one set and one region.
pub(super) struct Block {
    pub records: Range<usize>,
    pub set: usize,
    pub bounds: Vec4,
}

/// A round, a set and a region. Each round goes through all the sets and regions once.
type Key = (u32, u32, u32);

/// Reorders `entries` without changing the picture that they make, and gives their blocks.
pub(super) fn arrange(entries: &mut Vec<Entry>) -> Vec<Block> {
    let keys = keys(entries);
    let mut keyed: Vec<_> = keys.into_iter().zip(entries.drain(..)).collect();
    keyed.sort_by_key(|(key, _)| *key);
    let blocks = keyed.chunk_by(|a, b| a.0 == b.0).map(|block| {
        let (start, first) = (entries.len(), block[0].1);
        entries.extend(block.iter().map(|(_, entry)| *entry));
        let bounds = block.iter().fold(first.bounds, |all, (_, it)| edges::union(all, it.bounds));
        Block { records: start..entries.len(), set: first.set, bounds }
    });
    blocks.collect()
}

/// For each entry, the least key of its own set and region that is no less than that of any earlier
/// entry that it may overlap.
fn keys(entries: &[Entry]) -> Vec<Key> {
    let side = ((entries.len() / REGION_RECORDS).isqrt() as u32).clamp(1, MOST_REGIONS_A_SIDE);
    if side == 1 && entries.iter().all(|entry| entry.set == 0) {
        return vec![Key::default(); entries.len()];
    }
    let all = entries.iter().map(|entry| entry.bounds).reduce(edges::union).unwrap_or_default();
    let cell_of = |point: Vec2, margin: f32| {
        let cell = (point - all.xy()) / edges::size(all) * CELLS as f32 + margin;
        cell.as_uvec2().min(UVec2::splat(CELLS - 1))
    };

    let mut cells = vec![Key::default(); (CELLS * CELLS) as usize];
    let (mut floor, mut greatest) = (Key::default(), Key::default());
    let key_of = |entry: &Entry| {
        let margin = if entry.has_fringe { 0.5 } else { 0.0 };
        let (first, last) =
            (cell_of(entry.bounds.xy(), -margin), cell_of(entry.bounds.zw(), margin));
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
        let (set, region) = (entry.set as u32, region.y * side + region.x);
        let key = (least.0 + u32::from((set, region) < (least.1, least.2)), set, region);
        greatest = greatest.max(key);
        match is_large {
            true => floor = key,
            false => rows().for_each(|row| cells[row].fill(key)),
        }
        key
    };
    entries.iter().map(key_of).collect()
}
