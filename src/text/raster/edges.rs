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
    /// As `Rgb`, for a panel whose blue is on the left.
    Bgr,
}

pub(super) fn grey(coverage: &Coverage, tone: Tone) -> Bitmap {
    let curve = tone.curve();
    Bitmap::new(coverage.area, coverage.samples.iter().map(|part| [curve[usize::from(*part)]; 4]))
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
