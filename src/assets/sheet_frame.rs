//! One frame of a sheet, and how a packer has trimmed and turned it.

use glam::{UVec2, Vec2, Vec2Swizzles, Vec4, Vec4Swizzles, vec2};

use super::Image;
use crate::math::{PixelRect, Rect, edges};

/// The quarter turn with which a picture is stored in the texture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Turn {
    None,
    /// Clockwise.
    Right,
    #[cfg_attr(not(feature = "sheets"), allow(dead_code))]
    Left,
}

/// Where a frame's stored texels lie in the untrimmed picture that a sprite draws.
#[derive(Clone, Copy)]
pub(crate) struct Placing {
    /// Where the top left and the bottom right corner of `source` lie, from 0 to 1 across the picture.
    pub diagonal: Vec4,
    /// The size of the picture, used unless the sprite has its own.
    pub size: Vec2,
    pub pivot: Vec2,
    pub source: [u16; 4],
    /// The texture's x runs down the picture.
    pub is_sideways: bool,
    /// Whether the frame is trimmed or rotated.
    pub is_packed: bool,
    pub is_cut: bool,
}

/// One picture of a [sheet](crate::SpriteSheet). A [`Rect`] converts to a frame that is neither trimmed nor
/// turned, with its pivot at its centre.
///
/// ```
/// # use quadrille::prelude::*;
/// let standing = quadrille::SheetFrame::new(Rect::new(0.0, 0.0, 10.0, 14.0))
///     .trimmed(vec2(3.0, 2.0), vec2(16.0, 16.0))
///     .pivot(vec2(0.5, 1.0));
/// assert_eq!(standing.size(), vec2(16.0, 16.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SheetFrame {
    pub(crate) source: Rect,
    pub(crate) offset: Vec2,
    untrimmed: Option<Vec2>,
    pub(crate) pivot: Vec2,
    pub(crate) turn: Turn,
    /// Texels per unit of the size that the frame was designed at.
    pub(crate) density: f32,
    /// Whether a trimmed edge has visible texels, and no empty texel beyond them for a filter to fade into.
    pub(crate) is_cut: bool,
}

impl SheetFrame {
    /// The frame that covers `source` in the texture, which must be whole texels.
    pub const fn new(source: Rect) -> Self {
        let pivot = Vec2::splat(0.5);
        Self {
            source,
            offset: Vec2::ZERO,
            untrimmed: None,
            pivot,
            turn: Turn::None,
            density: 1.0,
            is_cut: false,
        }
    }

    /// Marks the frame as trimmed: the texture holds only a part of a picture of `size`, whose empty margins
    /// were cut off. The part's top left corner lies at `offset` in that picture. Both are upright texels.
    #[must_use]
    pub const fn trimmed(self, offset: Vec2, size: Vec2) -> Self {
        Self { offset, untrimmed: Some(size), ..self }
    }

    /// Sets the pivot, the point that a sprite is positioned by and rotates about, from (0, 0) at the top
    /// left corner of the untrimmed picture to (1, 1) at its bottom right.
    #[must_use]
    pub const fn pivot(self, pivot: Vec2) -> Self {
        Self { pivot, ..self }
    }

    /// Marks the frame as stored a quarter turn clockwise in the texture. It is drawn upright.
    #[must_use]
    pub const fn turned(self, is_turned: bool) -> Self {
        Self { turn: if is_turned { Turn::Right } else { Turn::None }, ..self }
    }

    #[cfg(feature = "sheets")]
    pub(super) fn with_turn(self, turn: Turn) -> Self {
        Self { turn, ..self }
    }

    pub(super) fn with_density(self, density: f32) -> Self {
        Self { density, ..self }
    }

    /// The size that the upright, untrimmed picture is drawn at by default. That is its size in texels,
    /// unless the sheet's file gives a scale.
    pub fn size(&self) -> Vec2 {
        self.texels() / self.density
    }

