//! A texture cut into frames.

use std::fmt;
use std::sync::Arc;

use foldhash::HashMap;
use glam::{UVec2, Vec2};

use super::slice::{Slice, SliceKeys};
use super::{Animation, Filter, Image, Placing, SheetFrame, Texture, TileGrid};
use crate::error::{Error, ErrorKind, Result};
use crate::math::{Color, PixelRect, Rect, edges};

const FRAMES_IN_A_ROW: usize = 256;
/// How long a frame is shown if its file does not say.
pub(super) const DEFAULT_SECONDS: f32 = 0.1;

/// What a sheet's file holds besides the frames' rectangles.
#[derive(Default)]
pub(super) struct Catalog {
    pub frames: HashMap<Box<str>, usize>,
    /// The duration of each frame.
    pub seconds: Vec<f32>,
    pub animations: Vec<(Box<str>, Animation)>,
    pub slices: Vec<SliceKeys>,
    /// For each frame, its number in the Aseprite sprite, which is how slices refer to frames.
    pub numbers: Vec<usize>,
    pub warnings: Vec<Error>,
}

/// A texture and its frames, which are numbered from 0. It is cheap to clone.
///
/// ```
/// # use quadrille::prelude::*;
/// let texture = Texture::new(Image::filled(64, 32, Color::WHITE)?);
/// let sheet = SpriteSheet::grid(&texture, 16, 16)?;
/// assert_eq!(sheet.frames().len(), 8);
/// assert!(SpriteSheet::new(&texture, [Rect::new(60.0, 0.0, 16.0, 16.0)]).is_err());
/// # Ok::<(), quadrille::Error>(())
/// ```
#[derive(Clone)]
pub struct SpriteSheet {
    texture: Texture,
    frames: Arc<[SheetFrame]>,
    /// The placement of each frame.
    pub(crate) placings: Arc<[Placing]>,
    /// The table of whole frames, and the table of trimmed ones with the texel revision it is valid for.
    tables: Arc<(FrameTable, Option<(FrameTable, u64)>)>,
    /// The greatest distance from any frame's pivot to one of its corners, in texels.
    pub(crate) radius: f32,
    /// Whether any frame [`is_packed`](SheetFrame::is_packed), and whether any has `is_cut` set.
    pub(crate) has_packed: bool,
    pub(crate) has_cut: bool,
    /// The density of the frames, if they all have the same.
    pub(crate) density: Option<f32>,
    pub(super) catalog: Arc<Catalog>,
}

impl SpriteSheet {
    /// The most frames that a sheet can have.
    pub const MAX_FRAMES: usize = u16::MAX as usize;

