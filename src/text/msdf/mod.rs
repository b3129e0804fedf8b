//! Multi-channel signed distance fields of glyphs, after Viktor Chlumský's thesis "Shape
//! Decomposition for Multi-channel Distance Fields" (2015).
//!
//! An outline is put on a grid (`polygon`), rid of its overlaps (`boundary`), given channels that
//! change at each corner (`channels`), measured (`field`) and corrected (`correction`).
//!
//! No crate does this for us: `fdsm` brings `nalgebra` and `image` into every build, the `msdfgen`
//! bindings need a C++ compiler, and `bymsdfgen-core` is too young to rely on.

mod boundary;
mod channels;
mod correction;
mod field;
mod polygon;
mod segment;
#[cfg(test)]
mod tests;

use glam::{Affine2, Vec2};

use super::Face;
use super::raster::Bitmap;
use field::DistanceField;
use polygon::Polygon;

/// The field of a glyph at `size` texels to the em.
///
/// Each channel holds `0.5 + distance / range` at the texel's centre, in texels and positive
/// inside. The median of red, green and blue keeps corners sharp, and alpha is the true distance.
/// A few texels from the outline all four are the same, and in the border they are 0.
///
/// The bitmap is empty if the glyph has no ink, or is far larger or more intricate than any in a
/// real font.
pub(crate) fn generate(face: &Face, glyph: u16, size: f32, range: f32) -> Bitmap {
    let outline =
        face.outline(glyph).unwrap_or_default().transformed(Affine2::from_scale(Vec2::splat(size)));
    Polygon::new(&outline.flattened()).and_then(|it| render(&it, range)).unwrap_or_default()
}

fn render(polygon: &Polygon, range: f32) -> Option<Bitmap> {
    let mut chains = boundary::trace(polygon)?;
    chains.iter_mut().for_each(|chain| channels::assign(chain));
    let boundary = chains.concat();
    let mut field = DistanceField::measure(polygon, &boundary, range)?;
    correction::correct(&mut field, &boundary);

    let scale = 255.0 / range;
    let rgba = field.texels.as_flattened().iter().map(|distance| (distance * scale + 128.0) as u8);
    Some(Bitmap {
        rgba: rgba.collect(),
        size: [field.grid.width as u32, field.grid.height as u32],
        offset: field.grid.origin.as_ivec2().to_array(),
        is_color: false,
    })
}
