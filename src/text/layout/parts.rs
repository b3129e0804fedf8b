//! A long line that does not wrap is placed in parts, so that few graphemes are held at once.
//!
//! Each part is first placed as if it began the line. When the line ends, the parts are moved into position.

use super::Line;
use super::grapheme::Grapheme;
use super::line::{LinePart, LineWriter};

/// The last index where a part can end: no bidi reordering crosses it, and no whitespace hangs there.
pub(super) fn last_cut(graphemes: &[Grapheme], is_rtl: bool) -> Option<usize> {
    let is_outermost = |grapheme: &Grapheme| grapheme.level == u8::from(is_rtl);
    let is_cut = |pair: &[Grapheme]| pair.iter().all(is_outermost) && !pair[1].is_blank();
    Some(graphemes.windows(2).rposition(is_cut)? + 1)
}

impl LineWriter<'_> {
    /// Makes one line of the parts so far and the `last`.
    pub fn join(&mut self, last: LinePart) -> Line {
        let (mut parts, mut line) = (std::mem::take(&mut self.parts), last.line.clone());
        let Some(LinePart { line: first, .. }) = parts.first() else { return line };
        (line.bytes.start, line.runs.start) = (first.bytes.start, first.runs.start);
        line.bands.start = first.bands.start;
        line.width = (last.end - last.advance + f64::from(line.width)) as f32;
        parts.push(last);

        let runs = line.runs.start as usize..line.runs.end as usize;
        let mut boxes = self.boxes.as_mut().map_or(&mut [][..], |boxes| boxes.open_line());
        if line.is_rtl {
            // Reversing the whole and then each part reverses only the order of the parts.
            parts.reverse();
            boxes.reverse();
        }
        let mut left = 0.0;
        for part in &parts {
            self.out.shift(&part.line, left);
            let own;
            (own, boxes) = boxes.split_at_mut(part.boxes);
            for x in
                own.iter_mut().flat_map(|caret_box| [&mut caret_box.left, &mut caret_box.right])
            {
                *x = (f64::from(*x) + left) as f32;
            }
            if line.is_rtl {
                own.reverse();
                self.out.runs[part.line.runs.start as usize..part.line.runs.end as usize].reverse();
            }
            // Rounded as the part's last edge was, so that the next begins exactly there.
            left += f64::from(part.advance as f32);
        }
        if line.is_rtl {
            self.out.runs[runs].reverse();
        }
        line
    }
}
