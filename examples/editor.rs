//! A code editor for 100,000 lines: syntax colours, selection, scrolling, and squiggles under slips.
//! Only the lines in view are laid out, anew in each frame, and it sleeps while nothing happens.
//!
//!     cargo run --release --example editor -- [FILE]
//!
//! With no file it makes one up. It never saves. Shift selects, Ctrl moves by words, and Ctrl+C, X
//! and V work as usual.

mod editor {
    pub mod document;
    pub mod syntax;
}

use editor::document::{Document, Place};
use editor::syntax;
use quadrille::prelude::*;
use quadrille::{Motion, SystemFont};

const MARGIN: f32 = 12.0;
const GUTTER: f32 = 80.0;

struct Editor {
    document: Document,
    style: TextStyle,
    /// How far the text has moved up and to the left.
    scroll: quadrille::glam::DVec2,
}

impl Editor {
    fn layout(&self, line: usize) -> TextLayout {
        TextLayout::from_spans(&syntax::spans(&self.document.lines[line]), &self.style)
    }

    fn line_height(&self) -> f64 {
        self.style.cell_size().y.into()
    }

    /// Where `motion` takes the caret. From the edge of a line it goes on to the next.
    fn moved(&self, motion: Motion) -> Place {
        let Place { line, byte } = self.document.caret;
        let moved = self.layout(line).move_caret(byte, motion).offset();
        match motion {
            _ if moved != byte => Place { line, byte: moved },
            Motion::Left | Motion::PreviousWord | Motion::PreviousCharacter if line > 0 => {
                Place { line: line - 1, byte: self.document.lines[line - 1].len() }
            }
            Motion::Right | Motion::NextWord | Motion::NextCharacter
                if line < self.document.last_line() =>
            {
                Place { line: line + 1, byte: 0 }
            }
            _ => self.document.caret,
        }
    }

    fn place_at(&self, line: f64, x: f32) -> Place {
        let line = (line as usize).min(self.document.last_line());
        Place { line, byte: self.layout(line).caret_at(vec2(x, 0.0)).offset() }
    }

    fn press(&mut self, key: Key, held: Modifiers, page: f64, app: &App) {
        let (is_shortcut, caret) = (held.contains(Modifiers::SHORTCUT), self.document.caret);
        let x = self.layout(caret.line).caret_rect(caret.byte).x;
        let down = |lines: f64| self.place_at(caret.line as f64 + lines, x);
        let to = match key {
            Key::Left => self.moved(if is_shortcut { Motion::PreviousWord } else { Motion::Left }),
            Key::Right => self.moved(if is_shortcut { Motion::NextWord } else { Motion::Right }),
            Key::Home if is_shortcut => Place::default(),
            Key::End if is_shortcut => self.place_at(f64::MAX, f32::MAX),
            Key::Home => self.moved(Motion::LineStart),
            Key::End => self.moved(Motion::LineEnd),
            Key::Up => down(-1.0),
            Key::Down => down(1.0),
            Key::PageUp => down(-page),
            Key::PageDown => down(page),
            Key::Enter => return self.document.insert("\n"),
            Key::Tab => return self.document.insert("    "),
            Key::Backspace => return self.document.erase(self.moved(Motion::PreviousCharacter)),
            Key::Delete => return self.document.erase(self.moved(Motion::NextCharacter)),
            Key::V if is_shortcut => {
                return self.document.insert(&app.clipboard().unwrap_or_default());
            }
            Key::C if is_shortcut => return app.set_clipboard(&self.document.selected()),
            Key::X if is_shortcut => {
                app.set_clipboard(&self.document.selected());
                return self.document.insert("");
            }
            _ => return,
        };
        self.document.go(to, held.contains(Modifiers::SHIFT));
    }

