//! A TrueType font that holds only grey or black-and-white bitmaps, read as a bitmap font.

use foldhash::HashMap;
use glam::{UVec2, uvec2, vec2};
use skrifa::MetadataProvider;
use skrifa::bitmap::{BitmapData, BitmapFormat, BitmapStrike, BitmapStrikes};
use skrifa::raw::TableProvider;

use super::bitmaps::{BitmapGlyph, Bitmaps};
use super::tables::Tables;
use crate::assets::Image;

/// Of several strikes, the one nearest to this many pixels per em is read.
const USUAL_SIZE: f32 = 16.0;
/// Limits the decoded total. Glyphs may all share one bitmap, so the file's length is no bound.
const MAX_TEXELS: u32 = 1 << 26;

/// None if the font has no such bitmaps, or has outlines for its characters.
pub(super) fn read(tables: &Tables) -> Option<Bitmaps> {
    let (font, chars) = (&tables.font, 0..=u32::from(u16::MAX));
    let strikes = BitmapStrikes::with_format(font, BitmapFormat::Ebdt)?;
    let glyphs = chars.filter_map(char::from_u32).filter_map(|it| Some((it, tables.glyph(it)?)));
    let has_outline = |glyph: u16| {
        let outline = || font.loca(None).ok()?.get_glyf(glyph.into(), &font.glyf().ok()?).ok()?;
        outline().is_some_and(|it| it.x_max() > it.x_min() && it.y_max() > it.y_min())
    };
    let glyphs = glyphs.filter(|(_, glyph)| *glyph != 0);
    if font.cff().is_ok() || glyphs.clone().any(|(_, glyph)| has_outline(glyph)) {
        return None;
    }
    let distance = |strike: &BitmapStrike| (strike.ppem() - USUAL_SIZE).abs();
    let strike = strikes
        .iter()
        .filter(|it| it.ppem() > 0.0)
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
    let advances = font.glyph_metrics(skrifa::prelude::Size::new(strike.ppem()), tables.location);
    let mut texels = 0;
    let glyph = |id: u16| {
        let glyph = strike.get(id.into())?;
        let (BitmapData::Mask(mask), size) = (&glyph.data, uvec2(glyph.width, glyph.height)) else {
            return None;
        };
        texels = Some(texels + size.element_product()).filter(|sum| *sum <= MAX_TEXELS)?;
        let coverage = mask.decode(size.x, size.y).ok()?;
        let color = |x, y| {
            crate::math::Color::from(
                [coverage.get((y * size.x + x) as usize).copied().unwrap_or(0); 4],
            )
        };
        Some(BitmapGlyph {
            page: Image::from_fn(size.x.max(1), size.y.max(1), color).ok()?,
            corner: UVec2::ZERO,
            size,
            offset: vec2(glyph.inner_bearing_x, -glyph.inner_bearing_y),
            advance: glyph.advance.or(advances.advance_width(id.into()))?.round(),
            channel: Some(3),
            field: None,
        })
    };
    let all: Vec<_> = (0..tables.glyph_count).map(glyph).collect();
    let ids: HashMap<_, _> =
        glyphs.filter(|(_, id)| all.get(usize::from(*id)).is_some_and(Option::is_some)).collect();
    (!ids.is_empty()).then(|| Bitmaps {
        size: strike.ppem(),
        ids,
        glyphs: all,
        kerning: HashMap::default(),
    })
}
