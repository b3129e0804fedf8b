//! Lays out a terminal's screen: each grapheme in a cell of its own.

mod cell;
mod forms;
mod row;
mod shapes;

use foldhash::HashMap;
use glam::{Vec2, Vec4, vec2};

use super::{Layout, TextStyle, Typesetter};
pub use cell::Cell;
use forms::Forms;
use row::RowWriter;

/// Once this many graphemes and words are known, they are forgotten and found again.
const MOST_FORMS: usize = 16_384;

impl TextStyle {
    /// The size of one cell of [`Canvas::draw_cells`](crate::Canvas::draw_cells): as wide as a
    /// zero and its letter spacing, and as high as a line.
    pub fn cell_size(&self) -> Vec2 {
        let face = &self.font.faces()[0];
        let zero = face.advance(face.glyph('0').unwrap_or(0)) / face.metrics().units_per_em;
        vec2(zero * self.setting.size + self.setting.letter_spacing, self.line_box().0)
    }

    /// A line's height, and the way down from its top to its baseline.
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

/// The forms of one font: regular, bold, italic, and both.
type FontForms = [Option<Box<Forms>>; 4];

/// Lays grids out. It remembers the glyphs of each grapheme that it has met.
#[derive(Default)]
pub(crate) struct GridSetter {
    /// By the font's id.
    fonts: HashMap<u64, FontForms>,
    scratch: Layout,
}

impl GridSetter {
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
        if self.fonts.values().flatten().flatten().map(|forms| forms.len()).sum::<usize>()
            > MOST_FORMS
        {
            self.fonts.clear();
        }
        let span =
            |from: f32, to: f32, side: f32| (from / side) as usize..(to / side).ceil() as usize;
        let (rows, columns) =
            (span(visible.y, visible.w, grid.cell.y), span(visible.x, visible.z, grid.cell.x));
        let forms = self.fonts.entry(grid.style.font.id()).or_default();
        let mut writer = RowWriter::new(grid, pixel, forms, (typesetter, &mut self.scratch), out);
        for (row, cells) in
            grid.cells.chunks(grid.columns).enumerate().take(rows.end).skip(rows.start)
        {
            writer.add_row(row, cells, columns.clone());
        }
        writer.is_sound
    }
}
