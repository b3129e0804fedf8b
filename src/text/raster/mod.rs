//! Turns a glyph into texels.

use super::Face;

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

/// How light the text's colour is, in a few steps. Coverage is corrected for it, because blending
/// sRGB values would make light text on dark look thinner than dark text on light.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Tone(u8);

impl Tone {
    #[inline]
    pub fn of([r, g, b, _]: [u8; 4]) -> Self {
        Self(((u16::from(r) * 54 + u16::from(g) * 183 + u16::from(b) * 19) >> 14) as u8)
    }
}

/// All that decides a glyph's texels, apart from its face.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Request {
    pub glyph: u16,
    /// Device pixels to the em: above 0 and at most 512.
    pub size: f32,
    /// How far right of a pixel's edge the pen is, from 0 to under 1.
    pub shift: f32,
    pub edges: Edges,
    pub tone: Tone,
}

/// A glyph's premultiplied texels. Empty if it has no ink.
#[derive(Default)]
pub(crate) struct Bitmap {
    pub rgba: Vec<u8>,
    pub size: [u32; 2],
    /// From the pen's pixel to the top left texel.
    pub offset: [i32; 2],
    /// The texels are colours of the glyph's own, whatever the edges asked for.
    pub is_color: bool,
}

pub(crate) fn rasterize(face: &Face, Request { glyph, size, shift, .. }: Request) -> Bitmap {
    let (metrics, thirds) = face.fontdue().rasterize_indexed_subpixel(glyph, size);
    if thirds.is_empty() {
        return Bitmap::default();
    }
    // fontdue applies the fraction of the left bearing in thirds of a pixel, not in pixels.
    let shift = shift * 3.0 + 2.0 * metrics.bounds.xmin.rem_euclid(1.0);
    let width = metrics.width + 1;
    let mut rgba = Vec::with_capacity(width * metrics.height * 4);
    for row in thirds.chunks_exact(metrics.width * 3) {
        let at = |x: isize| row.get(x as usize).map_or(0.0, |third| f32::from(*third));
        for x in 0..width as isize {
            let first = x * 3 - shift as isize;
            let ends = at(first - 1) * shift.fract() + at(first + 2) * (1.0 - shift.fract());
            rgba.extend([((ends + at(first) + at(first + 1)) / 3.0).round() as u8; 4]);
        }
    }
    let offset = [metrics.xmin, -metrics.ymin - metrics.height as i32];
    Bitmap { rgba, size: [width as u32, metrics.height as u32], offset, is_color: false }
}
