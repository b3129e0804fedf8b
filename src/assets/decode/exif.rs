//! The Exif orientation: cameras store the sensor's rows as they are, and note which way was up.

use crate::assets::Image;
use crate::error::Result;
use crate::memory;

const ORIENTATION_TAG: u16 = 0x0112;
const ENTRY_BYTES: usize = 12;

/// How to find an upright pixel in the stored image: swap its coordinates, then mirror them.
pub(super) struct Orientation {
    transpose: bool,
    mirror_x: bool,
    mirror_y: bool,
}

impl Orientation {
    /// Reads the TIFF structure of an Exif segment. `None` if the image is upright already, or the
    /// segment is damaged: the pixels are still good then.
    pub(super) fn from_exif(tiff: &[u8]) -> Option<Self> {
        let big_endian = tiff.starts_with(b"MM");
        let u16_from = if big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
        let u32_from = if big_endian { u32::from_be_bytes } else { u32::from_le_bytes };

        let directory = tiff.get(u32_from(*tiff.get(4..)?.first_chunk()?) as usize..)?;
        let (count, entries) = directory.split_first_chunk()?;
        let mut entries = entries.as_chunks::<ENTRY_BYTES>().0.iter().take(u16_from(*count).into());
        let entry = entries.find(|entry| u16_from([entry[0], entry[1]]) == ORIENTATION_TAG)?;

        let code = u16_from([entry[8], entry[9]]);
        (2..=8).contains(&code).then_some(Self {
            transpose: code >= 5,
            mirror_x: matches!(code, 2 | 3 | 7 | 8),
            mirror_y: matches!(code, 3 | 4 | 6 | 7),
        })
    }

    pub(super) fn turn_upright(&self, stored: &Image) -> Result<Image> {
        let swap = |a, b| if self.transpose { (b, a) } else { (a, b) };
        let (width, height) = swap(stored.width(), stored.height());
        let mut rgba = memory::reserve(stored.as_bytes().len())?;
        for y in 0..height {
            rgba.extend((0..width).flat_map(|x| {
                let (x, y) = swap(x, y);
                let x = if self.mirror_x { stored.width() - 1 - x } else { x };
                let y = if self.mirror_y { stored.height() - 1 - y } else { y };
                stored.pixel(x, y)
            }));
        }
        Image::from_rgba(width, height, rgba)
    }
}
