use crate::math::Color;

/// How a rectangle or circle is painted. A [`Color`] converts to a fill.
///
/// ```
/// # use quadrille::prelude::*;
/// # fn frame(canvas: &mut Canvas) {
/// let card = Rect::new(10.0, 10.0, 120.0, 40.0);
/// canvas.draw_rect(card, Paint::fill(Color::BLUE).radius(8.0));
/// canvas.draw_rect(card, Paint::stroke(2.0, Color::WHITE).radius(8.0));
/// # }
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Paint {
    pub(super) color: Color,
    pub(super) stroke: Option<f32>,
    pub(super) radius: f32,
}

impl Paint {
    /// Covers the whole shape.
    #[inline]
    pub const fn fill(color: Color) -> Self {
        Self { color, stroke: None, radius: 0.0 }
    }

    /// Covers a band of `width` along the inside of the shape's edge.
    #[inline]
    pub const fn stroke(width: f32, color: Color) -> Self {
        Self { color, stroke: Some(width), radius: 0.0 }
    }

    /// Rounds a rectangle's corners, at most by half its shorter side.
    #[inline]
    #[must_use]
    pub const fn radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }
}

impl From<Color> for Paint {
    #[inline]
    fn from(color: Color) -> Self {
        Self::fill(color)
    }
}
