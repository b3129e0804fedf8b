//! The lines of a layout's blocks, seen as those of one text.

use std::ops::Range;

use super::block::Block;
use super::blocks::{BlockCache, PlacedBlock};
use super::caret_boxes::CaretBox;
use super::{Layout, Line, TextLayout};

/// One line of a text.
pub(super) struct Row<'a> {
    pub line: Line,
    placed: &'a PlacedBlock,
    block: &'a Block,
    /// The line's index within the block.
    index: usize,
    /// The width of the whole text's box.
    width: f32,
}

impl<'a> Row<'a> {
    /// The line's caret boxes, from left to right.
    #[inline]
    pub fn boxes(&self) -> RowBoxes<'a> {
        let (all, first_byte) = (self.block.boxes().of_line(self.index), self.placed.first_byte);
        RowBoxes { all, first_byte, left: self.line.left, width: self.width }
    }
}

/// A line's caret boxes, measured from the left of the text's box. Hanging whitespace is clamped to that box.
#[derive(Clone, Copy)]
pub(super) struct RowBoxes<'a> {
    all: &'a [CaretBox],
    first_byte: u32,
    left: f32,
    width: f32,
}

impl RowBoxes<'_> {
    #[inline]
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = CaretBox> {
        self.all.iter().map(|it| self.moved(it))
    }

    pub fn get(&self, index: usize) -> Option<CaretBox> {
        self.all.get(index).map(|it| self.moved(it))
    }

    /// The caret box that contains `x`, or else the nearest.
    pub fn nearest(&self, x: f32) -> Option<CaretBox> {
        let index = self.all.partition_point(|it| self.moved(it).right <= x);
        self.get(index).or(self.iter().next_back())
    }

    #[inline]
    fn moved(&self, own: &CaretBox) -> CaretBox {
        let [start, end] = [own.start, own.end].map(|byte| self.first_byte + byte);
        let [left, right] = [own.left, own.right].map(|x| (self.left + x).min(self.width).max(0.0));
        CaretBox { start, end, left, right, ..*own }
    }
}

impl TextLayout {
    #[inline]
    pub(super) fn block<'a>(&self, placed: &'a PlacedBlock) -> &'a Block {
        placed.block.get_or_init(|| {
            // Lines that are not left-aligned are aligned within the width of the widest block.
            let mut style = self.style.clone();
            if placed.extent.is_aligned && placed.extent.size.x < self.size().x {
                style.setting.least_width = self.size().x;
            }
            BlockCache::with(|cache| cache.block(placed.text.key(), &style, || placed.text.clone()))
        })
    }

    #[inline]
    pub(super) fn row(&self, index: usize) -> Option<Row<'_>> {
        let after = self.blocks.partition_point(|it| it.first_line as usize <= index);
        let placed = &self.blocks[after - 1];
        let index = index - placed.first_line as usize;
        let block = self.block(placed);
        let line = placed.moved(block.layout.lines.get(index)?);
        Some(Row { line, placed, block, index, width: self.size().x })
    }

    /// The number of lines at the top for which `holds` is true.
    #[inline]
    pub(super) fn count_lines(&self, holds: impl Fn(&Line) -> bool) -> usize {
        let after = self.blocks[1..]
            .partition_point(|it| holds(&it.moved(&self.block(it).layout.lines[0])));
        let placed = &self.blocks[after];
        let own =
            self.block(placed).layout.lines.partition_point(|line| holds(&placed.moved(line)));
        placed.first_line as usize + own
    }

    /// Replaces `out` with the lines in `visible`, after an empty line 0, whose baseline anchors them.
    pub(crate) fn gather(&self, visible: Range<f32>, out: &mut Layout) {
        out.clear();
        out.size = self.size();
        out.lines.extend(self.row(0).map(|row| Line { runs: 0..0, bands: 0..0, ..row.line }));
        let first = self.count_lines(|line| line.bottom < visible.start);
        for row in
            (first..).map_while(|index| self.row(index)).take_while(|it| it.line.top < visible.end)
        {
            out.append(&row.block.layout, row.line, row.placed.top);
        }
    }
}
