//! One grapheme of a terminal's screen.

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthChar;

use crate::math::Color;
use crate::text::Underline;

/// The bytes that a grapheme may have after its first character. The longest emoji has 31.
const MOST_REST: usize = 32;

/// The characters of a cell: the first, and the rest as zero-padded UTF-8.
pub(super) type CellText = (char, [u8; MOST_REST]);

// A cell's flags.
pub(super) const BOLD: u16 = 1 << 0;
pub(super) const ITALIC: u16 = 1 << 1;
pub(super) const STRUCK: u16 = 1 << 2;
pub(super) const UNDERLINED: u16 = 1 << 3;
pub(super) const HAS_REST: u16 = 1 << 4;
const WIDE: u16 = 1 << 5;
const NARROW: u16 = 1 << 6;
pub(super) const HAS_COLOR: u16 = 1 << 7;
const HAS_UNDERLINE_COLOR: u16 = 1 << 8;
pub(super) const NAN_COLOR: u16 = 1 << 9;
const NAN_BACKGROUND: u16 = 1 << 10;
const NAN_UNDERLINE_COLOR: u16 = 1 << 11;
/// A cell with any of these flags is not just one glyph in one column, and takes the slow path.
pub(super) const UNUSUAL: u16 = STRUCK | UNDERLINED | HAS_REST | WIDE | NAN_COLOR;

/// One cell of a terminal's screen, for [`Canvas::draw_cells`](crate::Canvas::draw_cells).
///
/// ```
/// # use quadrille::prelude::*;
/// let mut screen = vec![Cell::default(); 80 * 24];
/// for (cell, character) in screen.iter_mut().zip("error".chars()) {
///     *cell = Cell::new(character).color(Color::RED).bold(true).underline_style(Underline::Wavy);
/// }
/// screen[6] = Cell::grapheme("👩‍🚀");
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Cell {
    // The fields that are read for every cell come first.
    pub(super) character: char,
    pub(super) flags: u16,
    pub(super) underline: Underline,
    pub(super) color: [u8; 4],
    pub(super) background: [u8; 4],
    underline_color: [u8; 4],
    rest: [u8; MOST_REST],
}

impl Cell {
    /// `character` in the style's colour, with no background.
    #[inline]
    pub const fn new(character: char) -> Self {
        Self {
            character,
            flags: 0,
            underline: Underline::Single,
            color: [0; 4],
            background: [0; 4],
            underline_color: [0; 4],
            rest: [0; MOST_REST],
        }
    }

    /// The first grapheme of `text`, such as a joined emoji or a letter with its marks; a space if it
    /// is empty. Up to 32 bytes after its first character are kept, which holds any emoji.
    #[inline]
    pub fn grapheme(text: &str) -> Self {
        if let &[byte] = text.as_bytes() {
            return Self::new(byte.into());
        }
        let mut characters = text.graphemes(true).next().unwrap_or_default().chars();
        let first = Self::new(characters.next().unwrap_or(' '));
        characters.fold(first, Self::mark)
    }

    /// Appends a combining mark or a variation selector to the cell's grapheme.
    #[must_use]
    pub const fn mark(mut self, mark: char) -> Self {
        let len = self.rest_len();
        if mark != '\0' && len + mark.len_utf8() <= MOST_REST {
            mark.encode_utf8(self.rest.split_at_mut(len).1);
            self.flags |= HAS_REST;
        }
        self
    }

    /// The colour of the character, its underline and its strike-through.
    #[inline]
    #[must_use]
    pub const fn color(self, color: Color) -> Self {
        let (color, is_nan) = packed(color);
        Self { color, ..self.with(HAS_COLOR, true).with(NAN_COLOR, is_nan) }
    }

    /// The colour that fills the cell.
    #[inline]
    #[must_use]
    pub const fn background(self, background: Color) -> Self {
        let (background, is_nan) = packed(background);
        Self { background, ..self.with(NAN_BACKGROUND, is_nan) }
    }

    /// Whether the cell is bold, as in [`TextStyle::bold`](crate::TextStyle::bold).
    #[inline]
    #[must_use]
    pub const fn bold(self, is_bold: bool) -> Self {
        self.with(BOLD, is_bold)
    }

    /// Whether the cell is italic, as in [`TextStyle::italic`](crate::TextStyle::italic).
    #[inline]
    #[must_use]
    pub const fn italic(self, is_italic: bool) -> Self {
        self.with(ITALIC, is_italic)
    }

