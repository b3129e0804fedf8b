//! Carets, and how they move.

use std::ops::Range;

use glam::{Vec2, vec2};
use unicode_segmentation::UnicodeSegmentation;

use super::caret_boxes::CaretBox;
use super::shaper::is_invisible;
use super::{Line, TextLayout, breaks};
use crate::math::Rect;

/// Word searches start at one of these characters, since a word boundary depends on its context.
const SPACES: [char; 2] = [' ', '\n'];

/// A place between two characters of a [`TextLayout`]. A byte offset converts into one.
///
/// One offset can show in two places: where a line wraps, and where the direction changes. A caret remembers
/// which place it is at (its affinity), and the column that it started moving up or down from.
///
/// ```
/// use quadrille::Motion;
/// use quadrille::prelude::*;
///
/// let layout = TextLayout::new("one two\nthree", &TextStyle::new(16.0));
/// let caret = layout.move_caret(0, Motion::NextWord);
/// assert_eq!(caret.offset(), 3);
/// assert_eq!(layout.move_caret(caret, Motion::LineEnd).offset(), 7);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Caret {
    offset: usize,
    /// Whether the caret is attached to the character before the offset, rather than the one after.
    is_trailing: bool,
    column: Option<f32>,
}

impl Caret {
    /// The caret's byte offset in the text. Only [`Motion::PreviousCharacter`] leads inside a grapheme.
    pub fn offset(self) -> usize {
        self.offset
    }

    fn trailing(offset: u32) -> Self {
        Self { offset: offset as usize, is_trailing: true, column: None }
    }

    fn beside(caret_box: CaretBox, is_on_right: bool) -> Self {
        match is_on_right == caret_box.is_rtl {
            true => Self::from(caret_box.start as usize),
            false => Self::trailing(caret_box.end),
        }
    }
}

impl From<usize> for Caret {
    fn from(offset: usize) -> Self {
        Self { offset, ..Self::default() }
    }
}

/// A way to move a [`Caret`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Motion {
    /// One character to the left on screen, and from the edge of a line to the next or previous line.
    Left,
    /// One character to the right on screen, and from the edge of a line to the next or previous line.
    Right,
    /// To the line above, or from the first line to its start.
    Up,
    /// To the line below, or from the last line to its end.
    Down,
    /// To where the line starts in reading order.
    LineStart,
    /// To where the line ends in reading order.
    LineEnd,
    /// Back over what Backspace removes, in reading order: one grapheme, or only its last mark or letter in
    /// scripts where each is typed by itself, such as Thai, Devanagari, Arabic and Hebrew.
    PreviousCharacter,
    /// Forward over one grapheme, in reading order: what Delete removes.
    NextCharacter,
    /// Back to the nearest start of a word or an emoji, in reading order.
    PreviousWord,
    /// Forward to the nearest end of a word or an emoji, in reading order.
    NextWord,
}

/// The position of a caret in the layout.
pub(super) struct Place {
    index: usize,
    pub line: Line,
    /// The number of caret boxes to the caret's left on its line.
    slot: usize,
    x: f32,
    /// The caret, moved to the start of any grapheme that it was inside.
    pub caret: Caret,
}

impl TextLayout {
    /// The caret nearest to `point`, which may lie outside the text.
    pub fn caret_at(&self, point: Vec2) -> Caret {
        let point = point - self.origin();
        self.nearest(self.count_lines(|line| line.top <= point.y).max(1) - 1, point.x)
    }

    /// Where a caret or an offset shows: a rectangle as high as its line, with no width. It is never
    /// outside the box, however many spaces end the line.
    ///
    /// An offset inside a grapheme counts as its start, and one past the last line as that line's
    /// end. The caret inside a ligature divides it evenly.
    pub fn caret_rect(&self, caret: impl Into<Caret>) -> Rect {
        match self.place(caret.into()) {
            Some(Place { line, x, .. }) => {
                Rect::from_corners(vec2(x, line.top), vec2(x, line.bottom)).translate(self.origin())
            }
            None => Rect::new(0.0, 0.0, 0.0, 0.0),
        }
    }

    /// The caret that a key press leads to. It stays where it is if it can go no further.
    #[must_use]
    pub fn move_caret(&self, caret: impl Into<Caret>, motion: Motion) -> Caret {
        let caret = caret.into();
        let Some(place) = self.place(caret) else { return Caret::default() };
        let (bytes, column) = (&place.line.bytes, caret.column.unwrap_or(place.x));
        let in_column = |line| Caret { column: Some(column), ..self.nearest(line, column) };
        match motion {
            Motion::Left | Motion::Right => self.step(&place, motion == Motion::Right),
            Motion::Up if place.index > 0 => in_column(place.index - 1),
            Motion::Down if place.index + 1 < self.line_count() => in_column(place.index + 1),
            Motion::Up | Motion::LineStart => Caret::from(bytes.start as usize),
            Motion::Down | Motion::LineEnd => Caret::trailing(bytes.end),
            Motion::PreviousCharacter => {
                let before = self.text().get(..caret.offset.min(bytes.end as usize));
                let whole = || self.grapheme_edge(place.caret.offset, false);
                before.and_then(last_keystroke).map_or_else(whole, Caret::from)
            }
            Motion::NextCharacter => self.grapheme_edge(place.caret.offset, true),
            Motion::PreviousWord | Motion::NextWord => {
                self.word_edge(place.caret.offset, motion == Motion::NextWord)
            }
        }
    }

