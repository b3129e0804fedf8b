//! Textures that are drawn into, and their pixels read back.

use std::sync::{Arc, Mutex};

use glam::Vec2;

use super::texels::Texels;
use super::{Image, TargetFormat, Texture};
use crate::error::{Error, ErrorKind, Result};
use crate::platform::sync;

/// A texture that can be drawn into, with [`Canvas::target`](crate::Canvas::target).
///
/// It starts transparent, and keeps its pixels from frame to frame. They exist only on the GPU, so
/// each window and each [`Headless`](crate::Headless) has its own. Clones are the same target.
///
/// ```
/// # use quadrille::prelude::*;
/// let map = RenderTarget::new(32, 32)?;
/// let image = Headless::new(Config::new().size(64, 64))?.render(|canvas| {
///     canvas.target(&map).draw_circle(vec2(16.0, 16.0), 12.0, Color::RED);
///     canvas.draw_sprite(map.texture(), Sprite::top_left(Vec2::ZERO).scale(2.0));
/// })?;
/// assert_eq!(image.pixel(32, 32), [255, 0, 0, 255]);
/// # Ok::<(), quadrille::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct RenderTarget {
    texture: Texture,
    format: TargetFormat,
}

impl RenderTarget {
    /// A target of 8 bits a channel. Fails if a side is 0 or above [`Image::MAX_SIDE`].
    pub fn new(width: u32, height: u32) -> Result<Self> {
        Self::with_format(width, height, TargetFormat::default())
    }

    /// A target of this format. Fails as [`RenderTarget::new`] does.
    pub fn with_format(width: u32, height: u32, format: TargetFormat) -> Result<Self> {
        let refuse = |kind, rule: &str| {
            Err(Error::new(kind, format!("the render target is {width}x{height}, but {rule}")))
        };
        if width == 0 || height == 0 {
            return refuse(ErrorKind::InvalidInput, "a side cannot be 0");
        } else if width.max(height) > Image::MAX_SIDE {
            return refuse(
                ErrorKind::TooLarge,
                &format!("the limit is {} a side", Image::MAX_SIDE),
            );
        }
        let texels = Texels::target([width as u16, height as u16], format);
        Ok(Self { texture: Texture::of(Arc::new(texels)), format })
    }

    /// The texture that shows what the target holds at the moment that the texture is drawn. It takes a
    /// filter and a wrap like any other, but has no mipmaps and cannot be updated.
    pub fn texture(&self) -> &Texture {
        &self.texture
    }

    /// The width and height in texels.
    pub fn size(&self) -> Vec2 {
        self.texture.size()
    }

    /// The target's pixel format.
    pub fn format(&self) -> TargetFormat {
        self.format
    }
}

/// Pixels on their way back from the GPU: see [`Canvas::read_back`](crate::Canvas::read_back).
#[derive(Clone, Debug)]
#[must_use = "the pixels are only had from `take`"]
pub struct Readback(Arc<Mutex<Option<Result<Image>>>>);

impl Readback {
    pub(crate) fn new() -> Self {
        Self(Arc::default())
    }

    pub(crate) fn fill(&self, outcome: Result<Image>) {
        *sync::lock(&self.0) = Some(outcome);
    }

    /// The pixels, once the frame that asked for them has ended; only the first call gets them.
    pub fn take(&self) -> Option<Result<Image>> {
        sync::lock(&self.0).take()
    }
}
