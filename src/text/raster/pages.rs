//! Ordinary glyphs at ordinary sizes, drawn by fontdue.
//!
//! fontdue flattens every glyph that a font's character map reaches, as it loads. So it is given a
//! copy of the outlines with a map of one page of glyphs. A page that is never drawn costs nothing,
//! glyphs that only shaping reaches are there too, and a damaged map or kerning table is not read.

use std::sync::{Arc, LazyLock, Mutex};

use glam::{IVec2, ivec2, uvec2};

use super::Request;
use super::bitmap::PixelBox;
use super::coverage::{Coverage, averaged};
use crate::cache::{Entry, Keyed};
use crate::panics::catch;
use crate::sync;
use crate::text::Face;
use crate::text::font::FaceData;
use crate::text::font::assemble;

const PAGE_GLYPHS: u16 = 128;

/// Each page costs a copy of the outlines while it loads, and 70 bytes for each glyph of the face.
const MAX_GLYPHS: u16 = 8192;
const MAX_FILE_BYTES: usize = 2 << 20;

/// Curves are flattened once, and would show their facets in larger text.
const MAX_SIZE: f32 = 32.0;
const FLATTENED_FOR: f32 = 256.0;

/// fontdue cannot move the pen within a pixel. Drawn this many times larger, a glyph can be moved
/// by whole samples, and the mean of a pixel's samples is still its exact coverage.
const FINENESS: i32 = 4;

/// In samples. fontdue does not check its writes, and finds their places in `f32`.
const MAX_SIDE: usize = 512;

/// By the id of the face and the number of the page. No frame ages them: loading one again is a pause.
static PAGES: LazyLock<Mutex<Keyed<(u64, u16), Page, 16>>> = LazyLock::new(Mutex::default);

/// None if it cannot be loaded.
type Page = Option<Arc<fontdue::Font>>;

impl Entry for Page {
    fn heap_bytes(&self) -> usize {
        self.as_ref().map_or(0, |page| 70 * usize::from(page.glyph_count()) + (256 << 10))
    }
}

/// About the memory that the pages take.
pub(crate) fn bytes() -> usize {
    sync::lock(&PAGES).bytes()
}

/// None if fontdue would not get it right, as for a face that is very large, coloured, variable, or made
/// bold or italic.
pub(crate) fn draw(face: &Face, request: Request) -> Option<Coverage> {
    let (Request { glyph, size, shift, .. }, glyphs) = (request, face.tables().glyph_count);
    let is_small = glyphs <= MAX_GLYPHS && (**face.bytes()).as_ref().len() <= MAX_FILE_BYTES;
    let is_ordinary =
        !face.has_color() && !face.tables().is_variable && face.instance().is_as_designed();
    let fineness = if shift == 0.0 { 1 } else { FINENESS };
    let (fine_size, fine_shift) = (size * fineness as f32, shift * fineness as f32);
    let suits = (1..glyphs).contains(&glyph) && size <= MAX_SIZE && fine_shift.fract() == 0.0;
    (is_small && is_ordinary && suits).then_some(())?;
    // fontdue keeps the first part of an outline that turns out to be damaged, and ignores bearings.
    face.ink(glyph).filter(|_| !face.tables().is_shifted(glyph))?;
    let load = || catch(|| load(face, glyph - glyph % PAGE_GLYPHS)).ok()?;
    let page =
        sync::lock(&PAGES).get_or_insert_with((face.id(), glyph / PAGE_GLYPHS), load).clone()?;

    let fontdue::Metrics { width, height, xmin, ymin, .. } = page.metrics_indexed(glyph, fine_size);
    [width, height].iter().all(|side| (1..=MAX_SIDE).contains(side)).then_some(())?;
    let (_, fine) = page.rasterize_indexed(glyph, fine_size);

    let start = ivec2(xmin + fine_shift as i32, -ymin - height as i32);
    let corner = start.div_euclid(IVec2::splat(fineness));
    let (inset, fineness) = ((start - corner * fineness).as_uvec2(), fineness as u32);
    let size = (inset + uvec2(width as u32, height as u32) + fineness - 1) / fineness;
    let samples = averaged(&fine, width as u32, inset, fineness, size);
    Some(Coverage { area: PixelBox { corner, size }, samples })
}

fn load(face: &FaceData, first: u16) -> Page {
    let count = (face.tables().glyph_count - first).min(PAGE_GLYPHS);
    // fontdue has no limit of its own, and loads glyph 0 with any page.
    (first..first + count)
        .chain([0])
        .all(|glyph| face.own_outline(glyph).is_some())
        .then_some(())?;
    // One Unicode subtable of format 6, which lists the glyphs of the characters from 0 up.
    let header = [0, 1, 0, 3, 0, 12, 6, 10 + 2 * count, 0, 0, count];
    let map: Vec<u8> =
        header.into_iter().chain(first..first + count).flat_map(u16::to_be_bytes).collect();

    let mut tables = vec![(*b"cmap", &map[..])];
    for tag in [b"head", b"hhea", b"maxp", b"loca", b"glyf", b"CFF "] {
        tables.extend(face.tables().raw(tag).map(|data| (*tag, data)));
    }
    let settings = fontdue::FontSettings { scale: FLATTENED_FOR, ..Default::default() };
    fontdue::Font::from_bytes(assemble(&mut tables), settings).ok().map(Arc::new)
}
