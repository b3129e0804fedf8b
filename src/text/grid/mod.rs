//! Lays out a terminal's screen: each character in a cell of its own, with no shaping between them.

mod cell;
mod shapes;

use std::ops::Range;

use foldhash::HashMap;
use glam::{Vec2, Vec4, vec2};
use smallvec::SmallVec;
use unicode_width::UnicodeWidthChar;

use super::layout::{Band, Glyph, GlyphRun, Line};
use super::{Layout, TextStyle, Typesetter};
use crate::math::Color;
pub use cell::Cell;

/// Once this many characters are known, they are forgotten and found again.
const MOST_FORMS: usize = 16_384;
/// A glyph that is wider than its cells by more than this factor is shrunk to fit.
const MOST_OVERHANG: f32 = 1.15;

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

/// The glyphs of one cell's character, in ems.
#[derive(Default)]
struct Form {
    /// Its place in the font's chain.
    face: usize,
    glyphs: SmallVec<[Glyph; 2]>,
    advance: f32,
}

/// Lays grids out. It remembers the glyphs of each character that it has met.
#[derive(Default)]
pub(crate) struct GridSetter {
    forms: HashMap<(u64, char, Option<char>), Form>,
    scratch: Layout,
}

impl GridSetter {
    /// Replaces `out` with the cells that reach into `visible`. `pixel` is the length of a device
    /// pixel.
    pub fn set(
        &mut self,
        grid: &Grid,
        visible: Vec4,
        pixel: f32,
        typesetter: &mut Typesetter,
        out: &mut Layout,
    ) {
        out.clear();
        (out.size, out.largest_size) = (grid.size(), grid.text_size());
        if self.forms.len() > MOST_FORMS {
            self.forms.clear();
        }
        let span =
            |from: f32, to: f32, side: f32| (from / side) as usize..(to / side).ceil() as usize;
        let rows = span(visible.y, visible.w, grid.cell.y);
        for (row, cells) in
            grid.cells.chunks(grid.columns).enumerate().take(rows.end).skip(rows.start)
        {
            let (first_run, first_band) = (out.runs.len() as u32, out.bands.len() as u32);
            let [top, bottom] = [row, row + 1].map(|row| row as f32 * grid.cell.y);
            let (runs, bands) = (first_run..first_run, first_band..first_band);
            let mut line = Line {
                top,
                baseline: top + grid.style.line_box().1,
                runs,
                bands,
                ..Line::default()
            };

            let places = || {
                places(cells, span(visible.x, visible.z, grid.cell.x)).map(|(cell, columns)| {
                    let [left, right] =
                        [columns.start, columns.end].map(|x| x as f32 * grid.cell.x);
                    (cell, Vec4::new(left, top, right, bottom))
                })
            };
            for (cell, area) in places().filter(|(cell, _)| cell.background.a != 0.0) {
                add_band(out, &line, area, cell.background, true);
            }
            for (cell, area) in places() {
                let color = cell.color.unwrap_or(grid.style.look.color);
                let fill = |area, opacity: f32| {
                    add_band(out, &line, area, color.with_alpha(color.a * opacity), true)
                };
                if !shapes::build(cell.character, area, pixel, fill) {
                    let form = self.form(cell, grid.style, typesetter);
                    add_glyphs(out, &line, form, area, color, grid.style);
                }
                add_strokes(out, &line, cell, area, color, grid.style);
            }
            (line.runs.end, line.bands.end) = (out.runs.len() as u32, out.bands.len() as u32);
            out.lines.push(line);
        }
    }

    #[inline]
    fn form(&mut self, cell: &Cell, style: &TextStyle, typesetter: &mut Typesetter) -> &Form {
        self.forms.entry((style.font.id(), cell.character, cell.mark)).or_insert_with(|| {
            if cell.character.is_whitespace() || cell.character.is_control() {
                return Form::default();
            }
            let text: String = [cell.character].into_iter().chain(cell.mark).collect();
            typesetter.plain(&text, &TextStyle::new(1.0).font(&style.font), &mut self.scratch);
            let Some(run) = self.scratch.runs.first() else { return Form::default() };
            let face = style.font.faces().iter().position(|face| face.id() == run.face.id());
            let glyphs = self.scratch.glyphs_of(run).into();
            Form { face: face.unwrap_or(0), glyphs, advance: self.scratch.size.x }
        })
    }
}

/// Each character of a row that reaches into `visible`, with the columns that it takes.
#[inline]
fn places(cells: &[Cell], visible: Range<usize>) -> impl Iterator<Item = (&Cell, Range<usize>)> {
    const EMOJI_STYLE: char = '\u{fe0f}';
    let mut next = 0;
    let all = std::iter::from_fn(move || {
        let (cell, start) = (cells.get(next).filter(|_| next < visible.end)?, next);
        let is_wide = cell.character.width() == Some(2) || cell.mark == Some(EMOJI_STYLE);
        next = cells.len().min(next + 1 + usize::from(is_wide));
        Some((cell, start..next))
    });
    all.skip_while(move |(_, columns)| columns.end <= visible.start)
}

#[inline]
fn add_glyphs(
    out: &mut Layout,
    line: &Line,
    form: &Form,
    area: Vec4,
    color: Color,
    style: &TextStyle,
) {
    if form.glyphs.is_empty() {
        return;
    }
    let (width, mut size) = (area.z - area.x, style.setting.size);
    if form.advance * size > width * MOST_OVERHANG {
        size = width / form.advance;
        // In steps, so that the shrunk glyphs of a font share few strikes.
        size = (size * 2.0).floor().max(1.0) / 2.0;
    }
    let (left, first) = (area.x + (width - form.advance * size) * 0.5, out.glyphs.len() as u32);
    let place = |glyph: &Glyph| Glyph { x: left + glyph.x * size, y: glyph.y * size, ..*glyph };
    out.glyphs.extend(form.glyphs.iter().map(place));

    let (face, color, end) = (&style.font.faces()[form.face], Some(color), out.glyphs.len() as u32);
    match out.runs[line.runs.start as usize..].last_mut() {
        Some(run) if (run.color, run.size, run.face.id()) == (color, size, face.id()) => {
            run.glyphs.end = end
        }
        _ => out.runs.push(GlyphRun { glyphs: first..end, face: face.clone(), size, color }),
    }
}

#[inline]
fn add_strokes(
    out: &mut Layout,
    line: &Line,
    cell: &Cell,
    area: Vec4,
    color: Color,
    style: &TextStyle,
) {
    let (metrics, size) = (style.font.faces()[0].metrics(), style.setting.size);
    for (is_wanted, offset, thickness) in [
        (cell.underline, metrics.underline_offset, metrics.underline_thickness),
        (cell.strike_through, metrics.strike_offset, metrics.strike_thickness),
    ] {
        if is_wanted {
            let top = line.baseline + offset * size;
            add_band(
                out,
                line,
                Vec4::new(area.x, top, area.z, top + thickness * size),
                color,
                false,
            );
        }
    }
}

/// Adds a band to `line`, or lengthens the last one if it goes on from there.
#[inline]
fn add_band(out: &mut Layout, line: &Line, area: Vec4, color: Color, is_background: bool) {
    let [left, top, right, bottom] = area.into();
    let band = Band { left, top, right, bottom, color: Some(color), is_background };
    match out.bands[line.bands.start as usize..].last_mut() {
        Some(last) if last.right == left && (Band { left, right, ..*last }) == band => {
            last.right = right
        }
        _ => out.bands.push(band),
    }
}
