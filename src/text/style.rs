//! A text style, and the part of it that decides a layout.

use std::hash::{Hash, Hasher};

use super::Font;
use super::look::Look;
use crate::math::Color;

/// No size or spacing may be greater, in logical pixels.
const MAX_SIZE: f32 = 65_536.0;

/// How text is set.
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
    pub(crate) setting: Setting,
    pub(crate) look: Look,
}

/// Where each line lies across the box of its text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Align {
    /// Left in a left-to-right paragraph, and right in a right-to-left one.
    #[default]
    Start,
    /// Right in a left-to-right paragraph, and left in a right-to-left one.
    End,
    /// At the left edge.
    Left,
    /// Halfway between the edges.
    Center,
    /// At the right edge.
    Right,
}

/// The way that a paragraph reads. Words in it still run the way that their script does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TextDirection {
    /// That of the paragraph's first letter, or left to right if it has none.
    #[default]
    Auto,
    /// As in English.
    LeftToRight,
    /// As in Arabic and Hebrew.
    RightToLeft,
}

/// All that decides a layout, apart from the text and the font.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Setting {
    pub size: f32,
    /// Infinite for none.
    pub wrap: f32,
    /// Negative for the font's own.
    pub line_height: f32,
    pub letter_spacing: f32,
    /// `u32::MAX` for any number.
    pub max_lines: u32,
    pub tab_size: u8,
    pub align: Align,
    pub direction: TextDirection,
    pub ellipsis: bool,
    pub ligatures: bool,
    pub underline: bool,
    pub strike_through: bool,
    pub background: Option<Color>,
}

impl Setting {
    /// Spaced letters are not joined, since a ligature would stand out among them.
    pub fn has_ligatures(&self) -> bool {
        self.ligatures && self.letter_spacing == 0.0
    }

    pub fn line_limit(&self) -> usize {
        if self.ellipsis && self.max_lines == u32::MAX { 1 } else { self.max_lines as usize }
    }

    #[inline]
    fn bits(&self) -> (u128, u64, Option<u128>) {
        let flags = [self.ellipsis, self.ligatures, self.underline, self.strike_through];
        let flags = flags.iter().fold(0, |bits, &flag| bits << 1 | u8::from(flag));
        let small = [self.tab_size, self.align as u8, self.direction as u8, flags];
        (
            bytemuck::cast([self.size, self.wrap, self.line_height, self.letter_spacing]),
            bytemuck::cast([self.max_lines, u32::from_ne_bytes(small)]),
            self.background.map(color_bits),
        )
    }
}

impl PartialEq for Setting {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.bits() == other.bits()
    }
}

impl Eq for Setting {}

impl Hash for Setting {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.bits().hash(state);
    }
}

#[inline]
pub(super) fn color_bits(color: Color) -> u128 {
    bytemuck::cast([color.r, color.g, color.b, color.a])
}

#[inline]
pub(super) fn is_valid_size(size: f32) -> bool {
    size > 0.0 && size <= MAX_SIZE
}

impl TextStyle {
    /// White text in the default font, `size` logical pixels to the em.
    pub fn new(size: f32) -> Self {
        let setting = Setting {
            size,
            wrap: f32::INFINITY,
            line_height: -1.0,
            letter_spacing: 0.0,
            max_lines: u32::MAX,
            tab_size: 4,
            align: Align::Start,
            direction: TextDirection::Auto,
            ellipsis: false,
            ligatures: true,
            underline: false,
            strike_through: false,
            background: None,
        };
        Self { font: Font::default(), setting, look: Look::default() }
    }

    /// The same style in another font.
    #[must_use]
    pub fn font(&self, font: &Font) -> Self {
        Self { font: font.clone(), ..self.clone() }
    }

    /// Logical pixels to the em, above 0 and at most 65,536. Text of any other size has no lines.
    #[must_use]
    pub fn size(&self, size: f32) -> Self {
        self.with_setting(Setting { size, ..self.setting })
    }

    /// Breaks lines so that they fit `width` logical pixels: between words where it can, and
    /// between characters where it must. Infinity, the default, and NaN turn wrapping off.
    #[must_use]
    pub fn wrap(&self, width: f32) -> Self {
        let wrap = if width.is_nan() { f32::INFINITY } else { width.max(0.0) };
        self.with_setting(Setting { wrap, ..self.setting })
    }

    /// Aligns the lines within the [`wrap`](Self::wrap) width, or else within the widest of them.
    #[must_use]
    pub fn align(&self, align: Align) -> Self {
        self.with_setting(Setting { align, ..self.setting })
    }

    /// Makes each line `factor` times the size high, up to 1,000 times. The default is the font's
    /// own line height, which a negative factor or NaN restores.
    #[must_use]
    pub fn line_height(&self, factor: f32) -> Self {
        let line_height = if factor >= 0.0 { factor.min(1000.0) } else { -1.0 };
        self.with_setting(Setting { line_height, ..self.setting })
    }

    /// Adds logical pixels between characters, or takes them away; NaN counts as 0. Any spacing
    /// turns ligatures off. Scripts whose letters join, such as Arabic, are not spaced.
    #[must_use]
    pub fn letter_spacing(&self, spacing: f32) -> Self {
        let letter_spacing =
            if spacing.is_nan() { 0.0 } else { spacing.clamp(-MAX_SIZE, MAX_SIZE) };
        self.with_setting(Setting { letter_spacing, ..self.setting })
    }

    /// Puts a tab stop every so many spaces, up to 255. The default is 4.
    #[must_use]
    pub fn tab_size(&self, spaces: u32) -> Self {
        self.with_setting(Setting { tab_size: spaces.min(255) as u8, ..self.setting })
    }

    /// Leaves out every line after the first `count`. One line is always kept.
    #[must_use]
    pub fn max_lines(&self, count: usize) -> Self {
        let max_lines = count.clamp(1, u32::MAX as usize - 1) as u32;
        self.with_setting(Setting { max_lines, ..self.setting })
    }

    /// Whether the last line ends in "…" when text is left out. Without
    /// [`max_lines`](Self::max_lines), this keeps one line.
    #[must_use]
    pub fn ellipsis(&self, ellipsis: bool) -> Self {
        self.with_setting(Setting { ellipsis, ..self.setting })
    }

    /// Whether to use the font's optional ligatures and contextual forms, as is the default. Those
    /// that a script cannot do without are always used. Needs the `shaping` feature.
    #[must_use]
    pub fn ligatures(&self, ligatures: bool) -> Self {
        self.with_setting(Setting { ligatures, ..self.setting })
    }

    /// The way that every paragraph reads. Without the `shaping` feature it only aligns them.
    #[must_use]
    pub fn direction(&self, direction: TextDirection) -> Self {
        self.with_setting(Setting { direction, ..self.setting })
    }

    /// Fills each line behind its text, over the line's whole height.
    #[must_use]
    pub fn background(&self, color: Color) -> Self {
        self.with_setting(Setting { background: Some(color), ..self.setting })
    }

    /// Whether to draw a line under the text, in its colour.
    #[must_use]
    pub fn underline(&self, underline: bool) -> Self {
        self.with_setting(Setting { underline, ..self.setting })
    }

    /// Whether to draw a line through the text, in its colour.
    #[must_use]
    pub fn strike_through(&self, strike_through: bool) -> Self {
        self.with_setting(Setting { strike_through, ..self.setting })
    }

    #[inline]
    pub(crate) fn has_valid_size(&self) -> bool {
        is_valid_size(self.setting.size)
    }

    fn with_setting(&self, setting: Setting) -> Self {
        Self { setting, ..self.clone() }
    }
}