    /// Whether a line is drawn under the cell's character.
    #[inline]
    #[must_use]
    pub const fn underline(self, underline: bool) -> Self {
        self.with(UNDERLINED, underline)
    }

    /// Underlines the cell in this style.
    #[inline]
    #[must_use]
    pub const fn underline_style(self, underline: Underline) -> Self {
        Self { underline, ..self.underline(true) }
    }

    /// The colour of the cell's underline, if it has one.
    #[inline]
    #[must_use]
    pub const fn underline_color(self, color: Color) -> Self {
        let (underline_color, is_nan) = packed(color);
        Self {
            underline_color,
            ..self.with(HAS_UNDERLINE_COLOR, true).with(NAN_UNDERLINE_COLOR, is_nan)
        }
    }

    /// Whether a line is drawn through the cell's character.
    #[inline]
    #[must_use]
    pub const fn strike_through(self, strike_through: bool) -> Self {
        self.with(STRUCK, strike_through)
    }

    /// Whether the cell is double-width, and covers the cell to its right. By default emoji, flags and East
    /// Asian wide characters are. Set this yourself where a terminal's parser has counted the columns.
    #[inline]
    #[must_use]
    pub const fn wide(self, is_wide: bool) -> Self {
        self.with(WIDE, is_wide).with(NARROW, !is_wide)
    }

    #[inline]
    const fn with(self, flag: u16, is_set: bool) -> Self {
        Self { flags: if is_set { self.flags | flag } else { self.flags & !flag }, ..self }
    }

    #[inline]
    pub(super) fn has(&self, flags: u16) -> bool {
        self.flags & flags != 0
    }

    const fn rest_len(&self) -> usize {
        let mut len = 0;
        while len < MOST_REST && self.rest[len] != 0 {
            len += 1;
        }
        len
    }

    pub(super) fn key(&self) -> CellText {
        (self.character, self.rest)
    }

    /// The cell's characters after the first.
    pub(super) fn rest(&self) -> &str {
        str::from_utf8(&self.rest[..self.rest_len()]).unwrap_or_default()
    }

    #[inline]
    pub(crate) fn is_wide(&self) -> bool {
        // An emoji's selector, a keycap, a skin tone, or the second letter of a flag.
        let widens =
            |c| matches!(c, '\u{fe0f}' | '\u{20e3}' | '\u{1f3fb}'..='\u{1f3ff}' | '🇦'..='🇿');
        let by_itself = || {
            !self.character.is_ascii() && self.character.width() == Some(2)
                || self.has(HAS_REST) && self.rest().contains(widens)
        };
        self.has(WIDE) || !self.has(NARROW) && by_itself()
    }

    /// None if the cell takes the style's colour.
    #[inline]
    pub(crate) fn own_color(&self) -> Option<Color> {
        self.has(HAS_COLOR).then(|| unpacked(self.color, self.has(NAN_COLOR)))
    }

    #[inline]
    pub(crate) fn own_background(&self) -> Option<Color> {
        let is_nan = self.has(NAN_BACKGROUND);
        (self.background[3] != 0 || is_nan).then(|| unpacked(self.background, is_nan))
    }

    pub(super) fn own_underline_color(&self) -> Option<Color> {
        let is_nan = self.has(NAN_UNDERLINE_COLOR);
        self.has(HAS_UNDERLINE_COLOR).then(|| unpacked(self.underline_color, is_nan))
    }
}

/// A `const` version of [`Color::to_rgba8`], which also returns whether the colour holds a NaN.
#[inline]
const fn packed(Color { r, g, b, a }: Color) -> ([u8; 4], bool) {
    #[inline]
    const fn byte(channel: f32) -> u8 {
        // Adding 2^23 rounds, and leaves the integer in the low bits.
        (channel.clamp(0.0, 1.0) * 255.0 + 8_388_608.0).to_bits() as u8
    }
    ([byte(r), byte(g), byte(b), byte(a)], r.is_nan() | g.is_nan() | b.is_nan() | a.is_nan())
}

#[inline]
fn unpacked(bytes: [u8; 4], is_nan: bool) -> Color {
    if is_nan { Color::WHITE.with_alpha(f32::NAN) } else { bytes.into() }
}

impl Default for Cell {
    /// A space.
    fn default() -> Self {
        Self::new(' ')
    }
}

impl From<char> for Cell {
    fn from(character: char) -> Self {
        Self::new(character)
    }
}
