//! The times that a text's glyphs are drawn: for the shadow, for the outline, and themselves.

use glam::{Vec2, vec2};

use crate::math::Color;
use crate::stream::ProblemKind;
use crate::text::{Look, TextRendering};

/// One pass over all the glyphs. Lengths are logical pixels.
#[derive(Clone, Copy, Default)]
pub(super) struct Coat {
    pub offset: Vec2,
    /// None for the glyphs' own colours.
    pub color: Option<Color>,
    pub outline: f32,
    pub blur: f32,
}

/// Calls `draw` with each coat, from the bottom up.
#[inline]
pub(super) fn each(look: &Look, mut draw: impl FnMut(Coat)) {
    let width = look.outline.map_or(0.0, |outline| outline.width);
    let mut draw_grown = |coat: Coat| {
        if look.rendering != TextRendering::Pixel {
            return draw(Coat { outline: width, ..coat });
        }
        // Pixel art is outlined by copies all round, which keeps its corners square.
        let steps: &[f32] = if width > 0.0 { &[-1.0, 0.0, 1.0] } else { &[0.0] };
        for step in steps.iter().flat_map(|&y| steps.iter().map(move |&x| vec2(x, y))) {
            draw(Coat { offset: coat.offset + step * width, ..coat });
        }
    };
    if let Some(shadow) = look.shadow {
        let (offset, blur) = (shadow.offset, shadow.blur);
        draw_grown(Coat { offset, color: Some(shadow.color), outline: 0.0, blur });
    }
    if let Some(outline) = look.outline {
        draw_grown(Coat { color: Some(outline.color), ..Coat::default() });
    }
    draw(Coat::default());
}

/// How far beyond a glyph's edge any coat's own edge has faded out.
#[inline]
pub(super) fn spread(look: &Look) -> f32 {
    look.outline.map_or(0.0, |outline| outline.width)
        + look.shadow.map_or(0.0, |shadow| shadow.blur * 0.5)
}

/// How far beyond a glyph any coat draws.
#[inline]
pub(super) fn reach(look: &Look) -> f32 {
    spread(look) + look.shadow.map_or(0.0, |shadow| shadow.offset.abs().max_element())
}

/// Why `look` cannot be drawn, if it cannot.
#[inline]
pub(super) fn problem(look: &Look) -> Option<ProblemKind> {
    let check = |color: Color, length: f32, offset: Vec2| {
        if color.is_nan() || !length.is_finite() || !offset.is_finite() {
            Some(ProblemKind::NotFinite)
        } else {
            (length < 0.0).then_some(ProblemKind::Negative)
        }
    };
    (look.color.is_nan().then_some(ProblemKind::NotFinite))
        .or_else(|| look.outline.and_then(|it| check(it.color, it.width, Vec2::ZERO)))
        .or_else(|| look.shadow.and_then(|it| check(it.color, it.blur, it.offset)))
}
