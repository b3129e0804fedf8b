//! An instance of a face: its variation axes, OpenType features, and synthetic bold or italic.

use std::sync::Arc;

use glam::{Affine2, Vec2, vec2};
use skrifa::Tag;

use super::bitmaps::BitmapGlyph;
use super::outline::Outline;

/// How far each side of a stem moves out in a synthetic bold, in ems.
const BOLDNESS: f32 = 0.022;
/// How far a synthetic italic leans: 12 degrees.
const SLANT: f32 = 0.2126;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Instance {
    /// Each axis with the `f32` bits of its value, sorted by tag.
    pub(super) axes: Vec<(Tag, u32)>,
    /// Sorted by tag.
    pub features: Vec<(Tag, u32)>,
    pub language: Option<Arc<str>>,
    pub(super) is_emboldened: bool,
    pub(super) is_slanted: bool,
    pub(super) is_hinted: bool,
}

/// Sets the value of `tag` in a list that is sorted by tag.
pub(super) fn set(list: &mut Vec<(Tag, u32)>, tag: Tag, value: u32) {
    match list.binary_search_by_key(&tag, |(tag, _)| *tag) {
        Ok(index) => list[index].1 = value,
        Err(index) => list.insert(index, (tag, value)),
    }
}

impl Instance {
    pub fn axes(&self) -> impl Iterator<Item = (Tag, f32)> {
        self.axes.iter().map(|(tag, bits)| (*tag, f32::from_bits(*bits)))
    }

    /// Applies any synthetic bold or italic to a glyph of a bitmap font with `size` texels to the em.
    pub(super) fn restyled_bitmap(&self, glyph: &BitmapGlyph, size: f32) -> Option<BitmapGlyph> {
        let boldness =
            if self.is_emboldened { (2.0 * BOLDNESS * size).round().max(1.0) } else { 0.0 };
        match self.is_emboldened || self.is_slanted {
            true => glyph.restyled(boldness as u32, if self.is_slanted { SLANT } else { 0.0 }),
            false => Some(glyph.clone()),
        }
    }

    /// Applies any synthetic bold or italic to an outline in ems.
    pub(super) fn restyled(&self, mut outline: Outline) -> Outline {
        if self.is_emboldened {
            outline.embolden(BOLDNESS);
        }
        let slant = if self.is_slanted { -SLANT } else { 0.0 };
        outline.transformed(Affine2::from_cols(Vec2::X, vec2(slant, 1.0), Vec2::ZERO))
    }
}
