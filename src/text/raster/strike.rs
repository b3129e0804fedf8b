//! Scales a glyph that the font holds as a PNG image.

use glam::{Vec4, Vec4Swizzles};

use super::bitmap::PixelBox;
use super::{Bitmap, Request};
use crate::assets::Image;
use crate::text::font::FaceData;

/// None if the glyph has no such image.
pub(super) fn draw(face: &FaceData, Request { glyph, size, shift, .. }: Request) -> Option<Bitmap> {
    let strike = face.strike(glyph, size)?;
    let image = Image::from_bytes(strike.png).ok()?;
    let bounds = strike.area * size + Vec4::new(shift, 0.0, shift, 0.0);
    let area = PixelBox::around(bounds);
    let start = area.corner.as_vec2() - bounds.xy();
    let step = image.size() / (bounds.zw() - bounds.xy());
    // Far under a pixel there is nothing to see, and the filter would be ever wider.
    if !step.cmplt(image.size() * 16.0).all() {
        return Some(Bitmap::default());
    }

    // Premultiplied first, so that the colour of clear texels does not leak into the edge.
    let texels = image.as_bytes().as_chunks::<4>().0.iter().map(|texel| {
        let color = Vec4::from(texel.map(f32::from)) / 255.0;
        (color.xyz() * color.w).extend(color.w)
    });
    let texels: Vec<Vec4> = texels.collect();
    let columns = scale_rows(&texels, image.width(), start.x, step.x, area.size.x);
    let rows = scale_rows(&columns, image.height(), start.y, step.y, area.size.y);
    Some(Bitmap::colored(area, &rows))
}

/// Resamples each row of `width` texels to `count` pixels, and returns the rows as columns. The
/// first pixel is `start` pixels from the row's edge, and each spans `step` texels.
fn scale_rows(texels: &[Vec4], width: u32, start: f32, step: f32, count: u32) -> Vec<Vec4> {
    let rows = texels.chunks_exact(width as usize);
    let mut scaled = Vec::with_capacity(rows.len() * count as usize);
    let mut weights = Vec::new();
    let spread = step.max(1.0);
    for pixel in 0..count {
        let centre = (start + pixel as f32 + 0.5) * step - 0.5;
        let taps = (centre - 2.0 * spread).ceil() as i32..=(centre + 2.0 * spread).floor() as i32;
        let weight = |tap: i32| catmull_rom((tap as f32 - centre).abs() / spread);
        // Taps beyond the picture count too: it is clear there.
        let total: f32 = taps.clone().map(weight).sum();
        let first = (*taps.start()).clamp(0, width as i32);
        weights.clear();
        weights.extend((first..=*taps.end()).map(|tap| weight(tap) / total));
        scaled.extend(rows.clone().map(|row| {
            let taps = row[first as usize..].iter().zip(&weights);
            taps.map(|(texel, weight)| *texel * *weight).sum::<Vec4>()
        }));
    }
    scaled
}

/// A sharp filter that leaves a picture at its own size unchanged.
fn catmull_rom(x: f32) -> f32 {
    if x < 1.0 { (1.5 * x - 2.5) * x * x + 1.0 } else { ((2.5 - 0.5 * x) * x - 4.0) * x + 2.0 }
}
