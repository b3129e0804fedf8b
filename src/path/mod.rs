//! The geometry of polylines, polygons and curves: from points to what the GPU needs to find their
//! coverage.
//!
//! Every shape takes the same steps, in device pixels. It is flattened, cut into dashes if it has any,
//! and rid of the points that make no difference. [`Strips`] then finds the cells that its edges touch.

mod bezier;
mod dash;
mod data;
mod flatten;
mod line;
mod pen;
mod strips;
mod stroke;
mod thin;

use glam::Vec4;

pub use bezier::{BezierPath, FillRule};
pub(crate) use data::PathData;
use flatten::{FlattenOptions, Hidden};
pub(crate) use line::{Chain, Line, Turns, is_marked};
pub(crate) use pen::Pen;
pub(crate) use strips::{Cell, Group, Strips};
pub use stroke::{LineCap, LineJoin, Stroke};

use crate::math::Transform;

/// How far an edge may stray from the curve or the join that it stands for, in device pixels.
const TOLERANCE: f32 = 0.1;
/// The most points, dashes or instances that one call may come to.
const MAX_PIECES: usize = 1 << 21;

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

/// How geometry reaches the screen.
#[derive(Clone, Copy)]
pub(crate) struct PathView<'a> {
    /// The transform to device pixels. It is finite, and not singular.
    pub transform: &'a Transform,
    /// The clip box, in whole device pixels. It is not empty.
    pub clip: Vec4,
}

/// Turns geometry into lines, in memory that is kept from call to call.
#[derive(Default)]
pub(crate) struct Flattener {
    /// The edges of the last fill, or the last stroke before it was cut into dashes.
    pub outline: Line,
    /// The centre line of the last stroke or border, where that differs from `outline`.
    derived: Line,
    has_derived: bool,
    hidden: Vec<Hidden>,
    /// The number of points in the last call, before any were left out.
    pub point_count: usize,
}

impl Flattener {
    /// The line that the last stroke or border runs along.
    #[inline]
    pub fn middle(&self) -> &Line {
        if self.has_derived { &self.derived } else { &self.outline }
    }

    /// Flattens a fill, perhaps with the `pen` of a border. Returns the fill's bounding box, unless it is out
    /// of view.
    #[inline(always)]
    pub fn fill(
        &mut self,
        geometry: PathData,
        pen: Option<&Pen>,
        view: PathView,
    ) -> Result<Option<Vec4>, Fault> {
        let manner =
            FlattenOptions { reach: pen.map_or(0.0, |pen| pen.reach), closes: true, pen: None };
        let bounds = self.flatten(geometry, view, manner)?;
        self.has_derived = pen.is_some() && self.outline.is_noisy;
        if self.has_derived {
            self.derived.clear();
            for (points, _) in &self.outline.chains {
                self.derived.points.extend_from_slice(&self.outline.points[points.clone()]);
                self.derived.finish(true, pen);
            }
            self.derived.has_curves = self.outline.has_curves;
        }
        within_limit(self.outline.point_count()).map(|()| bounds)
    }

    /// Flattens a stroke, and returns the bounding box of its centre line unless all of it is out of view.
    #[inline(always)]
    pub fn stroke(
        &mut self,
        geometry: PathData,
        pen: &Pen,
        view: PathView,
    ) -> Result<Option<Vec4>, Fault> {
        let manner =
            FlattenOptions { reach: pen.reach, closes: pen.stroke.is_closed, pen: Some(pen) };
        let bounds = self.flatten(geometry, view, manner)?;
        self.has_derived = pen.stroke.is_dashed() && bounds.is_some();
        if self.has_derived {
            dash::cut(&self.outline, &self.hidden, pen, &mut self.derived)?;
        }
        within_limit(self.middle().point_count()).map(|()| bounds)
    }

    pub fn capacity_bytes(&self) -> usize {
        (self.outline.points.capacity() + self.derived.points.capacity()) * size_of::<glam::Vec2>()
    }
}
