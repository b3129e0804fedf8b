//! A code editor for 100,000 lines: syntax colours, selection, undo, and squiggles under slips.
//! Only the lines in view are laid out, and it sleeps while nothing happens.
//!
//!     cargo run --release --example editor -- [FILE]
//!
//! With no file it makes one up. It never saves.

#[path = "editor/syntax.rs"]
mod syntax;

use quadrille::SystemFont;
use quadrille::prelude::*;

const MARGIN: f32 = 12.0;
const GUTTER: f32 = 80.0;

fn frame(editor: &mut TextEditor, style: &TextStyle, canvas: &mut Canvas, app: &App) {
    let panel = Rect::from_top_left(Vec2::ZERO, canvas.size()).grow(-MARGIN);
    let view = Rect { x: panel.x + GUTTER, w: panel.w - GUTTER, ..panel };
    editor.set_focus(true);
    editor.update_styled(app, view, |line| TextLayout::from_spans(&syntax::spans(line), style));

    canvas.clear(Color::hex(0x0d0f13));
    let canvas = canvas.clip_rounded(panel, 10.0);
    canvas.draw_rect(panel, Color::hex(0x1a1d24));
    let numbers = style.color(Color::ansi(8)).anchor(Vec2::X);
    for line in editor.paragraphs() {
        canvas.draw_text(
            &(line.index + 1).to_string(),
            line.position.with_x(view.x - MARGIN),
            &numbers,
        );
    }
    let text = canvas.clip(view);
    editor.selection_rects().iter().for_each(|it| text.draw_rect(*it, Color::hex(0x2c4468)));
    editor.paragraphs().iter().for_each(|it| text.draw_layout(&it.layout, it.position));
    editor.preedit_underlines().iter().for_each(|it| text.draw_rect(*it, Color::WHITE));
    editor
        .caret_rect()
        .into_iter()
        .for_each(|it| text.draw_rect(Rect { w: 2.0, ..it }, Color::GOLD));
}

fn main() -> quadrille::Result<()> {
    let text = match std::env::args_os().nth(1) {
        Some(path) => std::fs::read_to_string(&path)
            .map_err(|error| quadrille::Error::other(format!("{}: {error}", path.display())))?,
        None => syntax::sample(100_000),
    };
    let font = Font::system("Fira Code").or_else(|_| Font::system(SystemFont::monospace()))?;
    let style = TextStyle::new(15.0).font(&font.system_fallback().hinted(true)).line_height(1.4);
    let mut editor = TextEditor::multiline(&text);
    let config = Config::new().title("Editor").size(900, 540).on_demand(true);
    quadrille::run(config, move |canvas, app| frame(&mut editor, &style, canvas, app))
}

#[test]
fn a_selection_across_lines_is_typed_over_at_the_end_of_a_long_file() -> quadrille::Result<()> {
    let mut editor = TextEditor::multiline(&("line\n".repeat(99_998) + "self.items\nlast"));
    let mut window = Headless::new(Config::new().size(320, 200))?;
    window.input().set_mac(false).press(Key::LeftControl).tap(Key::End).press(Key::LeftShift);
    window.input().tap(Key::Left).tap(Key::Left).tap(Key::Left);
    window.input().release(Key::LeftControl).release(Key::LeftShift).type_text("len");
    window.step(|canvas, app| frame(&mut editor, &TextStyle::new(16.0), canvas, app))?;
    assert!(editor.text().ends_with("\nline\nself.len"));
    assert_eq!(editor.paragraphs().last().map(|it| it.index), Some(99_998));
    assert!(window.stats().instances < 200);
    Ok(())
}
