//! The parts of reading a face that the built-in font does without. Reached through pointers, they
//! are linked only into a program that opens a font.

use glam::Vec4;
use skrifa::outline::DrawSettings;
use skrifa::prelude::Size;

use super::container::FontFile;
use super::instance::Instance;
use super::outline::Outline;
use super::tables::Tables;
use super::{Face, FaceData, built_in};
use crate::Result;
use crate::text::raster::{self, Bitmap, Coverage, Request};

pub(super) struct Reader {
    pub open: fn(FontFile, u32, Instance) -> Result<Face>,
    /// In font units. None if the glyph is missing or damaged.
    pub trace: fn(&Tables, u16, &mut Outline) -> Option<()>,
    pub color_ink: fn(&FaceData, u16) -> Option<Vec4>,
    pub paints_text_color: fn(&FaceData, u16) -> bool,
    pub draw_colored: fn(&FaceData, Request) -> Option<Bitmap>,
    pub draw_by_fontdue: fn(&Face, Request) -> Option<Coverage>,
}

pub(super) static ANY: Reader = Reader {
    open: Face::new,
    trace: |tables, glyph, pen| {
        let settings = DrawSettings::unhinted(Size::unscaled(), tables.location);
        tables.outlines.as_ref()?.get(glyph.into())?.draw(settings, pen).ok().map(drop)
    },
    color_ink: FaceData::color_ink,
    paints_text_color: FaceData::paints_text_color,
    draw_colored: raster::colored,
    draw_by_fontdue: raster::pages::draw,
};

pub(super) static BUILT_IN: Reader = Reader {
    open: Face::built_in,
    trace: built_in::trace,
    color_ink: |_, _| None,
    paints_text_color: |_, _| false,
    draw_colored: |_, _| None,
    // It would add a tenth to the download of a small program, whose pixels must be the desktop's.
    draw_by_fontdue: |_, _| None,
};
