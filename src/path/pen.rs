//! A stroke as it lands on the screen.

use std::f32::consts::SQRT_2;

use glam::{DMat2, DVec2, Mat2, Vec2, Vec4, dvec2, vec2};

use super::{LineJoin, Stroke, TOLERANCE};
use crate::math::{Transform, at_least, at_most};

/// A pen is never wider than this in device pixels, so that the squares of lengths stay finite.
const WIDEST: f32 = 1e12;

/// A stroke's geometry on the screen. Under a non-uniform scale a pen is an ellipse. It is round in its "own
/// space", which has the same areas as the screen. Joins and dashes are computed in that space.
pub(crate) struct Pen<'a> {
    pub(super) stroke: &'a Stroke,
    /// Half the width, in the pen's own space.
    pub radius: f32,
    /// The length in the pen's own space of one unit of the stroke.
    pub scale: f64,
    /// Not an `Option<Mat2>`, whose tag of 16 bytes is slow to read soon after it is written.
    stretch: Option<[f32; 4]>,
    /// How far a length of 1 in the pen's own space can reach along the screen's axes.
    pub extent: Vec2,
    /// How far from the line the stroke can draw on the screen, anti-aliasing included.
    pub reach: f32,
    /// Whether the pen draws the band inside the edge of a fill, whose corners are square at the sharpest.
    pub(super) is_band: bool,
    sharpest_miters: [f32; 2],
}

impl<'a> Pen<'a> {
    #[inline(always)]
    pub fn new(stroke: &'a Stroke, transform: &Transform) -> Self {
        let (scale, stretch, extent) = match transform.uniform_scale {
            Some(scale) => (f64::from(scale), None, Vec2::ONE),
            None => Self::uneven(transform.affine.matrix2.as_dmat2()),
        };
        let radius = at_most((f64::from(stroke.width) * scale) as f32, WIDEST) * 0.5;
        let longest = radius * if stretch.is_some() { extent.max_element() } else { 1.0 };
        let limit = stroke.longest_miter();
        let reach = at_most(longest * at_least(limit, SQRT_2), WIDEST) + 1.0;
        // Any join that differs from a miter by less than the tolerance is drawn as a miter.
        let slight = 1.0 - at_most(4.0 * TOLERANCE / longest, 0.5);
        let sharp = at_least(2.0 / (limit * limit) - 1.0, -0.999_999);
        let sharpest_miters = [at_most(sharp, slight), slight];
        Self { stroke, radius, scale, stretch, extent, reach, is_band: false, sharpest_miters }
    }

    #[inline(always)]
    pub fn band(stroke: &'a Stroke, transform: &Transform) -> Self {
        Self { is_band: true, ..Self::new(stroke, transform) }
    }

    fn uneven(matrix: DMat2) -> (f64, Option<[f32; 4]>, Vec2) {
        let area = matrix.determinant().abs();
        let [xx, xy, _, yy] = (matrix * matrix.transpose() / area).to_cols_array();
        // The inverse of the square root of that product, whose determinant is 1.
        let stretch = DMat2::from_cols(dvec2(yy + 1.0, -xy), dvec2(-xy, xx + 1.0));
        let stretch = (stretch / (xx + yy + 2.0).sqrt()).as_mat2().to_cols_array();
        (area.sqrt(), Some(stretch), vec2(xx.sqrt() as f32, yy.sqrt() as f32))
    }

    /// The matrix from the screen to the pen's own space, if they differ. It is symmetric.
    #[inline]
    pub fn stretch(&self) -> Option<Mat2> {
        self.stretch.as_ref().map(Mat2::from_cols_array)
    }

    #[inline]
    pub fn to_own(&self, way: Vec2) -> Vec2 {
        self.stretch().map_or(way, |stretch| stretch * way)
    }

    #[inline]
    pub fn to_screen(&self, way: Vec2) -> Vec2 {
        self.stretch().map_or(way, |stretch| -(stretch * way.perp()).perp())
    }

    /// As `to_screen`, for the x and the y of four vectors.
    #[inline(always)]
    pub fn four_to_screen(&self, [x, y]: [Vec4; 2]) -> [Vec4; 2] {
        self.stretch.map_or([x, y], |[xx, xy, _, yy]| [x * yy - y * xy, y * xx - x * xy])
    }

    /// The length in the pen's own space of the screen vector `way`.
    #[inline]
    pub fn measure(&self, way: DVec2) -> f64 {
        self.stretch().map_or(way, |stretch| stretch.as_dmat2() * way).length()
    }

    #[inline]
    pub fn has_round_caps(&self) -> bool {
        self.stroke.cap == super::LineCap::Round
    }

    /// The least cosine of a turn that gets a miter. A turn within a curve `is_smooth`.
    #[inline]
    pub fn sharpest_miter(&self, is_smooth: bool) -> f32 {
        self.sharpest_miters[usize::from(is_smooth)]
    }

    /// Whether a turn that is too sharp for a miter is round. Otherwise it is bevelled.
    #[inline]
    pub fn rounds(&self, is_smooth: bool) -> bool {
        is_smooth || self.stroke.join == LineJoin::Round
    }
}
