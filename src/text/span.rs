//! Stretches of text with styles of their own.

use glam::Vec2;

use super::font::{BOLD, Emphasis, REGULAR};
use super::params::{MAX_SIZE, is_valid_size, length};
use super::{Font, TextDirection, Underline};
use crate::math::Color;

/// A stretch of text that may differ from the [`TextStyle`](super::TextStyle) around it.
///
/// Spans are laid out as one text. Kerning, ligatures and joined letters carry on from one to the
/// next unless the font or the size changes. A character or a ligature that lies in two spans is drawn in the
/// style of the first.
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

/// The properties in which a span overrides the style around it.
#[derive(Clone, Debug, Default)]
pub(crate) struct SpanStyle {
    pub color: Option<Color>,
    pub font: Option<Font>,
    pub size: Option<f32>,
    pub background: Option<Color>,
    pub emphasis: Emphasis,
    /// The baseline shift: how far the span is raised above the line's baseline.
    pub rise: f32,
    pub underline: Option<Option<Underline>>,
    pub underline_color: Option<Color>,
    /// The size of the inline box, if the span is one.
    pub inline_box: Option<Vec2>,
    pub strike_through: Option<bool>,
    pub direction: Option<TextDirection>,
}

impl<'a> Span<'a> {
    /// Text in the style around it.
    pub fn new(text: &'a str) -> Self {
        Self { text, style: SpanStyle::default() }
    }

    /// Reserves a box of `size` on the baseline, for an icon or a widget that you draw where
    /// [`TextLayout::span_rects`](crate::TextLayout::span_rects) says. Its text is U+FFFC.
    pub fn inline_box(size: Vec2) -> Self {
        let mut span = Self::new("\u{fffc}");
        span.style.inline_box = Some(size.max(Vec2::ZERO).min(Vec2::splat(MAX_SIZE)));
        span
    }

    /// The span's font weight, as in [`TextStyle::weight`](super::TextStyle::weight).
    pub fn weight(mut self, weight: f32) -> Self {
        self.style.emphasis = self.style.emphasis.with_weight(weight);
        self
    }

    /// Sets the weight to 700 if `is_bold`, and otherwise to 400.
    pub fn bold(self, is_bold: bool) -> Self {
        self.weight(if is_bold { BOLD } else { REGULAR })
    }

    /// Whether the span is italic, as in [`TextStyle::italic`](super::TextStyle::italic).
    pub fn italic(mut self, is_italic: bool) -> Self {
        self.style.emphasis.is_italic = Some(is_italic);
        self
    }

    /// Raises the span by `rise` logical pixels, or lowers it. The line grows to hold it. NaN counts as 0.
    pub fn baseline_shift(mut self, rise: f32) -> Self {
        self.style.rise = length(rise);
        self
    }

    /// The colour of the span's glyphs, underline and strike-through.
    pub fn color(mut self, color: Color) -> Self {
        self.style.color = Some(color);
        self
    }

    /// The span's font.
    pub fn font(mut self, font: &Font) -> Self {
        self.style.font = Some(font.clone());
        self
    }

    /// The font size in logical pixels per em, above 0 and at most 65,536. A span of any other size takes no
    /// room. A line grows to hold its largest span, and is never less high than the style makes it.
    pub fn size(mut self, size: f32) -> Self {
        self.style.size = Some(size);
        self
    }

    /// Fills the area behind the span, over the line's whole height.
    pub fn background(mut self, color: Color) -> Self {
        self.style.background = Some(color);
        self
    }

    /// Whether to underline the span.
    pub fn underline(mut self, underline: bool) -> Self {
        let own = self.style.underline.flatten().unwrap_or_default();
        self.style.underline = Some(underline.then_some(own));
        self
    }

    /// Underlines the span in this style.
    pub fn underline_style(mut self, style: Underline) -> Self {
        self.style.underline = Some(Some(style));
        self
    }

    /// The colour of the span's underline, if it has one.
    pub fn underline_color(mut self, color: Color) -> Self {
        self.style.underline_color = Some(color);
        self
    }

    /// Gives the span its own direction, so that code or a name stays whole among text that runs the other
    /// way. It is a bidi isolate, like `<bdi>` in HTML, and does not affect the direction around it.
    /// Consecutive spans with the same direction form one isolate. Needs the `shaping` feature.
    pub fn direction(mut self, direction: TextDirection) -> Self {
        self.style.direction = Some(direction);
        self
    }

    /// Whether to draw a line through the span.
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

    /// Appends a cache key for a span of `len` bytes. Keys are equal only if the spans are laid out alike.
    #[inline]
    pub fn write_key(&self, len: usize, out: &mut Vec<u8>) {
        let Self {
            color,
            font,
            size,
            background,
            emphasis,
            rise,
            underline,
            underline_color,
            inline_box,
            strike_through,
            direction,
        } = self;
        let colors = [color, background, underline_color];
        let has_metrics = font.is_some() || size.is_some() || inline_box.is_some() || *rise != 0.0;
        let present = colors
            .iter()
            .fold(u8::from(has_metrics), |bits, it| bits << 1 | u8::from(it.is_some()));
        let switch = |it: Option<bool>| it.map_or(2, u8::from);
        let underline = underline.map_or(0, |it| it.map_or(1, |style| 2 + style as u8));
        let choices = direction.map_or(0, |it| 1 + it as u8) << 4 | underline;
        let [light, heavy] = emphasis.weight.unwrap_or(0).to_le_bytes();
        let switches = switch(emphasis.is_italic) << 2 | switch(*strike_through);
        let [a, b, c, d] = (len as u32).to_le_bytes();
        out.extend_from_slice(&[a, b, c, d, present << 4 | switches, choices, light, heavy]);
        for color in colors.into_iter().flatten() {
            out.extend_from_slice(bytemuck::bytes_of(&color.to_vec4()));
        }
        if has_metrics {
            let sides = inline_box.unwrap_or(Vec2::NEG_ONE);
            // Every size that is not valid gives the same layout.
            let size = size.map_or(0.0, |size| if is_valid_size(size) { size } else { -1.0 });
            out.extend_from_slice(bytemuck::bytes_of(&[size, *rise, sides.x, sides.y]));
            out.extend_from_slice(&font.as_ref().map_or(0, Font::id).to_le_bytes());
        }
    }
}
