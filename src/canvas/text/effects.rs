//! The passes over a text's glyphs: shadow, outline and fill.

use glam::Vec2;

use crate::math::Color;
use crate::report::ProblemKind;
use crate::text::{Layout, Look};

/// One pass over all the glyphs. Lengths are logical pixels.
#[derive(Clone, Copy, Default)]
pub(super) struct TextEffect {
    pub offset: Vec2,
    /// The colour of the pass; none for the glyphs' own colours.
    pub color: Option<Color>,
    pub outline: f32,
    pub blur: f32,
}

impl TextEffect {
    pub fn alpha(&self) -> f32 {
        self.color.map_or(1.0, |color| color.a.clamp(0.0, 1.0))
    }
}

/// How a pass of faded text differs from one that is drawn straight onto the canvas.
#[derive(Clone, Copy, Default)]
#[repr(align(4))]
pub(super) struct Fading {
    /// The alphas of the glyphs are taken to be 1.
    pub is_opaque: bool,
    /// Glyphs with an alpha below the first, or less than the second from 255, are left out.
    pub margins: [u8; 2],
    /// If not 0, each glyph is drawn in a grey level: its alpha as a fraction of this value.
    pub max_alpha: u8,
}

impl Fading {
    /// Whether a glyph with this `alpha` is drawn. It may change the `color` of the record.
    #[inline]
    pub fn takes(self, alpha: u8, color: &mut [u8; 4]) -> bool {
        if let Some(share) = (255 * u32::from(alpha) + u32::from(self.max_alpha / 2))
            .checked_div(self.max_alpha.into())
        {
            *color = [share as u8, share as u8, share as u8, 255];
        }
        (self.margins[0]..=255 - self.margins[1]).contains(&alpha)
    }
}

/// The passes below the fill: the shadow and the outline, if `look` has them.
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

/// The range of the alphas of a text's glyphs, ignoring 0.
#[derive(Clone, Copy)]
pub(super) struct Alphas {
    pub least: u8,
    pub greatest: u8,
}

impl Alphas {
    /// The range of `all`; none if the text can be drawn straight onto the canvas, with no group.
    #[inline]
    pub fn of(look: &Look, all: impl Iterator<Item = u8>) -> Option<Self> {
        (look.outline.is_some() || look.shadow.is_some()).then_some(())?;
        let overlaps_itself = |effect: TextEffect| effect.outline > 0.0 && effect.alpha() < 1.0;
        let (mut least, mut greatest, mut is_opaque) = (255, 0, true);
        for alpha in all {
            least = if alpha > 0 { least.min(alpha) } else { least };
            (greatest, is_opaque) = (greatest.max(alpha), is_opaque && alpha == 255);
        }
        (!is_opaque || below(look).any(overlaps_itself)).then_some(Self { least, greatest })
    }
}

/// The alphas of the glyphs of `layout`, with repeats.
#[inline]
pub(super) fn alphas<'a>(look: &'a Look, layout: &'a Layout) -> impl Iterator<Item = u8> + 'a {
    let runs = layout.runs.iter().filter(|_| layout.colors.is_empty());
    let runs = runs.map(|run| run.color.unwrap_or(look.color).to_rgba8());
    runs.chain(layout.colors.iter().copied()).map(|color| color[3])
}

/// The colours that one pass gives to glyphs.
#[derive(Clone, Copy)]
pub(super) struct Coloring {
    /// The effect's colour, or else the style's.
    pub color: [u8; 4],
    pub is_effect: bool,
    pub style_alpha: u8,
    pub fading: Fading,
}
