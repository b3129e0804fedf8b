//! Scales a glyph of a bitmap font.

use glam::{Vec4, uvec2};

use super::bitmap::PixelBox;
use super::{Bitmap, Edges, Request};
use crate::text::font::FaceData;

/// Each pixel is the mean of the texels that it covers, so an integer scale mixes no texels. With hard edges
/// a pixel is the texel under its centre.
pub(crate) fn draw(face: &FaceData, Request { glyph, size, edges, .. }: Request) -> Option<Bitmap> {
    let (glyph, scale) = (&face.drawn_bitmap(glyph)?, size / face.metrics().units_per_em);
    let area = PixelBox::around(glyph.bounds()? * scale);
    let taps = |axis: usize, pixel: u32| {
        let left = (area.corner[axis] + pixel as i32) as f32;
        let [from, centre, to] = [0.0, 0.5, 1.0].map(|at| (left + at) / scale - glyph.offset[axis]);
        let is_hard = edges == Edges::Hard;
        let (from, to) = if is_hard { (centre.floor(), centre.floor() + 1.0) } else { (from, to) };
        let share = move |texel: f32| (to.min(texel + 1.0) - from.max(texel)) / (to - from);
        let texels = from as u32..(to.ceil() as u32).min(glyph.size[axis]);
        texels.map(move |texel| (texel, share(texel as f32)))
    };
    let pixels = (0..area.size.y).flat_map(|y| (0..area.size.x).map(move |x| uvec2(x, y)));
    let colors = pixels.map(|pixel| {
        if let Some(field) = glyph.field {
            let centre = (area.corner + pixel.as_ivec2()).as_vec2() + 0.5;
            let depth = glyph.depth(field, centre / scale - glyph.offset);
            // The fade must end within the field, or small text would stand on faint boxes.
            let coverage = (depth * scale.max(field.range.recip()) + 0.5).clamp(0.0, 1.0);
            return Vec4::splat(if edges == Edges::Hard { coverage.round() } else { coverage });
        }
        let row = |y| taps(0, pixel.x).map(|(x, share)| glyph.texel(x, y) * share).sum::<Vec4>();
        taps(1, pixel.y).map(|(y, share)| row(y) * share).sum()
    });
    // Unlike an emoji's colours, a bitmap font's are multiplied by the text's colour.
    Some(Bitmap { is_color: false, ..Bitmap::colored(area, &colors.collect::<Vec<Vec4>>()) })
}
