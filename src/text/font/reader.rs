//! Opens a face: any font file, the built-in font, or a BMFont.

use std::sync::Arc;

use skrifa::outline::DrawSettings;
use skrifa::prelude::Size;

use super::container::FontFile;
use super::data::Reader;
use super::instance::Instance;
use super::metrics::FaceMetrics;
use super::{FaceData, built_in, emoji, tables};
use crate::error::Result;
use crate::text::raster::{self};

pub(super) static ANY: Reader = Reader {
    open: any,
    trace: |tables, glyph, pen| {
        let settings = DrawSettings::unhinted(Size::unscaled(), tables.location);
        tables.outlines.as_ref()?.get(glyph.into())?.draw(settings, pen).ok().map(drop)
    },
    picture_ink: FaceData::picture_ink,
    paints_text_color: FaceData::paints_text_color,
    draw_picture: raster::picture,
    fill_by_fontdue: raster::small::fill,
    wants_color: Some(emoji::wants_color),
};

pub(super) static BUILT_IN: Reader = Reader {
    open: built_in,
    trace: built_in::trace,
    picture_ink: |_, _| None,
    paints_text_color: |_, _| false,
    draw_picture: |_, _| None,
    // fontdue would add a tenth to a small program's download, and web and desktop pixels must match.
    fill_by_fontdue: |_| None,
    wants_color: None,
};

/// For a BMFont file, which has no tables.
#[cfg(feature = "sheets")]
pub(super) static BMFONT: Reader =
    Reader { picture_ink: FaceData::bitmap_ink, draw_picture: raster::texels::draw, ..BUILT_IN };

pub(super) fn any(file: FontFile, index: u32, instance: Instance) -> Result<FaceData> {
    let parsed = tables::parse(&file.bytes, index, &instance);
    let parsed = parsed.map_err(|error| file.name_in(error))?;
    let bitmaps = super::strikes::read(parsed.borrow_dependent());
    parsed.borrow_dependent().check(bitmaps.is_some()).map_err(|error| file.name_in(error))?;
    let mut data = FaceData::new(file, index, instance, parsed, &ANY);
    if let Some(size) = bitmaps.as_ref().map(|it| it.size) {
        let FaceMetrics { ascent, descent, line_gap, .. } = &mut data.metrics;
        for length in [ascent, descent, line_gap] {
            *length = (*length * size).round() / size;
        }
        data.metrics.units_per_em = size;
    }
    Ok(FaceData { bitmaps: bitmaps.map(Arc::new), ..data })
}

/// Opens the file of the built-in font.
pub(super) fn built_in(file: FontFile, index: u32, instance: Instance) -> Result<FaceData> {
    let parsed = tables::parse_fixed(&file.bytes, index)?;
    Ok(FaceData::new(file, index, instance, parsed, &BUILT_IN))
}
