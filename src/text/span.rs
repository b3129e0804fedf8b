//! Stretches of text with styles of their own.

use std::hash::{Hash, Hasher};

use super::Font;
use super::style::{color_bits, is_valid_size};
use crate::math::Color;

/// A stretch of text that may differ from the [`TextStyle`](super::TextStyle) around it.
///
/// Spans are laid out as one text. Kerning, ligatures and joined letters carry on from one to the
/// next unless the font or the size changes. A character or a ligature that lies in two spans is
/// drawn as the first says.
///
/// ```
/// use quadrille::prelude::*;
///
/// let style = TextStyle::new(16.0);
/// let spans = [Span::new("error").color(Color::RED).underline(true), ": no such file".into()];
/// let layout = TextLayout::from_spans(&spans, &style);
/// assert_eq!(layout.size(), TextLayout::new("error: no such file", &style).size());
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Span<'a> {
    pub(crate) text: &'a str,
    pub(crate) style: SpanStyle,
}

/// What a span changes. Equal only where it gives the same layout.
#[derive(Clone, Debug, Default)]
pub(crate) struct SpanStyle {
    pub color: Option<Color>,
    pub font: Option<Font>,
    pub size: Option<f32>,
    pub background: Option<Color>,
    pub underline: Option<bool>,
    pub strike_through: Option<bool>,
}

impl<'a> Span<'a> {
    /// Text in the style around it.
    pub fn new(text: &'a str) -> Self {
        Self { text, style: SpanStyle::default() }
    }

    /// The colour of its glyphs, underline and strike-through.
    pub fn color(mut self, color: Color) -> Self {
        self.style.color = Some(color);
        self
    }

    /// Its font.
    pub fn font(mut self, font: &Font) -> Self {
        self.style.font = Some(font.clone());
        self
    }

    /// Logical pixels to the em, above 0 and at most 65,536. A span of any other size takes no
    /// room. A line grows to hold its largest span, and is never lower than the style makes it.
    pub fn size(mut self, size: f32) -> Self {
        self.style.size = Some(size);
        self
    }

    /// Fills the line behind it, over the line's whole height.
    pub fn background(mut self, color: Color) -> Self {
        self.style.background = Some(color);
        self
    }

    /// Whether to draw a line under it.
    pub fn underline(mut self, underline: bool) -> Self {
        self.style.underline = Some(underline);
        self
    }

    /// Whether to draw a line through it.
    pub fn strike_through(mut self, strike_through: bool) -> Self {
        self.style.strike_through = Some(strike_through);
        self
    }
}

impl<'a> From<&'a str> for Span<'a> {
    fn from(text: &'a str) -> Self {
        Self::new(text)
    }
}

impl SpanStyle {
    pub fn has_valid_size(&self) -> bool {
        self.size.is_none_or(is_valid_size)
    }

    #[inline]
    fn bits(&self) -> impl Eq + Hash + use<> {
        let colors = (self.color.map(color_bits), self.background.map(color_bits));
        let font = (self.font.as_ref().map(Font::id), self.size.map(f32::to_bits));
        (colors, font, self.underline, self.strike_through)
    }
}

impl PartialEq for SpanStyle {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.bits() == other.bits()
    }
}

impl Eq for SpanStyle {}

impl Hash for SpanStyle {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.bits().hash(state);
    }
}
