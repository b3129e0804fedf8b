//! The geometry of polylines, polygons and curves: from points to the pieces that the GPU draws.
//!
//! An area is made of polygons that do not cross. Most shapes are seen to be that already; the rest
//! are resolved, which is cached in their own coordinates. The polygons are then cut into cells of
//! a few sides each, in which the shader finds the exact share of each pixel.
//!
//! A stroke is one instance for each segment, where no overlap can show. Otherwise it too is cut
//! into cells, in which the shader takes the union of all segments.

mod area;
mod area_cells;
mod bezier;
mod boundary;
mod cache;
mod clip;
mod contours;
mod corner;
mod dash;
mod exact;
mod flatten;
mod frame;
mod line;
mod outline;
mod pages;
mod segments;
mod simple;
mod stroke;
mod stroke_cells;
mod tessellator;

pub(crate) use area::Bands;
pub(crate) use area_cells::{AreaCell, AreaCells};
pub use bezier::{BezierPath, FillRule};
pub(crate) use frame::{PathData, PathView};
pub(crate) use line::Pen;
pub(crate) use pages::PointPages;
pub(crate) use segments::Segment;
pub use stroke::{LineCap, LineJoin, Stroke};
pub(crate) use stroke_cells::StrokeCells;
pub(crate) use tessellator::{Pieces, Tessellator};

/// How far a straight piece may stray from the curve that it stands for, in device pixels.
const TOLERANCE: f64 = 0.03;

/// The most points or instances that one call may come to at any stage.
const MAX_PIECES: usize = 1 << 21;
/// The most that the cells of one call may ask of the GPU: their pixels, each times its sides.
const MAX_SHADING: f32 = 4e9;

/// Why some geometry cannot be drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    NotFinite,
    Negative,
    TooComplex,
}

#[inline]
fn within_limit(count: usize) -> Result<(), Fault> {
    if count <= MAX_PIECES { Ok(()) } else { Err(Fault::TooComplex) }
}
