//! Breaking a shaped paragraph into lines, with hyphens and an ellipsis.

use std::ops::Range;

use super::grapheme::{Bond, Grapheme, GraphemeKind};
use super::line::{LineEnd, LineFrame, LineWriter};
use super::source::{NO_SPAN, Source, line_ending};
use super::typesetter::Typesetter;
use super::wrap::{Paragraph, Ruler, trimmed_len};
use crate::text::Ellipsis;

fn is_soft_hyphen(grapheme: &Grapheme, source: &Source) -> bool {
    &source.text[grapheme.bytes()] == "\u{ad}" && source.is_shown(grapheme.span)
}

impl Typesetter {
    /// Adds the lines that are complete within the first `settled` graphemes. Returns the number of graphemes
    /// in those lines, or None if no more lines are wanted from this paragraph.
    pub(super) fn break_lines(
        &mut self,
        within: &Paragraph,
        settled: usize,
        page: &mut LineWriter,
    ) -> Option<usize> {
        let (source, setting) = (page.source, page.source.setting());
        let (ruler, total, mut start) = (&within.ruler, self.paragraph.graphemes.len(), 0);
        if let Some(widths) = &mut page.widths {
            let graphemes = &self.paragraph.graphemes[..settled];
            return Some(widths.add(graphemes, settled == total, (within, &source)));
        }
        loop {
            let rest = &self.paragraph.graphemes[start..];
            let first = rest.first().copied();
            let offset = first.map_or(within.bytes.start, |first| first.start as usize);
            let indent = setting.indent(offset > within.bytes.start);
            let wrap = f64::from(setting.wrap - indent);
            let mut len = match ruler.line_len(&rest[..settled - start], wrap) {
                Some(len) => len,
                None if settled == total => rest.len(),
                None => return Some(start),
            };
            let is_last = page.out.lines.len() + 1 == setting.line_limit();
            let after = &source.text.as_bytes()[within.bytes.end..];
            let has_more = len < rest.len() || after.len() > line_ending(after).unwrap_or(0);
            let is_cut =
                is_last && setting.ellipsis && (has_more || ruler.overflow(rest, wrap).is_some());
            let is_tied = |index| rest.get(index).is_some_and(|g: &Grapheme| g.bond != Bond::Free);
            let has_hyphen = len < rest.len() && is_soft_hyphen(&rest[len - 1], &source);
            let is_alone = is_cut || has_hyphen || is_tied(0) || is_tied(len);

            let keeps_end = is_cut && setting.ellipsis_at != Ellipsis::End && len < rest.len();
            if keeps_end && settled < total {
                return Some(start);
            } else if keeps_end {
                len = total - start;
                self.cut_inside(within, start..total, wrap, &source);
            } else if is_cut {
                len = self.cut_line(within, start..settled, (offset, wrap), &source);
            } else if has_hyphen {
                len = self.hyphenate(ruler, start..start + len, wrap, &source);
            } else if is_alone {
                // Shaped by itself the line may be wider, and have to end sooner.
                for tries_left in (0..4).rev() {
                    self.shape_line(start..start + len, &source);
                    match ruler.line_len(&self.line.graphemes, wrap) {
                        Some(shorter) if tries_left > 0 => len = shorter,
                        _ => break,
                    }
                }
            }

            if (is_cut || has_hyphen) && ruler.overflow(&self.line.graphemes, wrap).is_some() {
                self.line.hide_marks();
            }

            let graphemes = &mut self.paragraph.graphemes[start..start + len];
            start += len;
            let frame = LineFrame {
                bytes: offset..graphemes.last().map_or(offset, |last| last.end as usize),
                span: first.map_or(within.span, |first| first.span),
                is_rtl: within.is_rtl,
                indent,
                end: if start < total { LineEnd::Wraps } else { LineEnd::Stops },
            };
            let shaped = match is_alone {
                true => (&mut self.line.graphemes[..], &self.line.glyphs[..]),
                false => (graphemes, &self.paragraph.glyphs[..]),
            };
            page.add_line(&frame, shaped, ruler, &mut self.order);
            if is_last || start == total {
                return None;
            }
        }
    }

    fn shape_line(&mut self, graphemes: Range<usize>, source: &Source) {
        self.line.clear();
        self.line.graphemes.extend_from_slice(&self.paragraph.graphemes[graphemes]);
        self.line.shape_from(0, source, &mut self.work);
    }

