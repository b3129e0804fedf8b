//! Turns a glyph into texels.

mod bitmap;
mod composite;
mod coverage;
mod edges;
mod gradient;
mod hard;
mod layers;
mod request;
pub(super) mod silhouette;
pub(super) mod small;
mod strike;
mod symbol;
pub(super) mod texels;
mod tone;

use glam::{Affine2, Vec2, vec2};

use super::font::{FaceData, outline};
use crate::error::panics::catch;
pub(crate) use bitmap::Bitmap;
use bitmap::PixelBox;
pub(crate) use coverage::Coverage;
pub(crate) use edges::Edges;
pub(crate) use request::Request;
pub(crate) use silhouette::Spread;
pub(crate) use symbol::Symbol;
pub(crate) use tone::Tone;

/// Up to this size, a variable face is supersampled. Its contours overlap, and a pixel that two of them cross
/// would count both.
const MAX_OVERSAMPLED_SIZE: f32 = 48.0;

/// A glyph that is damaged, or that the face does not have, comes out empty.
pub(crate) fn rasterize(face: &FaceData, mut request: Request) -> Bitmap {
    if !(request.size > 0.0 && request.size.is_finite() && request.shift.is_finite()) {
        return Bitmap::default();
    }
    if request.edges == Edges::Hard {
        request.shift = 0.0;
    }
    let bitmap =
        catch(|| face.draw_picture(request).or_else(|| plain(face, request))).ok().flatten();
    bitmap.map(Bitmap::trimmed).unwrap_or_default()
}

/// Rasterises a bitmap or colour glyph. None for an outline glyph.
pub(crate) fn picture(face: &FaceData, request: Request) -> Option<Bitmap> {
    let colored = || layers::draw(face, request).or_else(|| strike::draw(face, request));
    texels::draw(face, request).or_else(|| face.has_color().then(colored)?)
}

fn plain(face: &FaceData, request: Request) -> Option<Bitmap> {
    let Request { glyph, size, shift, edges, tone, .. } = request;
    // The nudge settles which pixel gets an edge that runs exactly through pixel centres.
    let pen = if edges == Edges::Hard { vec2(1.0, 1.0) / 64.0 } else { vec2(shift, 0.0) };
    let outline = face.hinted_outline(glyph, size).or_else(|| face.outline(glyph))?;
    let polygons = outline.transformed(placement(size, pen)).flattened();
    let area = PixelBox::around(outline::bounds(&polygons)?);
    let is_small = size <= MAX_OVERSAMPLED_SIZE && area.len() <= 128 * 128;
    let fineness = if face.tables().is_variable && is_small { 4 } else { 1 };
    let cover = |area, columns| Coverage::of(&polygons, area, columns, fineness);
    Some(match edges {
        Edges::Grey => {
            let by_fontdue = (fineness == 1).then(|| face.fill_by_fontdue(&polygons)).flatten();
            edges::grey(&by_fontdue.unwrap_or_else(|| cover(area, 1)), tone)
        }
        Edges::Hard => hard::draw(&polygons, area),
        Edges::Rgb | Edges::Bgr => edges::striped(&cover(area.widened(), 3), edges, tone),
    })
}

/// From ems to pixels.
fn placement(size: f32, pen: Vec2) -> Affine2 {
    Affine2::from_translation(pen) * Affine2::from_scale(vec2(size, size))
}

#[cfg(test)]
mod tests;
