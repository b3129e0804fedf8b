//! Turns rows of cells into the glyphs and bands of a layout.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec4;
use smallvec::SmallVec;

use super::cell::{BOLD, HAS_COLOR, HAS_REST, ITALIC, STRUCK, UNDERLINED, UNUSUAL};
use super::forms::{CellGlyphCache, CellGlyphs, Tools};
use super::{Cell, FontForms, Grid, shapes};
use crate::math::Color;
use crate::text::{Band, BandKind, Glyph, GlyphRun, Layout, Line, Symbol, TextStyle, Underline};

/// A glyph that is wider than its cells by more than this factor is shrunk to fit.
const MOST_OVERHANG: f32 = 1.15;
/// The most cells that are searched for ligatures at a time.
const LONGEST_WORD: usize = 64;
const EMPHASIS: u16 = BOLD | ITALIC;

/// The face id and the font size of a line's last run, if more glyphs can be appended to it.
type OpenRun = Option<(u64, f32)>;

pub(super) struct RowWriter<'a> {
    grid: &'a Grid<'a>,
    /// The length of a device pixel.
    pixel: f32,
    forms: &'a mut FontForms,
    tools: Tools<'a>,
    out: &'a mut Layout,
    /// For each emphasis, the glyphs of the ASCII characters seen so far that are one glyph of the first
    /// face, positioned within a cell.
    plain: [[Option<Glyph>; 128]; 4],
    line: Line,
    open: OpenRun,
    /// False if a character was left out because its colour holds a NaN.
    pub is_valid: bool,
}

impl<'a> RowWriter<'a> {
    pub fn new(
        grid: &'a Grid,
        pixel: f32,
        forms: &'a mut FontForms,
        tools: Tools<'a>,
        out: &'a mut Layout,
    ) -> Self {
        let (plain, line) = ([[None; 128]; 4], Line::default());
        Self { grid, pixel, forms, tools, out, plain, line, open: None, is_valid: true }
    }

    /// Adds those of a row's `cells` that reach into the `visible` columns.
    pub fn add_row(&mut self, row: usize, cells: &[Cell], visible: Range<usize>) {
        let (runs, bands) = (self.out.runs.len() as u32, self.out.bands.len() as u32);
        let [top, bottom] = [row, row + 1].map(|row| row as f32 * self.grid.cell.y);
        let (baseline, runs, bands) =
            (top + self.grid.style.line_box().1, runs..runs, bands..bands);
        self.line = Line { top, baseline, bottom, runs, bands, ..Line::default() };
        for (cell, columns) in places(cells, 0, visible.clone()) {
            if let Some(color) = cell.own_background() {
                self.add_band(self.area_of(columns), color, BandKind::Background);
            }
        }

        let has_ligatures = self.grid.style.setting.cell_ligatures;
        let (mut next, mut word) = (0, (0..0, None));
        while let Some((cell, taken)) = places(cells, next, visible.clone()).next() {
            if has_ligatures && !word.0.contains(&taken.start) {
                word = self.word_at(cells, taken.start);
            }
            let joined = word.1.as_ref().and_then(|forms| forms.get(taken.start - word.0.start));
            next = taken.end;
            if self.add_cell(cell, taken, joined) && !has_ligatures {
                next = self.add_plain(
                    &cells[..visible.end.min(cells.len())],
                    next,
                    cell.flags & EMPHASIS,
                );
            }
        }
        end_run(self.out, self.open.take());
        (self.line.runs.end, self.line.bands.end) =
            (self.out.runs.len() as u32, self.out.bands.len() as u32);
        self.out.lines.push(self.line.clone());
    }

    #[inline]
    fn area_of(&self, columns: Range<usize>) -> Vec4 {
        let [left, right] =
            [columns.start, columns.end].map(|x| x as i32 as f32 * self.grid.cell.x);
        Vec4::new(left, self.line.top, right, self.line.bottom)
    }

