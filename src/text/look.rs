//! The part of a text style that changes how glyphs look, but not where they lie in their box.

use glam::Vec2;

use super::TextStyle;
use crate::math::Color;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Look {
    pub color: Color,
    pub anchor: Vec2,
}

impl Default for Look {
    fn default() -> Self {
        Self { color: Color::WHITE, anchor: Vec2::ZERO }
    }
}

impl TextStyle {
    /// The same style in another colour.
    #[must_use]
    pub fn color(&self, color: Color) -> Self {
        self.with_look(Look { color, ..self.look })
    }

    /// Which point of the text's box goes at the position it is drawn at, from (0, 0) at its top
    /// left, the default, to (1, 1) at its bottom right.
    #[must_use]
    pub fn anchor(&self, anchor: Vec2) -> Self {
        self.with_look(Look { anchor, ..self.look })
    }

    fn with_look(&self, look: Look) -> Self {
        Self { look, ..self.clone() }
    }
}
