//! The events that miniquad does not give, on their way from the system to the window.

use std::sync::Mutex;

use crate::app::{Button, DroppedFile, Key, Modifiers, Preedit};
use crate::sync;

/// No platform sends all of them.
#[allow(dead_code)]
pub enum Event {
    /// The key at this place goes down, or repeats.
    KeyDown(Key, Modifiers),
    /// It goes down as part of a composed character, and so is no keystroke.
    ComposingKey(Key),
    /// It was down before the window had the focus.
    KeyHeld(Key),
    KeyUp(Key),
    Char(char, Modifiers),
    Preedit(Option<Preedit>),
    /// What the layout has at this place.
    Label(Key, char),
    /// Whether it is down.
    Button(Button, bool),
    Focus(bool),
    /// The user has left fullscreen, or the system has refused it.
    LeftFullscreen,
    Dropped(DroppedFile),
    /// With the system's number for the gamepad.
    #[cfg(feature = "gamepad")]
    Pad(usize, crate::app::gamepad::PadChange),
    /// The window has lost its picture.
    Exposed,
    /// There is a new graphics context, with nothing in it.
    NewContext,
}

static EVENTS: Mutex<Vec<Event>> = Mutex::new(Vec::new());

/// From any thread. The caller sees to it that a sleeping loop goes round.
pub fn post(event: Event) {
    sync::lock(&EVENTS).push(event);
}

/// Posts what an input method has made.
#[cfg(not(target_os = "macos"))]
pub fn post_text(text: &str) {
    text.chars().for_each(|character| post(Event::Char(character, Modifiers::NONE)));
}

pub fn is_empty() -> bool {
    sync::lock(&EVENTS).is_empty()
}

pub fn take() -> Vec<Event> {
    std::mem::take(&mut sync::lock(&EVENTS))
}
