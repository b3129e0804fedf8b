//! The text being laid out, and what each of its spans looks like.

use std::ops::Range;

use glam::Vec2;

use crate::math::Color;
use crate::text::font::Chain;
use crate::text::params::LayoutParams;
use crate::text::span::SpanStyle;
use crate::text::{Face, Font, Span, TextDirection, TextStyle, Underline};

#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    /// The whole text: with spans, their concatenation.
    pub text: &'a str,
    pub style: &'a TextStyle,
    /// Empty for plain text.
    pub spans: &'a [Span<'a>],
    /// The font of each span, with its emphasis applied. Empty if no span has any emphasis.
    pub fonts: &'a [Font],
}

/// A bidi isolate: a byte range of a paragraph that has its own direction.
pub(super) type Isolate = (Range<usize>, TextDirection);

/// The span index of text that is in no span, and has only the base style.
pub(super) const NO_SPAN: u32 = u32::MAX;

impl<'a> Source<'a> {
    #[inline]
    pub fn setting(&self) -> &'a LayoutParams {
        &self.style.setting
    }

    #[inline]
    fn of_span<T>(&self, span: u32, field: impl Fn(&'a SpanStyle) -> Option<T>) -> Option<T> {
        field(&self.spans.get(span as usize)?.style)
    }

    #[inline]
    pub fn chain(&self, span: u32) -> &'a Chain {
        let own = || self.of_span(span, |span| span.font.as_ref());
        self.fonts.get(span as usize).or_else(own).unwrap_or(&self.style.font).chain()
    }

    #[inline]
    pub fn rise(&self, span: u32) -> f32 {
        self.of_span(span, |span| Some(span.rise)).unwrap_or(0.0)
    }

    #[inline]
    pub fn inline_box(&self, span: u32) -> Option<Vec2> {
        self.of_span(span, |span| span.inline_box)
    }

    #[inline]
    pub fn size(&self, span: u32) -> f32 {
        self.of_span(span, |span| span.size).unwrap_or(self.setting().size)
    }

    #[inline]
    pub fn is_shown(&self, span: u32) -> bool {
        self.spans.get(span as usize).is_none_or(|span| span.style.has_valid_size())
    }

    /// Whether two spans are shaped as one. Always false if `span` is hidden or an inline box.
    #[inline]
    pub fn shapes_alike(&self, span: u32, other: u32) -> bool {
        let look = |span| (self.chain(span).id(), self.size(span), self.rise(span));
        self.spans.is_empty()
            || self.is_shown(span)
                && self.inline_box(span).is_none()
                && (span == other || look(span) == look(other))
    }

    /// None for the style's colour.
    pub fn color(&self, span: u32) -> Option<Color> {
        self.of_span(span, |span| span.color)
    }

    pub fn background(&self, span: u32) -> Option<Color> {
        self.of_span(span, |span| span.background).or(self.setting().background)
    }

    pub fn underline_color(&self, span: u32) -> Option<Color> {
        self.of_span(span, |span| span.underline_color.or(span.color))
    }

    pub fn underline(&self, span: u32) -> Option<Underline> {
        self.of_span(span, |span| span.underline).unwrap_or(self.setting().underline)
    }

    pub fn is_struck(&self, span: u32) -> bool {
        self.of_span(span, |span| span.strike_through).unwrap_or(self.setting().strike_through)
    }

    /// The bidi isolates of the paragraph at `bytes`. `cursor` must be at the paragraph's first span.
    pub fn isolates(&self, cursor: &SpanCursor, bytes: Range<usize>) -> Vec<Isolate> {
        let (mut isolates, mut at) = (Vec::<Isolate>::new(), cursor.start);
        for span in &self.spans[cursor.index..] {
            if at >= bytes.end {
                break;
            }
            let start = at.saturating_sub(bytes.start);
            at += span.text.len();
            let end = at.min(bytes.end).saturating_sub(bytes.start);
            match (isolates.last_mut(), span.style.direction.filter(|_| start < end)) {
                (Some((last, way)), Some(own)) if last.end == start && *way == own => {
                    last.end = end
                }
                (_, own) => isolates.extend(own.map(|own| (start..end, own))),
            }
        }
        isolates
    }

    /// The distance from one tab stop to the next.
    pub fn tab_width(&self) -> f64 {
        let (face, setting) = (&self.style.font.faces()[0], self.setting());
        let space = face.glyph(' ').map_or(face.metrics().units_per_em / 4.0, |g| face.advance(g));
        let space = f64::from(space.round()) * scale(face, setting.size);
        (space + f64::from(setting.letter_spacing)) * f64::from(setting.tab_size)
    }
}

/// Logical pixels to a font unit.
#[inline]
pub(super) fn scale(face: &Face, size: f32) -> f64 {
    f64::from(size) / f64::from(face.metrics().units_per_em)
}

/// Finds the span of each byte, going forwards only.
#[derive(Clone, Default)]
pub(super) struct SpanCursor {
    index: usize,
    start: usize,
}

impl SpanCursor {
    pub fn span(&self) -> u32 {
        self.index as u32
    }

    /// Advances to the span that holds `offset`. The end of the text belongs to the last span.
    #[inline]
    pub fn seek(&mut self, spans: &[Span], offset: usize) -> u32 {
        while self.index + 1 < spans.len() && self.start + spans[self.index].text.len() <= offset {
            self.start += spans[self.index].text.len();
            self.index += 1;
        }
        self.index as u32
    }
}

/// The length of the line ending that `bytes` start with, if any: a mandatory break of UAX 14.
#[inline]
pub(super) fn line_ending(bytes: &[u8]) -> Option<usize> {
    match bytes {
        [b'\r', b'\n', ..] | [0xc2, 0x85, ..] => Some(2),
        [b'\n'..=b'\r', ..] => Some(1),
        [0xe2, 0x80, 0xa8 | 0xa9, ..] => Some(3),
        _ => None,
    }
}

/// The number of bytes before the first line ending.
pub(super) fn paragraph_len(bytes: &[u8]) -> usize {
    (0..bytes.len()).find(|&at| line_ending(&bytes[at..]).is_some()).unwrap_or(bytes.len())
}
