use glam::{Affine2, Mat2, Vec2, Vec2Swizzles, Vec4, Vec4Swizzles};

use super::edges;

/// Matrix entries this much smaller than their neighbours are rounding error, such as the
/// cosine of a right angle. Across the largest view it comes to under a hundredth of a pixel.
const NOISE: f32 = 5e-7;

/// Where a matrix sends the axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Alignment {
    /// Each stays on its own axis.
    Upright,
    /// Each lands on the other axis.
    Sideways,
    Oblique,
}

impl Alignment {
    pub fn of(matrix: Mat2) -> Self {
        match matrix.to_cols_array() {
            [_, 0.0, 0.0, _] => Self::Upright,
            [0.0, _, _, 0.0] => Self::Sideways,
            _ => Self::Oblique,
        }
    }
}

/// An affine map to device pixels, with what the draws need to know of it worked out once.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Transform {
    pub affine: Affine2,
    pub alignment: Alignment,
    /// The factor on every length, if all directions share one.
    pub uniform_scale: Option<f32>,
    /// The factor, if the map does nothing but enlarge evenly and move.
    pub zoom: Option<f32>,
    /// Where the x axis points, in radians.
    pub angle: f32,
    /// What [`Self::zoomed`] multiplies by and adds.
    zoom_of_edges: [Vec4; 2],
}

impl Transform {
    pub fn new(mut affine: Affine2) -> Self {
        let (x, y) = (without_noise(affine.matrix2.x_axis), without_noise(affine.matrix2.y_axis));
        affine.matrix2 = Mat2::from_cols(x, y);
        let alignment = Alignment::of(affine.matrix2);
        if alignment == Alignment::Upright && x.x == y.y && x.x > 0.0 {
            let scale = Some(x.x);
            let zoom_of_edges =
                [Vec4::splat(x.x), edges::between(affine.translation, affine.translation)];
            return Self {
                affine,
                alignment,
                uniform_scale: scale,
                zoom: scale,
                angle: 0.0,
                zoom_of_edges,
            };
        }
        let scale = x.length();
        let stretch = (x.perp() - y).length().min((x.perp() + y).length());
        let uniform_scale = (stretch <= scale * 4.0 * NOISE).then_some(scale);
        Self {
            affine,
            alignment,
            uniform_scale,
            zoom: None,
            angle: x.to_angle(),
            zoom_of_edges: [Vec4::NAN; 2],
        }
    }

    pub fn scaling(scale: f32) -> Self {
        Self::new(Affine2::from_scale(Vec2::splat(scale)))
    }

    #[inline]
    pub fn point(&self, point: Vec2) -> Vec2 {
        self.affine.transform_point2(point)
    }

    /// Two points at once.
    #[inline]
    pub fn pair(&self, points: Vec4) -> Vec4 {
        let matrix = Vec4::from(self.affine.matrix2.to_cols_array());
        let shift = edges::between(self.affine.translation, self.affine.translation);
        matrix.xyxy() * points.xxzz() + matrix.zwzw() * points.yyww() + shift
    }

    /// The corners of the box, clockwise from its top left.
    #[inline]
    pub fn corners(&self, edges: Vec4) -> [Vec2; 4] {
        bytemuck::cast([self.pair(edges.xyzy()), self.pair(edges.zwxw())])
    }

    /// Where a box lands. NaN unless the transform has a [`zoom`](Self::zoom).
    #[inline]
    pub fn zoomed(&self, edges: Vec4) -> Vec4 {
        edges * self.zoom_of_edges[0] + self.zoom_of_edges[1]
    }

    /// Whether it leaves nothing any area.
    #[inline]
    pub fn is_flat(&self) -> bool {
        self.affine.matrix2.determinant() == 0.0
    }

    pub fn is_mirrored(&self) -> bool {
        self.affine.matrix2.determinant() < 0.0
    }

    /// The larger of the factors on the two axes.
    pub fn largest_scale(&self) -> f32 {
        self.uniform_scale.unwrap_or_else(|| {
            self.affine.matrix2.x_axis.length().max(self.affine.matrix2.y_axis.length())
        })
    }
}

fn without_noise(axis: Vec2) -> Vec2 {
    Vec2::select(axis.abs().cmplt(axis.abs().yx() * NOISE), Vec2::ZERO, axis)
}