    /// `view` is the size of the area that shows the text, and `mouse` counts from its corner.
    fn update(&mut self, app: &App, view: Vec2, mouse: Vec2) {
        let (input, height, before) = (app.input(), self.line_height(), self.document.caret);
        for typed in input.typed() {
            match typed {
                Typed::Char(character) => self.document.insert(&character.to_string()),
                Typed::Key(key, held) => {
                    self.press(key, held, (f64::from(view.y) / height).floor(), app)
                }
                _ => {}
            }
        }
        if let Some(preedit) = input.preedit().filter(|_| input.pressed(Button::Left)) {
            self.document.insert(&preedit.text);
            app.end_preedit();
        }
        let point = mouse.as_dvec2() + self.scroll;
        if input.pressed(Button::Middle)
            && let Some(text) = app.primary_selection()
        {
            self.document.go(self.place_at(point.y / height, point.x as f32), false);
            self.document.insert(&text);
        } else if input.pressed(Button::Left) && input.click_count() == 2 {
            self.document.go(self.moved(Motion::NextWord), false);
            self.document.go(self.moved(Motion::PreviousWord), true);
        } else if input.click_count() == 1
            && (input.held(Button::Left) || input.pressed(Button::Left))
        {
            let selects =
                !input.pressed(Button::Left) || input.modifiers().contains(Modifiers::SHIFT);
            self.document.go(self.place_at(point.y / height, point.x as f32), selects);
        }
        if input.released(Button::Left) {
            let selected = Some(self.document.selected()).filter(|it| !it.is_empty());
            selected.map(|it| app.set_primary_selection(&it));
        }
        self.scroll += (input.wheel() * vec2(3.0, -3.0)).as_dvec2() * height;
        let Place { line, byte } = self.document.caret;
        if self.document.caret != before {
            let caret = self
                .layout(line)
                .caret_rect(byte)
                .top_left()
                .as_dvec2()
                .with_y(line as f64 * height);
            self.scroll = self.scroll.max(caret + height - view.as_dvec2()).min(caret);
        }
        self.scroll.y = self.scroll.y.min(self.document.last_line() as f64 * height);
        self.scroll = self.scroll.max(Default::default()).round();
    }

    fn frame(&mut self, canvas: &mut Canvas, app: &App) {
        let panel = Rect::from_top_left(Vec2::ZERO, canvas.size()).grow(-MARGIN);
        let view = Rect { x: panel.x + GUTTER, w: panel.w - GUTTER, ..panel };
        self.update(app, view.size(), app.input().mouse() - view.top_left());

        canvas.clear(Color::hex(0x0d0f13));
        let canvas = canvas.clip_rounded(panel, 10.0);
        canvas.draw_rect(panel, Color::hex(0x1a1d24));
        let (height, numbers) =
            (self.line_height(), self.style.color(Color::ansi(8)).anchor(Vec2::X));
        let first = (self.scroll.y / height) as usize;
        for line in
            (first..=self.document.last_line()).take((f64::from(view.h) / height) as usize + 2)
        {
            let y = view.y + (line as f64 * height - self.scroll.y) as f32;
            canvas.draw_text(&(line + 1).to_string(), vec2(view.x - MARGIN, y), &numbers);

            let (text, layout) = (canvas.clip(view), self.layout(line));
            let at = vec2(view.x - self.scroll.x as f32, y);
            let selected = self.document.selection_in(line);
            text.draw_layout(&layout.highlight(selected, Color::hex(0x2c4468)), at);
            if line == self.document.caret.line && app.has_focus() {
                let caret = layout.caret_rect(self.document.caret.byte).translate(at);
                app.request_text_input(caret);
                if let Some(preedit) = app.input().preedit() {
                    let style = self.style.underline(true).background(Color::hex(0x2c4468));
                    let layout = TextLayout::new(&preedit.text, &style);
                    let selected =
                        layout.highlight(preedit.selection.clone(), Color::hex(0x4a6fa8));
                    text.draw_layout(&selected, caret.top_left());
                }
                text.draw_rect(Rect { w: 2.0, ..caret }, Color::GOLD);
            }
        }
    }
}

fn main() -> quadrille::Result<()> {
    let text = match std::env::args_os().nth(1) {
        Some(path) => std::fs::read_to_string(&path)
            .map_err(|error| quadrille::Error::other(format!("{}: {error}", path.display())))?,
        None => syntax::sample(100_000),
    };
    let font = Font::system("Fira Code").or_else(|_| Font::system(SystemFont::monospace()))?;
    let style = TextStyle::new(15.0).font(&font.system_fallback().hinted(true)).line_height(1.4);
    let mut editor = Editor { document: Document::new(&text), style, scroll: Default::default() };
    let config = Config::new().title("Editor").size(900, 540).on_demand(true);
    quadrille::run(config, move |canvas, app| editor.frame(canvas, app))
}

#[test]
fn a_selection_across_lines_is_typed_over_at_the_end_of_a_long_file() -> quadrille::Result<()> {
    let document = Document::new(&("line\n".repeat(99_998) + "self.items\nlast"));
    let mut editor = Editor { document, style: TextStyle::new(16.0), scroll: Default::default() };
    let mut window = Headless::new(Config::new().size(320, 200))?;
    window.input().press(Key::LeftControl).tap(Key::End).press(Key::LeftShift);
    window.input().tap(Key::Left).tap(Key::Left).tap(Key::Left);
    window.input().release(Key::LeftControl).release(Key::LeftShift).type_text("len");
    window.step(|canvas, app| editor.frame(canvas, app))?;
    assert_eq!(editor.document.lines[99_997..], ["line", "self.len"]);
    assert!(editor.scroll.y > 99_980.0 * editor.line_height() && window.stats().instances < 200);
    Ok(())
}
