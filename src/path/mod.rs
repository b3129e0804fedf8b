//! The geometry of polylines, polygons and curves: from points to patches of coverage.
//!
//! Curves are flattened, and a stroke is cut into dashes and outlined. The area is then clipped to
//! the view, reduced to its true boundary, and swept into patches that never overlap. Thin opaque
//! strokes, where overlap does not show, take the short way of a ribbon.

mod bezier;
mod boundary;
mod cache;
mod clip;
mod contours;
mod corner;
mod dash;
mod flatten;
mod outline;
mod ribbon;
mod stroke;
mod sweep;
mod tessellator;

use glam::Vec2;

pub use bezier::{BezierPath, FillRule};
pub use stroke::{LineCap, LineJoin, Stroke};
pub(crate) use tessellator::{Band, Geometry, Tessellator, View};

/// How far a straight piece may stray from the curve that it stands for, in device pixels.
const TOLERANCE: f64 = 0.03;

/// The most points or patches that one call may come to at any stage.
const MAX_PIECES: usize = 1 << 21;

/// A convex quad in device pixels, with the share of a pixel that is covered at each corner.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Patch {
    pub corners: [Vec2; 4],
    pub coverage: [f32; 4],
}

/// Why some geometry has no patches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    NotFinite,
    Negative,
    TooComplex,
}

fn within_limit(count: usize) -> Result<(), Fault> {
    if count <= MAX_PIECES { Ok(()) } else { Err(Fault::TooComplex) }
}
