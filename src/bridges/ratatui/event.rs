//! Keys and the mouse under the names that crossterm's `event` module has for them, so that a program's
//! `match` carries over. They come from [`RatatuiBackend::events`].

use glam::Vec2;

use super::RatatuiBackend;
use crate::app::{App, Button, Input, Key, Modifiers, Typed};

/// Something that the user did.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Event {
    /// A key went down, or repeated.
    Key(KeyEvent),
    /// The mouse did something over the screen, or during a drag that began there.
    Mouse(MouseEvent),
    /// Text was pasted with Ctrl+Shift+V, Command+V or Shift+Insert.
    Paste(String),
    /// The screen was resized to this many columns and rows.
    Resize(u16, u16),
    /// The window gained the keyboard focus.
    FocusGained,
    /// The window lost the keyboard focus.
    FocusLost,
}

impl Event {
    /// The key event, or `None` for any other event.
    pub fn as_key_event(&self) -> Option<KeyEvent> {
        if let Self::Key(key) = self { Some(*key) } else { None }
    }

    /// The key press, or `None` for any other event. Every key event is a press.
    pub fn as_key_press_event(&self) -> Option<KeyEvent> {
        self.as_key_event()
    }

    /// The mouse event, or `None` for any other event.
    pub fn as_mouse_event(&self) -> Option<MouseEvent> {
        if let Self::Mouse(mouse) = self { Some(*mouse) } else { None }
    }
}

/// A keystroke.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct KeyEvent {
    /// The character or key that was typed.
    pub code: KeyCode,
    /// The modifiers. Among typed characters, only capital letters have Shift.
    pub modifiers: KeyModifiers,
    /// Always a press, as in most terminals.
    pub kind: KeyEventKind,
}

impl KeyEvent {
    /// Creates a key press event.
    pub const fn new(code: KeyCode, modifiers: KeyModifiers) -> Self {
        Self { code, modifiers, kind: KeyEventKind::Press }
    }

    /// Whether the event is a press, which is true of every event from the backend.
    pub fn is_press(&self) -> bool {
        self.kind == KeyEventKind::Press
    }
}

/// What a key did. Only presses arrive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum KeyEventKind {
    Press,
    Repeat,
    Release,
}

/// A character, or a key that types none. `BackTab` is Shift+Tab.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum KeyCode {
    Char(char),
    F(u8),
    Backspace,
    Enter,
    Left,
    Right,
    Up,
    Down,
    Home,
    End,
    PageUp,
    PageDown,
    Tab,
    BackTab,
    Delete,
    Insert,
    Esc,
}

/// The modifiers of an event.
pub type KeyModifiers = Modifiers;

/// What the mouse did, and in which cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct MouseEvent {
    pub kind: MouseEventKind,
    pub column: u16,
    pub row: u16,
    pub modifiers: KeyModifiers,
}

/// A kind of mouse event. A move is reported on entering another cell, and a scroll for each wheel notch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum MouseEventKind {
    Down(MouseButton),
    Up(MouseButton),
    Drag(MouseButton),
    Moved,
    ScrollDown,
    ScrollUp,
    ScrollLeft,
    ScrollRight,
}

/// A button of the mouse. Only the left, the right and the middle one arrive.
pub type MouseButton = Button;

/// The input state from earlier frames that is needed to generate events.
#[derive(Clone, Debug, Default)]
pub(super) struct Seen {
    size: Option<[u16; 2]>,
    is_unfocused: bool,
    cell: Option<[u16; 2]>,
    /// The buttons that went down over the screen.
    held: Vec<Button>,
    /// The fraction of a wheel notch that has produced no event yet.
    wheel: Vec2,
}

impl RatatuiBackend {
    /// This frame's input events, for a screen that is drawn at `top_left`. Call it once in each frame, after
    /// [`fit`](Self::fit). It also turns the user's input method on while the cursor shows.
    pub fn events(&mut self, app: &App, top_left: Vec2) -> Vec<Event> {
        let (size, mut events) = ([self.size.width, self.size.height], Vec::new());
        if self.seen.size.replace(size).is_some_and(|last| last != size) {
            events.push(Event::Resize(size[0], size[1]));
        }
        if std::mem::replace(&mut self.seen.is_unfocused, !app.has_focus()) == app.has_focus() {
            events.push(if app.has_focus() { Event::FocusGained } else { Event::FocusLost });
        }
        self.add_mouse(app.input(), top_left, &mut events);
        events.extend(app.input().typed().filter_map(|typed| keystroke(typed, app)));
        self.cursor_cell(top_left).into_iter().for_each(|it| app.request_text_input(it));
        events
    }

