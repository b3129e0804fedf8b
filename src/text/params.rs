//! The part of a text style that decides a layout.

use std::hash::{Hash, Hasher};

use super::font::Emphasis;
use crate::math::Color;

/// The largest font size or spacing, in logical pixels.
pub(super) const MAX_SIZE: f32 = 65_536.0;

/// The horizontal alignment of each line within the text's box.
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

/// The base direction of a paragraph. Words in it still run in the direction of their script.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TextDirection {
    /// The direction of the paragraph's first letter, or left to right if it has none.
    #[default]
    Auto,
    /// As in English.
    LeftToRight,
    /// As in Arabic and Hebrew.
    RightToLeft,
}

/// How a line under text is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Underline {
    /// One solid line.
    #[default]
    Single,
    /// Two lines, one below the other.
    Double,
    /// Dots.
    Dotted,
    /// Dashes.
    Dashed,
    /// A squiggle, as under a mistake.
    Wavy,
}

/// Which part of a truncated line is replaced with "…".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ellipsis {
    /// `docs/images/bul…`
    #[default]
    End,
    /// `docs/im…hell.png`
    Middle,
    /// `…bullet_hell.png`
    Start,
}

/// All that decides a layout, apart from the text and the font.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LayoutParams {
    pub size: f32,
    /// The wrap width. Infinite for no wrapping.
    pub wrap: f32,
    /// A multiple of the size. Negative for the font's own line height.
    pub line_height: f32,
    pub letter_spacing: f32,
    /// The indents of a paragraph's first line and of its later lines.
    pub indents: [f32; 2],
    /// The minimum width of the box, so that a block aligns with the wider blocks of its text.
    pub least_width: f32,
    /// Already applied to the style's font. Kept here because it also applies to the fonts of spans.
    pub emphasis: Emphasis,
    /// `u32::MAX` for no limit.
    pub max_lines: u32,
    pub tab_size: u8,
    pub align: Align,
    pub direction: TextDirection,
    pub ellipsis: bool,
    pub ellipsis_at: Ellipsis,
    pub ligatures: bool,
    /// Only cell grids read this. It does not affect text layout.
    pub cell_ligatures: bool,
    pub underline: Option<Underline>,
    pub strike_through: bool,
    pub background: Option<Color>,
}

impl LayoutParams {
    /// Whether optional ligatures apply. Letter spacing turns them off, since a ligature would stand out.
    pub fn has_ligatures(&self) -> bool {
        self.ligatures && self.letter_spacing == 0.0
    }

    /// The indent of a paragraph's first line, or of a later one.
    #[inline]
    pub fn indent(&self, is_later: bool) -> f32 {
        self.indents[usize::from(is_later)].min(self.wrap)
    }

    pub fn line_limit(&self) -> usize {
        if self.ellipsis && self.max_lines == u32::MAX { 1 } else { self.max_lines as usize }
    }

    #[inline]
    fn bits(&self) -> (u128, u128, u64, Option<u128>) {
        let flags = [self.ellipsis, self.ligatures, self.strike_through];
        let flags = flags.iter().fold(0, |bits, &flag| bits << 1 | u8::from(flag));
        let [light, heavy] = self.emphasis.weight.unwrap_or(0).to_le_bytes();
        let slant = self.emphasis.is_italic.map_or(2, u8::from);
        let underline = self.underline.map_or(0, |style| 1 + style as u8);
        let (align, direction) =
            (self.align as u8, self.direction as u8 | (self.ellipsis_at as u8) << 4);
        let [first, rest, width] =
            [self.indents[0], self.indents[1], self.least_width].map(f32::to_bits);
        (
            bytemuck::cast([self.size, self.wrap, self.line_height, self.letter_spacing]),
            bytemuck::cast([first, rest, width, self.max_lines]),
            bytemuck::cast([
                self.tab_size,
                align,
                direction,
                flags,
                light,
                heavy,
                slant,
                underline,
            ]),
            self.background.map(color_bits),
        )
    }
}

impl Hash for LayoutParams {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.bits().hash(state);
    }
}

#[inline]
fn color_bits(color: Color) -> u128 {
    bytemuck::cast([color.r, color.g, color.b, color.a])
}

#[inline]
pub(super) fn is_valid_size(size: f32) -> bool {
    size > 0.0 && size <= MAX_SIZE
}

/// Clamps a signed length to `MAX_SIZE` either way. NaN counts as 0.
pub(super) fn length(value: f32) -> f32 {
    if value.is_nan() { 0.0 } else { value.clamp(-MAX_SIZE, MAX_SIZE) }
}
