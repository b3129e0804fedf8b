//! A terminal: your shell on a pty, parsed by the `vt100` crate and drawn as cells. It sleeps while
//! nothing happens. Ctrl+Shift+V pastes, and the wheel scrolls back.
//!
//!     cargo run --release --example terminal -- [PROGRAM [ARGUMENT]...]

#[cfg(unix)]
mod terminal {
    pub mod keys;
    pub mod screen;
    pub mod shell;
}

#[cfg(unix)]
fn main() -> quadrille::Result<()> {
    use quadrille::prelude::*;
    use terminal::{keys, screen, shell::Shell};

    let font = Font::system(quadrille::SystemFont::monospace())?.system_fallback().hinted(true);
    let style = TextStyle::new(15.0).font(&font).cell_ligatures(true);
    let (mut shell, mut cells) = (Shell::start(std::env::args().skip(1))?, Vec::new());

    let config = Config::new().title("Terminal").size(900, 540).on_demand(true);
    quadrille::run(config.debugger_key(keys::DEBUGGER_KEY), move |canvas, app| {
        shell.resize(canvas.size() / style.cell_size())?;
        let typed = keys::bytes(shell.parser().screen(), app);
        shell.send(typed.as_bytes())?;
        if !shell.is_running(app) {
            app.quit();
        }
        let mut parser = shell.parser();
        let back = parser.screen().scrollback() as f32 + 3.0 * app.input().wheel().y;
        parser.screen_mut().set_scrollback(back.round() as usize);
        screen::draw(canvas, parser.screen(), &style, &mut cells);

        let ((row, column), cell) = (parser.screen().cursor_position(), style.cell_size());
        let caret = Rect::from_top_left(vec2(column.into(), row.into()) * cell, cell);
        app.request_text_input(caret);
        if let Some(preedit) = app.input().preedit() {
            canvas.draw_text(
                &preedit.text,
                caret.top_left(),
                &style.underline(true).background(Color::BLACK),
            );
        }
        Ok(())
    })
}

#[cfg(not(unix))]
fn main() {
    eprintln!("This example needs a Unix pty.");
}
