use glam::Vec2;

use super::Font;
use crate::math::Color;

/// How text is set.
#[derive(Clone, Debug)]
pub struct TextStyle {
    pub(crate) font: Font,
    pub(crate) size: f32,
    pub(crate) color: Color,
    pub(crate) anchor: Vec2,
}

impl TextStyle {
    /// White text in the default font, `size` logical pixels to the em.
    pub fn new(size: f32) -> Self {
        Self { font: Font::default(), size, color: Color::WHITE, anchor: Vec2::ZERO }
    }

    /// The same style in another font.
    #[must_use]
    pub fn font(&self, font: &Font) -> Self {
        Self { font: font.clone(), ..self.clone() }
    }

    /// The same style in another colour.
    #[must_use]
    pub fn color(&self, color: Color) -> Self {
        Self { color, ..self.clone() }
    }

    /// Which point of the text's box goes at the position it is drawn at, from (0, 0) at its top
    /// left, the default, to (1, 1) at its bottom right.
    #[must_use]
    pub fn anchor(&self, anchor: Vec2) -> Self {
        Self { anchor, ..self.clone() }
    }

    pub(crate) fn has_valid_size(&self) -> bool {
        self.size > 0.0 && self.size <= 65_536.0
    }
}