    /// Whether the frame has no texels in the texture. Only a sheet's file can give such a frame.
    pub(crate) fn is_blank(&self) -> bool {
        self.source.size().min_element() == 0.0
    }

    /// The frame cropped to an image of this `size`. Its untrimmed size grows to hold the part that is left.
    #[cfg(feature = "sheets")]
    pub(super) fn within(self, size: Vec2) -> Self {
        let source = self.source.intersection(Rect::from_top_left(Vec2::ZERO, size));
        let Some(source) = source else {
            let whole = self.texels().max(Vec2::ONE);
            return Self { source: Rect::default(), turn: Turn::None, ..self }
                .trimmed(Vec2::ZERO, whole);
        };
        let before = source.top_left() - self.source.top_left();
        let after = self.source.bottom_right() - source.bottom_right();
        let offset = self.offset
            + match self.turn {
                Turn::None => before,
                Turn::Right => vec2(before.y, after.x),
                Turn::Left => vec2(after.y, before.x),
            };
        let part = Self { source, ..self };
        let first = offset.min(Vec2::ZERO);
        let whole = self.texels().max(offset + part.kept_size()) - first;
        part.trimmed(offset - first, whole).pivot((self.pivot * self.texels() - first) / whole)
    }

    /// Whether the frame is stored trimmed or rotated.
    #[inline]
    pub(crate) fn is_packed(&self) -> bool {
        self.turn != Turn::None || self.untrimmed.is_some_and(|size| size != self.source.size())
    }

    /// The edges of the upright, untrimmed picture, from the corner of the part that is kept.
    pub(crate) fn untrimmed_edges(&self) -> Vec4 {
        edges::between(-self.offset, self.texels() - self.offset)
    }

    /// The size of the upright, untrimmed picture in texels.
    #[inline]
    pub(crate) fn texels(&self) -> Vec2 {
        self.untrimmed.unwrap_or(self.kept_size())
    }

    /// The upright size of the part that the texture holds.
    pub(crate) fn kept_size(&self) -> Vec2 {
        if self.turn == Turn::None { self.source.size() } else { self.source.size().yx() }
    }

    /// The pivot in texels from the source's corner, as the frame lies in the texture.
    pub(super) fn stored_pivot(&self) -> Vec2 {
        self.stored(self.pivot * self.texels())
    }

    /// Maps a texel of the upright, untrimmed picture to the texture. None if it was trimmed away.
    pub(super) fn stored_texel(&self, texel: UVec2) -> Option<UVec2> {
        let at = self.source.top_left() + self.stored(texel.as_vec2() + 0.5);
        self.source.contains(at).then(|| at.as_uvec2())
    }

    fn stored(&self, point: Vec2) -> Vec2 {
        let upright = point - self.offset;
        match self.turn {
            Turn::None => upright,
            Turn::Right => vec2(self.source.w - upright.y, upright.x),
            Turn::Left => vec2(upright.y, self.source.h - upright.x),
        }
    }

    /// Grows the frame by an empty texel where it was trimmed right up to its visible texels, so that a
    /// filter fades the edge as if it were untrimmed. `image` is the texture's image, if that can be read.
    pub(super) fn keep_margin(&mut self, image: Option<&Image>) {
        for side in 0..4 {
            let trimmed =
                edges::between(self.offset, self.texels() - self.offset - self.kept_size());
            let stored = (side + [0, 1, 3][self.turn as usize]) % 4;
            let (source, outwards) = (self.source.edges(), if stored < 2 { -1.0 } else { 1.0 });
            // Whether the row or column of texels at this distance outside the edge is transparent.
            let is_empty = |distance: f32| {
                let mut line = source;
                line[stored] += distance * outwards;
                line[(stored + 2) % 4] = line[stored] - outwards;
                let [x0, y0, x1, y1] = line.to_array().map(|edge| edge as u32);
                image.is_some_and(|image| {
                    line.min_element() >= 0.0
                        && x1 <= image.width()
                        && y1 <= image.height()
                        && (y0..y1).all(|y| (x0..x1).all(|x| image.pixel(x, y)[3] == 0))
                })
            };
            if trimmed[side] < 1.0 || is_empty(0.0) {
            } else if is_empty(1.0) {
                let mut grown = source;
                grown[stored] += outwards;
                self.source = Rect::from_corners(grown.xy(), grown.zw());
                self.offset[side % 2] -= f32::from(side < 2);
            } else {
                self.is_cut = true;
            }
        }
    }

