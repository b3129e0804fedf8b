//! The passes over a text's glyphs: shadow, outline and fill.

use glam::Vec2;

use crate::math::Color;
use crate::report::ProblemKind;
use crate::text::Look;

/// One pass over all the glyphs. Lengths are logical pixels.
#[derive(Clone, Copy, Default)]
pub(super) struct TextEffect {
    pub offset: Vec2,
    /// None for the glyphs' own colours.
    pub color: Option<Color>,
    pub outline: f32,
    pub blur: f32,
}

impl TextEffect {
    pub fn alpha(&self) -> f32 {
        self.color.map_or(1.0, |color| color.a.clamp(0.0, 1.0))
    }
}

/// What of a text is drawn.
#[derive(Clone, Copy)]
pub(super) enum Part {
    All,
    Backgrounds,
    /// One pass over the glyphs whose colour has this alpha. They are taken to be opaque.
    Glyphs(u8, TextEffect),
    /// Underlines and strike-throughs.
    Strokes,
}

/// The shadow and the outline, if it has them.
#[inline]
pub(super) fn below(look: &Look) -> impl Iterator<Item = TextEffect> {
    let plain =
        TextEffect { outline: look.outline.map_or(0.0, |it| it.width), ..TextEffect::default() };
    let shadow = look.shadow.map(|it| TextEffect {
        offset: it.offset,
        color: Some(it.color),
        blur: it.blur,
        ..plain
    });
    shadow.into_iter().chain(look.outline.map(|it| TextEffect { color: Some(it.color), ..plain }))
}

/// How far beyond a glyph's edge any effect's own edge has faded out.
#[inline]
pub(super) fn spread(look: &Look) -> f32 {
    look.outline.map_or(0.0, |outline| outline.width)
        + look.shadow.map_or(0.0, |shadow| shadow.blur * 0.5)
}

/// How far beyond a glyph any effect draws.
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