    fn add_mouse(&mut self, input: &Input, top_left: Vec2, events: &mut Vec<Event>) {
        use MouseEventKind::*;
        let is_over = self.position_at(input.mouse() - top_left).is_some();
        let place = (input.mouse() - top_left) / self.style.cell_size();
        let column = (place.x as u16).min(self.size.width - 1);
        let row = (place.y as u16).min(self.size.height - 1);
        let modifiers = input.modifiers();
        let mut add = |kind| events.push(Event::Mouse(MouseEvent { kind, column, row, modifiers }));

        let seen = &mut self.seen;
        let cell =
            (is_over && input.hover().is_some() || !seen.held.is_empty()).then_some([column, row]);
        if std::mem::replace(&mut seen.cell, cell) != cell && cell.is_some() {
            add(seen.held.first().map_or(Moved, |button| Drag(*button)));
        }
        for button in [Button::Left, Button::Right, Button::Middle] {
            if input.released(button) && seen.held.contains(&button) {
                seen.held.retain(|it| *it != button);
                add(Up(button));
            }
            if input.pressed(button) && is_over {
                add(Down(button));
                if input.held(button) { seen.held.push(button) } else { add(Up(button)) }
            }
        }
        seen.wheel = if is_over { seen.wheel + input.wheel() } else { Vec2::ZERO };
        let notches = seen.wheel.trunc();
        seen.wheel -= notches;
        let ways = [
            (ScrollUp, notches.y),
            (ScrollDown, -notches.y),
            (ScrollRight, notches.x),
            (ScrollLeft, -notches.x),
        ];
        ways.into_iter().for_each(|(kind, count)| (0..count as u8).for_each(|_| add(kind)));
    }
}

fn keystroke(typed: Typed, app: &App) -> Option<Event> {
    let press = |code, held| Some(Event::Key(KeyEvent::new(code, held)));
    let (key, held) = match typed {
        Typed::Char(it) if it.is_uppercase() => return press(KeyCode::Char(it), Modifiers::SHIFT),
        Typed::Char(it) => return press(KeyCode::Char(it), Modifiers::NONE),
        Typed::Key(key, held) => (key, held),
    };
    let (is_mac, has_shift) = (app.input().is_mac(), held.contains(Modifiers::SHIFT));
    let paste =
        if is_mac { app.input().command_key() } else { Modifiers::CONTROL | Modifiers::SHIFT };
    if (key, held) == (Key::V, paste) || (key, held) == (Key::Insert, Modifiers::SHIFT) {
        return app.clipboard().map(Event::Paste);
    }
    let code = match key {
        Key::Backspace => KeyCode::Backspace,
        Key::Enter | Key::NumpadEnter => KeyCode::Enter,
        Key::Left => KeyCode::Left,
        Key::Right => KeyCode::Right,
        Key::Up => KeyCode::Up,
        Key::Down => KeyCode::Down,
        Key::Home => KeyCode::Home,
        Key::End => KeyCode::End,
        Key::PageUp => KeyCode::PageUp,
        Key::PageDown => KeyCode::PageDown,
        Key::Tab if has_shift => KeyCode::BackTab,
        Key::Tab => KeyCode::Tab,
        Key::Delete => KeyCode::Delete,
        Key::Insert => KeyCode::Insert,
        Key::Escape => KeyCode::Esc,
        _ if (Key::F1 as u8..=Key::F12 as u8).contains(&(key as u8)) => {
            KeyCode::F(key as u8 - Key::F1 as u8 + 1)
        }
        // Any other key has already arrived as a character, unless it is part of a shortcut.
        _ if !held.is_shortcut(is_mac) => return None,
        Key::Space => KeyCode::Char(' '),
        _ if has_shift => KeyCode::Char(key.us_character()?.to_ascii_uppercase()),
        _ => KeyCode::Char(key.us_character()?),
    };
    press(code, held)
}
