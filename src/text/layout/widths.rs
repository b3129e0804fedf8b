//! The widths of a text's words, which give its size at any wrap width without placing glyphs.

use glam::Vec2;

use super::Layout;
use super::grapheme::{Bond, Grapheme, GraphemeKind};
use super::source::Source;
use super::wrap::{Paragraph, extents, share, trimmed_len, with_slack};
use crate::text::Align;
use crate::text::params::LayoutParams;

/// What is known of a layout before its glyphs are placed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Extent {
    pub size: Vec2,
    pub lines: u32,
    /// As [`Layout::is_aligned`].
    pub is_aligned: bool,
}

impl Extent {
    pub fn of(layout: &Layout) -> Self {
        Self { size: layout.size, lines: layout.lines.len() as u32, is_aligned: layout.is_aligned }
    }
}

/// The width of a word: the text between two line break opportunities.
#[derive(Clone, Copy, Debug)]
#[repr(C, packed)]
struct Width {
    /// The width without trailing whitespace.
    inked: f64,
    /// An index into `Widths::kinds`.
    kind: u8,
}

/// The properties that most words share, which are stored once for all of them.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Kind {
    blanks: f64,
    /// The height that the word needs above and below the baseline.
    heights: [f64; 2],
    /// Whether breaking the line before the word changes some glyphs.
    is_tied: bool,
    /// If the word ends a paragraph, whether that paragraph reads from right to left.
    end: Option<bool>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Widths {
    words: Vec<Width>,
    kinds: Vec<Kind>,
    /// Whether something in the text can only be measured by a full layout.
    pub needs_full_layout: bool,
}

impl Widths {
    pub fn clear(&mut self) {
        self.words.clear();
        self.kinds.clear();
        self.needs_full_layout = false;
    }

    /// The widths, as a copy so that `self` keeps its buffers for reuse, or moved out if they exceed 1 MiB.
    pub fn take_fitted(&mut self) -> Self {
        if self.heap_bytes() <= 1 << 20 { self.clone() } else { std::mem::take(self) }
    }

    pub fn heap_bytes(&self) -> usize {
        size_of_val(&self.words[..]) + size_of_val(&self.kinds[..])
    }

    /// Adds the words of `graphemes`, but for the last unless they end the paragraph. Gives the number
    /// of graphemes that it took.
    pub fn add(
        &mut self,
        graphemes: &[Grapheme],
        is_end: bool,
        (within, source): (&Paragraph, &Source),
    ) -> usize {
        let (mut taken, mut follows_hyphen, mut known) = (0, false, None);
        let words = graphemes.chunk_by(|_, next| !next.may_start_line);
        for word in words.chain(graphemes.is_empty().then_some(graphemes)) {
            let is_last = taken + word.len() == graphemes.len();
            if is_last && !is_end {
                break;
            }
            let (ink, blanks) = word.split_at(trimmed_len(word));
            let pen = ink.iter().map(|it| it.advance).sum::<f64>();
            let gap = ink.last().map_or(0.0, |last| within.ruler.gap(last));
            let last_gap =
                word.iter().rfind(|it| it.kind != GraphemeKind::Hidden).filter(|_| is_last);
            let blanks = blanks.iter().map(|it| it.advance).sum::<f64>() + gap;
            let blanks = blanks - last_gap.map_or(0.0, |last| within.ruler.gap(last));
            let spans = [word.first(), word.last()].map(|it| it.map_or(within.span, |it| it.span));
            if known.is_none_or(|(known, _)| known != spans) {
                let [.., above, below] =
                    extents(source, word.iter().map(|it| it.span).chain([spans[0]]));
                known = Some((spans, [above, below]));
            }
            let kind = Kind {
                blanks,
                heights: known.unwrap_or_default().1,
                is_tied: follows_hyphen || word.first().is_some_and(|it| it.bond != Bond::Free),
                end: is_last.then_some(within.is_rtl),
            };
            let index = self.kinds.iter().position(|it| *it == kind).unwrap_or(self.kinds.len());
            self.kinds.extend((index == self.kinds.len() && index < 256).then_some(kind));
            let is_first = word.first().is_none_or(|it| it.start as usize == within.bytes.start);
            self.needs_full_layout |= index > 255
                || ink.is_empty() && !is_first
                || word.iter().any(|it| it.kind == GraphemeKind::Tab || it.advance < 0.0);
            self.words.push(Width { inked: pen - gap, kind: index as u8 });
            follows_hyphen = word.last().is_some_and(|it| &source.text[it.bytes()] == "\u{ad}");
            taken += word.len();
        }
        taken
    }

    /// The extent at the wrap width of `setting`. None if it needs a full layout, as when a word breaks.
    pub fn measure(&self, setting: &LayoutParams) -> Option<Extent> {
        let (mut extent, mut bottom) = (Extent::default(), 0.0);
        let (mut rest, mut indent) = (&self.words[..], setting.indent(false));
        while let Some(first) = rest.first() {
            let room = f64::from(setting.wrap - indent);
            let (mut pen, mut inked, mut heights, mut end) = (0.0, None, [f64::MIN; 2], None);
            (!self.kinds[usize::from(first.kind)].is_tied).then_some(())?;
            while let Some(word) =
                rest.first().filter(|it| end.is_none() && pen + it.inked <= with_slack(room))
            {
                let kind = &self.kinds[usize::from(word.kind)];
                heights = [heights[0].max(kind.heights[0]), heights[1].max(kind.heights[1])];
                (inked, end, rest) = (Some(pen + word.inked), kind.end, &rest[1..]);
                pen += word.inked + kind.blanks;
            }
            // Trailing whitespace at the end of a paragraph counts towards the width, as far as it fits.
            let width = if end.is_some() { pen.min((setting.wrap - indent).into()) } else { 0.0 };
            extent.size.x = extent.size.x.max(indent + width.max(inked?) as f32);
            extent.is_aligned |= end.is_some_and(|is_rtl| share(setting.align, is_rtl) != 0.0);
            bottom += (heights[0] + heights[1]).max(0.0);
            (extent.lines, indent) = (extent.lines + 1, setting.indent(end.is_none()));
        }
        if extent.is_aligned && setting.align != Align::Start {
            extent.size.x = extent.size.x.max(setting.wrap);
        }
        (!self.needs_full_layout)
            .then_some(Extent { size: extent.size.with_y(bottom as f32), ..extent })
    }
}
