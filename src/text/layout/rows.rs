//! The lines of a layout's blocks, seen as those of one text.

use std::ops::Range;
use std::sync::Arc;

use super::block::Block;
use super::caret_boxes::CaretBox;
use super::{Layout, Line, TextLayout};

/// A block, and where it lies in its text.
#[derive(Clone, Debug)]
pub(super) struct PlacedBlock {
    pub block: Arc<Block>,
    pub first_byte: u32,
    first_line: u32,
    pub top: f64,
}

impl PlacedBlock {
    pub fn first(block: Arc<Block>) -> Self {
        Self { block, first_byte: 0, first_line: 0, top: 0.0 }
    }

    pub fn after(last: Option<&Self>, first_byte: usize, block: Arc<Block>) -> Self {
        let (first_line, top) = last.map_or((0, 0.0), |last| (last.end_line(), last.bottom()));
        Self { block, first_byte: first_byte as u32, first_line: first_line as u32, top }
    }

    pub fn end_line(&self) -> usize {
        self.first_line as usize + self.block.layout.lines.len()
    }

    pub fn bottom(&self) -> f64 {
        self.top + f64::from(self.block.layout.size.y)
    }

    /// One of its lines, at its place in the whole text.
    #[inline]
    pub fn moved(&self, line: &Line) -> Line {
        let [top, baseline, bottom] =
            [line.top, line.baseline, line.bottom].map(|y| (self.top + f64::from(y)) as f32);
        let bytes = self.first_byte + line.bytes.start..self.first_byte + line.bytes.end;
        Line { top, baseline, bottom, bytes, ..line.clone() }
    }
}

/// One line of a text.
pub(super) struct Row<'a> {
    pub line: Line,
    placed: &'a PlacedBlock,
    /// Within the block.
    index: usize,
}

impl<'a> Row<'a> {
    /// From left to right.
    #[inline]
    pub fn boxes(&self) -> RowBoxes<'a> {
        RowBoxes {
            all: self.placed.block.boxes().of_line(self.index),
            first_byte: self.placed.first_byte,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct RowBoxes<'a> {
    all: &'a [CaretBox],
    first_byte: u32,
}

impl RowBoxes<'_> {
    #[inline]
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = CaretBox> {
        self.all.iter().map(|it| self.moved(it))
    }

    pub fn get(&self, index: usize) -> Option<CaretBox> {
        self.all.get(index).map(|it| self.moved(it))
    }

    /// The one that reaches over `x`, or else the nearest.
    pub fn nearest(&self, x: f32) -> Option<CaretBox> {
        self.get(self.all.partition_point(|it| it.right <= x)).or(self.iter().next_back())
    }

    #[inline]
    fn moved(&self, own: &CaretBox) -> CaretBox {
        CaretBox { start: self.first_byte + own.start, end: self.first_byte + own.end, ..*own }
    }
}

impl TextLayout {
    #[inline]
    pub(super) fn row(&self, index: usize) -> Option<Row<'_>> {
        let after = self.blocks.partition_point(|it| it.first_line as usize <= index);
        let placed = &self.blocks[after - 1];
        let index = index - placed.first_line as usize;
        Some(Row { line: placed.moved(placed.block.layout.lines.get(index)?), placed, index })
    }

    /// The number of lines at the top for which `holds` is true.
    #[inline]
    pub(super) fn count_lines(&self, holds: impl Fn(&Line) -> bool) -> usize {
        let after =
            self.blocks[1..].partition_point(|it| holds(&it.moved(&it.block.layout.lines[0])));
        let placed = &self.blocks[after];
        let own = placed.block.layout.lines.partition_point(|line| holds(&placed.moved(line)));
        placed.first_line as usize + own
    }

    /// Replaces `out` with the lines that reach into `visible`, after the first baseline, which places them.
    pub(crate) fn gather(&self, visible: Range<f32>, out: &mut Layout) {
        out.clear();
        out.size = self.size();
        out.lines.extend(self.row(0).map(|row| Line { runs: 0..0, bands: 0..0, ..row.line }));
        let first = self.count_lines(|line| line.bottom < visible.start);
        for row in
            (first..).map_while(|index| self.row(index)).take_while(|it| it.line.top < visible.end)
        {
            out.append(&row.placed.block.layout, row.line, row.placed.top);
        }
    }
}
