//! The part of a text style that changes how glyphs look, but not where they lie in their box.

use glam::Vec2;

use super::TextStyle;
use crate::math::Color;

/// How glyphs are turned into pixels. It has no effect on layout.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TextRendering {
    /// Anti-aliased in shades of grey, at the size that it has on the screen.
    #[default]
    Smooth,
    /// No smoothing: for pixel fonts, at a whole multiple of their size.
    Pixel,
    /// Sharper on a panel whose pixels are red, green and blue from left to right. Where that
    /// would be wrong, it is `Smooth`: turned, mirrored or stretched, on a transparent background,
    /// and under [`Blend::Multiply`](crate::Blend::Multiply) or `Replace`.
    LcdRgb,
    /// The same for a panel with blue on the left.
    LcdBgr,
    /// From a distance field, which is made once for all sizes: for text that zooms or turns.
    Msdf,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Look {
    pub color: Color,
    pub anchor: Vec2,
    pub rendering: TextRendering,
    pub outline: Option<Outline>,
    pub shadow: Option<Shadow>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Outline {
    pub width: f32,
    pub color: Color,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Shadow {
    pub offset: Vec2,
    pub blur: f32,
    pub color: Color,
}

impl Default for Look {
    fn default() -> Self {
        Self {
            color: Color::WHITE,
            anchor: Vec2::ZERO,
            rendering: TextRendering::default(),
            outline: None,
            shadow: None,
        }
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

    /// The same style, rendered in another way.
    #[must_use]
    pub fn rendering(&self, rendering: TextRendering) -> Self {
        self.with_look(Look { rendering, ..self.look })
    }

    /// Surrounds the glyphs with a band of `width` logical pixels, up to about half the text's
    /// size. The text is then rendered as [`TextRendering::Msdf`], unless it is `Pixel`.
    #[must_use]
    pub fn outline(&self, width: f32, color: Color) -> Self {
        let outline = (width != 0.0).then_some(Outline { width, color });
        self.with_look(Look { outline, ..self.look })
    }

    /// Draws a copy of the glyphs and their outline below them, moved by `offset`, with an edge
    /// that fades over `blur` logical pixels. With any blur, the text is rendered as
    /// [`TextRendering::Msdf`]; `Pixel` text is never blurred.
    #[must_use]
    pub fn shadow(&self, offset: Vec2, blur: f32, color: Color) -> Self {
        self.with_look(Look { shadow: Some(Shadow { offset, blur, color }), ..self.look })
    }

    fn with_look(&self, look: Look) -> Self {
        Self { look, ..self.clone() }
    }
}
