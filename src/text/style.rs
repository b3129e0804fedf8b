//! A text style.

use glam::Vec2;

use super::font::{BOLD, Emphasis, REGULAR};
use super::look::{Look, Shadow, TextOutline};
use super::params::{LayoutParams, is_valid_size, length};
use super::{Align, Ellipsis, Font, TextDirection, TextRendering, Underline};
use crate::math::Color;

/// How text is laid out and drawn: its font, size, colour, wrapping and effects.
///
/// ```
/// use quadrille::prelude::*;
///
/// let body = TextStyle::new(16.0).wrap(200.0).line_height(1.5);
/// let caption = body.size(12.0).align(Align::Center).max_lines(2).ellipsis(true);
/// assert_eq!(TextLayout::new(&"word ".repeat(99), &caption).size(), vec2(200.0, 36.0));
/// ```
#[derive(Clone, Debug)]
pub struct TextStyle {
    pub(crate) font: Font,
    pub(crate) setting: LayoutParams,
    pub(crate) look: Look,
}

impl TextStyle {
    /// White text in the default font, `size` logical pixels to the em.
    pub fn new(size: f32) -> Self {
        let setting = LayoutParams {
            size,
            wrap: f32::INFINITY,
            line_height: -1.0,
            letter_spacing: 0.0,
            indents: [0.0; 2],
            least_width: 0.0,
            emphasis: Emphasis::default(),
            max_lines: u32::MAX,
            tab_size: 4,
            align: Align::Start,
            direction: TextDirection::Auto,
            ellipsis: false,
            ellipsis_at: Ellipsis::End,
            ligatures: true,
            cell_ligatures: false,
            underline: None,
            strike_through: false,
            background: None,
        };
        Self { font: Font::default(), setting, look: Look::default() }
    }

    /// The same style in another font.
    #[must_use]
    pub fn font(&self, font: &Font) -> Self {
        Self {
            font: font.emphasized(self.setting.emphasis),
            setting: self.setting,
            look: self.look,
        }
    }

    /// Takes from each family the face that is nearest to this weight, from 1 to 1,000. From 600 on, a family
    /// with no bold face gets a synthetic bold, which keeps the advances of the face it is made from.
    #[must_use]
    pub fn weight(&self, weight: f32) -> Self {
        self.emphasized(self.setting.emphasis.with_weight(weight))
    }

    /// Sets the [`weight`](Self::weight) to 700 if `is_bold`, and otherwise to 400.
    #[must_use]
    pub fn bold(&self, is_bold: bool) -> Self {
        self.weight(if is_bold { BOLD } else { REGULAR })
    }

    /// Whether to take each family's italic face. A family with none gets a slanted, synthetic italic.
    #[must_use]
    pub fn italic(&self, is_italic: bool) -> Self {
        self.emphasized(Emphasis { is_italic: Some(is_italic), ..self.setting.emphasis })
    }

    fn emphasized(&self, emphasis: Emphasis) -> Self {
        let setting = LayoutParams { emphasis, ..self.setting };
        Self { font: self.font.emphasized(emphasis), setting, look: self.look }
    }

    /// Indents the `first` line of each paragraph, and the `rest` of its lines, in logical pixels.
    /// A hanging indent, as for a list or a chat, is `indent(0.0, 24.0)`.
    #[must_use]
    pub fn indent(&self, first: f32, rest: f32) -> Self {
        let indents = [first, rest].map(|indent| length(indent).max(0.0));
        self.with_setting(LayoutParams { indents, ..self.setting })
    }

    /// The font size in logical pixels per em, above 0 and at most 65,536. Any other size gives no lines.
    #[must_use]
    pub fn size(&self, size: f32) -> Self {
        self.with_setting(LayoutParams { size, ..self.setting })
    }

    /// Breaks lines so that they fit `width` logical pixels: between words where it can, and
    /// between characters where it must. A line has at least one character, however wide that is.
    /// Infinity, the default, and NaN turn wrapping off.
    #[must_use]
    pub fn wrap(&self, width: f32) -> Self {
        let wrap = if width.is_nan() { f32::INFINITY } else { width.max(0.0) };
        self.with_setting(LayoutParams { wrap, ..self.setting })
    }

    /// Aligns the lines within the [`wrap`](Self::wrap) width, or else within the widest of them.
    /// [`Align::Start`] always aligns within the widest line.
    #[must_use]
    pub fn align(&self, align: Align) -> Self {
        self.with_setting(LayoutParams { align, ..self.setting })
    }

    /// Makes each line `factor` times the size high, up to 1,000 times. The default is the font's
    /// own line height, which a negative factor or NaN restores.
    #[must_use]
    pub fn line_height(&self, factor: f32) -> Self {
        let line_height = if factor >= 0.0 { factor.min(1000.0) } else { -1.0 };
        self.with_setting(LayoutParams { line_height, ..self.setting })
    }

