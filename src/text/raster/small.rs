//! Fills the outlines of small glyphs with fontdue.
//!
//! fontdue can panic on a damaged file, does not check its writes, and flattens every glyph of a font as
//! it loads. So it never sees the user's file. It is given a font that is written here, whose one glyph
//! is an outline that has already been read, placed and flattened.

use glam::{IVec2, Vec2, Vec4Swizzles, ivec2, uvec2};

use super::bitmap::PixelBox;
use super::coverage::Coverage;
use crate::text::font::assemble;
use crate::text::font::outline::{self, Polygons};

/// Font units to a pixel. As a power of two, it keeps fontdue's coordinates exact.
const UNITS: f32 = 256.0;
const UNITS_PER_EM: u16 = 16_384;
/// The longest side in pixels whose coordinates fit into the 16 bits of a font.
const MAX_SIDE: f32 = 126.0;
/// With more points, as in most Chinese characters, writing the font costs more than fontdue saves.
const MAX_POINTS: usize = 160;

/// `polygons` are in pixels. None if they are too large or too intricate, or have no area.
pub(crate) fn fill(polygons: &Polygons) -> Option<Coverage> {
    let bounds = outline::bounds(polygons)?;
    let (corner, count) = (bounds.xy().floor(), polygons.iter().map(Vec::len).sum::<usize>());
    let is_small = (bounds.zw() - corner).max_element() <= MAX_SIDE && count <= MAX_POINTS;
    (is_small && corner.abs().max_element() < 1e6).then_some(())?;

    let settings = fontdue::FontSettings { load_substitutions: false, ..Default::default() };
    let font = fontdue::Font::from_bytes(font_of(&glyph_of(polygons, corner)), settings).ok()?;
    let (metrics, samples) = font.rasterize_indexed(0, f32::from(UNITS_PER_EM) / UNITS);
    let size = uvec2(metrics.width as u32, metrics.height as u32);
    let corner = corner.as_ivec2() + ivec2(metrics.xmin, -metrics.ymin - size.y as i32);
    (!samples.is_empty()).then_some(Coverage { area: PixelBox { corner, size }, samples })
}

/// An entry of a `glyf` table with straight sides only, whose origin is at `corner`.
fn glyph_of(polygons: &Polygons, corner: Vec2) -> Vec<u8> {
    const ON_CURVE: u8 = 1;
    let polygons = polygons.iter().filter(|polygon| polygon.len() > 2);
    let points = polygons.clone().flatten().map(|(point, _)| (*point - corner) * UNITS + 0.5);
    let points: Vec<_> = points.map(|point| point.as_ivec2() * ivec2(1, -1)).collect();
    let mut glyph = Vec::with_capacity(32 + 5 * points.len());

    // The contour count, an unused bounding box, each contour's last point, and no instructions.
    let ends = polygons.clone().scan(0, |end, polygon| {
        *end += polygon.len() as u16;
        Some(*end - 1)
    });
    let header = [polygons.count() as u16, 0, 0, 0, 0].into_iter().chain(ends).chain([0]);
    header.for_each(|word| glyph.extend(word.to_be_bytes()));
    glyph.resize(glyph.len() + points.len(), ON_CURVE);
    for axis in 0..2 {
        let mut last = IVec2::ZERO;
        for point in &points {
            let step = *point - std::mem::replace(&mut last, *point);
            glyph.extend((step[axis] as i16).to_be_bytes());
        }
    }
    glyph
}

/// A font file with nothing but `glyph`.
fn font_of(glyph: &[u8]) -> Vec<u8> {
    let (mut head, mut hhea) = ([0; 54], [0; 36]);
    head[18..20].copy_from_slice(&UNITS_PER_EM.to_be_bytes());
    // The offsets of `loca` have 32 bits, and there is one advance.
    (head[51], hhea[35]) = (1, 1);
    let (maxp, loca) = ([0, 0, 0x50, 0, 0, 1], (glyph.len() as u64).to_be_bytes());
    assemble(&mut [
        (*b"glyf", glyph),
        (*b"head", &head),
        (*b"hhea", &hhea),
        (*b"loca", &loca),
        (*b"maxp", &maxp),
    ])
}
