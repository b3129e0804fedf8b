//! The parser's screen as cells.

use quadrille::prelude::*;

const INK: Color = Color::hex(0xd0d4dc);
const PAPER: Color = Color::hex(0x14161b);

/// `cells` is working memory.
pub fn draw(canvas: &mut Canvas, screen: &vt100::Screen, style: &TextStyle, cells: &mut Vec<Cell>) {
    let (rows, columns) = screen.size();
    let has_cursor = !screen.hide_cursor() && screen.scrollback() == 0;
    cells.clear();
    for place in (0..rows.get()).flat_map(|row| (0..columns.get()).map(move |column| (row, column)))
    {
        let is_cursor = has_cursor && place == screen.cursor_position();
        cells.push(
            screen.cell(place.0, place.1).map(|it| convert(it, is_cursor)).unwrap_or_default(),
        );
    }
    canvas.clear(PAPER);
    canvas.draw_cells(cells, columns.get().into(), Vec2::ZERO, style);
}

fn convert(cell: &vt100::Cell, is_cursor: bool) -> Cell {
    let color = |color| match color {
        vt100::Color::Default => None,
        vt100::Color::Idx(index) => Some(Color::ansi(index)),
        vt100::Color::Rgb(r, g, b) => Some(Color::rgba8(r, g, b, 255)),
    };
    let (mut ink, mut paper) = (color(cell.fgcolor()).unwrap_or(INK), color(cell.bgcolor()));
    if cell.inverse() != is_cursor {
        (ink, paper) = (paper.unwrap_or(PAPER), Some(ink));
    }
    Cell::grapheme(cell.contents())
        .wide(cell.is_wide())
        .color(ink.with_alpha(if cell.dim() { 0.6 } else { 1.0 }))
        .background(paper.unwrap_or(Color::TRANSPARENT))
        .bold(cell.bold())
        .italic(cell.italic())
        .underline(cell.underline())
}

#[test]
fn what_a_program_prints_and_is_sent_shows() -> quadrille::Result<()> {
    let script = r"read word; printf '\033[H\033[1;31m%s\033[0m' $word";
    let mut shell = super::shell::Shell::start(["sh", "-c", script].map(String::from).into_iter())?;
    let (mut window, mut cells) = (Headless::new(Config::new())?, Vec::new());
    shell.send("é\r".as_bytes())?;
    while shell.is_running(window.app()) {
        std::thread::yield_now();
    }
    window
        .render(|canvas| draw(canvas, shell.parser().screen(), &TextStyle::new(9.0), &mut cells))?;
    assert_eq!(cells[0], Cell::new('é').wide(false).bold(true).color(Color::ansi(1)));
    Ok(())
}
