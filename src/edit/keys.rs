//! What the keys do to an editor, on a Mac and elsewhere.

use glam::vec2;

use super::history::EditKind;
use super::view::Found;
use super::{LayOut, Place, TextEditor};
use crate::app::{App, Input, Key, Modifiers, Typed};
use crate::text::{Motion, TextLayout};

/// Where a key moves the caret. `true` means right, down or forwards.
#[derive(Clone, Copy)]
enum Goal {
    Motion(Motion),
    /// One word to the left or right on the screen, whatever the paragraph's direction.
    Word(bool),
    Line(bool),
    Page(bool),
    ParagraphEdge(bool),
    /// The edge of the paragraph, or across the line feed if the caret is already there.
    Paragraph(bool),
    TextEdge(bool),
}

#[derive(Clone, Copy)]
enum Command {
    Move(Goal),
    Erase(Goal),
    SelectAll,
    Copy,
    Cut,
    Paste,
    Undo,
    Redo,
    Enter,
    Tab,
}

/// The one modifier that is held besides Shift.
#[derive(Clone, Copy, PartialEq)]
enum Chord {
    Plain,
    /// Control, on anything but a Mac.
    Control,
    MacCommand,
    MacOption,
    MacControl,
}

fn chord(held: Modifiers, input: &Input) -> Option<Chord> {
    let is_mac = input.is_mac();
    let down = [Modifiers::CONTROL, Modifiers::ALT, Modifiers::SUPER].map(|it| held.contains(it));
    Some(match down {
        [false, false, false] => Chord::Plain,
        [true, false, false] | [false, false, true]
            if is_mac && held.contains(input.command_key()) =>
        {
            Chord::MacCommand
        }
        [true, false, false] if is_mac => Chord::MacControl,
        [true, false, false] => Chord::Control,
        [false, true, false] if is_mac => Chord::MacOption,
        _ => return None,
    })
}

fn command(key: Key, held: Modifiers, input: &Input) -> Option<Command> {
    use Chord::*;
    use Command::*;
    let (has_shift, is_mac) = (held.contains(Modifiers::SHIFT), input.is_mac());
    let is_onward =
        matches!(key, Key::Right | Key::Down | Key::End | Key::PageDown | Key::N | Key::E);
    Some(match (chord(held, input)?, key) {
        (Control | MacCommand, Key::A) => SelectAll,
        (Control | MacCommand, Key::C) | (Control, Key::Insert) => Copy,
        (Control | MacCommand, Key::X) => Cut,
        (Control | MacCommand, Key::V) => Paste,
        (Plain, Key::Delete) if has_shift && !is_mac => Cut,
        (Plain, Key::Insert) if has_shift => Paste,
        (Control | MacCommand, Key::Z) if !has_shift => Undo,
        (Control | MacCommand, Key::Z) | (Control, Key::Y) => Redo,
        (Plain, Key::Enter | Key::NumpadEnter) => Enter,
        (Plain, Key::Tab) if !has_shift => Tab,

        (Plain, Key::Left) | (MacControl, Key::B) => Move(Goal::Motion(Motion::Left)),
        (Plain, Key::Right) | (MacControl, Key::F) => Move(Goal::Motion(Motion::Right)),
        (Control | MacOption, Key::Left | Key::Right) => Move(Goal::Word(is_onward)),
        (Plain, Key::Up | Key::Down) | (MacControl, Key::P | Key::N) => Move(Goal::Line(is_onward)),
        (Plain, Key::PageUp | Key::PageDown) => Move(Goal::Page(is_onward)),
        (Control | MacOption, Key::Up | Key::Down) => Move(Goal::Paragraph(is_onward)),
        (MacControl, Key::A | Key::E) => Move(Goal::ParagraphEdge(is_onward)),
        (Plain, Key::Home | Key::End) if is_mac => Move(Goal::TextEdge(is_onward)),
        (Control, Key::Home | Key::End) | (MacCommand, Key::Up | Key::Down) => {
            Move(Goal::TextEdge(is_onward))
        }
        (Plain, Key::Home) | (MacCommand, Key::Left) => Move(Goal::Motion(Motion::LineStart)),
        (Plain, Key::End) | (MacCommand, Key::Right) => Move(Goal::Motion(Motion::LineEnd)),

        (Plain, Key::Backspace) | (MacControl, Key::H) => {
            Erase(Goal::Motion(Motion::PreviousCharacter))
        }
        (Plain, Key::Delete) | (MacControl, Key::D) => Erase(Goal::Motion(Motion::NextCharacter)),
        (Control | MacOption, Key::Backspace) => Erase(Goal::Motion(Motion::PreviousWord)),
        (Control | MacOption, Key::Delete) => Erase(Goal::Motion(Motion::NextWord)),
        (MacCommand, Key::Backspace) => Erase(Goal::Motion(Motion::LineStart)),
        (MacControl, Key::K) => Erase(Goal::Paragraph(true)),
        _ => return None,
    })
}

