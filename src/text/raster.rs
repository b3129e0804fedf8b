//! Turns a glyph into texels.

use super::Font;

/// A glyph's premultiplied texels.
#[derive(Default)]
pub(super) struct Bitmap {
    pub rgba: Vec<u8>,
    pub size: [u32; 2],
    /// From the pen to the top left texel.
    pub offset: [i32; 2],
}

/// Rasterises `glyph` at `size` pixels to the em, `shift` of a pixel right of the pen.
pub(super) fn rasterize(font: &Font, glyph: u16, size: f32, shift: f32) -> Bitmap {
    let (metrics, thirds) = font.outlines.rasterize_indexed_subpixel(glyph, size);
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
    Bitmap { rgba, size: [width as u32, metrics.height as u32], offset }
}
