//! The parts of reading a face that the built-in font does without. Reached through pointers, they
//! are linked only into a program that opens a font.

use glam::Vec4;
use skrifa::outline::{DrawSettings, OutlinePen};
use skrifa::prelude::Size;

use super::container::FontFile;
use super::instance::Instance;
use super::tables::Tables;
use super::{Face, FaceData, built_in};
use crate::Result;
use crate::text::raster::{self, Bitmap, Coverage, Request};

pub(super) struct Reader {
    pub open: fn(FontFile, u32, Instance) -> Result<Face>,
    /// In font units. None if the glyph is missing or damaged.
    pub trace: fn(&Tables, u16, &mut dyn OutlinePen) -> Option<()>,
    pub color_ink: fn(&FaceData, u16) -> Option<Vec4>,
    pub paints_text_color: fn(&FaceData, u16) -> bool,
    pub draw_colored: fn(&FaceData, Request) -> Option<Bitmap>,
    pub draw_by_fontdue: fn(&Face, Request) -> Option<Coverage>,
}

pub(super) static ANY: Reader = Reader {
    open: Face::new,
    trace: |tables, glyph, pen| {
        let settings = DrawSettings::unhinted(Size::unscaled(), tables.location);
        tables.outlines.as_ref()?.get(glyph.into())?.draw(settings, &mut Lent(pen)).ok().map(drop)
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
    // It would add a fifteenth to the download of a small program.
    draw_by_fontdue: if cfg!(target_arch = "wasm32") { |_, _| None } else { raster::pages::draw },
};

/// skrifa takes only a pen of known size.
struct Lent<'a>(&'a mut dyn OutlinePen);

impl OutlinePen for Lent<'_> {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.quad_to(x1, y1, x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.curve_to(x1, y1, x2, y2, x, y);
    }

    fn close(&mut self) {
        self.0.close();
    }
}
