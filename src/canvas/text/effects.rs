//! The passes over a text's glyphs: shadow, outline and fill.

use glam::Vec2;

use crate::math::Color;
use crate::report::ProblemKind;
use crate::text::{Look, Quads};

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

/// The colours that one pass gives to glyphs.
#[derive(Clone, Copy)]
pub(super) struct Coloring {
    /// For those that have none of their own.
    pub style: [u8; 4],
    /// In place of any.
    pub effect: Option<[u8; 4]>,
    /// Their alphas are taken to be 1.
    pub is_opaque: bool,
    /// The least and the greatest alpha of the glyphs that are drawn, unless all are.
    pub only: Option<[u8; 2]>,
    /// Each is drawn in the grey that says what share of this its alpha is.
    pub shares_of: Option<u8>,
}

impl Coloring {
    #[inline]
    pub fn plain(look: &Look) -> Self {
        let style = look.color.to_rgba8();
        Self { style, effect: None, is_opaque: false, only: None, shares_of: None }
    }

    /// The style's colour, the bits that are kept of a glyph's, and those that are added. One that
    /// `is_color` keeps its colours, and takes only the alpha.
    #[inline]
    pub fn bits(&self, is_color: bool) -> [u32; 3] {
        let (kept, added) =
            self.effect.map_or((255, [0, 0, 0, 255 * u8::from(self.is_opaque)]), |it| (0, it));
        let added = if is_color { [255, 255, 255, added[3]] } else { added };
        bytemuck::cast([self.style, [kept; 4], added])
    }

    /// Whether a glyph whose quad has the colour `own` is drawn. It may change the `record`'s.
    #[inline]
    pub fn takes(&self, own: [u8; 4], record: &mut [u8; 4]) -> bool {
        let Some([least, greatest]) = self.only else { return true };
        let alpha = if own == Quads::NO_COLOR { self.style[3] } else { own[3] };
        if let Some(whole) = self.shares_of.map(u32::from) {
            let grey = ((255 * u32::from(alpha) + whole / 2) / whole) as u8;
            *record = [grey, grey, grey, 255];
        }
        (least..=greatest).contains(&alpha)
    }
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
