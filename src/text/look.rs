//! The part of a text style that changes how glyphs look, but not where they lie in their box.

use glam::Vec2;

use crate::math::Color;

/// How glyphs are turned into pixels. It has no effect on layout.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TextRendering {
    /// Anti-aliased in shades of grey, at any size and angle.
    #[default]
    Smooth,
    /// No smoothing: for pixel fonts, at a whole multiple of their size.
    Pixel,
    /// Subpixel anti-aliasing, sharper on a panel whose pixels are red, green and blue from left to right. It
    /// falls back to `Smooth` for turned, mirrored or stretched text, on a transparent background, and under
    /// [`Blend::Multiply`](crate::Blend::Multiply) or `Replace`.
    LcdRgb,
    /// As `LcdRgb`, for a panel with blue on the left.
    LcdBgr,
    /// Drawn from a multi-channel signed distance field, made once for all sizes: for very large text.
    Msdf,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Look {
    pub color: Color,
    pub anchor: Vec2,
    pub rendering: TextRendering,
    pub outline: Option<TextOutline>,
    pub shadow: Option<Shadow>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TextOutline {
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