    /// Shapes a line that ends at a soft hyphen, with the hyphen shown. If that does not fit, the line ends
    /// at an earlier break, if there is one. Returns the line's number of graphemes.
    fn hyphenate(
        &mut self,
        ruler: &Ruler,
        mut line: Range<usize>,
        wrap: f64,
        source: &Source,
    ) -> usize {
        loop {
            self.shape_line(line.clone(), source);
            let last = self.paragraph.graphemes[line.end - 1];
            if is_soft_hyphen(&last, source) {
                self.line.graphemes.pop();
                self.line.push_mark(
                    (GraphemeKind::Hyphen, last.level),
                    last.bytes(),
                    last.span,
                    source,
                );
            }
            let may_end = |end: &usize| self.paragraph.graphemes[*end].may_start_line;
            match (line.start + 1..line.end).rfind(may_end) {
                Some(end) if ruler.overflow(&self.line.graphemes, wrap).is_some() => line.end = end,
                _ => return line.len(),
            }
        }
    }

    /// Shapes a line with an ellipsis at its start or middle: as much of the end of `graphemes` as fits after
    /// the ellipsis, and for the middle, as much of their start before it.
    fn cut_inside(
        &mut self,
        within: &Paragraph,
        graphemes: Range<usize>,
        wrap: f64,
        source: &Source,
    ) {
        let (ruler, all) = (&within.ruler, &self.paragraph.graphemes[graphemes]);
        let head_share = if source.setting().ellipsis_at == Ellipsis::Middle { 0.5 } else { 0.0 };
        let (mark, mut room) = ((GraphemeKind::Ellipsis, within.is_rtl.into()), wrap);
        // How many graphemes fit into `width`, and the width left over.
        let fit = |graphemes: &mut dyn Iterator<Item = &Grapheme>, mut width: f64| {
            let fits = |grapheme: &&Grapheme| {
                let advance = ruler.advance(grapheme, 0.0);
                (advance <= width && width > 0.0).then(|| width -= advance).is_some()
            };
            (graphemes.take_while(fits).count(), width)
        };
        // Shaped apart and with the ellipsis, the two ends are wider than measured, so retry with less room.
        for round in 0.. {
            let (head, spare) = fit(&mut all[..all.len() - 1].iter(), room * head_share);
            let (tail, _) =
                fit(&mut all[head + 1..].iter().rev(), room * (1.0 - head_share) + spare);
            let gap = &all[head..all.len() - tail];
            self.line.clear();
            self.line.graphemes.extend_from_slice(&all[..head]);
            self.line.shape_from(0, source, &mut self.work);
            let bytes = gap[0].start as usize..gap[gap.len() - 1].end as usize;
            self.line.push_mark(mark, bytes, gap[0].span, source);
            self.line.graphemes.extend_from_slice(&all[all.len() - tail..]);
            self.line.shape_from(head + 1, source, &mut self.work);
            if head + tail == 0 || ruler.overflow(&self.line.graphemes, wrap).is_none() {
                return;
            }
            let ellipsis = self.line.graphemes[head].advance.max(wrap / 1024.0).max(1e-3);
            room -= if round == 0 { ellipsis } else { ellipsis * 1.5f64.powi(round) / 8.0 };
        }
    }

    /// Shapes as many of `graphemes` as fit before an ellipsis, and gives their number.
    fn cut_line(
        &mut self,
        within: &Paragraph,
        graphemes: Range<usize>,
        (offset, wrap): (usize, f64),
        source: &Source,
    ) -> usize {
        let (ruler, mark) = (&within.ruler, (GraphemeKind::Ellipsis, within.is_rtl.into()));
        let rest = &self.paragraph.graphemes[graphemes.clone()];
        let mut len = ruler.overflow(rest, wrap).unwrap_or(rest.len());
        loop {
            len = trimmed_len(&self.paragraph.graphemes[graphemes.start..][..len]);
            self.shape_line(graphemes.start..graphemes.start + len, source);
            let span = self.line.graphemes.last().map_or(NO_SPAN, |last| last.span);
            self.line.push_mark(mark, offset..offset, span, source);
            if len == 0 || ruler.overflow(&self.line.graphemes, wrap).is_none() {
                return len;
            }
            let (text, ellipsis) = self.line.graphemes.split_at(len);
            len = ruler.overflow(text, wrap - ellipsis[0].advance).unwrap_or(len - 1);
        }
    }
}
