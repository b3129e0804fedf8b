//! Which texels of a texture are fully transparent ("clear"), and which are opaque.

use super::Image;
use crate::math::{Bitmap, PixelRect};

#[derive(Clone)]
pub(crate) struct AlphaMap {
    clear: Bitmap,
    opaque: Bitmap,
    /// False if no texel has ever been clear.
    pub has_transparent_texels: bool,
    /// True if every texel has always been opaque.
    pub is_opaque: bool,
}

impl AlphaMap {
    pub(super) fn new(image: &Image) -> Self {
        let (mut clear, size) = (Bitmap::default(), [image.width(), image.height()]);
        clear.reset(size);
        let mut map =
            Self { opaque: clear.clone(), clear, has_transparent_texels: false, is_opaque: true };
        map.update(image, PixelRect::of_size(size));
        map
    }

    /// Updates the map from the texels in `region` of `image`.
    pub(super) fn update(&mut self, image: &Image, region: PixelRect) {
        let rows = image.as_bytes().as_chunks::<4>().0.chunks(image.width() as usize).enumerate();
        for (y, row) in rows.take(region.y1 as usize).skip(region.y0 as usize) {
            let strips = row.chunks(64).enumerate().take((region.x1 as usize).div_ceil(64));
            for (strip, texels) in strips.skip(region.x0 as usize / 64) {
                let all = !0 >> (64 - texels.len());
                let words = texels.iter().map(|texel| u32::from_le_bytes(*texel));
                let (and, or) = words.fold((!0, 0), |(and, or), word| (and & word, or | word));
                // Most runs of 64 texels have a single alpha value, which is far quicker to test for.
                let bits = |alpha: u8| match (and ^ or) >> 24 {
                    0 => all * u64::from(texels[0][3] == alpha),
                    _ => texels.iter().rfold(0, |bits, it| bits << 1 | u64::from(it[3] == alpha)),
                };
                let (clear, opaque) = (bits(0), bits(255));
                (*self.clear.word_mut(strip, y), *self.opaque.word_mut(strip, y)) = (clear, opaque);
                self.has_transparent_texels |= clear != 0;
                self.is_opaque &= opaque == all;
            }
        }
    }

    /// The bounding box of the texels of `source` that are not clear, or its first texel if all are clear.
    pub fn visible(&self, source: PixelRect) -> PixelRect {
        let first = PixelRect { x1: source.x0 + 1, y1: source.y0 + 1, ..source };
        self.clear.around_unset(source).unwrap_or(first)
    }

    /// A large box in `source` whose texels are all opaque. It may be empty.
    pub fn opaque(&self, source: PixelRect) -> PixelRect {
        if self.is_opaque { source } else { self.opaque.largest_box(source) }
    }
}
