//! Shapes a paragraph word by word, with a cache, so that a repeated word is only copied.
//!
//! A word is shaped between the spaces on its two sides. That gives what shaping the whole would, unless
//! some rule of the face looks across a space.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use super::Typesetter;
use crate::memory::cache::{self, Entry, is_same};
use crate::text::layout::grapheme::{Bond, Grapheme};
use crate::text::layout::shaper::{self, Scripts};
use crate::text::layout::source::{Source, SpanCursor};
use crate::text::layout::wrap::Paragraph;
use crate::text::layout::{Glyph, breaks};

/// Everything that decides how a word is shaped, apart from its text and its bidi levels.
#[derive(Clone, Copy, PartialEq, Hash)]
struct Setting {
    /// The font's id, and the bits of the size and the letter spacing.
    font: (u64, u32, u32),
    scripts: Scripts,
    /// Ligatures, wrapping, a right-to-left paragraph, and whether the text begins with the space before.
    flags: [bool; 4],
}

/// A word and the space after it.
pub(in crate::text::layout) struct Word {
    setting: Setting,
    text: Box<str>,
    levels: Box<[u8]>,
    /// Byte and glyph indices count from the word's start. Empty if the word cannot be shaped apart.
    graphemes: Box<[Grapheme]>,
    glyphs: Box<[Glyph]>,
    /// What the word adds to the advance of the space before it.
    kerning: f64,
    scripts_after: Scripts,
}

impl Entry for Word {
    fn heap_bytes(&self) -> usize {
        self.text.len() + size_of_val(&*self.graphemes) + size_of_val(&*self.glyphs)
    }
}

impl Typesetter {
    /// Fills `self.paragraph` with shaped graphemes, without marking the line breaks of UAX 14. None if the
    /// paragraph cannot be shaped word by word.
    pub(super) fn shape_words(
        &mut self,
        within: &Paragraph,
        source: &Source,
        mut spans: SpanCursor,
    ) -> Option<()> {
        let (start, text, style) =
            (within.bytes.start, &source.text[within.bytes.clone()], source.setting());
        let levels = shaper::levels(text, 0..text.len(), within.is_rtl, &within.isolates);
        let (mut at, mut scripts, mut before) = (start, Scripts::of(text), None::<SpanCursor>);
        while at < within.bytes.end {
            let rest = &source.text.as_bytes()[at..within.bytes.end];
            let end =
                at + rest.iter().position(|byte| *byte == b' ').map_or(rest.len(), |len| len + 1);
            let first = spans.seek(source.spans, at);
            let (mut own, last) = (spans.clone(), spans.seek(source.spans, end - 1));
            let is_alike = |span| source.shapes_alike(span, first);
            let space = before.replace(spans.clone()).filter(|it| is_alike(it.span()));
            let bytes = at - usize::from(space.is_some())..end;
            let setting = Setting {
                font: (
                    source.chain(first).id(),
                    source.size(first).to_bits(),
                    style.letter_spacing.to_bits(),
                ),
                scripts,
                flags: [style.ligatures, style.wrap.is_finite(), within.is_rtl, space.is_some()],
            };
            let text = &source.text[bytes.clone()];
            let levels = levels.get(bytes.start - start..end - start).unwrap_or_default();
            let (hash, is_even) =
                (cache::hash((setting, text, levels)), (first..=last).all(is_alike));
            let is_it = |it: &Word| {
                is_even
                    && it.setting == setting
                    && is_same(it.text.as_bytes(), text.as_bytes())
                    && is_same(&it.levels, levels)
            };

            let unkept;
            let word = if let Some(index) = self.words.find(hash, is_it) {
                &self.words[index]
            } else {
                unkept =
                    self.shape_word(setting, (bytes, levels), source, space.unwrap_or(own.clone()));
                if is_even {
                    let index = self.words.insert(hash, unkept);
                    &self.words[index]
                } else {
                    &unkept
                }
            };
            (!word.graphemes.is_empty()).then_some(())?;
            let (out, first_glyph) =
                (&mut self.paragraph.graphemes, self.paragraph.glyphs.len() as u32);
            out.last_mut().into_iter().for_each(|space| space.advance += word.kerning);
            out.extend(word.graphemes.iter().map(|it| Grapheme {
                start: at as u32 + it.start,
                end: at as u32 + it.end,
                span: if first == last {
                    first
                } else {
                    own.seek(source.spans, at + it.start as usize)
                },
                first_glyph: first_glyph + it.first_glyph,
                ..*it
            }));
            self.paragraph.glyphs.extend_from_slice(&word.glyphs);
            (at, scripts) = (end, word.scripts_after);
        }
        Some(())
    }

    #[cold]
    fn shape_word(
        &mut self,
        setting: Setting,
        (bytes, levels): (Range<usize>, &[u8]),
        source: &Source,
        mut spans: SpanCursor,
    ) -> Word {
        let ([_, wraps, is_rtl, has_space], line) = (setting.flags, &mut self.line);
        let (text, start) = (&source.text[bytes.clone()], bytes.start + usize::from(has_space));
        let (mut at, mut scripts) = (bytes.start, setting.scripts);
        let mut breaks = breaks::within_words(if wraps { text } else { "" }).peekable();
        line.clear();
        while at < bytes.end {
            let mut grapheme = Grapheme::first(
                source,
                at..bytes.end,
                spans.seek(source.spans, at),
                &mut self.faces,
            );
            grapheme.level = levels.get(at - bytes.start).copied().unwrap_or(is_rtl.into());
            while let Some(offset) = breaks.next_if(|offset| bytes.start + offset <= at) {
                grapheme.may_start_line = bytes.start + offset == at && at > start;
            }
            scripts.assign(source.text, &mut grapheme);
            line.graphemes.push(grapheme);
            at = grapheme.end as usize;
        }
        line.shape_from(0, source, &mut self.work);

        // A combining mark at the start of the word would belong to the space's grapheme.
        let opening = format!(" {}", source.text[start..].chars().next().unwrap_or_default());
        let (space, own) = line.graphemes.split_at(usize::from(has_space));
        let is_apart = opening.graphemes(true).count() == 2
            && space.iter().zip(own).all(|(space, first)| {
                let face = source.chain(space.span).face(space.face);
                first.bond != Bond::Ligature
                    && (first.face != space.face || !face.shaper().looks_across_spaces(&face))
            });
        let (own, skipped) =
            (if is_apart { own } else { &[] }, space.last().map_or(0, |it| it.glyphs().end));
        let moved = |it: &Grapheme| Grapheme {
            start: it.start - start as u32,
            end: it.end - start as u32,
            first_glyph: it.first_glyph - skipped as u32,
            ..*it
        };
        let (graphemes, glyphs) = (own.iter().map(moved).collect(), line.glyphs[skipped..].into());
        let mut kerning = 0.0;
        if has_space && own.first().is_some_and(|first| first.bond == Bond::Context) {
            kerning = line.graphemes[0].advance;
            line.graphemes.truncate(1);
            line.shape_from(0, source, &mut self.work);
            kerning -= line.graphemes[0].advance;
        }
        let (text, levels) = (text.into(), levels.into());
        Word { setting, text, levels, graphemes, glyphs, kerning, scripts_after: scripts }
    }
}
