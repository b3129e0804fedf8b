//! A backend for ratatui.

pub mod event;

use std::convert::Infallible;
use std::ops::Range;

use glam::{Vec2, vec2};
use ratatui_core::backend::{Backend, ClearType, WindowSize};
use ratatui_core::buffer::{self, CellWidth};
use ratatui_core::layout::{Position, Size};
use ratatui_core::style::{self, Modifier};

use crate::canvas::Canvas;
use crate::math::{Color, Rect};
use crate::text::{Cell, TextStyle};

/// The most cells that [`RatatuiBackend::fit`] makes along a side.
const LONGEST_SIDE: usize = 2048;

/// A screen of cells that ratatui draws to, and that you then draw on a canvas. Needs the feature
/// `ratatui`, or `ratatui-scrolling-regions` if any crate turns on `scrolling-regions` of ratatui.
///
/// ```
/// use quadrille::RatatuiBackend;
/// use quadrille::prelude::*;
/// use ratatui_core::terminal::Terminal;
///
/// let Ok(mut terminal) = Terminal::new(RatatuiBackend::new(&TextStyle::new(16.0)));
/// Headless::new(Config::new())?.render(|canvas| {
///     terminal.backend_mut().fit(canvas.size());
///     let Ok(_) = terminal.draw(|frame| frame.render_widget("Hello", frame.area()));
///     terminal.backend().draw_on(canvas, Vec2::ZERO);
/// })?;
/// # Ok::<(), quadrille::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct RatatuiBackend {
    style: TextStyle,
    foreground: Color,
    background: Color,
    size: Size,
    /// All that ratatui has drawn, also beyond `size`: it does not draw a fixed viewport again when the
    /// screen grows. Rows and cells past the ends are blank.
    rows: Vec<Vec<Cell>>,
    /// The part of `rows` that is on the screen.
    cells: Vec<Cell>,
    /// The cursor's cell, which may lie off the screen.
    cursor: Position,
    shows_cursor: bool,
    cursor_shape: CursorShape,
    /// Overrides the first colours of [`Color::ansi`].
    palette: Vec<Color>,
    seen: event::Seen,
}

/// How a [`RatatuiBackend`] shows its cursor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CursorShape {
    /// A line before the cell.
    #[default]
    Bar,
    /// The whole cell, with its character in the colour of the background.
    Block,
    /// A line under the cell.
    Underline,
}

impl RatatuiBackend {
    /// A screen of 80 by 24 cells, in light grey on black. The font of `style` should be monospace.
    pub fn new(style: &TextStyle) -> Self {
        Self {
            style: style.clone(),
            foreground: Color::ansi(7),
            background: Color::BLACK,
            size: Size::new(80, 24),
            rows: Vec::new(),
            cells: vec![Cell::default(); 80 * 24],
            cursor: Position::ORIGIN,
            shows_cursor: false,
            cursor_shape: CursorShape::default(),
            palette: Vec::new(),
            seen: event::Seen::default(),
        }
    }

    /// Sets the default foreground and background colours.
    #[must_use]
    pub fn colors(self, foreground: Color, background: Color) -> Self {
        Self { foreground, background, ..self }
    }

    /// Sets the first of the 256 numbered colours, usually the 16 that have names. The rest stay those of
    /// [`Color::ansi`]. What is on the screen keeps its colours until `Terminal::clear` has it drawn again.
    pub fn set_palette(&mut self, colors: &[Color]) {
        colors.clone_into(&mut self.palette);
    }

    /// Changes how the cursor looks, as crossterm's `SetCursorStyle` does.
    pub fn set_cursor_shape(&mut self, shape: CursorShape) {
        self.cursor_shape = shape;
    }

    /// Changes the font or its size. Call [`fit`](Self::fit) afterwards.
    pub fn set_style(&mut self, style: &TextStyle) {
        self.style = style.clone();
    }

