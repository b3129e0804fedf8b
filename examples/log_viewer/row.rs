//! A line of the log, or a piece of a long one, laid out.

use std::ops::Range;

use quadrille::prelude::*;

use super::search;
use super::source::Source;
use super::text::Text;

pub struct Row {
    pub range: Range<u64>,
    /// False for every piece of a long line but the first.
    pub starts_line: bool,
    /// The line's number, once it is known.
    pub number: Option<TextLayout>,
    pub layout: TextLayout,
    /// A whole number of pixels, so that sums of heights are exact.
    pub height: f32,
    /// The places of the matches of `query`.
    pub marks: Vec<Rect>,
    query: String,
    text: Text,
}

impl Row {
    /// The row that holds the offset `at`.
    pub fn at(source: &Source, at: u64, style: &TextStyle) -> Self {
        let range = source.piece(at);
        let text = Text::read(source, range.clone());
        let spans = text.runs.iter().map(|(bytes, pen)| {
            let (front, back) = pen.colors();
            let span = Span::new(text.string[bytes.clone()].trim_end_matches('\n'));
            let span = span.color(front).underline(pen.underline);
            if let Some(back) = back { span.background(back) } else { span }
        });
        let layout = TextLayout::from_spans(&spans.collect::<Vec<_>>(), style);
        Self {
            starts_line: range.start == 0 || source.count_lines(range.start - 1..range.start) > 0,
            number: None,
            height: layout.size().y.round().max(1.0),
            marks: Vec::new(),
            query: String::new(),
            range,
            layout,
            text,
        }
    }

    /// Brings `marks` up to date.
    pub fn mark(&mut self, query: &str) {
        if self.query != query {
            let found = search::matches(&self.text, query);
            let touching = found.chunk_by(|a, b| b.start <= a.end);
            let joined = touching.map(|group| group[0].start..group[group.len() - 1].end);
            self.marks = joined.flat_map(|range| self.rects(&range)).collect();
            query.clone_into(&mut self.query);
        }
    }

    /// The rectangles that cover this row's share of `range`.
    pub fn rects(&self, range: &Range<u64>) -> Vec<Rect> {
        let bytes = self.byte(range.start)..self.byte(range.end);
        if bytes.is_empty() { Vec::new() } else { self.layout.selection_rects(bytes) }
    }

    /// The top left corner of the character at an offset.
    pub fn point(&self, at: u64) -> Vec2 {
        self.layout.caret_rect(self.byte(at)).top_left()
    }

    /// The offset of the gap between characters that is nearest to a point.
    pub fn offset(&self, point: Vec2) -> u64 {
        self.text.offset(self.layout.caret_at(point).offset())
    }

    /// The word at an offset.
    pub fn word(&self, at: u64) -> Range<u64> {
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let (before, after) = self.text.string.split_at(self.byte(at));
        let start = before.trim_end_matches(is_word).len();
        let end = self.text.string.len() - after.trim_start_matches(is_word).len();
        self.text.offset(start)..self.text.offset(end)
    }

    fn byte(&self, at: u64) -> usize {
        self.text.byte(at).min(self.text.string.trim_end_matches('\n').len())
    }
}
