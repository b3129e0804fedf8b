//! The frames of an image that may be animated.

use crate::assets::Image;
use crate::assets::tiling::Tiling;
use crate::error::Result;

/// The frames of one file. There is at least one, and all have one size.
#[derive(Default)]
#[cfg_attr(not(feature = "sheets"), allow(dead_code))]
pub(in crate::assets) struct Frames {
    pub images: Vec<Image>,
    /// The duration of each frame. Empty for a still image.
    pub seconds: Vec<f32>,
    #[cfg(feature = "sheets")]
    pub tags: Vec<crate::assets::tag::Tag>,
    pub slices: Vec<crate::assets::slice::SliceKeys>,
    #[cfg(feature = "aseprite")]
    pub warnings: crate::assets::exported::Warnings,
}

impl Frames {
    /// Collects up to `most` frames of this size. `next` draws each frame over the pixels of the previous one
    /// and returns its duration in seconds. Fails as soon as the frames would not fit in one sheet.
    #[cfg_attr(not(any(feature = "gif", feature = "webp", feature = "aseprite")), allow(dead_code))]
    pub(super) fn collect(
        [width, height]: [u32; 2],
        most: usize,
        mut next: impl FnMut(&mut [u8]) -> Result<Option<f32>>,
    ) -> Result<Self> {
        let (mut frames, mut tiling) = (Self::default(), Tiling::default());
        let mut rgba = super::zeroed(crate::assets::image::byte_len(width, height)?)?;
        while frames.images.len() < most
            && let Some(seconds) = next(&mut rgba)?
        {
            tiling.add(width, height)?;
            frames.images.push(Image::from_rgba(width, height, rgba.clone())?);
            frames.seconds.push(seconds);
        }
        Ok(frames)
    }

    /// The first frame of `file`. An image has no place for warnings, so they are only printed.
    #[cfg_attr(not(feature = "aseprite"), allow(unused_variables))]
    pub(super) fn into_first(mut self, file: Option<&std::path::Path>) -> Image {
        #[cfg(feature = "aseprite")]
        self.warnings.report(file);
        self.images.swap_remove(0)
    }
}

impl From<Image> for Frames {
    fn from(image: Image) -> Self {
        Self { images: vec![image], ..Self::default() }
    }
}

/// The duration in seconds of a GIF or WebP frame. As in browsers, 10 ms or less counts as 0.1 seconds.
#[cfg(any(feature = "gif", feature = "webp"))]
pub(super) fn shown_for(millis: u32) -> f32 {
    if millis <= 10 { 0.1 } else { millis as f32 / 1000.0 }
}
