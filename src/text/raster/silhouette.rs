//! A glyph's shape, grown and blurred: for an outline or a shadow where no distance field serves.

use glam::{IVec2, UVec2};

use super::Bitmap;
use super::bitmap::PixelBox;

/// How a glyph's shape is changed. Lengths are in quarters of a texel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Spread {
    outline: u16,
    blur: u16,
}

impl Spread {
    /// The limit, in texels, for the outline and for half of the blur.
    const MOST: f32 = 128.0;

    /// From lengths in texels.
    pub fn new(outline: f32, blur: f32) -> Self {
        let quarters = |length: f32| (length * 4.0).ceil() as u16;
        Self {
            outline: quarters(outline.min(Self::MOST)),
            blur: quarters(blur.min(2.0 * Self::MOST)),
        }
    }
}

/// The shape of `glyph` in white. If it `is_hard`, it grows by whole texels, with square corners.
pub(crate) fn draw(glyph: &Bitmap, spread: Spread, is_hard: bool) -> Bitmap {
    if glyph.rgba.is_empty() {
        return Bitmap::default();
    }
    let radius = f32::from(spread.outline) / 4.0;
    let radius = if is_hard && radius > 0.0 { radius.round().max(1.0) } else { radius };
    // Two box blurs of this radius fade an edge over about the length of the blur.
    let blur = (usize::from(spread.blur) + 8) / 16;
    let margin = radius.ceil() as usize + 2 * blur;
    let [width, height] = glyph.size.map(|side| side as usize + 2 * margin);
    let mut shape = vec![0; width * height];
    let rows = glyph.rgba.as_chunks::<4>().0.chunks(glyph.size[0] as usize);
    for (to, from) in shape[margin * width + margin..].chunks_mut(width).zip(rows) {
        to.iter_mut().zip(from).for_each(|(to, texel)| *to = texel[3]);
    }

    let mut shape = grown(shape, width, radius, is_hard);
    for _ in 0..if blur > 0 { 2 } else { 0 } {
        shape = blurred_and_transposed(&blurred_and_transposed(&shape, width, blur), height, blur);
    }
    let corner = IVec2::from(glyph.offset) - margin as i32;
    let area = PixelBox { corner, size: UVec2::new(width as u32, height as u32) };
    Bitmap::new(area, shape.into_iter().map(|part| [part; 4])).trimmed()
}

/// Dilation: the greatest value within `radius` of each texel. `shape` must have a margin that wide.
fn grown(mut shape: Vec<u8>, width: usize, radius: f32, is_square: bool) -> Vec<u8> {
    let (mut out, reach) = (shape.clone(), radius.ceil() as usize);
    let share = |x: usize, y: usize| match is_square {
        true => 1.0,
        false => (radius + 1.0 - (x as f32).hypot(y as f32)).clamp(0.0, 1.0),
    };
    // Each round widens `shape` by a texel, and merges it in at the row offsets where that is the disc's rim.
    for across in 0..=reach {
        for down in (0..=reach)
            .filter(|down| across == reach || share(across + 1, *down) < share(across, *down))
        {
            let (part, shift) = ((share(across, down) * 255.0).round() as u16 + 1, down * width);
            let put = |(to, from): (&mut u8, &u8)| {
                *to = (*to).max(((u16::from(*from) * part) >> 8) as u8)
            };
            out[shift..].iter_mut().zip(&shape).for_each(put);
            out.iter_mut().zip(&shape[shift..]).for_each(put);
        }
        let narrow = shape.clone();
        for (texel, row) in shape[1..].iter_mut().zip(narrow.windows(3)) {
            *texel = row[0].max(row[1]).max(row[2]);
        }
        // The first and the last texel have only one neighbour.
        if let ([first, .., last], [_, second, ..], [.., before, _]) =
            (&mut shape[..], &narrow[..], &narrow[..])
        {
            (*first, *last) = ((*first).max(*second), (*last).max(*before));
        }
    }
    out
}

/// Box-blurs each row with a radius of `half` texels, and transposes the result.
fn blurred_and_transposed(shape: &[u8], width: usize, half: usize) -> Vec<u8> {
    let (mut out, height) = (vec![0; shape.len()], shape.len() / width);
    for (y, row) in shape.chunks(width).enumerate() {
        let at = |x: usize| usize::from(row.get(x).copied().unwrap_or(0));
        let mut sum: usize = (0..half).map(at).sum();
        for x in 0..width {
            sum += at(x + half);
            out[x * height + y] = ((sum + half) / (2 * half + 1)) as u8;
            sum -= at(x.wrapping_sub(half));
        }
    }
    out
}
