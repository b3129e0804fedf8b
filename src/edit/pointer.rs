//! What the pointer does to an editor: clicks, drags and the wheel.

use std::ops::Range;

use glam::{Vec2, vec2};

use super::view::Found;
use super::{LayOut, Place, TextEditor};
use crate::app::{App, Button, Cursor, Modifiers};
use crate::text::Motion;

/// A drag outside the area scrolls each second by this many times the pointer's distance from the area.
const DRAG_SPEED: f32 = 12.0;

#[derive(Clone, Debug)]
pub(super) struct Drag {
    /// The click count: one selects by characters, two by words, and more by paragraphs.
    clicks: u32,
    /// The range that the initial press selected, which stays selected during the drag.
    first: Range<usize>,
}

impl TextEditor {
    pub(super) fn follow_pointer(&mut self, app: &App, lay_out: LayOut) {
        let (input, area) = (app.input(), self.view.area);
        let (mouse, is_inside) = (input.mouse(), area.contains(input.mouse()));
        let was_inside = std::mem::replace(&mut self.is_hovered, is_inside);
        if is_inside {
            self.view.scroll += input.wheel_pixels() * vec2(1.0, -1.0);
            app.set_cursor(Cursor::Text);
        } else if was_inside && app.cursor() == Cursor::Text {
            // An editor that the pointer has moved to sets the I-beam again in the next frame.
            app.set_cursor(Cursor::Arrow);
            app.request_frame();
        }
        if input.pressed(Button::Middle)
            && is_inside
            && let Some(text) = app.primary_selection()
        {
            self.set_caret(self.hit(mouse, 1, lay_out).0, false);
            self.paste(Some(text));
            self.has_focus = true;
        }
        if input.pressed(Button::Left) {
            let extends = input.modifiers().contains(Modifiers::SHIFT);
            let clicks = if extends { 1 } else { input.click_count() };
            let first = || {
                if extends { self.anchor..self.anchor } else { self.hit(mouse, clicks, lay_out).1 }
            };
            (self.drag, self.has_focus) =
                (is_inside.then(|| Drag { clicks, first: first() }), is_inside);
        }

        let Some(Drag { clicks, first }) = self.drag.clone() else { return };
        let nearest = mouse.min(area.bottom_right()).max(area.top_left());
        if mouse != nearest {
            self.view.scroll += (mouse - nearest) * DRAG_SPEED * app.dt();
            app.request_frame();
        }
        let (place, unit) = self.hit(nearest, clicks, lay_out);
        let (anchor, caret) = match unit.start < first.start {
            true => (first.end, unit.start),
            false => (first.start, unit.end),
        };
        self.anchor = anchor;
        self.set_caret(if caret == place.offset() { place } else { self.place(caret) }, true);
        // Scrolling to the caret would move text under a resting pointer, and extend the selection endlessly.
        self.view.follows_caret = false;
        if !input.held(Button::Left) {
            self.drag = None;
            if anchor != caret {
                _ = app.set_primary_selection(&self.text[self.selection()]);
            }
        }
    }

    /// The caret nearest to a `point` of the window, and what so many `clicks` select there.
    fn hit(&self, point: Vec2, clicks: u32, lay_out: LayOut) -> (Place, Range<usize>) {
        let point = point - self.view.area.top_left() + self.view.scroll;
        let Found { bytes, layout, y } = self.find(self.view.top, point.y, lay_out);
        let caret = layout.caret_at(vec2(point.x, y));
        let own = match clicks {
            ..=1 => caret.offset()..caret.offset(),
            2 => {
                // A double click on or next to a word selects the word, and elsewhere one character.
                let Vec2 { x, y } = layout.caret_rect(caret).center();
                let word = [point.x, x + 0.5, x - 0.5]
                    .into_iter()
                    .find_map(|x| layout.word_at(vec2(x, y)));
                word.unwrap_or_else(|| {
                    caret.offset()..layout.move_caret(caret, Motion::NextCharacter).offset()
                })
            }
            _ => 0..(bytes.len() + 1).min(self.text.len() - bytes.start),
        };
        (Place { paragraph: bytes.start, caret }, bytes.start + own.start..bytes.start + own.end)
    }
}
