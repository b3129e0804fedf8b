//! What is drawn, and the spaces that it is worked out in.

use std::hash::{BuildHasher, Hash, Hasher};

use bytemuck::cast_slice;
use foldhash::fast::FixedState;
use glam::{DAffine2, DVec2, Vec2, Vec4, dvec2};

use super::bezier::PathVerb;
use super::clip::Bounds;
use super::{BezierPath, FillRule, TOLERANCE};
use crate::math::{Transform, edges};

/// A shape of up to this many device pixels is worked out whole, wherever it lies.
const LARGEST_WHOLE: f64 = 4096.0;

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
            Self::Path(path) => path.heap_bytes(),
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

    /// A box that holds it. NaN if it is empty or holds an impossible number.
    pub fn bounds(self) -> Vec4 {
        let bounds = self.survey(&mut FixedState::default().build_hasher());
        bounds.map_or(Vec4::NAN, |it| edges::between(it.min.as_vec2(), it.max.as_vec2()))
    }
    pub(super) fn fill_rule(self) -> FillRule {
        match self {
            Self::Points(_) => FillRule::NonZero,
            Self::Path(path) => path.fill_rule,
        }
    }

    /// Hashes it, and gives a box that holds it. None if it is empty or holds an impossible number.
    pub(super) fn survey(self, hasher: &mut impl Hasher) -> Option<Bounds> {
        let (mut min, mut max, mut is_sound) = (Vec2::INFINITY, Vec2::NEG_INFINITY, true);
        let mut add = |tag: u8, points: &[Vec2], numbers: &[f32]| {
            (tag, cast_slice::<_, u8>(points), cast_slice::<_, u8>(numbers)).hash(hasher);
            for point in points {
                (min, max) = (min.min(*point), max.max(*point));
                is_sound &= point.is_finite();
            }
            is_sound &= numbers.iter().all(|number| number.is_finite());
        };
        match self {
            Self::Points(points) => add(0, points, &[]),
            Self::Path(path) => path.steps.iter().for_each(|step| match step {
                PathVerb::Move(point) => add(1, &[*point], &[]),
                PathVerb::Line(point) => add(2, &[*point], &[]),
                PathVerb::Quadratic(points) => add(3, points, &[]),
                PathVerb::Cubic(points) => add(4, points, &[]),
                // A negative radius has no root.
                &PathVerb::Arc { center, radius, start, sweep } => {
                    add(5, &[center - radius, center + radius], &[radius.sqrt(), start, sweep])
                }
                PathVerb::Close => add(6, &[], &[]),
            }),
        }
        self.fill_rule().hash(hasher);
        (is_sound && min.x <= max.x).then(|| Bounds { min: min.as_dvec2(), max: max.as_dvec2() })
    }
}

/// How geometry reaches the screen.
pub(crate) struct PathView<'a> {
    /// It is finite, and not flat.
    pub transform: &'a Transform,
    /// In device pixels. It is not empty.
    pub clip: Vec4,
    /// Covering a pixel twice with an opaque colour is the same as covering it once.
    pub hides_overlap: bool,
}

/// A space of pixels that geometry is flattened and resolved in: the device's, or a shape's own.
pub(super) struct PixelSpace {
    pub to_pixels: DAffine2,
    /// Nothing outside it matters.
    pub clip: Bounds,
    /// The largest factor on any length.
    pub scale: f64,
}

impl PixelSpace {
    /// The device's.
    pub fn of(view: &PathView) -> Self {
        let to_pixels = view.transform.affine.as_daffine2();
        let (x, y) = (to_pixels.matrix2.x_axis, to_pixels.matrix2.y_axis);
        let corners = edges::corners(view.clip).map(|corner| corner.as_dvec2());
        let scale = (x.perp() + y).length().midpoint((x.perp() - y).length());
        Self { to_pixels, clip: Bounds::around(corners).grown(2.0), scale }
    }

    /// One for a shape within `bounds` that stays the same while the shape moves or turns, or zooms
    /// a little. None if the shape is too large to be worth having whole.
    pub fn own(&self, bounds: Bounds) -> Option<Self> {
        let scale = self.scale.log2().ceil().exp2();
        let middle = bounds.min.midpoint(bounds.max);
        ((bounds.max - bounds.min).max_element() * self.scale <= LARGEST_WHOLE).then(|| Self {
            to_pixels: DAffine2::from_scale(DVec2::splat(scale))
                * DAffine2::from_translation(-middle),
            clip: Bounds::around([DVec2::ZERO]).grown(2.0 * LARGEST_WHOLE),
            scale,
        })
    }

    /// What can be seen, in the geometry's units, of ink that lies `reach` from it.
    pub fn visible(&self, reach: f64) -> Bounds {
        let (Bounds { min, max }, inverse) = (self.clip, self.to_pixels.inverse());
        let corners = [min, dvec2(max.x, min.y), max, dvec2(min.x, max.y)];
        Bounds::around(corners.map(|corner| inverse.transform_point2(corner))).grown(reach)
    }

    pub fn tolerance(&self) -> f64 {
        TOLERANCE / self.scale
    }
}

impl Hash for PixelSpace {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write(cast_slice(&self.to_pixels.to_cols_array()));
        state.write(cast_slice(&[self.clip.min, self.clip.max]));
    }
}
