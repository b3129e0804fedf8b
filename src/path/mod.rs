//! The geometry of polylines, polygons and curves: from points to what the GPU needs to find their
//! coverage.
//!
//! Every shape takes the same steps, in device pixels. It is flattened, cut into dashes if it has any,
//! and rid of the points that make no difference. [`Strips`] then finds the cells that its edges touch.

mod bezier;
mod contours;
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
use contours::Contours;
pub(crate) use data::PathData;
pub(crate) use line::{Chain, Line};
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
    /// It is finite, and not flat.
    pub transform: &'a Transform,
    /// In whole device pixels. It is not empty.
    pub clip: Vec4,
}

/// Turns geometry into lines, in memory that is kept from call to call.
#[derive(Default)]
pub(crate) struct Flattener {
    contours: Contours,
    dashes: Contours,
    /// The edges of the last fill.
    pub outline: Line,
    /// The middle line of the last stroke.
    pub middle: Line,
}

impl Flattener {
    /// Finds the [`outline`](Self::outline) of a fill, and gives a box that holds it unless that is out
    /// of view. With the `pen` of a border, it also finds the [`middle`](Self::middle) of that.
    #[inline]
    pub fn fill(
        &mut self,
        geometry: PathData,
        pen: Option<&Pen>,
        view: PathView,
    ) -> Result<Option<Vec4>, Fault> {
        let reach = pen.map_or(0.0, Pen::farthest_ink);
        let manner = flatten::Manner { reach, closes: true, pen: None };
        let Some(bounds) = flatten::flatten(geometry, view, manner, &mut self.contours)? else {
            return Ok(None);
        };
        self.outline.trace(&self.contours, bounds, None)?;
        pen.map_or(Ok(()), |_| self.middle.trace(&self.contours, bounds, pen))?;
        Ok(Some(bounds))
    }

    /// Finds the [`middle`](Self::middle) of a stroke, and gives a box that holds that unless all the ink
    /// is out of view.
    #[inline]
    pub fn stroke(
        &mut self,
        geometry: PathData,
        pen: &Pen,
        view: PathView,
    ) -> Result<Option<Vec4>, Fault> {
        let (reach, closes) = (pen.farthest_ink(), pen.stroke.is_closed);
        let manner = flatten::Manner { reach, closes, pen: Some(pen) };
        let Some(bounds) = flatten::flatten(geometry, view, manner, &mut self.contours)? else {
            return Ok(None);
        };
        if pen.stroke.is_dashed() {
            dash::cut(&self.contours, pen, &mut self.dashes)?;
        }
        let contours = if pen.stroke.is_dashed() { &self.dashes } else { &self.contours };
        self.middle.trace(contours, bounds, Some(pen))?;
        Ok(Some(bounds))
    }

    /// Of the last call, before any were left out.
    #[inline]
    pub fn point_count(&self) -> usize {
        self.contours.points.len()
    }

    pub fn capacity_bytes(&self) -> usize {
        let all = [&self.contours, &self.dashes, &self.outline.contours, &self.middle.contours];
        all.iter().map(|it| it.points.capacity() * size_of::<glam::Vec2>()).sum()
    }
}