    /// The columns of the word that starts at `first`, and the glyphs of each if it has a ligature.
    fn word_at(
        &mut self,
        cells: &[Cell],
        first: usize,
    ) -> (Range<usize>, Option<Arc<[CellGlyphs]>>) {
        let emphasis = cells[first].flags & EMPHASIS;
        let joins = |cell: &&Cell| {
            cell.character.is_ascii_graphic()
                && cell.flags & (EMPHASIS | HAS_REST) == emphasis
                && !cell.is_wide()
        };
        let own = cells[first..].iter().take(LONGEST_WORD).take_while(joins);
        let word: SmallVec<[u8; LONGEST_WORD]> = own.map(|cell| cell.character as u8).collect();
        let forms = forms_of(self.forms, self.grid.style, emphasis);
        let glyphs = (word.len() > 1).then(|| forms.of_word(&word, (self.tools.0, self.tools.1)));
        (first..first + word.len(), glyphs.flatten())
    }

    /// Adds a cell, with `joined` as its glyphs if it is part of a word with a ligature. True if `add_plain`
    /// can then append glyphs of the same emphasis to the open run.
    fn add_cell(
        &mut self,
        cell: &Cell,
        columns: Range<usize>,
        joined: Option<&CellGlyphs>,
    ) -> bool {
        let (style, emphasis) = (self.grid.style, cell.flags & EMPHASIS);
        let width = columns.len() as f32 * self.grid.cell.x;
        let (area, color) = (self.area_of(columns), cell.own_color().unwrap_or(style.look.color));
        let is_shape = !cell.character.is_ascii() && self.add_shape(cell.character, area, color);
        if cell.has(UNDERLINED | STRUCK) {
            self.add_strokes(cell, area, color);
        }
        let forms = forms_of(self.forms, style, emphasis);
        let usual = Some((forms.first_face(), style.setting.size));
        let form = match joined {
            None if !is_shape => forms.of(cell, (self.tools.0, self.tools.1)),
            joined => joined,
        };
        if let Some(form) = form {
            if color.is_nan() {
                self.is_valid = false;
            } else if let Some(last) =
                add_glyphs(self.out, &mut self.open, form, (area.x, width), color, style)
                && let Some(slot) =
                    self.plain[usize::from(emphasis)].get_mut(cell.character as usize)
                && (self.open, form.glyphs.len(), cell.has(UNUSUAL)) == (usual, 1, false)
            {
                *slot = Some(last);
            }
        }
        self.open == usual && !style.look.color.is_nan()
    }

    /// Draws `character` as a built-in shape. False if it is left to the font.
    fn add_shape(&mut self, character: char, area: Vec4, color: Color) -> bool {
        if let Some(symbol) = Symbol::of(character) {
            self.add_band(area, color, BandKind::Symbol(symbol));
            return true;
        }
        let pixel = self.pixel;
        let fill = |area, opacity: f32| {
            self.add_band(area, color.with_alpha(color.a * opacity), BandKind::Background)
        };
        // The braille pattern with no dots.
        character == '\u{2800}' || shapes::build(character, area, pixel, fill)
    }

    /// Adds the cells from the column `first` on, as long as each is a space or a known plain glyph of
    /// this `emphasis`. Gives the column after them.
    #[inline(never)]
    fn add_plain(&mut self, cells: &[Cell], first: usize, emphasis: u16) -> usize {
        let (usual, width) = (self.grid.style.look.color.to_rgba8(), self.grid.cell.x);
        let (plain, Layout { glyphs, colors, .. }) =
            (&self.plain[usize::from(emphasis)], &mut *self.out);
        for (column, cell) in cells.iter().enumerate().skip(first) {
            match plain.get(cell.character as usize) {
                Some(Some(glyph)) if cell.flags & (UNUSUAL | EMPHASIS) == emphasis => {
                    glyphs.push(Glyph { x: column as i32 as f32 * width + glyph.x, ..*glyph });
                    colors.push(if cell.has(HAS_COLOR) { cell.color } else { usual });
                }
                _ if cell.character == ' ' && !cell.has(UNUSUAL) => {}
                _ => return column,
            }
        }
        cells.len().max(first)
    }

