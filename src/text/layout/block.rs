//! Whole paragraphs that are laid out together. A long text is many blocks, so that an edit changes one.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::caret_boxes::CaretBoxes;
use super::widths::Widths;
use super::{Layout, Typesetter};
use crate::assets::unique_id;
use crate::memory::cache::is_same;
use crate::text::span::SpanStyle;
use crate::text::{Span, TextStyle};

/// A text of up to this many bytes is one block.
pub(super) const LONGEST_WHOLE: usize = 16 << 10;
/// In a longer text, a block ends at a line feed: never before `start` bytes, at the first one past `end`.
const LENGTHS: Range<usize> = 1024..4096;

/// A text, and the styles of its spans with the byte that each ends at.
#[derive(Debug)]
pub(super) struct Content {
    pub text: Box<str>,
    pub spans: Box<[(usize, SpanStyle)]>,
}

impl Content {
    /// Each of `spans` comes with its length.
    pub fn new<'a>(text: &str, spans: impl Iterator<Item = (usize, &'a SpanStyle)>) -> Self {
        let mut end = 0;
        let spans = spans.map(|(len, style)| {
            end += len;
            (end, style.clone())
        });
        Self { text: text.into(), spans: spans.collect() }
    }

    pub fn bytes_of(&self, span: usize) -> Option<Range<usize>> {
        let end = self.spans.get(span)?.0;
        Some(span.checked_sub(1).map_or(0, |before| self.spans[before].0)..end)
    }

    /// The spans of the paragraphs in `bytes`, each with its length there. The span that holds the last line
    /// ending is included, since it gives an empty line its height.
    pub fn spans_in(
        &self,
        bytes: Range<usize>,
    ) -> impl Iterator<Item = (usize, &SpanStyle)> + Clone {
        let holding = |offset| self.spans.partition_point(|(end, _)| *end <= offset);
        let count = self.spans.len();
        let own =
            holding(bytes.start).min(count.saturating_sub(1))..count.min(holding(bytes.end) + 1);
        self.spans[own].iter().scan(bytes.start, move |start, (end, style)| {
            let end = bytes.end.min(*end);
            Some((end - std::mem::replace(start, end), style))
        })
    }

    pub fn to_spans(&self) -> Vec<Span<'_>> {
        let span = |index: usize| {
            Some(Span {
                text: &self.text[self.bytes_of(index)?],
                style: self.spans[index].1.clone(),
            })
        };
        (0..).map_while(span).collect()
    }

    pub fn heap_bytes(&self) -> usize {
        self.text.len() + size_of_val(&*self.spans)
    }
}

/// The data that all layouts of one content share, whatever their wrap widths.
#[derive(Debug)]
pub(super) struct Text {
    pub content: Content,
    /// The cache key of the spans, as [`SpanStyle::write_key`] writes it.
    pub span_key: Box<[u8]>,
    pub widths: Option<Widths>,
}

impl Text {
    pub fn key(&self) -> (&str, &[u8]) {
        (&self.content.text, &self.span_key)
    }

    #[inline]
    pub fn has(&self, (text, span_key): (&str, &[u8])) -> bool {
        is_same(self.content.text.as_bytes(), text.as_bytes()) && is_same(&self.span_key, span_key)
    }

    /// The memory used, in bytes.
    pub fn bytes(&self) -> usize {
        let widths = self.widths.as_ref().map_or(0, Widths::heap_bytes);
        size_of::<Self>() + self.content.heap_bytes() + self.span_key.len() + widths
    }
}

#[derive(Debug)]
pub(super) struct Block {
    /// Unique among all blocks.
    pub id: u64,
    pub text: Arc<Text>,
    pub style: TextStyle,
    pub layout: Layout,
    /// Computed on first use, since most text is only drawn.
    pub boxes: OnceLock<CaretBoxes>,
    pub glyph_offsets: OnceLock<Vec<u32>>,
}

impl Block {
    /// `scratch` is working memory.
    pub fn new(
        text: Arc<Text>,
        style: &TextStyle,
        typesetter: &mut Typesetter,
        scratch: &mut Layout,
    ) -> Self {
        typesetter.set(&text.content.text, &text.content.to_spans(), style, scratch, (None, None));
        let (style, layout, (boxes, glyph_offsets)) =
            (style.clone(), scratch.take_fitted(), Default::default());
        Self { id: unique_id(), text, style, layout, boxes, glyph_offsets }
    }

    /// The memory used, in bytes. A text with word widths is left out: the `measured` cache counts it.
    pub fn bytes(&self) -> usize {
        let own =
            size_of::<Self>() + if self.text.widths.is_none() { self.text.bytes() } else { 0 };
        own + self.layout.heap_bytes() + self.boxes.get().map_or(0, CaretBoxes::heap_bytes)
    }
}

/// The byte range of each block of a long `text`, without the line ending after it. Boundaries are
/// content-defined, so that an edit changes only the blocks near it.
pub(super) fn cut(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut next) = (text.as_bytes(), Some(0));
    std::iter::from_fn(move || {
        let start = next?;
        let ends_block = |at: &usize| {
            let before = u64::from_le_bytes(*bytes[..*at].last_chunk().unwrap_or(&[0; 8]));
            let earlier = u64::from_le_bytes(*bytes[..*at - 24].last_chunk().unwrap_or(&[0; 8]));
            let mixed = (before ^ earlier.rotate_left(29)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            mixed >> 61 == 0 || at - start >= LENGTHS.end
        };
        let from = (start + LENGTHS.start..bytes.len()).find(|at| text.is_char_boundary(*at));
        let feed = from.and_then(|from| {
            text[from..].match_indices('\n').map(|(at, _)| from + at).find(ends_block)
        });
        next = feed.map(|at| at + 1);
        Some(start..feed.map_or(bytes.len(), |at| at - usize::from(bytes[at - 1] == b'\r')))
    })
}