    /// Resizes the screen to as many cells as fit into `size`, from 1 to 2,048 a side. Call it before each of
    /// ratatui's draws, which then sees any new size. The cells keep their contents.
    pub fn fit(&mut self, size: Vec2) {
        let counts =
            (size / self.style.cell_size()).max(Vec2::ONE).min(Vec2::splat(LONGEST_SIDE as f32));
        let size = Size::new(counts.x as u16, counts.y as u16);
        if std::mem::replace(&mut self.size, size) != size {
            self.cells.resize(usize::from(size.width) * usize::from(size.height), Cell::default());
            self.show(0..LONGEST_SIDE);
        }
    }

    /// The cell under `point`, which is relative to the screen's top left corner.
    pub fn position_at(&self, point: Vec2) -> Option<Position> {
        let place = point / self.style.cell_size();
        let position = Position::new(place.x as u16, place.y as u16);
        (place.cmpge(Vec2::ZERO).all() && self.holds(position)).then_some(position)
    }

    /// The screen's cells, row by row.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// Draws the background, the cells and the cursor.
    #[track_caller]
    pub fn draw_on(&self, canvas: &mut Canvas, top_left: Vec2) {
        let (cell, Size { width, height }) = (self.style.cell_size(), self.size);
        let area = Rect::from_top_left(top_left, cell * vec2(width.into(), height.into()));
        canvas.draw_rect(area, self.background);
        canvas.draw_cells(&self.cells, width.into(), top_left, &self.style.anchor(Vec2::ZERO));
        let Some(place) = self.cursor_cell(top_left) else { return };
        let index = usize::from(self.cursor.y) * usize::from(width) + usize::from(self.cursor.x);
        let under = self.cells[index];
        let whole = Rect { w: if under.is_wide() { 2.0 * cell.x } else { cell.x }, ..place };
        match self.cursor_shape {
            CursorShape::Bar => {
                let bar = Rect::from_top_left(place.top_left().round(), cell.with_x(2.0));
                canvas.draw_rect(bar, self.foreground);
            }
            CursorShape::Underline => {
                let line = Rect { y: whole.bottom().round() - 2.0, h: 2.0, ..whole };
                canvas.draw_rect(line, self.foreground);
            }
            CursorShape::Block => {
                let ink = self.background.with_alpha(1.0);
                let cells = [
                    under.color(ink).underline_color(ink).background(self.foreground),
                    Cell::default(),
                ];
                canvas.draw_cells(&cells, 2, place.top_left(), &self.style.anchor(Vec2::ZERO));
            }
        }
    }

    /// Where the cursor shows, on a screen that is drawn at `top_left`.
    fn cursor_cell(&self, top_left: Vec2) -> Option<Rect> {
        let cell = self.style.cell_size();
        let corner = top_left + cell * vec2(self.cursor.x.into(), self.cursor.y.into());
        (self.shows_cursor && self.holds(self.cursor)).then(|| Rect::from_top_left(corner, cell))
    }

    fn holds(&self, Position { x, y }: Position) -> bool {
        x < self.size.width && y < self.size.height
    }

    fn convert(&self, cell: &buffer::Cell) -> Cell {
        let has = |modifier| cell.modifier.contains(modifier);
        let color = |given| color(given, &self.palette);
        let (mut ink, mut paper) = (color(cell.fg).unwrap_or(self.foreground), color(cell.bg));
        if has(Modifier::REVERSED) {
            (ink, paper) = (paper.unwrap_or(self.background), Some(ink));
        }
        let ink = if has(Modifier::DIM) { ink.with_alpha(ink.a * 0.6) } else { ink };
        Cell::grapheme(if has(Modifier::HIDDEN) { " " } else { cell.symbol() })
            .wide(cell.cell_width() > 1)
            .color(ink)
            .background(paper.unwrap_or(Color::TRANSPARENT))
            .bold(has(Modifier::BOLD))
            .italic(has(Modifier::ITALIC))
            .underline(has(Modifier::UNDERLINED))
            .underline_color(color(cell.underline_color).unwrap_or(ink))
            .strike_through(has(Modifier::CROSSED_OUT))
    }
}

