//! Pixels in main memory.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use glam::{Vec2, vec2};

use crate::error::{Error, ErrorKind, Result};
use crate::math::Color;
use crate::memory;

/// A picture in main memory: sRGB with straight alpha, four bytes a pixel, top row first.
///
/// Each side is from 1 to [`Image::MAX_SIDE`] pixels. Clones share their pixels until one of them
/// is changed.
///
/// ```
/// # use quadrille::prelude::*;
/// let board = Image::from_fn(8, 8, |x, y| {
///     if (x + y) % 2 == 0 { Color::WHITE } else { Color::BLACK }
/// })?;
/// assert_eq!(board.pixel(1, 0), [0, 0, 0, 255]);
/// # Ok::<(), quadrille::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    width: u32,
    height: u32,
    rgba: Arc<Vec<u8>>,
}

impl Image {
    /// The greatest width or height, in pixels.
    pub const MAX_SIDE: u32 = 16_384;

    /// An image from exactly `width * height * 4` bytes: red, green, blue and alpha, top row first.
    pub fn from_rgba(width: u32, height: u32, rgba: Vec<u8>) -> Result<Self> {
        let (needed, given) = (byte_len(width, height)?, rgba.len());
        if given != needed {
            let cause = format!("a {width}x{height} RGBA image needs {needed} bytes, not {given}");
            return Err(Error::new(ErrorKind::InvalidInput, cause));
        }
        Ok(Self { width, height, rgba: Arc::new(rgba) })
    }

    /// An image of one colour.
    pub fn filled(width: u32, height: u32, color: Color) -> Result<Self> {
        Self::from_fn(width, height, |_, _| color)
    }

    /// An image whose pixel in column `x` and row `y` is `color_at(x, y)`, asked row by row.
    pub fn from_fn(
        width: u32,
        height: u32,
        mut color_at: impl FnMut(u32, u32) -> Color,
    ) -> Result<Self> {
        let mut rgba = memory::reserve(byte_len(width, height)?)?;
        for y in 0..height {
            rgba.extend((0..width).flat_map(|x| color_at(x, y).to_rgba8()));
        }
        Self::from_rgba(width, height, rgba)
    }

    /// The width in pixels.
    #[inline]
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The height in pixels.
    #[inline]
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The width and the height in pixels.
    #[inline]
    pub fn size(&self) -> Vec2 {
        vec2(self.width as f32, self.height as f32)
    }

    /// The red, green, blue and alpha of the pixel in column `x` and row `y`.
    ///
    /// # Panics
    ///
    /// If the pixel is outside the image.
    #[inline]
    #[track_caller]
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 4] {
        self.rgba.as_chunks().0[self.index(x, y)]
    }

    /// Changes the pixel in column `x` and row `y`. Clones keep the old one.
    ///
    /// # Panics
    ///
    /// If the pixel is outside the image.
    #[inline]
    #[track_caller]
    pub fn set_pixel(&mut self, x: u32, y: u32, rgba: [u8; 4]) {
        let index = self.index(x, y);
        self.bytes_mut().as_chunks_mut().0[index] = rgba;
    }

    /// The RGBA bytes of every pixel, top row first, with no padding between rows.
    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        &self.rgba
    }

    /// The pixels for writing, copied first if a clone shares them.
    #[inline]
    pub(crate) fn bytes_mut(&mut self) -> &mut [u8] {
        Arc::make_mut(&mut self.rgba).as_mut_slice()
    }

    /// Converts the pixels from premultiplied to straight alpha.
    pub(crate) fn straightened(mut self) -> Self {
        for pixel in self.bytes_mut().as_chunks_mut::<4>().0.iter_mut().filter(|it| it[3] != 255) {
            // An additive colour can exceed its alpha, which is raised just enough to look the same on black.
            pixel[3] = pixel.iter().copied().fold(0, u8::max);
            let alpha = u16::from(pixel[3]);
            for channel in &mut pixel[..3] {
                *channel =
                    (u16::from(*channel) * 255 + alpha / 2).checked_div(alpha).unwrap_or(0) as u8;
            }
        }
        self
    }

    /// Writes the image as a PNG, whatever the extension. Any error names the file.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let write = || -> std::io::Result<()> { std::fs::write(path, self.encode_png()?) };
        write().map_err(|error| Error::from(error).in_file(path))
    }

    pub(crate) fn encode_png(&self) -> Result<Vec<u8>, png::EncodingError> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width, self.height);
        encoder.set_color(png::ColorType::Rgba);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.rgba)?;
        writer.finish()?;
        Ok(bytes)
    }

    #[inline]
    #[track_caller]
    fn index(&self, x: u32, y: u32) -> usize {
        let Self { width, height, .. } = *self;
        assert!(x < width && y < height, "pixel ({x}, {y}) is outside the {width}x{height} image");
        y as usize * width as usize + x as usize
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({}x{})", self.width, self.height)
    }
}

/// The bytes that an image of this size holds, or the reason why there can be no such image.
pub(super) fn byte_len(width: u32, height: u32) -> Result<usize> {
    if width == 0 || height == 0 {
        let cause = format!("a {width}x{height} image has no pixels");
        return Err(Error::new(ErrorKind::InvalidInput, cause));
    }
    if width.max(height) > Image::MAX_SIDE {
        let limit = Image::MAX_SIDE;
        let cause = format!("a {width}x{height} image is past the limit of {limit} pixels a side");
        return Err(Error::new(ErrorKind::TooLarge, cause));
    }
    Ok(width as usize * height as usize * 4)
}