    /// Adds logical pixels between characters, or takes them away; NaN counts as 0. Spaced Latin,
    /// Greek and the like have no optional ligatures. Other scripts keep theirs, and those whose letters
    /// join, such as Arabic, are not spaced.
    #[must_use]
    pub fn letter_spacing(&self, spacing: f32) -> Self {
        self.with_setting(LayoutParams { letter_spacing: length(spacing), ..self.setting })
    }

    /// Puts a tab stop every so many spaces, up to 255. The default is 4.
    #[must_use]
    pub fn tab_size(&self, spaces: u32) -> Self {
        self.with_setting(LayoutParams { tab_size: spaces.min(255) as u8, ..self.setting })
    }

    /// Leaves out every line after the first `count`. One line is always kept.
    #[must_use]
    pub fn max_lines(&self, count: usize) -> Self {
        let max_lines = count.clamp(1, u32::MAX as usize - 1) as u32;
        self.with_setting(LayoutParams { max_lines, ..self.setting })
    }

    /// Whether the last line ends in "…" when text is left out. Without
    /// [`max_lines`](Self::max_lines), this keeps one line. A line with no room even for "…" is empty.
    #[must_use]
    pub fn ellipsis(&self, ellipsis: bool) -> Self {
        self.with_setting(LayoutParams { ellipsis, ..self.setting })
    }

    /// Turns on [`ellipsis`](Self::ellipsis), and puts it in this part of the last line. If only later
    /// paragraphs are left out, it goes at the end.
    #[must_use]
    pub fn ellipsis_at(&self, ellipsis_at: Ellipsis) -> Self {
        self.with_setting(LayoutParams { ellipsis: true, ellipsis_at, ..self.setting })
    }

    /// Whether [`draw_cells`](crate::Canvas::draw_cells) joins neighbouring ASCII cells into the
    /// ligatures of a monospace font. It is off by default.
    #[must_use]
    pub fn cell_ligatures(&self, cell_ligatures: bool) -> Self {
        self.with_setting(LayoutParams { cell_ligatures, ..self.setting })
    }

    /// Whether to use the font's ligatures and contextual forms in Latin, Greek and other scripts of separate
    /// letters, as is the default. Emoji and scripts that need them, such as Arabic, always have theirs, unless
    /// [`Font::feature`] turns them off. Needs the `shaping` feature.
    #[must_use]
    pub fn ligatures(&self, ligatures: bool) -> Self {
        self.with_setting(LayoutParams { ligatures, ..self.setting })
    }

    /// The base direction of every paragraph. Without the `shaping` feature it only affects alignment.
    #[must_use]
    pub fn direction(&self, direction: TextDirection) -> Self {
        self.with_setting(LayoutParams { direction, ..self.setting })
    }

    /// Fills each line behind its text, over the line's whole height.
    #[must_use]
    pub fn background(&self, color: Color) -> Self {
        self.with_setting(LayoutParams { background: Some(color), ..self.setting })
    }

    /// Whether to draw a line under the text, in its colour.
    #[must_use]
    pub fn underline(&self, underline: bool) -> Self {
        let underline = underline.then(|| self.setting.underline.unwrap_or_default());
        self.with_setting(LayoutParams { underline, ..self.setting })
    }

    /// Draws a line of this style under the text.
    #[must_use]
    pub fn underline_style(&self, style: Underline) -> Self {
        self.with_setting(LayoutParams { underline: Some(style), ..self.setting })
    }

    /// Whether to draw a line through the text, in its colour.
    #[must_use]
    pub fn strike_through(&self, strike_through: bool) -> Self {
        self.with_setting(LayoutParams { strike_through, ..self.setting })
    }

    #[inline]
    pub(crate) fn has_valid_size(&self) -> bool {
        is_valid_size(self.setting.size)
    }

    fn with_setting(&self, setting: LayoutParams) -> Self {
        Self { setting, ..self.clone() }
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

    /// Surrounds the glyphs with a band of `width` logical pixels. The text is then rendered as
    /// [`TextRendering::Msdf`], unless it is `Pixel`.
    #[must_use]
    pub fn outline(&self, width: f32, color: Color) -> Self {
        let outline = (width != 0.0).then_some(TextOutline { width, color });
        self.with_look(Look { outline, ..self.look })
    }

    /// Draws a copy of the glyphs and their outline below them, moved by `offset`, with an edge
    /// that fades over `blur` logical pixels. With any blur, the text is rendered as
    /// [`TextRendering::Msdf`], unless it is `Pixel`.
    #[must_use]
    pub fn shadow(&self, offset: Vec2, blur: f32, color: Color) -> Self {
        self.with_look(Look { shadow: Some(Shadow { offset, blur, color }), ..self.look })
    }

    fn with_look(&self, look: Look) -> Self {
        Self { look, ..self.clone() }
    }
}