    /// Locates `caret`. None if there are no lines.
    pub(super) fn place(&self, caret: Caret) -> Option<Place> {
        let mut index =
            self.count_lines(|line| line.bytes.start as usize <= caret.offset).checked_sub(1)?;
        let ends_here =
            |index| self.row(index).is_some_and(|it| it.line.bytes.end as usize == caret.offset);
        if caret.is_trailing && index > 0 && ends_here(index - 1) {
            index -= 1;
        }
        let row = self.row(index)?;
        let (boxes, line) = (row.boxes(), row.line);
        let offset = caret.offset.min(line.bytes.end as usize) as u32;
        let ending = || boxes.iter().position(|caret_box| caret_box.end == offset);
        let holding = || {
            boxes.iter().position(|caret_box| (caret_box.start..caret_box.end).contains(&offset))
        };
        let trailing = if caret.is_trailing || offset == line.bytes.end { ending() } else { None };
        let Some(at) = trailing.or_else(holding) else {
            let caret = Caret::from(offset as usize);
            return Some(Place { index, slot: 0, x: line.left, line, caret });
        };
        let caret_box = boxes.get(at)?;
        let is_on_right = trailing.is_some() != caret_box.is_rtl;
        Some(Place {
            index,
            slot: at + usize::from(is_on_right),
            x: if is_on_right { caret_box.right } else { caret_box.left },
            caret: Caret::beside(caret_box, is_on_right),
            line,
        })
    }

    fn nearest(&self, index: usize, x: f32) -> Caret {
        let Some(row) = self.row(index) else { return Caret::default() };
        match row.boxes().nearest(x) {
            Some(caret_box) => {
                Caret::beside(caret_box, x >= (caret_box.left + caret_box.right) * 0.5)
            }
            None => Caret::from(row.line.bytes.start as usize),
        }
    }

    fn step(&self, from: &Place, is_rightward: bool) -> Caret {
        let crossed = if is_rightward { from.slot } else { from.slot.wrapping_sub(1) };
        if let Some(caret_box) = self.row(from.index).and_then(|row| row.boxes().get(crossed)) {
            return Caret::beside(caret_box, is_rightward);
        }
        let is_forward = is_rightward != from.line.is_rtl;
        let index = if is_forward { from.index + 1 } else { from.index.wrapping_sub(1) };
        let Some(row) = self.row(index) else { return from.caret };
        let (line, boxes, is_on_right) = (&row.line, row.boxes(), is_forward == row.line.is_rtl);
        let edge = if is_on_right { boxes.iter().next_back() } else { boxes.get(0) };
        edge.map_or(Caret::from(line.bytes.start as usize), |caret_box| {
            Caret::beside(caret_box, is_on_right)
        })
    }

    fn grapheme_edge(&self, offset: usize, is_forward: bool) -> Caret {
        let (before, after) = self.text().split_at(offset);
        let caret = Caret::from(match is_forward {
            true => offset + after.graphemes(true).next().map_or(0, str::len),
            false => offset - before.graphemes(true).next_back().map_or(0, str::len),
        });
        self.place(caret).map_or(caret, |place| place.caret)
    }

    fn word_edge(&self, offset: usize, is_forward: bool) -> Caret {
        let text = self.text();
        let caret = if is_forward {
            let end = self.word_ending_after(offset).map_or(text.len(), |word| word.end);
            Caret { is_trailing: true, ..Caret::from(end) }
        } else {
            let to = text[offset..].find(SPACES).map_or(text.len(), |at| offset + at);
            let words = text[..to].rsplit(SPACES).flat_map(|piece| self.words_of(piece).rev());
            Caret::from(words.map(|word| word.start).find(|&start| start < offset).unwrap_or(0))
        };
        self.place(caret).map_or(caret, |place| place.caret)
    }

    pub(super) fn word_ending_after(&self, offset: usize) -> Option<Range<usize>> {
        let text = self.text();
        let pieces = text[text[..offset].rfind(SPACES).unwrap_or(0)..].split(SPACES);
        pieces.flat_map(|piece| self.words_of(piece)).find(|word| word.end > offset)
    }

    /// The byte range of each word in `piece`, which must be a slice of the layout's text.
    fn words_of(&self, piece: &str) -> impl DoubleEndedIterator<Item = Range<usize>> {
        let at = piece.as_ptr().addr() - self.text().as_ptr().addr();
        breaks::words(piece).into_iter().map(move |word| at + word.start..at + word.end)
    }
}

/// Where the last character of `text` starts, if it is of a script whose marks are erased one by one. A joiner
/// or a selector after it goes with it.
fn last_keystroke(text: &str) -> Option<usize> {
    let (start, grapheme) = text.grapheme_indices(true).next_back()?;
    let (at, last) = grapheme.char_indices().rfind(|(_, c)| !is_invisible(*c))?;
    // From Hebrew to the scripts of South East Asia, without Hangul and the accents that all scripts share.
    let is_typed_apart = matches!(
        last as u32,
        0x590..0x1100 | 0x1200..0x1ab0 | 0x1b00..0x1d00 | 0xa800..0xa960 | 0xa980..0xac00 | 0xfb1e
    ) || matches!(last as u32, 0x10a00..0x1d000 | 0x1e100..0x1f000);
    is_typed_apart.then_some(start + at)
}
