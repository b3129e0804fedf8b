//! From a text to its lines, one paragraph at a time.

mod words;

use std::mem;
use std::ops::Range;

use self::words::Word;
use super::caret_boxes::CaretBoxes;
use super::grapheme::{Bond, ChosenFaces, Grapheme};
use super::line::{LineEnd, LineFrame, LineWriter};
use super::shaped::Shaped;
use super::shaper::{self, Scripts, ShapedGlyph, Workspace};
use super::source::{Source, SpanCursor, line_ending, paragraph_len};
use super::widths::Widths;
use super::wrap::{Paragraph, Ruler};
use super::{Layout, breaks, parts};
use crate::memory::cache::Cache;
use crate::text::{Font, Span, TextDirection, TextStyle};

/// A paragraph is read this many graphemes at a time, so that the shaper's time and memory are bounded, and
/// the graphemes of finished or omitted lines can be dropped.
pub(super) const PIECE: usize = 4096;
/// The end of a piece is shaped again with the next: at least this many graphemes, at most 8 times as many.
const OVERLAP: usize = 32;
/// Offsets are kept in 32 bits. Text past this many bytes is left out.
pub(super) const MAX_BYTES: usize = 1 << 31;

/// Lays text out. It keeps its working memory from one call to the next, up to about a megabyte.
#[derive(Default)]
pub(crate) struct Typesetter {
    /// Turns off word-by-word shaping, so that tests can compare it with shaping whole paragraphs.
    pub(super) shapes_whole: bool,
    pub(super) joined: String,
    /// The font of each span, if some spans are bold or italic.
    pub(super) fonts: Vec<Font>,
    pub(super) paragraph: Shaped,
    /// A line that had to be shaped by itself.
    pub(super) line: Shaped,
    pub(super) order: Vec<u32>,
    pub(super) work: Workspace,
    pub(super) faces: ChosenFaces,
    pub(super) words: Cache<Word, 16>,
    /// The glyphs of a simple paragraph that is being wrapped.
    pub(super) unwrapped: Vec<ShapedGlyph>,
}

/// Other outputs: caret boxes in place of a layout's glyphs, or word widths in place of the whole layout.
pub(super) type OtherOutputs<'a> = (Option<&'a mut CaretBoxes>, Option<&'a mut Widths>);

impl Typesetter {
    /// Ends the frame, and returns the bytes that the caches use.
    pub fn end_frame(&mut self) -> usize {
        self.faces.end_frame() + self.words.end_frame() + self.work.end_frame()
    }

    /// Replaces `out`, reusing its memory.
    pub fn plain(&mut self, text: &str, style: &TextStyle, out: &mut Layout) {
        self.set_lines(Source { text, style, spans: &[], fonts: &[] }, out, (None, None));
    }

    /// Replaces `out`, reusing its memory.
    pub fn spans(&mut self, spans: &[Span], style: &TextStyle, out: &mut Layout) {
        let mut text = mem::take(&mut self.joined);
        text.extend(spans.iter().map(|span| span.text));
        self.set(&text, spans, style, out, (None, None));
        text.clear();
        text.shrink_to(16 * PIECE);
        self.joined = text;
    }

    /// Replaces `out`, reusing its memory.
    pub(super) fn widths(
        &mut self,
        text: &str,
        spans: &[Span],
        style: &TextStyle,
        out: &mut Widths,
    ) {
        out.clear();
        self.set(text, spans, style, &mut Layout::default(), (None, Some(out)));
    }

    /// If there are `spans`, `text` must be their concatenation.
    pub(super) fn set(
        &mut self,
        text: &str,
        spans: &[Span],
        style: &TextStyle,
        out: &mut Layout,
        instead: OtherOutputs,
    ) {
        let (mut fonts, outer) = (mem::take(&mut self.fonts), style.setting.emphasis);
        if spans.iter().any(|span| span.style.emphasis.within(outer) != Default::default()) {
            fonts.extend(spans.iter().map(|Span { style: own, .. }| match &own.font {
                Some(font) => font.emphasized(own.emphasis.within(outer)),
                None => style.font.emphasized(own.emphasis),
            }));
        }
        self.set_lines(Source { text, style, spans, fonts: &fonts }, out, instead);
        fonts.clear();
        fonts.shrink_to(PIECE);
        self.fonts = fonts;
    }

