//! Images that can be drawn, and how they are sampled.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use glam::{Vec2, vec2};

use super::Image;
use super::texels::{Owner, Snapshot, Texels};
use crate::error::{Error, ErrorKind, Result};

/// How a texture is read between the centres of its texels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Filter {
    /// A blend of the four nearest texels: smooth.
    #[default]
    Linear,
    /// The nearest texel: crisp pixel art.
    Nearest,
    /// Square texels that are equally wide at any zoom or angle: only a pixel that straddles two of them is a
    /// mix. Such a texture needs its own texture slot in a batch.
    Sharp,
}

/// What lies beyond the edges of a texture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wrap {
    /// The edge texels extend for ever.
    #[default]
    Clamp,
    /// The texture repeats.
    Repeat,
    /// The texture repeats, with every other copy mirrored.
    Mirror,
}

/// How a texture's texels are read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Sampler {
    pub filter: Filter,
    pub wrap: Wrap,
    pub mipmaps: bool,
    /// Keeps the texture out of the atlas of small textures.
    pub apart: bool,
}

impl Sampler {
    /// A different number for each sampler. Its three lowest bits mean: nearest, mipmaps, not clamped.
    pub fn bits(self) -> u8 {
        let Self { filter, wrap, mipmaps, apart } = self;
        let [is_nearest, is_sharp] = [filter == Filter::Nearest, filter == Filter::Sharp];
        let flags =
            [is_nearest, mipmaps, wrap != Wrap::Clamp, wrap == Wrap::Mirror, apart, is_sharp];
        flags.into_iter().rfold(0, |bits, flag| bits << 1 | u8::from(flag))
    }
}

/// An image that can be drawn.
///
/// A texture needs no window: it is uploaded to the GPU when first drawn, and freed once the last copy is
/// dropped. Clones, and the copies that the builders return, share one set of texels.
///
/// ```
/// # use quadrille::prelude::*;
/// let floor = Texture::new(Image::filled(16, 16, Color::GRAY)?).filter(Filter::Nearest);
/// floor.update(4, 4, &Image::filled(2, 2, Color::RED)?)?;
/// assert_eq!(floor.size(), vec2(16.0, 16.0));
/// # Ok::<(), quadrille::Error>(())
/// ```
#[derive(Clone)]
pub struct Texture {
    texels: Arc<Texels>,
    sampler: Sampler,
    /// [`Sampler::bits`], which each draw needs.
    sampler_bits: u8,
    /// `[0, 0, width, height]`, as an instance record holds it. Kept here so that a draw need not follow the
    /// pointer.
    bounds: [u16; 4],
}

impl Texture {
    /// A texture of `image`, smoothly filtered and clamped at its edges.
    pub fn new(image: Image) -> Self {
        Self::of(Arc::new(Texels::new(image)))
    }

    /// A texture of another `image`, sampled as this one is.
    pub(crate) fn with_image(&self, image: Image) -> Self {
        Self { sampler: self.sampler, sampler_bits: self.sampler_bits, ..Self::new(image) }
    }

    /// A transparent page of a glyph atlas; see [`Texels::page`].
    pub(crate) fn page(side: u16) -> Self {
        Self::of(Arc::new(Texels::page([side.into(); 2])))
    }

    /// A page for a shader's data, which is written only as a frame ends.
    pub(crate) fn table(size: [u32; 2]) -> Self {
        Self::of(Arc::new(Texels::page(size)))
    }

    pub(super) fn of(texels: Arc<Texels>) -> Self {
        let [width, height] = texels.extent();
        Self {
            bounds: [0, 0, width, height],
            texels,
            sampler: Sampler::default(),
            sampler_bits: Sampler::default().bits(),
        }
    }

    /// The texture that `owner` watches, with the default sampler, unless it is gone.
    pub(crate) fn of_owner(owner: &Owner) -> Option<Self> {
        owner.upgrade().map(Self::of)
    }

