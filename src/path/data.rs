//! The geometry of one call.

use glam::{Vec2, Vec4, Vec4Swizzles};

use super::{BezierPath, FillRule};
use crate::math::edges;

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

    /// A box that holds it. It is not finite if there are no points, or an impossible number.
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

/// The box around some points, which remembers whether all were finite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Extent {
    /// These two hold a point in each half.
    least: Vec4,
    most: Vec4,
    /// Zero, or else NaN.
    doubt: Vec4,
}

impl Extent {
    pub const EMPTY: Self =
        Self { least: Vec4::INFINITY, most: Vec4::NEG_INFINITY, doubt: Vec4::ZERO };

    #[inline]
    pub fn with(self, point: Vec2) -> Self {
        self.with_pair(edges::between(point, point))
    }

    #[inline]
    pub fn with_pair(self, points: Vec4) -> Self {
        let (least, most) = (self.least.min(points), self.most.max(points));
        Self { least, most, doubt: self.doubt + points * 0.0 }
    }

    #[inline]
    pub fn edges(self) -> Vec4 {
        let Self { least, most, doubt } = self;
        edges::between(least.min(least.zwxy()).xy(), most.max(most.zwxy()).xy())
            + doubt
            + doubt.zwxy()
    }
}

impl Default for Extent {
    fn default() -> Self {
        Self::EMPTY
    }
}