    fn set_lines(&mut self, mut source: Source, out: &mut Layout, (boxes, widths): OtherOutputs) {
        out.clear();
        if !source.style.has_valid_size() {
            return;
        }
        if source.text.len() > MAX_BYTES {
            let end = (0..=MAX_BYTES).rfind(|&end| source.text.is_char_boundary(end));
            source.text = &source.text[..end.unwrap_or(0)];
        }
        let (bytes, setting) = (source.text.as_bytes(), source.setting());
        let is_plain = (source.spans.is_empty() && boxes.is_none() && widths.is_none())
            && (setting.letter_spacing == 0.0 && setting.direction != TextDirection::RightToLeft)
            && setting.indents == [0.0; 2]
            && !(setting.underline.is_some()
                || setting.strike_through
                || setting.background.is_some());

        let mut page = LineWriter { source, out, boxes, widths, bottom: 0.0, parts: Vec::new() };
        let (mut start, mut spans) = (0, SpanCursor::default());
        loop {
            let quick = if is_plain { self.set_simple(start, &mut page) } else { None };
            let end = quick.unwrap_or_else(|| {
                let end = start + paragraph_len(&bytes[start..]);
                self.set_paragraph(start..end, &mut spans, &mut page);
                end
            });
            match line_ending(&bytes[end..]) {
                Some(len) if page.out.lines.len() < setting.line_limit() => start = end + len,
                _ => break,
            }
        }
        page.align();
        let held = [
            self.paragraph.glyphs.capacity(),
            self.paragraph.graphemes.capacity(),
            self.work.glyphs.capacity() / 2,
        ];
        if held.into_iter().any(|count| count > 4 * PIECE) {
            (self.paragraph, self.line, self.order, self.unwrapped) = Default::default();
            self.work.shrink();
        }
    }

    fn set_paragraph(
        &mut self,
        bytes: Range<usize>,
        spans: &mut SpanCursor,
        page: &mut LineWriter,
    ) {
        let (source, setting) = (page.source, page.source.setting());
        let text = &source.text[bytes.clone()];
        let span = spans.seek(source.spans, bytes.start);
        let isolates = source.isolates(spans, bytes.clone());
        let is_rtl = match setting.direction {
            TextDirection::Auto => shaper::starts_rtl(text, &isolates),
            direction => direction == TextDirection::RightToLeft,
        };
        let paragraph = Paragraph { bytes, span, is_rtl, isolates, ruler: Ruler::new(&source) };
        let Range { start, end } = paragraph.bytes;
        let wrapped = if setting.wrap.is_finite() { text } else { "" };
        let (mut breaks, mut more) = (breaks::lines(wrapped).peekable(), None);
        let mut mark_breaks = |graphemes: &mut [Grapheme]| {
            for grapheme in graphemes.iter_mut().filter(|_| !wrapped.is_empty()) {
                let at = grapheme.start as usize - start;
                while let Some(offset) = breaks.next_if(|offset| *offset <= at) {
                    grapheme.may_start_line |= offset == at;
                }
            }
        };

        self.paragraph.clear();
        if cfg!(feature = "shaping")
            && !self.shapes_whole
            && text.len() <= 4 * PIECE
            && shaper::simple_len(text).0 < text.len()
            && self.shape_words(&paragraph, &source, spans.clone()).is_some()
        {
            mark_breaks(&mut self.paragraph.graphemes);
            self.break_lines(&paragraph, self.paragraph.graphemes.len(), page);
            return;
        }
        self.paragraph.clear();
        let (mut at, mut settled, mut unbroken, mut scripts) = (start, 0, 0, Scripts::of(text));
        loop {
            let graphemes = &mut self.paragraph.graphemes;
            let (old, from) = (graphemes.len(), at);
            let more = more.get_or_insert_with(|| breaks::within_words(wrapped).peekable());
            while at < end && graphemes.len() < old + PIECE {
                let mut grapheme = Grapheme::first(
                    &source,
                    at..end,
                    spans.seek(source.spans, at),
                    &mut self.faces,
                );
                while let Some(offset) = more.next_if(|offset| start + offset <= at) {
                    grapheme.may_start_line = start + offset == at;
                }
                graphemes.push(grapheme);
                at = grapheme.end as usize;
            }
            mark_breaks(&mut graphemes[old..]);
            let levels =
                shaper::levels(text, from - start..at - start, is_rtl, &paragraph.isolates);
            for grapheme in &mut graphemes[old..] {
                grapheme.level =
                    levels.get(grapheme.start as usize - from).copied().unwrap_or(is_rtl.into());
                scripts.assign(source.text, grapheme);
            }
            self.paragraph.shape_from(settled, &source, &mut self.work);

            let graphemes = &self.paragraph.graphemes;
            if at == end {
                self.break_lines(&paragraph, graphemes.len(), page);
                return;
            }
            settled = seam(graphemes);
            // A line of many pieces is measured again only when it has doubled.
            if settled > 2 * unbroken {
                let done = match setting.wrap.is_finite() || setting.ellipsis {
                    true => self.break_lines(&paragraph, settled, page),
                    false => Some(self.add_part(&paragraph, settled, spans, page)),
                };
                let Some(done) = done else { return };
                self.paragraph.drop_first(done);
                settled -= done;
                unbroken = settled;
            }
        }
    }