impl TextEditor {
    /// Handles the queued keystrokes, up to an Enter that submits. Returns whether there was such an Enter.
    pub(super) fn take_keys(&mut self, app: &App, lay_out: LayOut) -> bool {
        while let Some(typed) = self.waiting.pop_front() {
            let (command, has_shift) = match typed {
                Typed::Char(character) => {
                    self.type_text(character.encode_utf8(&mut [0; 4]));
                    continue;
                }
                Typed::Key(key, held) => {
                    (command(key, held, app.input()), held.contains(Modifiers::SHIFT))
                }
            };
            let selection = self.selection();
            match command {
                Some(Command::Move(goal)) => self.move_caret(goal, has_shift, lay_out),
                Some(Command::Erase(goal)) if selection.is_empty() => {
                    let to = self.reach(goal, lay_out).offset();
                    self.replace(
                        to.min(selection.start)..to.max(selection.end),
                        "",
                        EditKind::Erasing,
                    );
                }
                Some(Command::Erase(_)) => self.insert(""),
                Some(Command::SelectAll) => self.select(0..usize::MAX),
                Some(Command::Copy) if !selection.is_empty() => {
                    app.set_clipboard(&self.text[selection])
                }
                Some(Command::Cut) if !selection.is_empty() => {
                    app.set_clipboard(&self.text[selection]);
                    self.insert("");
                }
                Some(Command::Paste) => self.paste(app.clipboard()),
                Some(Command::Undo) => _ = self.undo(),
                Some(Command::Redo) => _ = self.redo(),
                Some(Command::Enter)
                    if self.enter_breaks_line || self.is_multiline && has_shift =>
                {
                    self.type_text("\n")
                }
                Some(Command::Enter) => return true,
                Some(Command::Tab) if self.enter_breaks_line => self.type_text("\t"),
                _ => {}
            }
        }
        false
    }

    pub(super) fn paste(&mut self, text: Option<String>) {
        let is_junk = |it: char| it.is_control() && !it.is_whitespace();
        text.into_iter().for_each(|text| self.insert(&text.replace(is_junk, "")));
    }

    fn type_text(&mut self, text: &str) {
        self.replace(self.selection(), text, EditKind::Typing);
    }

    fn move_caret(&mut self, goal: Goal, selects: bool, lay_out: LayOut) {
        let (selection, layout) = (self.selection(), self.shown(self.caret.paragraph, lay_out));
        let column = self.column.unwrap_or(layout.caret_rect(self.caret.caret).x);
        let to = match goal {
            // Left or Right without Shift collapses a selection to that side.
            Goal::Motion(motion @ (Motion::Left | Motion::Right))
                if !selects && !selection.is_empty() =>
            {
                let is_onward = (motion == Motion::Right) != is_right_to_left(&layout);
                self.place(if is_onward { selection.end } else { selection.start })
            }
            _ => self.reach(goal, lay_out),
        };
        self.set_caret(to, selects);
        self.column = matches!(goal, Goal::Line(_) | Goal::Page(_)).then_some(column);
        if let Goal::Page(is_down) = goal {
            let y = self.view.scroll.y + if is_down { self.view.area.h } else { -self.view.area.h };
            let top = self.find(self.view.top, y, lay_out);
            self.scroll_to(top.bytes.start, top.y);
        }
    }

