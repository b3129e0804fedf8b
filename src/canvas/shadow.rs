use std::panic::Location;

use glam::{Vec2, Vec4, Vec4Swizzles};

use super::figure::Outline;
use super::paint::Radii;
use super::{Canvas, Paint};
use crate::math::{Color, Rect, edges};
use crate::report::ProblemKind;

/// The soft shadow of a rectangle, with the lengths of CSS's `box-shadow`.
///
/// ```
/// # use quadrille::prelude::*;
/// # fn frame(canvas: &mut Canvas) {
/// let card = Rect::new(40.0, 40.0, 160.0, 90.0);
/// let shadow = BoxShadow::new(16.0, Color::BLACK.with_alpha(0.4)).offset(vec2(0.0, 6.0));
/// canvas.draw_shadow(card, shadow.radius(8.0));
/// canvas.draw_rect(card, Paint::fill(Color::WHITE).radius(8.0));
/// # }
/// # let mut screen = Headless::new(Config::new().size(256, 256))?;
/// # screen.render(frame)?;
/// # assert!(screen.stats().problems.is_empty());
/// # Ok::<(), quadrille::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BoxShadow {
    blur: f32,
    offset: Vec2,
    spread: f32,
    paint: Paint<'static>,
}

impl BoxShadow {
    /// A shadow that fades over about `blur` on each side of its edge: a Gaussian blur whose
    /// standard deviation is half of that.
    #[inline]
    pub const fn new(blur: f32, color: Color) -> Self {
        Self { blur, offset: Vec2::ZERO, spread: 0.0, paint: Paint::fill(color) }
    }

    /// Offsets the shadow from its rectangle.
    #[inline]
    #[must_use]
    pub const fn offset(self, offset: Vec2) -> Self {
        Self { offset, ..self }
    }

    /// Grows the shadow on every side before it is blurred, or shrinks it if negative.
    #[inline]
    #[must_use]
    pub const fn spread(self, spread: f32) -> Self {
        Self { spread, ..self }
    }

    /// The radius of the rectangle's corners, as in [`Paint::radius`].
    #[inline]
    #[must_use]
    pub const fn radius(self, radius: f32) -> Self {
        Self { paint: self.paint.radius(radius), ..self }
    }

    /// The radius of each of the rectangle's corners, as in [`Paint::radii`].
    #[inline]
    #[must_use]
    pub const fn radii(self, radii: [f32; 4]) -> Self {
        Self { paint: self.paint.radii(radii), ..self }
    }

    /// A corner's radius after the spread. By CSS's rule, a sharp corner stays sharp.
    fn spread_radius(&self, radius: f32) -> f32 {
        let sharpness = if radius < self.spread { 1.0 - radius / self.spread } else { 0.0 };
        (radius + self.spread * (1.0 - sharpness.powi(3))).max(0.0)
    }
}

impl Canvas {
    /// Draws the shadow that `rect` casts. It also fills the area under `rect`, so draw it first.
    #[track_caller]
    pub fn draw_shadow(&mut self, rect: Rect, shadow: BoxShadow) {
        let site = Location::caller();
        let lengths = Vec4::new(shadow.blur, shadow.spread, shadow.offset.x, shadow.offset.y);
        if !lengths.is_finite() || !rect.edges().is_finite() {
            return self.skip(ProblemKind::NotFinite, site);
        } else if shadow.blur < 0.0 {
            return self.skip(ProblemKind::Negative, site);
        } else if let Some(problem) = shadow.paint.problem() {
            return self.skip(problem, site);
        }
        let caster = edges::ordered(rect.edges());
        let local = edges::grow(caster, shadow.spread) + lengths.zwzw();
        if edges::size(local).min_element() <= 0.0 {
            return self.cull();
        }
        let radii = shadow.paint.radii.fitted(edges::size(caster)).to_vec4().to_array();
        let radii = Radii::Each(radii.map(|radius| shadow.spread_radius(radius)));
        let outline = match shadow.blur {
            0.0 => Outline::Box,
            blur => Outline::Shadow(blur * 0.5),
        };
        self.draw_figure(local, outline, Paint { radii, ..shadow.paint }, site);
    }
}