    /// Reads a PNG or JPEG file. Fails as [`Image::open`] does.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Image::open(path).map(Self::new)
    }

    /// Decodes the contents of a PNG or JPEG file. Fails as [`Image::from_bytes`] does.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Image::from_bytes(bytes).map(Self::new)
    }

    /// The same texels under another filter.
    #[must_use]
    pub fn filter(&self, filter: Filter) -> Self {
        self.sampled(Sampler { filter, ..self.sampler })
    }

    /// The same texels with another wrap mode, which decides what lies beyond their edges. It shows where a
    /// sprite's source or a vertex's `uv` reaches past them.
    #[must_use]
    pub fn wrap(&self, wrap: Wrap) -> Self {
        self.sampled(Sampler { wrap, ..self.sampler })
    }

    /// The same texels with or without mipmaps, which keep a texture from shimmering when it is
    /// drawn at under half its size. They take a third more GPU memory.
    #[must_use]
    pub fn mipmaps(&self, mipmaps: bool) -> Self {
        let mipmaps = mipmaps && self.texels.target_format().is_none();
        self.sampled(Sampler { mipmaps, ..self.sampler })
    }

    /// The same texels, allowed in or kept out of the atlas pages that small textures share.
    ///
    /// By default a texture of up to 256 texels a side, with no mipmaps and a clamped wrap, is copied to such
    /// a page, so that it never ends a batch. So is a texture of up to 1,024 a side, where three or more of
    /// those alternate in a frame. The picture is the same either way.
    #[must_use]
    pub fn atlas(&self, allowed: bool) -> Self {
        self.sampled(Sampler { apart: !allowed, ..self.sampler })
    }

    /// The width in texels.
    #[inline]
    pub fn width(&self) -> u32 {
        self.bounds[2].into()
    }

    /// The height in texels.
    #[inline]
    pub fn height(&self) -> u32 {
        self.bounds[3].into()
    }

    /// The width and height in texels.
    #[inline]
    pub fn size(&self) -> Vec2 {
        vec2(self.bounds[2].into(), self.bounds[3].into())
    }

    /// Replaces the texels under `patch`, placed with its top left corner at `x`, `y`. Only that
    /// region is sent to the GPU. Draws already made in this frame keep the old texels.
    ///
    /// Fails, changing nothing, if the patch reaches past the edge, or the texture is a render
    /// target's.
    pub fn update(&self, x: u32, y: u32, patch: &Image) -> Result<()> {
        if self.texels.target_format().is_some() {
            let message = "a render target cannot be updated: draw into it instead";
            return Err(Error::new(ErrorKind::InvalidInput, message));
        }
        let (width, height) = (patch.width(), patch.height());
        if x.saturating_add(width) > self.width() || y.saturating_add(height) > self.height() {
            let message = format!(
                "a {width}x{height} patch at {x}, {y} reaches past the edge of a {}x{} texture",
                self.width(),
                self.height()
            );
            return Err(Error::new(ErrorKind::InvalidInput, message));
        }
        self.texels.write(x, y, width, patch.as_bytes());
        Ok(())
    }

    fn sampled(&self, sampler: Sampler) -> Self {
        Self { sampler, sampler_bits: sampler.bits(), ..self.clone() }
    }

    #[inline]
    pub(crate) fn sampler_bits(&self) -> u8 {
        self.sampler_bits
    }

    pub(crate) fn texels(&self) -> &Texels {
        &self.texels
    }

    #[inline]
    pub(crate) fn sampler(&self) -> Sampler {
        self.sampler
    }

    /// The whole texture as left, top, right, bottom.
    #[inline]
    pub(crate) fn bounds(&self) -> [u16; 4] {
        self.bounds
    }

    /// An identity that is equal for two textures only while they draw the same pixels. Never 0.
    #[inline]
    pub(crate) fn key(&self) -> u64 {
        self.texels.revision() << 8 | u64::from(self.sampler_bits)
    }

    /// Whether this is a page of the glyph atlas. Shader tables are pages too, but are marked `apart`.
    pub(crate) fn is_glyph_page(&self) -> bool {
        self.texels.is_page() && !self.sampler.apart
    }

    /// Whether no other copy of the texture exists.
    pub(crate) fn is_last(&self) -> bool {
        Arc::strong_count(&self.texels) == 1
    }

    pub(crate) fn owner(&self) -> Owner {
        self.texels.owner()
    }

    pub(crate) fn snapshot(&self) -> Snapshot {
        self.texels.snapshot()
    }
}

impl From<Image> for Texture {
    fn from(image: Image) -> Self {
        Self::new(image)
    }
}

impl fmt::Debug for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Sampler { filter, wrap, mipmaps, .. } = self.sampler;
        f.debug_struct("Texture")
            .field("width", &self.width())
            .field("height", &self.height())
            .field("filter", &filter)
            .field("wrap", &wrap)
            .field("mipmaps", &mipmaps)
            .finish()
    }
}
