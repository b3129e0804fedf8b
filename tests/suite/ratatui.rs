//! The ratatui backend, against ratatui's own buffer.

use quadrille::RatatuiBackend;
use quadrille::prelude::*;
use ratatui_core::buffer::{self, Buffer, CellWidth};
use ratatui_core::layout::{Constraint, Layout, Position};
use ratatui_core::style::{self, Modifier, Style, Stylize};
use ratatui_core::symbols::Marker;
use ratatui_core::terminal::{Frame, Terminal};
use ratatui_widgets::barchart::BarChart;
use ratatui_widgets::block::Block;
use ratatui_widgets::canvas::{self, Circle};
use ratatui_widgets::gauge::Gauge;
use ratatui_widgets::list::List;
use ratatui_widgets::paragraph::Paragraph;
use ratatui_widgets::sparkline::Sparkline;
use ratatui_widgets::table::{Row, Table};
use ratatui_widgets::tabs::Tabs;

use crate::screen::*;

mod events;
mod sequences;

fn widgets(frame: &mut Frame, step: usize) {
    let areas: [_; 8] = Layout::vertical([Constraint::Fill(1); 8]).areas(frame.area());
    let words = ["東京 e\u{301}", "x東京", "plain 🇳🇴"];
    let rgb = Style::new().fg(style::Color::Rgb(1, 200, 3)).bg(style::Color::Indexed(21));
    frame.render_widget(Paragraph::new(words[step % 3].bold()).block(Block::bordered()), areas[0]);
    frame.render_widget(
        List::new(words.iter().skip(step % 2).map(|it| it.italic())).style(rgb),
        areas[1],
    );
    frame.render_widget(Tabs::new(["one", "two"]).select(step % 2), areas[2]);
    frame.render_widget(Gauge::default().percent(17 * step as u16).use_unicode(true), areas[3]);
    frame.render_widget(Sparkline::default().data([1, 5, step as u64, 9]), areas[4]);
    frame.render_widget(BarChart::default().data(&[("a", 3), ("b", step as u64)]), areas[5]);
    frame.render_widget(
        Table::new([Row::new(["a".underlined(), "b".crossed_out()])], [3, 3]),
        areas[6],
    );
    let circle = Circle { x: 0.0, y: 0.0, radius: 0.2 * step as f64, color: style::Color::Red };
    let plot = canvas::Canvas::default()
        .marker(Marker::Braille)
        .x_bounds([-1.0, 1.0])
        .y_bounds([-1.0, 1.0]);
    frame.render_widget(plot.paint(|it| it.draw(&circle)), areas[7]);
}

/// What a terminal would show for ratatui's buffer.
fn cells_of(buffer: &Buffer) -> Vec<Cell> {
    let color = |color, usual| match color {
        style::Color::Reset => usual,
        style::Color::Red => Color::ansi(1),
        style::Color::Rgb(r, g, b) => Color::rgba8(r, g, b, 255),
        style::Color::Indexed(21) => Color::BLUE,
        other => panic!("{other}"),
    };
    let cell = |it: &buffer::Cell| {
        let has = |modifier| it.modifier.contains(modifier);
        let colors = [color(it.fg, Color::WHITE), color(it.bg, Color::BLACK)];
        let reversed = usize::from(has(Modifier::REVERSED));
        let cell = Cell::grapheme(it.symbol()).wide(it.cell_width() > 1).color(colors[reversed]);
        let cell = cell
            .background(colors[1 - reversed])
            .bold(has(Modifier::BOLD))
            .italic(has(Modifier::ITALIC));
        cell.underline(has(Modifier::UNDERLINED)).strike_through(has(Modifier::CROSSED_OUT))
    };
    buffer.content().iter().map(cell).collect()
}

#[test]
fn stock_widgets_show_as_ratatuis_buffer_says_through_changes_and_resizes() {
    let (style, mut screen) = (TextStyle::new(10.0), screen(200, 340));
    let Ok(mut terminal) =
        Terminal::new(RatatuiBackend::new(&style).colors(Color::WHITE, Color::BLACK));
    for step in 0..6 {
        terminal.backend_mut().fit(vec2(if step < 4 { 200.0 } else { 120.0 }, 340.0));
        let Ok(frame) = terminal.draw(|frame| widgets(frame, step));
        let (cells, columns) = (cells_of(frame.buffer), usize::from(frame.area.width));
        assert_eq!(columns, if step < 4 { 34 } else { 20 });
        let wanted =
            screen.render(|canvas| canvas.draw_cells(&cells, columns, Vec2::ZERO, &style)).unwrap();
        assert!(ink(&wanted) > 500.0);
        assert_same(
            &screen.render(|canvas| terminal.backend().draw_on(canvas, Vec2::ZERO)).unwrap(),
            &wanted,
            0,
        );
    }
}

#[test]
fn the_cursor_shows_where_it_is_put_and_a_point_finds_its_cell() {
    let style = TextStyle::new(20.0);
    let Ok(mut terminal) = Terminal::new(RatatuiBackend::new(&style));
    let Ok(_) = terminal.draw(|frame| frame.set_cursor_position((3, 1)));
    let bar = ink_bounds(&render(80, 80, |canvas| terminal.backend().draw_on(canvas, Vec2::ZERO)))
        .unwrap();
    assert_eq!(bar.top_left(), (style.cell_size() * vec2(3.0, 1.0)).round());
    let found = [bar.center(), Vec2::NEG_ONE, Vec2::splat(1e4)]
        .map(|it| terminal.backend().position_at(it));
    assert_eq!(found, [Some(Position::new(3, 1)), None, None]);
}
