//! From coverage to texels, for each kind of edge.

use super::coverage::Coverage;
use super::{Bitmap, Tone};

/// Spreads each third of a pixel over its neighbours, in 256ths, so that a stem lights red, green
/// and blue about equally. These are FreeType's default weights.
const STRIPE_FILTER: [u32; 5] = [8, 77, 86, 77, 8];

/// How the edges of a glyph become texels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Edges {
    /// All four channels hold the coverage.
    Grey,
    /// As `Grey`, but each texel is covered wholly or not at all.
    Hard,
    /// Red, green and blue hold the filtered coverage of the pixel's left, middle and right third.
    /// Alpha holds the greatest of the three.
    Rgb,
    /// The same for a panel whose blue is on the left.
    Bgr,
}

pub(super) fn grey(coverage: &Coverage, tone: Tone) -> Bitmap {
    let curve = tone.curve();
    Bitmap::new(coverage.area, coverage.samples.iter().map(|part| [curve[usize::from(*part)]; 4]))
}

/// Keeps the pixels that are at least half covered, and the best of those under a stroke so thin
/// that it would vanish.
pub(super) fn hard(coverage: &Coverage) -> Bitmap {
    let size = coverage.area.size.as_ivec2();
    let at = |x: i32, y: i32| {
        let is_inside = (0..size.x).contains(&x) && (0..size.y).contains(&y);
        if is_inside { u32::from(coverage.samples[(y * size.x + x) as usize]) } else { 0 }
    };
    let texels = (0..size.y).flat_map(|y| (0..size.x).map(move |x| (x, y))).map(|(x, y)| {
        let (row, column) = ([at(x - 1, y), at(x + 1, y)], [at(x, y - 1), at(x, y + 1)]);
        let here = at(x, y);
        let is_set = here >= 128 || is_ridge(here, row, column) || is_ridge(here, column, row);
        [if is_set { 255 } else { 0 }; 4]
    });
    Bitmap::new(coverage.area, texels)
}

/// Whether a pixel is the best across a thin stroke, and not a faint end of it.
fn is_ridge(here: u32, [before, after]: [u32; 2], [behind, ahead]: [u32; 2]) -> bool {
    const BLANK: u32 = 24;
    const VISIBLE: u32 = 80;
    let is_best = here > before && here >= after && before.min(after) < BLANK;
    let (outward, inward) = (behind.min(ahead), behind.max(ahead));
    let is_faint_end = outward < BLANK && inward > here && (here < VISIBLE || inward >= 128);
    is_best && before + here + after >= VISIBLE && !is_faint_end
}

/// Takes three samples to a pixel, with a blank pixel on each side for the filter to spread into.
pub(super) fn striped(coverage: &Coverage, edges: Edges, tone: Tone) -> Bitmap {
    let (curve, width) = (tone.curve(), coverage.area.size.x as usize);
    let texels = coverage.samples.chunks_exact(width * 3).flat_map(|row| {
        let filtered = move |third: usize| {
            let sample = |tap: usize| row.get((third + tap).wrapping_sub(2)).map_or(0, |at| *at);
            let sum: u32 = (0..5).map(|tap| STRIPE_FILTER[tap] * u32::from(sample(tap))).sum();
            curve[(sum as usize + 128) >> 8]
        };
        (0..width).map(move |x| {
            let [left, middle, right] = [0, 1, 2].map(|third| filtered(x * 3 + third));
            let most = left.max(middle).max(right);
            if edges == Edges::Bgr {
                [right, middle, left, most]
            } else {
                [left, middle, right, most]
            }
        })
    });
    Bitmap::new(coverage.area, texels)
}