/// Converts a ratatui colour. `None` for `Reset`, which is the terminal's default colour.
fn color(color: style::Color, palette: &[Color]) -> Option<Color> {
    use style::Color::*;
    const NAMED: [style::Color; 16] = [
        Black,
        Red,
        Green,
        Yellow,
        Blue,
        Magenta,
        Cyan,
        Gray,
        DarkGray,
        LightRed,
        LightGreen,
        LightYellow,
        LightBlue,
        LightMagenta,
        LightCyan,
        White,
    ];
    let index = match color {
        Reset => return None,
        Rgb(r, g, b) => return Some(Color::rgba8(r, g, b, 255)),
        Indexed(index) => index,
        named => NAMED.iter().position(|known| *known == named)? as u8,
    };
    Some(palette.get(usize::from(index)).copied().unwrap_or_else(|| Color::ansi(index)))
}

impl RatatuiBackend {
    /// Copies these `rows` to the screen.
    fn show(&mut self, rows: Range<usize>) {
        let shown = self.cells.chunks_mut(self.size.width.into()).enumerate();
        for (y, shown) in shown.take(rows.end).skip(rows.start) {
            let row = self.rows.get(y).map_or(&[][..], |row| &row[..row.len().min(shown.len())]);
            shown[..row.len()].copy_from_slice(row);
            shown[row.len()..].fill(Cell::default());
        }
    }

    /// Moves `rows` up by `count`, or down if it is negative, and blanks the vacated rows.
    fn scroll(&mut self, rows: Range<u16>, count: i32) {
        let [start, end] = [rows.start, rows.end].map(|y| usize::from(y).min(LONGEST_SIDE));
        self.rows.resize_with(self.rows.len().max(end), Vec::new);
        let moved = &mut self.rows[start.min(end)..end];
        let blank = (count.unsigned_abs() as usize).min(moved.len());
        if count > 0 {
            moved[..blank].iter_mut().for_each(Vec::clear);
            moved.rotate_left(blank);
        } else {
            moved.rotate_right(blank);
            moved[..blank].iter_mut().for_each(Vec::clear);
        }
        self.show(start..end);
    }
}

/// Writes `cell` to `columns` of a row as a terminal does, blanking the rest of any wide character that it
/// overwrites. If a wide `cell` covers only the left half of one, returns that character's background.
fn put(row: &mut Vec<Cell>, columns: Range<usize>, cell: Cell) -> Option<Color> {
    row.resize(row.len().max(columns.end + 2), Cell::default());
    if let Some(before) = row[..columns.start].last_mut().filter(|it| it.is_wide()) {
        *before = Cell::default();
    }
    let halved = Some(row[columns.end - 1]).filter(|it| columns.len() > 1 && it.is_wide());
    // A `Cell` covers two columns at most. Any more that a grapheme takes have only its background.
    let further =
        |of: &Cell| Cell::new('\0').background(of.own_background().unwrap_or(Color::TRANSPARENT));
    for (index, old) in row[columns.end..].iter_mut().enumerate() {
        match *old == further(old) {
            true => *old = Cell::default(),
            false if index == 0 => {}
            false => break,
        }
    }
    for (index, new) in row[columns].iter_mut().enumerate() {
        *new = [cell, Cell::default(), further(&cell)][index.min(2)];
    }
    halved?.own_background()
}

impl Backend for RatatuiBackend {
    type Error = Infallible;

