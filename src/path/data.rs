//! The geometry of one call.

use glam::{Vec2, Vec4};

use super::bezier::Extent;
use super::{BezierPath, FillRule};

#[derive(Clone, Copy)]
pub(crate) enum PathData<'a> {
    Points(&'a [Vec2]),
    Path(&'a BezierPath),
}

/// A [`PathData`] that owns its points.
pub(crate) enum OwnedPathData {
    Points(Vec<Vec2>),
    Path(BezierPath),
}

impl OwnedPathData {
    pub fn get(&self) -> PathData<'_> {
        match self {
            Self::Points(points) => PathData::Points(points),
            Self::Path(path) => PathData::Path(path),
        }
    }

    pub fn heap_bytes(&self) -> usize {
        match self {
            Self::Points(points) => size_of_val(&points[..]),
            Self::Path(path) => size_of_val(&path.steps[..]),
        }
    }
}

impl PathData<'_> {
    pub fn kept(self) -> OwnedPathData {
        match self {
            Self::Points(points) => OwnedPathData::Points(points.to_vec()),
            Self::Path(path) => OwnedPathData::Path(path.clone()),
        }
    }

    /// A bounding box. It is not finite if there are no points, or if any number is invalid.
    #[inline]
    pub fn bounds(self) -> Vec4 {
        match self {
            Self::Points(points) => points.iter().fold(Extent::EMPTY, |all, it| all.with(*it)),
            Self::Path(path) => path.extent,
        }
        .edges()
    }

    #[inline]
    pub fn fill_rule(self) -> FillRule {
        match self {
            Self::Points(_) => FillRule::NonZero,
            Self::Path(path) => path.fill_rule,
        }
    }
}
