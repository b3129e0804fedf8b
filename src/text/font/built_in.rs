//! The built-in font. It has a small reader of its own, so that a program that opens no font
//! carries no code for CFF, variations, hinting or colour.

use glam::{Affine2, Vec2, vec2};
use skrifa::outline::OutlinePen;
use skrifa::raw::TableProvider;
use skrifa::raw::tables::glyf::{Anchor, Glyph};

use super::outline::Outline;
use super::tables::Tables;

#[cfg(feature = "shaping")]
pub(super) static FILE: &[u8] = notosans::REGULAR_TTF;

/// Only shaping reads the GPOS table, so it is zeroed here and compresses to nothing in a download.
#[cfg(not(feature = "shaping"))]
pub(super) static FILE: &[u8] = &{
    const fn word(bytes: &[u8], at: usize) -> usize {
        u32::from_be_bytes([bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]]) as usize
    }
    let (mut bytes, mut entry) = ([0; notosans::REGULAR_TTF.len()], 12);
    while word(notosans::REGULAR_TTF, entry) != word(b"GPOS", 0) {
        entry += 16;
    }
    let start = word(notosans::REGULAR_TTF, entry + 8);
    let end = start + word(notosans::REGULAR_TTF, entry + 12);
    bytes.split_at_mut(start).0.copy_from_slice(notosans::REGULAR_TTF.split_at(start).0);
    bytes.split_at_mut(end).1.copy_from_slice(notosans::REGULAR_TTF.split_at(end).1);
    bytes
};

/// Draws the glyph's outline into `pen`, in font units. None if there is no such glyph.
pub(super) fn trace(tables: &Tables, glyph: u16, pen: &mut Outline) -> Option<()> {
    trace_placed(tables, glyph, Affine2::IDENTITY, pen)
}

fn trace_placed(tables: &Tables, glyph: u16, place: Affine2, pen: &mut Outline) -> Option<()> {
    let (places, glyphs) = (tables.font.loca(None).ok()?, tables.font.glyf().ok()?);
    match places.get_glyf(glyph.into(), &glyphs).ok()? {
        Some(Glyph::Simple(simple)) => {
            let points = simple.points().map(|it| (vec2(it.x.into(), it.y.into()), it.on_curve));
            let points: Vec<_> =
                points.map(|(at, is_on)| (place.transform_point2(at), is_on)).collect();
            let mut start = 0;
            for last in simple.end_pts_of_contours() {
                let end = usize::from(last.get()) + 1;
                trace_contour(points.get(std::mem::replace(&mut start, end)..end)?, pen)?;
            }
        }
        Some(Glyph::Composite(composite)) => {
            for part in composite.components() {
                let Anchor::Offset { x, y } = part.anchor else { return None };
                let matrix =
                    [part.transform.xx, part.transform.yx, part.transform.xy, part.transform.yy];
                let [a, b, c, d] = matrix.map(|it| it.to_f32());
                let own = Affine2::from_cols_array(&[a, b, c, d, x.into(), y.into()]);
                trace_placed(tables, part.glyph.to_u32().try_into().ok()?, place * own, pen)?;
            }
        }
        None => {}
    }
    Some(())
}

/// Each point has its on-curve flag. Two off-curve points imply an on-curve point halfway between them.
fn trace_contour(points: &[(Vec2, bool)], pen: &mut Outline) -> Option<()> {
    let (first, last) = (*points.first()?, *points.last()?);
    let (start, rest) = match (first.1, last.1) {
        (true, _) => (first.0, &points[1..]),
        (false, true) => (last.0, &points[..points.len() - 1]),
        (false, false) => (first.0.midpoint(last.0), points),
    };
    pen.move_to(start.x, start.y);
    let mut control = None::<Vec2>;
    for &(point, is_on) in rest {
        match std::mem::replace(&mut control, (!is_on).then_some(point)) {
            Some(via) => {
                let to = if is_on { point } else { via.midpoint(point) };
                pen.quad_to(via.x, via.y, to.x, to.y);
            }
            None if is_on => pen.line_to(point.x, point.y),
            None => {}
        }
    }
    control.inspect(|via| pen.quad_to(via.x, via.y, start.x, start.y));
    Some(())
}

#[cfg(test)]
mod tests {
    use super::super::outline::{bounds, sides};
    use crate::text::Font;

    #[test]
    fn every_glyph_is_as_skrifa_reads_it() {
        let fonts = [Font::default(), Font::from_bytes(notosans::REGULAR_TTF).unwrap()];
        for glyph in 0..=fonts[0].faces()[0].tables().glyph_count {
            let [own, general] = fonts.each_ref().map(|font| {
                let (own, scale) = (font.faces()[0].own_outline(glyph), glam::Vec2::splat(1000.0));
                let all = own
                    .unwrap_or_default()
                    .transformed(glam::Affine2::from_scale(scale))
                    .flattened();
                let twice_area =
                    all.iter().flat_map(|it| sides(it)).map(|(a, b)| a.0.perp_dot(b.0));
                (all.len(), bounds(&all).unwrap_or_default(), twice_area.sum::<f32>())
            });
            // skrifa rounds the points between two others, and those of a scaled part, to font units.
            let is_near = own.1.abs_diff_eq(general.1, 1.0)
                && (own.2 - general.2).abs() <= 0.02 * own.2.abs();
            assert!(own.0 == general.0 && is_near, "glyph {glyph}: {own:?}, not {general:?}");
        }
    }
}
