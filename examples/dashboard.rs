//! A program written with ratatui's stock widgets, in a window or a browser. Up and Down choose a row.
//!
//!     cargo run --release --features ratatui --example dashboard

#[allow(dead_code)]
#[path = "text/fonts.rs"]
mod fonts;

use quadrille::RatatuiBackend;
use quadrille::prelude::{Config, TextStyle, Vec2};
use quadrille::terminal_event::{Event, KeyCode};
use ratatui_core::layout::{Constraint, Layout};
use ratatui_core::style::{Style, Stylize};
use ratatui_core::symbols::Marker;
use ratatui_core::terminal::{Frame, Terminal};
use ratatui_widgets::block::Block;
use ratatui_widgets::borders::BorderType;
use ratatui_widgets::chart::{Axis, Chart, Dataset, GraphType};
use ratatui_widgets::gauge::Gauge;
use ratatui_widgets::list::{List, ListState};
use ratatui_widgets::sparkline::Sparkline;

const STATIONS: [&str; 5] = ["Reykjavík", "Αθήνα", "Київ", "東京", "Nairobi 🌍"];

fn view(frame: &mut Frame, chosen: &mut ListState, seconds: f64) {
    let boxed = |title: &'static str| {
        Block::bordered().border_type(BorderType::Rounded).title(title.bold())
    };
    let [left, right] =
        Layout::horizontal([Constraint::Length(20), Constraint::Fill(1)]).areas(frame.area());
    let [top, middle, bottom] =
        Layout::vertical([Constraint::Fill(1), Constraint::Length(6), Constraint::Length(3)])
            .areas(right);

    let list =
        List::new(STATIONS).block(boxed("Stations")).highlight_style(Style::new().reversed());
    frame.render_stateful_widget(list, left, chosen);

    let pitch = 1.0 + chosen.selected().unwrap_or(0) as f64;
    let wave = |x: f64| 0.5 + 0.3 * (x * pitch + seconds).sin() + 0.15 * (x * 3.7 - seconds).sin();
    let points: Vec<_> =
        (0..=200).map(|step| f64::from(step) / 20.0).map(|x| (x, wave(x))).collect();
    let line = Dataset::default().data(&points).marker(Marker::Braille).graph_type(GraphType::Line);
    let chart = Chart::new(vec![line.light_green()]).block(boxed("Signal"));
    let axis = |end: f64| Axis::default().bounds([0.0, end]);
    frame.render_widget(chart.x_axis(axis(10.0)).y_axis(axis(1.0)), top);

    let bars = points.iter().step_by(2).map(|(_, y)| (y * 100.0) as u64);
    frame.render_widget(
        Sparkline::default().data(bars).block(boxed("Traffic")).style(Style::new().blue()),
        middle,
    );
    let gauge =
        Gauge::default().ratio(wave(0.0)).use_unicode(true).gauge_style(Style::new().magenta());
    frame.render_widget(gauge.block(boxed("Load")), bottom);
}

fn main() -> quadrille::Result<()> {
    let (mut fonts, mut chosen) =
        (fonts::Fonts::new(), ListState::default().with_selected(Some(0)));
    let style = TextStyle::new(15.0);
    let Ok(mut terminal) = Terminal::new(RatatuiBackend::new(&style));

    quadrille::run(Config::new().title("Dashboard").size(900, 540), move |canvas, app| {
        fonts.update(app);
        terminal.backend_mut().set_style(&style.font(&fonts.mono));
        terminal.backend_mut().fit(canvas.size());
        for event in terminal.backend_mut().events(app, Vec2::ZERO) {
            match event {
                Event::Key(key) if key.code == KeyCode::Down => chosen.select_next(),
                Event::Key(key) if key.code == KeyCode::Up => chosen.select_previous(),
                _ => {}
            }
        }
        let Ok(_) = terminal.draw(|frame| view(frame, &mut chosen, app.time()));
        terminal.backend().draw_on(canvas, Vec2::ZERO);
    })
}
