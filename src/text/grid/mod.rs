//! Lays out a terminal's screen: each grapheme in a cell of its own.

mod blocks;
mod cell;
mod forms;
mod row;
mod shapes;

use glam::{Vec2, Vec4, vec2};

use super::{Layout, TextStyle, Typesetter};
use crate::memory::cache::{Entry, Keyed};
pub use cell::Cell;
use forms::CellGlyphCache;
use row::RowWriter;

impl TextStyle {
    /// The size of one cell of [`Canvas::draw_cells`](crate::Canvas::draw_cells): as wide as a
    /// zero and its letter spacing, and as high as a line.
    pub fn cell_size(&self) -> Vec2 {
        let face = &self.font.faces()[0];
        let zero = face.advance(face.glyph('0').unwrap_or(0)) / face.metrics().units_per_em;
        vec2(zero * self.setting.size + self.setting.letter_spacing, self.line_box().0)
    }

    /// A line's height, and the distance from its top to its baseline.
    fn line_box(&self) -> (f32, f32) {
        let (metrics, size) = (self.font.faces()[0].metrics(), self.setting.size);
        let natural = metrics.ascent + metrics.descent + metrics.line_gap;
        let height =
            Some(self.setting.line_height).filter(|factor| *factor >= 0.0).unwrap_or(natural)
                * size;
        (height, (height + (metrics.ascent - metrics.descent) * size) * 0.5)
    }
}

/// A screen of cells.
pub(crate) struct Grid<'a> {
    cells: &'a [Cell],
    columns: usize,
    style: &'a TextStyle,
    cell: Vec2,
}

impl<'a> Grid<'a> {
    pub fn new(cells: &'a [Cell], columns: usize, style: &'a TextStyle) -> Self {
        let cells = if columns == 0 { &[] } else { cells };
        Self { cells, columns: columns.max(1), style, cell: style.cell_size() }
    }

    pub fn size(&self) -> Vec2 {
        vec2(self.columns as f32, self.cells.len().div_ceil(self.columns) as f32) * self.cell
    }

    pub fn text_size(&self) -> f32 {
        self.style.setting.size
    }
}

/// The cell glyph caches of one font: regular, bold, italic, and bold italic.
type FontForms = [Option<Box<CellGlyphCache>>; 4];

/// Lays out grids, and caches the glyphs of each grapheme.
#[derive(Default)]
pub(crate) struct GridSetter {
    /// By the font's id.
    fonts: Keyed<u64, FontForms, 4>,
    scratch: Layout,
}

impl Entry for FontForms {
    fn heap_bytes(&self) -> usize {
        self.iter().flatten().map(|forms| forms.bytes()).sum()
    }
}

impl GridSetter {
    /// Ends the frame, and returns the bytes that the caches use.
    pub fn end_frame(&mut self) -> usize {
        self.fonts
            .entries_mut()
            .iter_mut()
            .flat_map(|it| &mut it.1)
            .flatten()
            .for_each(|it| it.end_frame());
        self.scratch.clear();
        self.fonts.end_frame()
    }

    /// Replaces `out` with the cells that reach into `visible`. `pixel` is the length of a device
    /// pixel. False if a character was left out because its colour holds a NaN.
    pub fn set(
        &mut self,
        grid: &Grid,
        visible: Vec4,
        pixel: f32,
        typesetter: &mut Typesetter,
        out: &mut Layout,
    ) -> bool {
        out.clear();
        (out.size, out.largest_size) = (grid.size(), grid.text_size());
        let span =
            |from: f32, to: f32, side: f32| (from / side) as usize..(to / side).ceil() as usize;
        let (rows, columns) =
            (span(visible.y, visible.w, grid.cell.y), span(visible.x, visible.z, grid.cell.x));
        let forms = self.fonts.get_or_insert_with(grid.style.font.id(), FontForms::default);
        let mut writer = RowWriter::new(grid, pixel, forms, (typesetter, &mut self.scratch), out);
        for (row, cells) in
            grid.cells.chunks(grid.columns).enumerate().take(rows.end).skip(rows.start)
        {
            writer.add_row(row, cells, columns.clone());
        }
        writer.is_valid
    }
}