    /// A sheet of `frames`, which are [`Rect`]s in texels or [`SheetFrame`]s.
    ///
    /// Fails if there are none or too many, or if one is empty, is not whole texels, or reaches
    /// past the texture's edge. The error gives that frame's number.
    pub fn new(
        texture: &Texture,
        frames: impl IntoIterator<Item = impl Into<SheetFrame>>,
    ) -> Result<Self> {
        let frames: Vec<SheetFrame> =
            frames.into_iter().take(Self::MAX_FRAMES + 1).map(Into::into).collect();
        if frames.is_empty() {
            return Err(Error::new(ErrorKind::InvalidInput, "a sprite sheet needs a frame"));
        } else if frames.len() > Self::MAX_FRAMES {
            let message = format!("a sprite sheet can have at most {} frames", Self::MAX_FRAMES);
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        for (index, frame) in frames.iter().enumerate() {
            let Some(cause) = frame.fit_error(texture.size()) else { continue };
            return Err(Error::new(ErrorKind::InvalidInput, format!("frame {index} {cause}")));
        }
        Ok(Self::of(texture.clone(), frames))
    }

    /// A sheet of frames of `width` by `height` texels, row by row from the top left. A margin at
    /// the right or bottom that is too small for a frame is left out.
    ///
    /// Fails if not one frame fits, or too many do.
    pub fn grid(texture: &Texture, width: u32, height: u32) -> Result<Self> {
        Self::spaced_grid(texture, width, height, 0, 0)
    }

    /// A sheet of `width` by `height` frames in a grid that begins `margin` texels from the top and the left,
    /// with `spacing` texels between frames. Otherwise as `grid`.
    pub fn spaced_grid(
        texture: &Texture,
        width: u32,
        height: u32,
        margin: u32,
        spacing: u32,
    ) -> Result<Self> {
        let grid = TileGrid::new(texture, UVec2::new(width, height), margin, spacing)?;
        Self::new(texture, (0..grid.len()).map(|index| grid.source(index)))
    }

    pub(super) fn of(texture: Texture, mut frames: Vec<SheetFrame>) -> Self {
        // Frames may overlap, so scanning their edges has a budget that keeps it cheaper than decoding.
        let (image, mut left) = (texture.texels().image(), 2.0 * texture.size().element_product());
        for frame in frames.iter_mut().filter(|frame| frame.is_packed() && !frame.is_blank()) {
            left -= frame.source.size().element_sum();
            frame.keep_margin(image.as_ref().filter(|_| left >= 0.0));
        }
        let placings = frames.iter().map(SheetFrame::placing).collect();
        let (revision, snapshot) = (texture.texels().revision(), texture.snapshot());
        let mut left = 64.0 * texture.size().element_product();
        let whole = FrameTable::new(&frames, |source| source);
        let trimmed = snapshot.alpha().filter(|alpha| alpha.has_transparent_texels).map(|alpha| {
            FrameTable::new(&frames, |source| {
                left -= source.area() as f32;
                let visible = if left >= 0.0 { alpha.visible(source) } else { source };
                // A filter reaches one texel. A tile keeps the edges that its neighbours share.
                let part = PixelRect::around(edges::grow(visible.edges(), 1.0));
                if edges::holds(source.edges(), part.edges()) { part } else { source }
            })
        });

        let radius = |frame: &SheetFrame| {
            frame.stored_pivot().max(frame.source.size() - frame.stored_pivot()).length()
        };
        let radius = frames.iter().map(radius).fold(0.0, f32::max);
        Self {
            texture,
            tables: Arc::new((whole, trimmed.map(|it| (it, revision)))),
            placings,
            radius,
            has_packed: frames.iter().any(SheetFrame::is_packed),
            has_cut: frames.iter().any(|frame| frame.is_cut),
            density: Some(frames[0].density)
                .filter(|first| frames.iter().all(|it| it.density == *first)),
            frames: frames.into(),
            catalog: Arc::default(),
        }
    }

    /// The frame table and each frame's area, without transparent margins if `may_be_trimmed`.
    pub(crate) fn table(&self, may_be_trimmed: bool) -> (&Texture, &[f32]) {
        let (whole, trimmed) = &*self.tables;
        let holds = |revision| revision == self.texture.texels().revision();
        let trimmed = trimmed.as_ref().filter(|it| holds(it.1) && !self.texture.sampler().mipmaps);
        let FrameTable(table, areas) = trimmed.filter(|_| may_be_trimmed).map_or(whole, |it| &it.0);
        (table, areas)
    }

    /// The same sheet under another filter. Pixel art wants [`Filter::Nearest`].
    #[must_use]
    pub fn filter(&self, filter: Filter) -> Self {
        Self { texture: self.texture.filter(filter), ..self.clone() }
    }

    /// The same sheet with or without [mipmaps](Texture::mipmaps). No frame bleeds into another.
    #[must_use]
    pub fn mipmaps(&self, mipmaps: bool) -> Self {
        Self { texture: self.texture.mipmaps(mipmaps), ..self.clone() }
    }

    /// The texture that holds the frames.
    pub fn texture(&self) -> &Texture {
        &self.texture
    }

    /// The frames. There is at least one.
    pub fn frames(&self) -> &[SheetFrame] {
        &self.frames
    }

    /// The mistakes in the sheet's file that were skipped or repaired so that the rest could be used. Each
    /// was printed when the file was read.
    pub fn warnings(&self) -> &[Error] {
        &self.catalog.warnings
    }

    /// The number of the first frame that the sheet's file calls `name`, such as `"coin.png"`.
    pub fn frame_named(&self, name: &str) -> Result<usize> {
        let cause = || format!("the sheet has no frame called {name:?}");
        let frame = self.catalog.frames.get(name).copied();
        frame.ok_or_else(|| Error::new(ErrorKind::InvalidInput, cause()))
    }

    /// The slice that the sheet's Aseprite file calls `name`, as it is in the frame `frame`.
    pub fn slice(&self, name: &str, frame: usize) -> Result<Slice> {
        let slice = self.catalog.slices.iter().find(|slice| slice.name == name);
        let number = self.catalog.numbers.get(frame).copied().unwrap_or(frame);
        slice.and_then(|slice| slice.in_frame(number)).ok_or_else(|| {
            let known: Vec<_> = self.catalog.slices.iter().map(|slice| &slice.name).collect();
            let cause =
                format!("frame {frame} has no slice called {name:?}; the sheet has {known:?}");
            Error::new(ErrorKind::InvalidInput, cause)
        })
    }

    /// A sheet whose one frame is the slice `name` of `frame`, with the slice's pivot. With the slice's
    /// [`borders`](Slice::borders), [`draw_frame_patch`](crate::Canvas::draw_frame_patch) stretches it.
    pub fn cut(&self, name: &str, frame: usize) -> Result<Self> {
        let (Slice { bounds, pivot, .. }, whole) =
            (self.slice(name, frame)?, self.frame_image(frame)?);
        let picture = Rect::from_top_left(Vec2::ZERO, whole.size());
        let image = Image::from_fn(bounds.w as u32, bounds.h as u32, |x, y| {
            let at = bounds.top_left() + UVec2::new(x, y).as_vec2();
            if picture.contains(at) {
                whole.pixel(at.x as u32, at.y as u32).into()
            } else {
                Color::TRANSPARENT
            }
        })?;
        let own = SheetFrame::new(Rect::from_top_left(Vec2::ZERO, bounds.size()));
        let own = pivot.map_or(own, |pivot| own.pivot((pivot - bounds.top_left()) / bounds.size()));
        Self::new(&self.texture.with_image(image), [own.with_density(self.frames[frame].density)])
    }

    /// A copy of the whole, upright picture of a frame. Fails if there is no such frame, or if the
    /// texture is that of a [`RenderTarget`](crate::RenderTarget).
    pub fn frame_image(&self, index: usize) -> Result<Image> {
        let Some((frame, page)) = self.frames.get(index).zip(self.texture.texels().image()) else {
            let cause = format!("the sheet has no frame {index} whose texels can be read");
            return Err(Error::new(ErrorKind::InvalidInput, cause));
        };
        let [width, height] = frame.texels().as_uvec2().to_array();
        Image::from_fn(width, height, |x, y| match frame.stored_texel(UVec2::new(x, y)) {
            Some(at) => page.pixel(at.x, at.y).into(),
            None => Color::TRANSPARENT,
        })
    }

    /// The first animation that the sheet's file calls `name`, with its durations, direction and repeats. The
    /// error lists the sheet's animations.
    pub fn animation(&self, name: &str) -> Result<Animation> {
        let found = self.animations().find(|(known, _)| *known == name);
        found.map(|(_, animation)| animation.clone()).ok_or_else(|| {
            let known: Vec<_> = self.animations().map(|(name, _)| name).collect();
            let cause = format!("the sheet has no animation called {name:?}; it has {known:?}");
            Error::new(ErrorKind::InvalidInput, cause)
        })
    }

    /// The animations of the sheet's file with their names, in the file's order.
    pub fn animations(&self) -> impl ExactSizeIterator<Item = (&str, &Animation)> {
        self.catalog.animations.iter().map(|(name, animation)| (&**name, animation))
    }

    /// An animation that loops through all frames, each for its duration in the file, or else 0.1 seconds.
    pub fn timeline(&self) -> Animation {
        let seconds = |frame| self.catalog.seconds.get(frame).copied().unwrap_or(DEFAULT_SECONDS);
        Animation::timed((0..self.frames.len()).map(|frame| (frame, seconds(frame))))
    }
}

/// The frames as the shader of bulk sprites reads them, and how many texels each has.
struct FrameTable(Texture, Vec<f32>);

impl FrameTable {
    /// Builds the table. `part` maps each frame's source rectangle to the part of it that is drawn.
    fn new(frames: &[SheetFrame], part: impl FnMut(PixelRect) -> PixelRect) -> Self {
        let (columns, rows) =
            (frames.len().min(FRAMES_IN_A_ROW), frames.len().div_ceil(FRAMES_IN_A_ROW));
        let sources = frames.iter().map(|frame| PixelRect::around(frame.source.edges()));
        let parts: Vec<_> = sources.map(part).collect();
        let entries = frames.iter().zip(&parts).flat_map(|(frame, part)| frame.entry(*part));
        let mut bytes: Vec<u8> = entries.flat_map(u32::to_le_bytes).collect();
        bytes.resize(16 * columns * rows, 0);
        let table = Texture::table([4 * columns as u32, rows as u32]).atlas(false);
        table.texels().write(0, 0, table.width(), &bytes);
        Self(table, parts.iter().map(|part| part.area() as f32).collect())
    }
}

impl From<Texture> for SpriteSheet {
    /// A sheet whose one frame is the whole texture.
    fn from(texture: Texture) -> Self {
        let whole = SheetFrame::new(Rect::from_top_left(Vec2::ZERO, texture.size()));
        Self::of(texture, vec![whole])
    }
}

impl fmt::Debug for SpriteSheet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SpriteSheet")
            .field("texture", &self.texture)
            .field("frames", &self.frames.len())
            .finish()
    }
}
