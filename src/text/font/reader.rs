//! The parts of reading a face that the built-in font does without. Reached through pointers, they
//! are linked only into a program that opens a font.

use glam::Vec4;
use skrifa::outline::DrawSettings;
use skrifa::prelude::Size;

use super::chain::{self, WantsColor};
use super::container::FontFile;
use super::instance::Instance;
use super::outline::{Outline, Polygons};
use super::tables::Tables;
use super::{Face, FaceData, built_in};
use crate::error::Result;
use crate::text::raster::{self, Bitmap, Coverage, Request};

pub(super) struct Reader {
    pub open: fn(FontFile, u32, Instance) -> Result<Face>,
    /// In font units. None if the glyph is missing or damaged.
    pub trace: fn(&Tables, u16, &mut Outline) -> Option<()>,
    /// This and `draw_picture` give None for a glyph that is an outline, and not texels or layers.
    pub picture_ink: fn(&FaceData, u16) -> Option<Vec4>,
    pub paints_text_color: fn(&FaceData, u16) -> bool,
    pub draw_picture: fn(&FaceData, Request) -> Option<Bitmap>,
    pub fill_by_fontdue: fn(&Polygons) -> Option<Coverage>,
    /// None if its faces never have colours.
    pub wants_color: Option<WantsColor>,
}

pub(super) static ANY: Reader = Reader {
    open: Face::new,
    trace: |tables, glyph, pen| {
        let settings = DrawSettings::unhinted(Size::unscaled(), tables.location);
        tables.outlines.as_ref()?.get(glyph.into())?.draw(settings, pen).ok().map(drop)
    },
    picture_ink: FaceData::picture_ink,
    paints_text_color: FaceData::paints_text_color,
    draw_picture: raster::picture,
    fill_by_fontdue: raster::small::fill,
    wants_color: Some(chain::wants_color),
};

pub(super) static BUILT_IN: Reader = Reader {
    open: Face::built_in,
    trace: built_in::trace,
    picture_ink: |_, _| None,
    paints_text_color: |_, _| false,
    draw_picture: |_, _| None,
    // It would add a tenth to the download of a small program, whose pixels must be the desktop's.
    fill_by_fontdue: |_| None,
    wants_color: None,
};

/// For a BMFont file, which has no tables.
#[cfg(feature = "sheets")]
pub(super) static BMFONT: Reader =
    Reader { picture_ink: FaceData::bitmap_ink, draw_picture: raster::texels::draw, ..BUILT_IN };