    /// Why the frame does not fit an image of this `size`, worded as the end of a sentence. None if it fits.
    pub(super) fn fit_error(&self, size: Vec2) -> Option<String> {
        let fault = self.fault(size)?;
        let (Rect { x, y, w, h }, [width, height]) = (self.source, size.to_array());
        Some(format!("of a {width}x{height} sheet, {w}x{h} at {x}, {y}, {fault}"))
    }

    fn fault(&self, texture: Vec2) -> Option<&'static str> {
        let (corner, size) = (self.source.top_left(), self.source.size());
        if corner.fract() != Vec2::ZERO || size.fract() != Vec2::ZERO {
            Some("is not whole texels")
        } else if size.min_element() <= 0.0 {
            Some("is empty")
        } else if corner.min_element() < 0.0 || (corner + size).cmpgt(texture).any() {
            Some("reaches past the edge")
        } else if !self.offset.cmpge(Vec2::ZERO).all()
            || !(self.offset + self.kept_size()).cmple(self.texels()).all()
        {
            Some("does not fit in its untrimmed size")
        } else if !self.has_usable_pivot() {
            Some("has a pivot that is NaN, or 32,768 texels away or more")
        } else {
            None
        }
    }

    pub(super) fn has_usable_pivot(&self) -> bool {
        self.stored_pivot().abs().cmplt(Vec2::splat(PIVOT_REACH)).all()
    }

    /// The data that a draw needs to place this frame.
    pub(super) fn placing(&self) -> Placing {
        let (kept, whole) =
            (edges::between(self.offset, self.offset + self.kept_size()), self.texels());
        let kept = kept / edges::between(whole, whole);
        Placing {
            diagonal: match self.turn {
                Turn::None => kept,
                Turn::Right => kept.xwzy(),
                Turn::Left => kept.zyxw(),
            },
            size: self.size(),
            pivot: self.pivot,
            source: edges::texels(self.source.edges()),
            is_sideways: self.turn != Turn::None,
            is_packed: self.is_packed(),
            is_cut: self.is_cut,
        }
    }

    /// The four table texels for this `part` of the frame's source, as `shaders/bulk.glsl` reads them.
    pub(super) fn entry(&self, part: PixelRect) -> [u32; 4] {
        let [left, top, right, bottom] = part.edges().to_array().map(|edge| edge as u32);
        let pivot = self.stored_pivot() + (self.source.top_left() - part.edges().xy());
        let is_plain = self.turn == Turn::None && pivot == edges::size(part.edges()) * 0.5;
        let pivot = ((pivot.as_dvec2() + f64::from(PIVOT_REACH)) * 32_768.0).round();
        let UVec2 { x, y } = pivot.as_uvec2().min(UVec2::splat(u32::MAX >> 1));
        let flag = |is_set: bool| u32::from(is_set) << 31;
        [
            left | top << 16 | flag(!is_plain),
            right | bottom << 16,
            x | flag(self.turn == Turn::Right),
            y | flag(self.turn == Turn::Left),
        ]
    }
}

impl From<Rect> for SheetFrame {
    fn from(source: Rect) -> Self {
        Self::new(source)
    }
}

/// The farthest pivot that the frame table can hold, in texels in either direction.
const PIVOT_REACH: f32 = 32_768.0;
