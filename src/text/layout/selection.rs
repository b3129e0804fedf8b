//! The areas that ranges of a text cover: selections and spans.

use std::ops::Range;

use glam::{Vec2, vec2};

use super::rows::Row;
use super::{Band, BandKind, Line, TextLayout};
use crate::math::{Color, Rect};

impl TextLayout {
    /// A copy that is drawn with `color` behind every grapheme with a byte in `bytes`, as for a selection
    /// or a match. The highlight lies above span backgrounds and earlier highlights, and below the glyphs.
    /// Its rectangles cover each pixel once, at any position, scale and angle.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// # fn frame(canvas: &mut Canvas) {
    /// let layout = TextLayout::new("one two\nthree", &TextStyle::new(16.0));
    /// canvas.draw_layout(&layout.highlight(4..10, Color::BLUE), vec2(8.0, 8.0));
    /// # }
    /// ```
    #[must_use]
    pub fn highlight(&self, bytes: Range<usize>, color: Color) -> Self {
        let (mut copy, color, kind) = (self.clone(), Some(color), BandKind::Background);
        self.cover(bytes, |&Line { top, bottom, .. }, Range { start: left, end: right }| {
            copy.highlights.push(Band { left, top, right, bottom, color, kind });
        });
        copy
    }

    /// The rectangles that cover every grapheme with a byte in `bytes`, from the top down and from
    /// left to right. A line can have several, where its direction changes. A line ending in the
    /// range shows as a quarter of an em. To draw a selection, use [`highlight`](Self::highlight).
    ///
    /// So that the rectangles of two lines meet exactly, tops and bottoms are rounded to whole pixels, or to
    /// halves, quarters and so on for a font size under 8.
    pub fn selection_rects(&self, bytes: Range<usize>) -> Vec<Rect> {
        let step = f64::from(self.style.setting.size / 8.0).log2().floor().clamp(-64.0, 0.0).exp2();
        let (origin, mut rects) = (self.origin(), Vec::new());
        let rounded = |y: f32| (f64::from(origin.y + y) / step - 0.5).ceil() * step;
        self.cover(bytes, |line, x| {
            let [top, bottom] = [line.top, line.bottom].map(|y| rounded(y) as f32);
            rects.push(Rect::new(origin.x + x.start, top, x.end - x.start, bottom - top));
        });
        rects
    }

    /// Calls `add` with each x range of a line that a selection of `bytes` covers, from the box's left.
    pub(super) fn cover(&self, bytes: Range<usize>, mut add: impl FnMut(&Line, Range<f32>)) {
        let Range { start, end } = bytes;
        let first = self.count_lines(|line| line.bytes.start as usize <= start).max(1) - 1;
        let mut rows = (first..).map_while(|index| self.row(index)).peekable();
        while let Some(row) =
            rows.next_if(|row| start < end && (row.line.bytes.start as usize) < end)
        {
            let (line, boxes) = (&row.line, row.boxes());
            let has_ending = rows.peek().is_some_and(|next| {
                next.line.bytes.start > line.bytes.end && end > line.bytes.end as usize
            });
            let whole = boxes.iter().next().zip(boxes.iter().next_back());
            let whole = whole.map_or(line.left..line.left, |(first, last)| first.left..last.right);
            let ending = has_ending.then(|| self.line_ending(&row, &whole));
            let (before, after) = if line.is_rtl { (ending, None) } else { (None, ending) };

            let mut open = before.unwrap_or(f32::NAN..f32::NAN);
            let mut extend = |part: Range<f32>| {
                if part.start == open.end {
                    open.end = part.end;
                } else if let done = std::mem::replace(&mut open, part)
                    && !done.is_empty()
                {
                    add(line, done);
                }
            };
            if start <= line.bytes.start as usize && end >= line.bytes.end as usize {
                extend(whole);
            } else {
                let chosen =
                    boxes.iter().filter(|it| it.end as usize > start && (it.start as usize) < end);
                chosen.for_each(|caret_box| extend(caret_box.left..caret_box.right));
            }
            after.into_iter().chain([f32::NAN..f32::NAN]).for_each(extend);
        }
    }

    /// The x range that shows a selected line ending, beside the line's `whole` text, within any wrap width.
    fn line_ending(&self, row: &Row, whole: &Range<f32>) -> Range<f32> {
        let (wrap, width) = (self.style.setting.wrap, self.style.setting.size / 4.0);
        let left = if row.line.is_rtl { whole.start - width } else { whole.end };
        if wrap.is_infinite() {
            return left..if row.line.is_rtl { whole.start } else { left + width };
        }
        let room = wrap.max(self.size().x);
        match row.line.is_rtl {
            // On an empty line the range is moved inwards to fit.
            _ if whole.is_empty() => {
                let left = left.min(room - width).max(0.0);
                left..room.min(left + width)
            }
            true => left.max(0.0)..whole.start,
            false => left..room.min(left + width),
        }
    }

    /// The index of the span whose text lies under `point`, as for a link. None beside the text, and
    /// in a layout that was not made [from spans](Self::from_spans).
    pub fn span_at(&self, point: Vec2) -> Option<usize> {
        let (under, spans) = (self.byte_under(point)?, &self.content().spans);
        Some(spans.partition_point(|(end, _)| *end <= under)).filter(|index| *index < spans.len())
    }

    /// The bytes of the word under `point`, as for a double click or a definition. None over a space or
    /// punctuation, and beside the text. Words are those that a caret moves by.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// let layout = TextLayout::new("tea and cake", &TextStyle::new(16.0));
    /// assert_eq!(layout.word_at(layout.caret_rect(5).center()), Some(4..7));
    /// ```
    pub fn word_at(&self, point: Vec2) -> Option<Range<usize>> {
        let under = self.byte_under(point)?;
        self.word_ending_after(under).filter(|word| word.start <= under)
    }

    /// Where the grapheme under `point` starts.
    fn byte_under(&self, point: Vec2) -> Option<usize> {
        let Vec2 { x, y } = point - self.origin();
        let row = self.row(self.count_lines(|line| line.top <= y).checked_sub(1)?)?;
        let under = row.boxes().nearest(x).filter(|it| (it.left..it.right).contains(&x))?;
        (y < row.line.bottom).then_some(under.start as usize)
    }

    /// The rectangles that the span with this index covers, as a selection of it would. An
    /// [inline box](crate::Span::inline_box) has one, of its own size, unless it is left out.
    pub fn span_rects(&self, index: usize) -> Vec<Rect> {
        let Some(bytes) = self.content().bytes_of(index) else { return Vec::new() };
        let (style, mut rects) =
            (&self.content().spans[index].1, self.selection_rects(bytes.clone()));
        if let Some((size, place)) = style.inline_box.zip(self.place(bytes.start.into())) {
            let top = self.origin().y + place.line.baseline - style.rise - size.y;
            let is_shown = |_: &Rect| place.caret.offset() == bytes.start;
            rects.retain(is_shown);
            rects.iter_mut().for_each(|rect| *rect = Rect::from_top_left(vec2(rect.x, top), size));
        }
        rects
    }
}