    fn draw<'a, I>(&mut self, content: I) -> Result<(), Infallible>
    where
        I: Iterator<Item = (u16, u16, &'a buffer::Cell)>,
    {
        // The row and the columns that the last cell took.
        let mut last = (0, 0..0);
        let mut changed = None::<Range<usize>>;
        // The blanked right halves of wide characters, each with the character's background.
        let mut uncovered = Vec::new();
        for (x, y, cell) in content {
            self.cursor = Position { x, y };
            let (x, y, width) = (usize::from(x), usize::from(y), usize::from(cell.cell_width()));
            if x.max(y) >= LONGEST_SIDE || y == last.0 && last.1.contains(&x) {
                continue;
            }
            last = (y, x..LONGEST_SIDE.min(x + width.max(1)));
            changed = Some(changed.map_or(y..y + 1, |it| it.start.min(y)..it.end.max(y + 1)));
            self.rows.resize_with(self.rows.len().max(y + 1), Vec::new);
            uncovered.pop_if(|(place, _)| *place == (x, y));
            let cell = self.convert(cell);
            let background = put(&mut self.rows[y], last.1.clone(), cell);
            uncovered.extend(background.map(|color| ((last.1.end, y), color)));
        }
        // ratatui never sends the cell under a wide character's right half. That cell is unstyled if only the
        // text was styled, but shares its background if a whole area was, which both neighbours then show.
        for ((x, y), color) in uncovered {
            let row = &mut self.rows[y];
            if [x - 2, x + 1].iter().all(|x| row[*x].own_background() == Some(color)) {
                row[x] = Cell::default().background(color);
            }
        }
        self.show(changed.unwrap_or_default());
        Ok(())
    }

    /// If the screen has shrunk past the cursor, this also scrolls the cursor back onto the screen.
    fn append_lines(&mut self, count: u16) -> Result<(), Infallible> {
        let (wanted, last) = (self.cursor.y.saturating_add(count), self.size.height - 1);
        let height = self.size.height.max(self.rows.len() as u16);
        self.scroll(0..height, wanted.saturating_sub(last).into());
        self.cursor.y = wanted.min(last);
        Ok(())
    }

    #[cfg(feature = "ratatui-scrolling-regions")]
    fn scroll_region_up(&mut self, region: Range<u16>, count: u16) -> Result<(), Infallible> {
        self.scroll(region, count.into());
        Ok(())
    }

    #[cfg(feature = "ratatui-scrolling-regions")]
    fn scroll_region_down(&mut self, region: Range<u16>, count: u16) -> Result<(), Infallible> {
        self.scroll(region, -i32::from(count));
        Ok(())
    }

    fn hide_cursor(&mut self) -> Result<(), Infallible> {
        self.shows_cursor = false;
        Ok(())
    }

    fn show_cursor(&mut self) -> Result<(), Infallible> {
        self.shows_cursor = true;
        Ok(())
    }

    fn get_cursor_position(&mut self) -> Result<Position, Infallible> {
        let (Position { x, y }, Size { width, height }) = (self.cursor, self.size);
        Ok(Position::new(x.min(width - 1), y.min(height - 1)))
    }

    fn set_cursor_position<P: Into<Position>>(&mut self, position: P) -> Result<(), Infallible> {
        self.cursor = position.into();
        Ok(())
    }

    fn clear(&mut self) -> Result<(), Infallible> {
        self.clear_region(ClearType::All)
    }

    fn clear_region(&mut self, region: ClearType) -> Result<(), Infallible> {
        let (x, y, end) = (usize::from(self.cursor.x), usize::from(self.cursor.y), usize::MAX);
        // The rows to clear entirely, and the columns to clear in the cursor's row.
        let (rows, columns) = match region {
            ClearType::All => (0..end, 0..end),
            ClearType::AfterCursor => (y + 1..end, x..end),
            ClearType::BeforeCursor => (0..y, 0..x + 1),
            ClearType::CurrentLine => (y..y, 0..end),
            ClearType::UntilNewLine => (y..y, x..end),
        };
        self.rows.iter_mut().take(rows.end).skip(rows.start).for_each(Vec::clear);
        if let Some(row) = self.rows.get_mut(y) {
            let is_halved = x > 0 && row.get(x - 1).is_some_and(Cell::is_wide);
            let start = columns.start.saturating_sub(is_halved.into());
            row.iter_mut().take(columns.end).skip(start).for_each(|cell| *cell = Cell::default());
        }
        self.show(rows.start.min(y)..rows.end.max(y + 1));
        Ok(())
    }

    fn size(&self) -> Result<Size, Infallible> {
        Ok(self.size)
    }

    fn window_size(&mut self) -> Result<WindowSize, Infallible> {
        let pixels = self.style.cell_size() * vec2(self.size.width.into(), self.size.height.into());
        Ok(WindowSize {
            columns_rows: self.size,
            pixels: Size::new(pixels.x as u16, pixels.y as u16),
        })
    }

    fn flush(&mut self) -> Result<(), Infallible> {
        Ok(())
    }
}