    /// Places what it can of the first `settled` graphemes of a line that does not wrap, and gives
    /// their number.
    fn add_part(
        &mut self,
        within: &Paragraph,
        settled: usize,
        cursor: &SpanCursor,
        page: &mut LineWriter,
    ) -> usize {
        let (Shaped { graphemes, glyphs }, source) = (&mut self.paragraph, page.source);
        let Some(len) = parts::last_cut(&graphemes[..settled], within.is_rtl) else { return 0 };
        // The line does not break here, so nothing has to be shaped again.
        graphemes[len].bond = Bond::Free;
        let bytes = graphemes[0].start as usize..graphemes[len].start as usize;
        let (is_rtl, indent) = (within.is_rtl, source.setting().indents[0]);
        let frame = LineFrame { bytes, span: within.span, is_rtl, indent, end: LineEnd::GoesOn };

        // The first part fixes the line's height, so it must allow for all the spans to come.
        let last = || cursor.clone().seek(source.spans, within.bytes.end - 1);
        let spans = std::iter::once_with(last).flat_map(|last| within.span..=last);
        let has_text =
            |span: &u32| source.spans.get(*span as usize).is_some_and(|it| !it.text.is_empty());
        let line = page.open_part(&frame, spans.filter(has_text));
        let part = page.place(
            line,
            &frame,
            (&mut graphemes[..len], glyphs),
            &within.ruler,
            &mut self.order,
        );
        page.parts.push(part);
        len
    }
}

/// Where to take up shaping again when a piece is followed by more: where nothing ties two
/// graphemes together, if there is such a place.
fn seam(graphemes: &[Grapheme]) -> usize {
    let near_end = graphemes.len() - 8 * OVERLAP..graphemes.len() - OVERLAP;
    let last = |bond| near_end.clone().rfind(|&index| graphemes[index].bond == bond);
    last(Bond::Free).or_else(|| last(Bond::Context)).unwrap_or(near_end.end)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_huge_text_leaves_little_memory_behind() {
        let (mut typesetter, text) = (Typesetter::default(), "é".repeat(200_000));
        typesetter.spans(&[Span::new(&text)], &TextStyle::new(9.0), &mut Layout::default());
        assert!(typesetter.paragraph.graphemes.capacity() <= 4 * PIECE);
        assert!(typesetter.joined.capacity() <= 16 * PIECE);
    }
}
