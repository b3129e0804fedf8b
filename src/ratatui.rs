//! A backend for ratatui, on the public API of cells.

use std::convert::Infallible;
use std::ops::Range;

use ratatui_core::backend::{Backend, ClearType, WindowSize};
use ratatui_core::buffer::{self, CellWidth};
use ratatui_core::layout::{Position, Size};
use ratatui_core::style::{self, Modifier};

use crate::prelude::*;

/// The most cells that [`RatatuiBackend::fit`] makes along a side.
const LONGEST_SIDE: f32 = 2048.0;

/// A screen of cells that ratatui draws to, and that you then draw on a canvas. Needs the feature
/// `ratatui`.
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
    cells: Vec<Cell>,
    cursor: Position,
    shows_cursor: bool,
}

impl RatatuiBackend {
    /// A screen of 80 by 24 cells, in light grey on black. The font of `style` should be monospace.
    pub fn new(style: &TextStyle) -> Self {
        Self {
            style: style.clone(),
            foreground: Color::ansi(7),
            background: Color::BLACK,
            size: Size::new(80, 24),
            cells: vec![Cell::default(); 80 * 24],
            cursor: Position::ORIGIN,
            shows_cursor: false,
        }
    }

    /// Sets the colours of text that asks for none.
    #[must_use]
    pub fn colors(self, foreground: Color, background: Color) -> Self {
        Self { foreground, background, ..self }
    }

    /// Changes the font or its size. Call [`fit`](Self::fit) afterwards.
    pub fn set_style(&mut self, style: &TextStyle) {
        self.style = style.clone();
    }

    /// Gives it as many cells as fit into `size`, from 1 to 2,048 a side. Call it before each of
    /// ratatui's draws, which then sees any new size.
    pub fn fit(&mut self, size: Vec2) {
        let counts = (size / self.style.cell_size()).max(Vec2::ONE).min(Vec2::splat(LONGEST_SIDE));
        let size = Size::new(counts.x as u16, counts.y as u16);
        if std::mem::replace(&mut self.size, size) != size {
            self.cells.clear();
            self.cells.resize(usize::from(size.width) * usize::from(size.height), Cell::default());
        }
    }

    /// The cell under `point`, which counts from where the screen is drawn.
    pub fn position_at(&self, point: Vec2) -> Option<Position> {
        let place = point / self.style.cell_size();
        let position = Position::new(place.x as u16, place.y as u16);
        (place.cmpge(Vec2::ZERO).all() && self.index(position).is_some()).then_some(position)
    }

    /// Its cells, row by row.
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
        if self.shows_cursor && self.index(self.cursor).is_some() {
            let corner = top_left + cell * vec2(self.cursor.x.into(), self.cursor.y.into());
            canvas
                .draw_rect(Rect::from_top_left(corner.round(), cell.with_x(2.0)), self.foreground);
        }
    }

    fn index(&self, Position { x, y }: Position) -> Option<usize> {
        let Size { width, height } = self.size;
        (x < width && y < height).then(|| usize::from(y) * usize::from(width) + usize::from(x))
    }

    fn convert(&self, cell: &buffer::Cell) -> Cell {
        let has = |modifier| cell.modifier.contains(modifier);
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

/// None for the terminal's own.
fn color(color: style::Color) -> Option<Color> {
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
    match color {
        Reset => None,
        Rgb(r, g, b) => Some(Color::rgba8(r, g, b, 255)),
        Indexed(index) => Some(Color::ansi(index)),
        named => Some(Color::ansi(NAMED.iter().position(|known| *known == named)? as u8)),
    }
}

impl RatatuiBackend {
    /// Moves the cells of `rows` up by `count` rows, or down if it is negative, and blanks the rest.
    fn scroll(&mut self, rows: Range<u16>, count: i32) {
        let (width, height) = (usize::from(self.size.width), self.size.height);
        let [start, end] = [rows.start, rows.end].map(|row| usize::from(row.min(height)) * width);
        let cells = &mut self.cells[start.min(end)..end];
        let blank = (count.unsigned_abs() as usize * width).min(cells.len());
        let kept = cells.len() - blank;
        if count > 0 {
            cells.rotate_left(blank);
            cells[kept..].fill(Cell::default());
        } else {
            cells.rotate_right(blank);
            cells[..blank].fill(Cell::default());
        }
    }
}

impl Backend for RatatuiBackend {
    type Error = Infallible;

    fn draw<'a, I>(&mut self, content: I) -> Result<(), Infallible>
    where
        I: Iterator<Item = (u16, u16, &'a buffer::Cell)>,
    {
        for (x, y, cell) in content {
            if let Some(index) = self.index(Position { x, y }) {
                self.cells[index] = self.convert(cell);
            }
        }
        Ok(())
    }

    fn append_lines(&mut self, count: u16) -> Result<(), Infallible> {
        let last = self.size.height - 1;
        let rows = self.cursor.y.saturating_add(count).saturating_sub(last).min(self.size.height);
        self.scroll(0..self.size.height, rows.into());
        self.cursor.y = self.cursor.y.saturating_add(count).min(last);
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
        Ok(self.cursor)
    }

    fn set_cursor_position<P: Into<Position>>(&mut self, position: P) -> Result<(), Infallible> {
        self.cursor = position.into();
        Ok(())
    }

    fn clear(&mut self) -> Result<(), Infallible> {
        self.clear_region(ClearType::All)
    }

    fn clear_region(&mut self, region: ClearType) -> Result<(), Infallible> {
        let (columns, end) = (usize::from(self.size.width), self.cells.len());
        let cursor = self.index(self.cursor).unwrap_or(end - 1);
        let row = cursor - cursor % columns;
        let cleared = match region {
            ClearType::All => 0..end,
            ClearType::AfterCursor => cursor..end,
            ClearType::BeforeCursor => 0..cursor + 1,
            ClearType::CurrentLine => row..row + columns,
            ClearType::UntilNewLine => cursor..row + columns,
        };
        self.cells[cleared].fill(Cell::default());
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
