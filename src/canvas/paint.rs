use glam::{Vec2, Vec2Swizzles, Vec4, Vec4Swizzles, vec2};

use super::Gradient;
use crate::math::Color;
use crate::report::ProblemKind;

/// How a shape is painted. A [`Color`] or a `&`[`Gradient`] converts to a fill.
///
/// It borrows its gradient, if it has one. Any other paint is a `Paint<'static>`.
///
/// ```
/// # use quadrille::prelude::*;
/// # fn frame(canvas: &mut Canvas) {
/// const CARD: Paint = Paint::fill(Color::BLUE).border(2.0, Color::WHITE).radius(8.0);
/// canvas.draw_rect(Rect::new(10.0, 10.0, 120.0, 40.0), CARD);
/// canvas.draw_circle(vec2(170.0, 30.0), 20.0, Paint::stroke(2.0, Color::WHITE));
/// # }
/// # let mut screen = Headless::new(Config::new().size(256, 256))?;
/// # screen.render(frame)?;
/// # assert!(screen.stats().problems.is_empty());
/// # Ok::<(), quadrille::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Paint<'a> {
    /// The colour; white if there is a gradient.
    pub(super) color: Color,
    pub(super) gradient: Option<&'a Gradient>,
    pub(super) stroke: Option<f32>,
    pub(super) border: Option<(f32, Color)>,
    pub(super) radii: Radii,
    pub(super) has_round_ends: bool,
}

/// The radii of a rectangle's corners.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Radii {
    Same(f32),
    /// Clockwise from the top left.
    Each([f32; 4]),
}

impl Radii {
    /// The radii, shrunk in proportion until they fit a box of `size`.
    #[inline]
    pub fn fitted(self, size: Vec2) -> Self {
        match self {
            Self::Same(radius) => Self::Same(radius.min(size.min_element() * 0.5)),
            Self::Each(radii) => {
                let radii = Vec4::from_array(radii).min(Vec4::splat(1e30));
                let sums = (radii + radii.yzwx()).max(Vec4::splat(f32::MIN_POSITIVE));
                Self::Each((radii * (size.xyxy() / sums).min_element().min(1.0)).into())
            }
        }
    }

    #[inline]
    pub fn any(&self, test: impl Fn(f32) -> bool) -> bool {
        match self {
            Self::Same(radius) => test(*radius),
            Self::Each(radii) => radii.iter().any(|radius| test(*radius)),
        }
    }

    #[inline]
    pub fn to_vec4(self) -> Vec4 {
        match self {
            Self::Same(radius) => Vec4::splat(radius),
            Self::Each(radii) => Vec4::from_array(radii),
        }
    }
}

impl<'a> Paint<'a> {
    /// A paint that fills the whole shape with `color`.
    #[inline]
    pub const fn fill(color: Color) -> Self {
        let radii = Radii::Same(0.0);
        Self { color, gradient: None, stroke: None, border: None, radii, has_round_ends: false }
    }

    /// A paint that strokes the shape's outline in `color`, `width` wide and inside the edge.
    #[inline]
    pub const fn stroke(width: f32, color: Color) -> Self {
        Self { stroke: Some(width), ..Self::fill(color) }
    }

    /// A paint that fills the whole shape with a gradient.
    #[inline]
    pub const fn gradient(gradient: &'a Gradient) -> Self {
        Self { gradient: Some(gradient), ..Self::fill(Color::WHITE) }
    }

    /// A paint that strokes the shape's outline with a gradient, `width` wide and inside the edge.
    #[inline]
    pub const fn gradient_stroke(width: f32, gradient: &'a Gradient) -> Self {
        Self { stroke: Some(width), ..Self::gradient(gradient) }
    }

    /// Adds a border of `width` and `color` along the inside of all that the paint covers, so a stroke has it
    /// on both sides. No seam shows between the border and the rest, and neither lies under the other.
    #[inline]
    #[must_use]
    pub const fn border(self, width: f32, color: Color) -> Self {
        Self { border: Some((width, color)), ..self }
    }

    /// Rounds a rectangle's corners, at most by half its shorter side.
    #[inline]
    #[must_use]
    pub const fn radius(self, radius: f32) -> Self {
        Self { radii: Radii::Same(radius), ..self }
    }

    /// Rounds each corner of a rectangle by its own radius, clockwise from the top left. If two
    /// do not fit along a side, all four shrink in proportion, as in CSS.
    #[inline]
    #[must_use]
    pub const fn radii(self, radii: [f32; 4]) -> Self {
        Self { radii: Radii::Each(radii), ..self }
    }

    /// Adds half a circle to each end of a stroked arc. By default its ends are cut square.
    #[inline]
    #[must_use]
    pub const fn round_ends(self, round: bool) -> Self {
        Self { has_round_ends: round, ..self }
    }

    /// The radius of all corners, if they have one and there is no gradient.
    #[inline(always)]
    pub(super) fn plain_radius(&self) -> Option<f32> {
        match (self.radii, self.gradient) {
            (Radii::Same(radius), None) => Some(radius),
            _ => None,
        }
    }

    /// Why nothing can be drawn with this paint, if it is invalid.
    #[inline]
    pub(super) fn problem(&self) -> Option<ProblemKind> {
        let (border, border_color) = self.border.unwrap_or((0.0, self.color));
        let (widths, radii) = (vec2(self.stroke.unwrap_or(0.0), border), &self.radii);
        if !widths.is_finite()
            || radii.any(f32::is_nan)
            || self.color.is_nan()
            || border_color.is_nan()
        {
            Some(ProblemKind::NotFinite)
        } else if widths.min_element() < 0.0 || radii.any(|it| it < 0.0) {
            Some(ProblemKind::Negative)
        } else {
            self.gradient?.checked().err()
        }
    }
}

impl From<Color> for Paint<'_> {
    #[inline]
    fn from(color: Color) -> Self {
        Self::fill(color)
    }
}

impl<'a> From<&'a Gradient> for Paint<'a> {
    #[inline]
    fn from(gradient: &'a Gradient) -> Self {
        Self::gradient(gradient)
    }
}

/// A paint that owns its gradient.
pub(super) struct KeptPaint(Paint<'static>, Option<Gradient>);

impl Paint<'_> {
    pub(super) fn kept(self) -> KeptPaint {
        let Self { color, gradient, stroke, border, radii, has_round_ends } = self;
        KeptPaint(
            Paint { color, gradient: None, stroke, border, radii, has_round_ends },
            gradient.cloned(),
        )
    }
}

impl KeptPaint {
    pub fn get(&self) -> Paint<'_> {
        Paint { gradient: self.1.as_ref(), ..self.0 }
    }
}