    fn reach(&self, goal: Goal, lay_out: LayOut) -> Place {
        let (Place { paragraph, caret }, offset) = (self.caret, self.caret.offset());
        let (layout, end) = (self.shown(paragraph, lay_out), self.paragraph(paragraph).end);
        let (rect, is_rtl) = (layout.caret_rect(caret), is_right_to_left(&layout));
        let at_height = |y| match self.find(paragraph, y, lay_out) {
            Found { y: ..0.0, .. } => Place::default(),
            Found { layout, y, .. } if y >= layout.size().y => self.place(self.text.len()),
            Found { bytes, layout, y } => {
                let caret = layout.caret_at(vec2(self.column.unwrap_or(rect.x), y));
                Place { paragraph: bytes.start, caret }
            }
        };
        // From the edge of a paragraph the caret goes on into the next.
        let beyond = |is_onward| match is_onward {
            true => self.place((end + 1).min(self.text.len())),
            false => self.place(paragraph.saturating_sub(1)),
        };
        // Arrows cross paragraphs in the first one's direction, so mixed directions cannot trap the caret.
        let across = |is_right: bool| {
            let reads_that_way = |start| is_right != is_right_to_left(&self.shown(start, lay_out));
            let next = beyond(reads_that_way(0)).paragraph;
            match (next == paragraph, reads_that_way(next)) {
                (true, _) => self.caret,
                (false, true) => self.place(next),
                (false, false) => self.place(self.paragraph(next).end),
            }
        };
        match goal {
            Goal::Word(is_right) if offset == if is_right != is_rtl { end } else { paragraph } => {
                across(is_right)
            }
            Goal::Motion(motion) => {
                let mut moved = Place { paragraph, caret: layout.move_caret(caret, motion) };
                // The end of a line that wraps and the start of the next are one place in the text.
                if moved.offset() == offset && layout.caret_rect(moved.caret).y != rect.y {
                    moved.caret = layout.move_caret(moved.caret, motion);
                }
                let is_stuck = moved.offset() == offset && layout.caret_rect(moved.caret) == rect;
                match motion {
                    Motion::Left | Motion::Right if is_stuck => across(motion == Motion::Right),
                    Motion::PreviousCharacter | Motion::PreviousWord if offset == paragraph => {
                        beyond(false)
                    }
                    Motion::NextCharacter | Motion::NextWord if offset == end => beyond(true),
                    _ => moved,
                }
            }
            Goal::Word(is_right) if is_right != is_rtl => {
                self.reach(Goal::Motion(Motion::NextWord), lay_out)
            }
            Goal::Word(_) => self.reach(Goal::Motion(Motion::PreviousWord), lay_out),
            Goal::Line(true) => at_height(rect.bottom() + 0.01 * rect.h),
            Goal::Line(false) => at_height(rect.y - 0.01 * rect.h),
            Goal::Page(true) => at_height(rect.center().y + self.view.area.h),
            Goal::Page(false) => at_height(rect.center().y - self.view.area.h),
            Goal::Paragraph(is_onward) if offset == if is_onward { end } else { paragraph } => {
                beyond(is_onward)
            }
            Goal::Paragraph(is_onward) | Goal::ParagraphEdge(is_onward) => {
                self.place(if is_onward { end } else { paragraph })
            }
            Goal::TextEdge(is_onward) => self.place(if is_onward { self.text.len() } else { 0 }),
        }
    }
}

fn is_right_to_left(layout: &TextLayout) -> bool {
    layout.line(0).is_some_and(|line| line.is_right_to_left)
}
