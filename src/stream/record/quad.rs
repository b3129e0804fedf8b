//! The narrow record of all that has hard edges.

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
    /// In the left of a sprite's source, this says that it turns about the surface's origin instead of
    /// its own middle. Tiles under a turned camera then find the corners that they share from the same
    /// numbers, and leave no pinholes.
    pub const ABOUT_ORIGIN: u16 = 1 << 15;

    #[inline]
    pub fn solid(rect: Vec4, color: Rgba, meta: Meta) -> Self {
        Self { rect: rect.into(), source: [0; 4], color, meta }
    }

    /// The same sprite over `area`, with one texel on each pixel, of a texture that covers `surface`.
    pub fn showing(self, area: PixelRect, surface: PixelRect) -> Self {
        let source = edges::texels(area.edges() - surface.edges().xyxy());
        Self { rect: area.edges().into(), source, ..self }
    }

    /// False for any other narrow record.
    #[inline]
    pub fn turns_about_origin(&self) -> bool {
        self.meta.is(Kind::Sprite) && self.source[0] >= Self::ABOUT_ORIGIN
    }

    /// The source of a sprite, without that flag.
    #[inline]
    pub fn texels(&self) -> [u16; 4] {
        let [left, top, right, bottom] = self.source;
        [left % Self::ABOUT_ORIGIN, top, right, bottom]
    }

    #[inline]
    fn source_edges(&self) -> Vec4 {
        edges::of_texels(self.texels())
    }

    /// Along the axes of its rectangle, what is given along those of the texture, or the other way round.
    #[inline]
    fn swapped(&self, edges: Vec4) -> Vec4 {
        if self.meta.has(Meta::SIDEWAYS) { edges.yxwz() } else { edges }
    }

    /// The pixels to a texel along its rectangle's axes, negative where it is flipped.
    #[inline]
    pub fn scale(&self) -> Vec2 {
        let texels = edges::size(self.source_edges());
        edges::size(self.rect.into())
            / if self.meta.has(Meta::SIDEWAYS) { texels.yx() } else { texels }
    }

    /// Where it shows these `texels`, before its rotation. An edge of its source stays to the last bit.
    #[inline]
    pub fn place_of(&self, texels: Vec4) -> Vec4 {
        Vec4::from(self.rect) + self.swapped(texels - self.source_edges()) * self.scale().xyxy()
    }

    /// The texels of its source that an upright one reads for the pixels of `area`.
    #[inline]
    pub fn texels_in(&self, area: PixelRect) -> Vec4 {
        let (source, corner) = (self.source_edges(), Vec4::from(self.rect).xyxy());
        let texels = self.swapped((area.edges() - corner) / self.scale().xyxy()) + source.xyxy();
        // Rounding may take a half, and a filter reaches as far again.
        let texels = edges::grow(edges::ordered(texels), 1.5);
        edges::of_texels(edges::texels(texels.max(source.xyxy()).min(source.zwzw())))
    }

    /// The part of its source that these whole `texels` are.
    #[inline]
    pub fn part(&self, texels: Vec4) -> SourcePart {
        let (all, mut source) = (self.source_edges(), edges::texels(texels));
        source[0] |= self.source[0] & Self::ABOUT_ORIGIN;
        let insets = (texels - all) / (all.zwzw() - all.xyxy());
        let is_centered = insets.xy() == -insets.zw() || self.turns_about_origin();
        SourcePart { insets, source, is_centered }
    }

    /// The same sprite with no more than a `part` of its source.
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
    /// How far each edge lies from that of the whole source, in its widths and heights.
    insets: Vec4,
    source: [u16; 4],
    /// It turns about the same point as the whole.
    is_centered: bool,
}