    fn add_strokes(&mut self, cell: &Cell, area: Vec4, color: Color) {
        let (metrics, size) = (self.grid.style.font.faces()[0].metrics(), self.grid.text_size());
        let mut stroke = |style, color, offset: f32, thickness: f32| {
            let top = self.line.baseline + offset * size;
            self.add_band(
                area.with_y(top).with_w(top + thickness * size),
                color,
                BandKind::Stroke(style),
            );
        };
        if cell.has(UNDERLINED) {
            let color = cell.own_underline_color().unwrap_or(color);
            stroke(cell.underline, color, metrics.underline_offset, metrics.underline_thickness);
        }
        if cell.has(STRUCK) {
            stroke(Underline::Single, color, metrics.strike_offset, metrics.strike_thickness);
        }
    }

    /// Adds a band to the line, or extends the last band if the new one continues it.
    #[inline]
    fn add_band(&mut self, area: Vec4, color: Color, kind: BandKind) {
        let [left, top, right, bottom] = area.into();
        let band = Band { left, top, right, bottom, color: Some(color), kind };
        let may_stretch = !matches!(kind, BandKind::Symbol(_));
        match self.out.bands[self.line.bands.start as usize..].last_mut() {
            Some(last)
                if last.right == left && may_stretch && (Band { left, right, ..*last }) == band =>
            {
                last.right = right
            }
            _ => self.out.bands.push(band),
        }
    }
}

fn forms_of<'a>(
    all: &'a mut FontForms,
    style: &TextStyle,
    emphasis: u16,
) -> &'a mut CellGlyphCache {
    all[usize::from(emphasis)].get_or_insert_with(|| CellGlyphCache::new(&style.font, emphasis))
}

/// Each cell of a row from the column `next` on that reaches into `visible`, with the columns that it
/// takes.
#[inline]
fn places(
    cells: &[Cell],
    mut next: usize,
    visible: Range<usize>,
) -> impl Iterator<Item = (&Cell, Range<usize>)> {
    let end = visible.end.min(cells.len());
    let all = std::iter::from_fn(move || {
        let (cell, start) = (cells[..end].get(next)?, next);
        next += 1;
        if (cell.has(UNUSUAL) || !cell.character.is_ascii()) && cell.is_wide() {
            next = cells.len().min(next + 1);
        }
        Some((cell, start..next))
    });
    all.filter(move |(_, columns)| columns.end > visible.start)
}

/// Appends a cell's glyphs to `out`. Returns the last glyph, with its x relative to `left`.
#[inline(never)]
fn add_glyphs(
    out: &mut Layout,
    open: &mut OpenRun,
    form: &CellGlyphs,
    (left, width): (f32, f32),
    color: Color,
    style: &TextStyle,
) -> Option<Glyph> {
    let (last, mut size) = (form.glyphs.last()?, style.setting.size);
    if form.advance * size > width * MOST_OVERHANG {
        // Rounded down to half pixels, so that the shrunk glyphs of a font need few strikes.
        size = (width / form.advance * 2.0).floor().max(1.0) / 2.0;
    }
    if *open != Some((form.face.id(), size)) {
        end_run(out, open.replace((form.face.id(), size)));
        let (first, face) = (out.glyphs.len() as u32, form.face.clone());
        out.runs.push(GlyphRun { glyphs: first..first, face, size, rise: 0.0, color: None });
    }
    let margin = (width - form.advance * size) * 0.5;
    let place = |glyph: &Glyph| Glyph { x: margin + glyph.x * size, ..*glyph };
    for glyph in form.glyphs.iter().map(place) {
        out.glyphs.push(Glyph { x: left + glyph.x, ..glyph });
        out.colors.push(color.to_rgba8());
    }
    Some(place(last))
}

fn end_run(out: &mut Layout, open: OpenRun) {
    if let Some(run) = out.runs.last_mut().filter(|_| open.is_some()) {
        run.glyphs.end = out.glyphs.len() as u32;
    }
}
