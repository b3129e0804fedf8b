//! A chat with a robot that counts: a text field that grows, and SVG icons. Enter sends, and Shift+Enter
//! breaks a line.
//!
//!     cargo run --release --features svg --example chat

use quadrille::prelude::*;

const INK: Color = Color::hex(0xe8ecf4);
const PANEL: Color = Color::hex(0x252b38);
const ACCENT: Color = Color::hex(0x3b6fe0);

struct Chat {
    /// Each with whether the user wrote it.
    messages: Vec<(String, bool)>,
    field: TextEditor,
    style: TextStyle,
    send: Picture,
    seen: Picture,
    robot: Picture,
}

impl Chat {
    fn new() -> quadrille::Result<Self> {
        let font = Font::default();
        #[cfg(feature = "system-fonts")]
        let font = font.system_fallback();
        let mut chat = Self {
            messages: vec![("Hello! Write something, and I will count its words.".into(), false)],
            field: TextEditor::multiline("").enter_submits(true),
            style: TextStyle::new(16.0).font(&font).color(INK),
            send: Picture::from_bytes(include_bytes!("chat/send.svg"))?,
            seen: Picture::from_bytes(include_bytes!("chat/seen.svg"))?,
            robot: Picture::from_bytes(include_bytes!("chat/robot.svg"))?,
        };
        chat.field.set_text("Are these icons sharp at any size?");
        chat.submit();
        Ok(chat)
    }

    fn submit(&mut self) {
        let words = self.field.text().split_whitespace().count();
        if words > 0 {
            self.messages.push((self.field.text().trim().into(), true));
            self.messages.push((format!("I make that {words}."), false));
        }
        self.field.set_text("");
    }

    fn frame(&mut self, canvas: &mut Canvas, app: &App) {
        let (size, input) = (canvas.size(), app.input());
        let written = TextLayout::new(self.field.text(), &self.style.wrap(size.x - 90.0));
        let height = written.size().y.ceil().min(120.0);
        let area = Rect::new(24.0, size.y - 22.0 - height, size.x - 88.0, height);
        let button = Rect::new(size.x - 40.0, size.y - 45.0, 24.0, 24.0);
        self.field.set_focus(true);
        if self.field.update(app, area, &self.style).submitted
            || input.taps().any(|it| button.contains(it))
        {
            self.submit();
            app.request_frame();
        }

        canvas.clear(Color::hex(0x151922));
        self.draw_messages(canvas, area.y - 22.0);
        canvas.draw_rect(area.grow(10.0), Paint::fill(PANEL).radius(12.0));
        let (field, inside) = (&self.field, canvas.clip(area));
        field.selection_rects().iter().for_each(|it| inside.draw_rect(*it, ACCENT));
        field.paragraphs().iter().for_each(|it| inside.draw_layout(&it.layout, it.position));
        field
            .preedit_underlines()
            .iter()
            .chain(&field.caret_rect())
            .for_each(|it| inside.draw_rect(*it, INK));
        let is_hovered = input.hover().is_some_and(|it| button.contains(it));
        canvas.draw_picture_in(
            &self.send.current_color(if is_hovered { INK } else { ACCENT }),
            button,
        );
    }

    /// From the last one up.
    fn draw_messages(&self, canvas: &mut Canvas, mut bottom: f32) {
        let width = canvas.size().x;
        for (text, is_own) in self.messages.iter().rev() {
            let layout = TextLayout::new(text, &self.style.wrap(width * 0.6));
            let size = layout.size().ceil() + vec2(24.0, 16.0);
            let left = if *is_own { width - 36.0 - size.x } else { 54.0 };
            let bubble = Rect::from_top_left(vec2(left, bottom - size.y), size);
            canvas
                .draw_rect(bubble, Paint::fill(if *is_own { ACCENT } else { PANEL }).radius(14.0));
            canvas.draw_layout(&layout, bubble.top_left() + vec2(12.0, 8.0));
            match is_own {
                true => canvas.draw_picture_in(
                    &self.seen.current_color(INK),
                    Rect::new(width - 30.0, bottom - 18.0, 16.0, 16.0),
                ),
                false => {
                    canvas.draw_picture_in(&self.robot, Rect::new(14.0, bottom - 32.0, 32.0, 32.0))
                }
            }
            bottom = bubble.y - 10.0;
            if bottom < 0.0 {
                break;
            }
        }
    }
}

fn main() -> quadrille::Result<()> {
    let mut chat = Chat::new()?;
    let config = Config::new().title("Chat").size(480, 288).on_demand(true);
    quadrille::run(config, move |canvas, app| chat.frame(canvas, app))
}

#[test]
fn a_message_of_two_lines_is_sent_and_answered() -> quadrille::Result<()> {
    let (mut chat, mut window) = (Chat::new()?, Headless::new(Config::new())?);
    window.input().type_text("one two").press(Key::LeftShift).tap(Key::Enter);
    window.input().release(Key::LeftShift).type_text("three\n");
    window.step(|canvas, app| chat.frame(canvas, app))?;
    assert_eq!(
        chat.messages[3..],
        [("one two\nthree".into(), true), ("I make that 3.".into(), false)]
    );
    Ok(())
}
