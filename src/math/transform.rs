use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use glam::{Affine2, Mat2, Vec2, Vec2Swizzles, Vec4, Vec4Swizzles};

use super::edges;

/// Matrix entries this much smaller than their neighbours are rounding error, such as the
/// cosine of a right angle. Across the largest view it comes to under a hundredth of a pixel.
const NOISE: f32 = 5e-7;

/// Where a matrix sends the axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Alignment {
    /// Each axis stays on itself.
    Upright,
    /// The x and y axes are swapped.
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

/// A transform that scales uniformly, translates, and then rotates about the origin.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Turn {
    pub scale: f32,
    pub shift: Vec2,
}

/// An affine transform to device pixels, with the properties that draws need computed once.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Transform {
    pub affine: Affine2,
    pub alignment: Alignment,
    /// The scale factor, if it is the same in all directions.
    pub uniform_scale: Option<f32>,
    /// The scale factor, if the transform only scales uniformly and translates.
    pub zoom: Option<f32>,
    /// Where the x axis points, in radians.
    pub angle: f32,
    /// Set if the transform is a `Turn` whose angle is no multiple of 90°, so it has no [`zoom`](Self::zoom).
    pub turn: Option<Turn>,
    /// What [`Self::zoomed`] multiplies by and adds.
    zoom_of_edges: [Vec4; 2],
}

impl Transform {
    #[inline]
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
                turn: None,
                zoom_of_edges,
            };
        }
        let (square, misses) = (x.length_squared(), [x.perp() - y, x.perp() + y]);
        let is_even = misses.iter().any(|it| it.length_squared() <= square * (4.0 * NOISE).powi(2));
        let uniform_scale = is_even.then(|| square.sqrt());
        let is_turn = alignment == Alignment::Oblique && x.perp_dot(y) > 0.0;
        let turn = uniform_scale.filter(|_| is_turn).map(|scale| Turn {
            scale,
            shift: Vec2::new(x.dot(affine.translation), x.perp_dot(affine.translation)) / scale,
        });
        Self {
            affine,
            alignment,
            uniform_scale,
            zoom: None,
            angle: angle_of(x),
            turn,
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

    /// Transforms two points at once.
    #[inline]
    pub fn pair(&self, points: Vec4) -> Vec4 {
        let matrix = Vec4::from(self.affine.matrix2.to_cols_array());
        let shift = edges::between(self.affine.translation, self.affine.translation);
        matrix.xyxy() * points.xxzz() + matrix.zwzw() * points.yyww() + shift
    }

    /// The transformed corners of the box, clockwise from its top left.
    #[inline]
    pub fn corners(&self, edges: Vec4) -> [Vec2; 4] {
        bytemuck::cast([self.pair(edges.xyzy()), self.pair(edges.zwxw())])
    }

    /// The transformed box. NaN unless the transform has a [`zoom`](Self::zoom).
    #[inline]
    pub fn zoomed(&self, edges: Vec4) -> Vec4 {
        edges * self.zoom_of_edges[0] + self.zoom_of_edges[1]
    }

    /// Whether the transform is singular, so that every shape has zero area.
    #[inline]
    pub fn is_flat(&self) -> bool {
        self.affine.matrix2.determinant() == 0.0
    }

    pub fn is_mirrored(&self) -> bool {
        self.affine.matrix2.determinant() < 0.0
    }

    /// The larger of the scale factors on the two axes.
    pub fn largest_scale(&self) -> f32 {
        self.uniform_scale.unwrap_or_else(|| {
            self.affine.matrix2.x_axis.length().max(self.affine.matrix2.y_axis.length())
        })
    }
}

fn without_noise(axis: Vec2) -> Vec2 {
    Vec2::select(axis.abs().cmplt(axis.abs().yx() * NOISE), Vec2::ZERO, axis)
}

/// `way.to_angle()` to within 4e-7, without calling `atan2`. The series is Abramowitz and Stegun's 4.4.49.
#[inline]
fn angle_of(way: Vec2) -> f32 {
    let Vec2 { x, y } = way.abs();
    // Each eighth of a turn is a mirror image of the first.
    let slope = if x < y { x / y } else { y / x.max(f32::MIN_POSITIVE) };
    let (square, fourth) = (slope * slope, slope.powi(4));
    let pairs = Vec4::new(-0.333_331_45, -0.142_089, -0.075_289_64, -0.016_165_737)
        + Vec4::new(0.199_935_51, 0.106_562_64, 0.042_909_615, 0.002_866_225_7) * square;
    let series = pairs.dot(Vec4::new(1.0, fourth, fourth * fourth, fourth.powi(3)));
    let angle = slope + slope * square * series;
    let angle = FRAC_PI_4 - (FRAC_PI_4 - angle).copysign(x - y);
    (FRAC_PI_2 - (FRAC_PI_2 - angle).copysign(way.x)).copysign(way.y)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_angle_of_a_way_is_its_arctangent_and_exact_along_the_axes() {
        for step in 0..100_000 {
            let way = Vec2::from_angle(step as f32 * 1e-4) * 10_f32.powi(step % 21 - 10);
            let error = f64::from(angle_of(way)) - way.as_dvec2().to_angle();
            assert!(error.abs() < 4e-7, "{way}: {error}");
        }
        for way in [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
            assert_eq!(angle_of(way), way.to_angle());
        }
    }
}
