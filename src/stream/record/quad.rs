//! The narrow record for everything with hard edges.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec2Swizzles, Vec4, Vec4Swizzles};

use super::{Kind, Meta, Rgba};
use crate::math::{PixelRect, edges};

/// A sprite, a glyph, a silhouette or a solid, with an angle.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Quad {
    pub rect: [f32; 4],
    /// The left, top, right and bottom of what it shows, in texels.
    pub source: [u16; 4],
    pub color: Rgba,
    pub meta: Meta,
}

impl Quad {
    /// A flag in the left edge of a sprite's source: the sprite rotates about the surface's origin
    /// instead of its own centre. Tiles under a rotated camera then compute their shared corners from
    /// the same numbers, and leave no pinholes.
    pub const ABOUT_ORIGIN: u16 = 1 << 15;

    #[inline]
    pub fn solid(rect: Vec4, color: Rgba, meta: Meta) -> Self {
        Self { rect: rect.into(), source: [0; 4], color, meta }
    }

    /// This sprite placed over `area`, one texel per pixel, for a texture that covers `surface`.
    pub fn showing(self, area: PixelRect, surface: PixelRect) -> Self {
        let source = edges::texels(area.edges() - surface.edges().xyxy());
        Self { rect: area.edges().into(), source, ..self }
    }

    /// Whether the record is a sprite with the `ABOUT_ORIGIN` flag. Valid for any narrow record.
    #[inline]
    pub fn turns_about_origin(&self) -> bool {
        self.meta.is(Kind::Sprite) && self.source[0] >= Self::ABOUT_ORIGIN
    }

    /// The source of a sprite, without the `ABOUT_ORIGIN` flag.
    #[inline]
    pub fn texels(&self) -> [u16; 4] {
        let [left, top, right, bottom] = self.source;
        [left % Self::ABOUT_ORIGIN, top, right, bottom]
    }

    #[inline]
    fn source_edges(&self) -> Vec4 {
        edges::of_texels(self.texels())
    }

    /// Converts `edges` between the texture's axes and the rectangle's, which differ if it is sideways.
    #[inline]
    fn swapped(&self, edges: Vec4) -> Vec4 {
        if self.meta.has(Meta::SIDEWAYS) { edges.yxwz() } else { edges }
    }

    /// Pixels per texel along the rectangle's axes, negative where the sprite is flipped.
    #[inline]
    pub fn scale(&self) -> Vec2 {
        let texels = edges::size(self.source_edges());
        edges::size(self.rect.into())
            / if self.meta.has(Meta::SIDEWAYS) { texels.yx() } else { texels }
    }

    /// Where the sprite shows these `texels`, before rotation. The edges of its source map exactly.
    #[inline]
    pub fn place_of(&self, texels: Vec4) -> Vec4 {
        Vec4::from(self.rect) + self.swapped(texels - self.source_edges()) * self.scale().xyxy()
    }

    /// The source texels that an unrotated sprite reads for the pixels of `area`.
    #[inline]
    pub fn texels_in(&self, area: PixelRect) -> Vec4 {
        let (source, corner) = (self.source_edges(), Vec4::from(self.rect).xyxy());
        let texels = self.swapped((area.edges() - corner) / self.scale().xyxy()) + source.xyxy();
        // Rounding may add half a texel, and filtering reaches further still.
        let texels = edges::grow(edges::ordered(texels), 1.5);
        edges::of_texels(edges::texels(texels.max(source.xyxy()).min(source.zwzw())))
    }

    /// Describes these whole `texels` as a part of the sprite's source.
    #[inline]
    pub fn part(&self, texels: Vec4) -> SourcePart {
        let (all, mut source) = (self.source_edges(), edges::texels(texels));
        source[0] |= self.source[0] & Self::ABOUT_ORIGIN;
        let insets = (texels - all) / (all.zwzw() - all.xyxy());
        let is_centered = insets.xy() == -insets.zw() || self.turns_about_origin();
        SourcePart { insets, source, is_centered }
    }

    /// This sprite, cropped to a `part` of its source.
    #[inline(always)]
    pub fn cut_to(self, SourcePart { insets, source, is_centered }: SourcePart) -> Self {
        let rect = Vec4::from(self.rect);
        let mut moves = self.swapped(insets) * (rect.zwzw() - rect.xyxy());
        if !is_centered && self.meta.number() != 0 {
            let away = (moves + moves.zwxy()) * 0.5;
            moves += self.meta.angle().turn(away) - away;
        }
        Self { rect: (rect + moves).into(), source, ..self }
    }
}

/// Some of the texels of a sprite.
#[derive(Clone, Copy)]
pub(crate) struct SourcePart {
    /// Each edge's offset from the same edge of the whole source, as a fraction of the source's size.
    insets: Vec4,
    source: [u16; 4],
    /// The part rotates about the same point as the whole sprite.
    is_centered: bool,
}
