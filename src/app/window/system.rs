//! What each platform does beside miniquad.

use std::cell::RefCell;

use miniquad::window;

use crate::Rect;
use crate::app::Key;
use crate::app::clipboard::Selection;
use crate::app::controls::Ability;

/// Sizes are in the system's own units: points on Wayland, macOS and the web, and else device pixels.
/// A method is not called if the system [lacks](Self::lacks) its ability.
pub trait System {
    fn lacks(&self) -> &'static [Ability];

    /// Whether it posts keys, characters and the focus itself, so that miniquad's are to be ignored.
    fn has_own_keyboard(&self) -> bool {
        false
    }
    /// miniquad has seen a key go down or repeat.
    fn note_key(&mut self, _key: Option<Key>, _is_repeat: bool) {}
    /// Whether the window has the focus, though miniquad says that it has lost it.
    fn keeps_focus(&self) -> bool {
        false
    }
    /// Which button miniquad calls the middle one just now.
    fn middle_button(&self) -> Option<crate::Button> {
        Some(crate::Button::Middle)
    }
    /// Begins a turn of the loop, and posts what has come. After a click, that must be all that came
    /// before it.
    fn poll(&mut self, _is_after_click: bool) {}

    /// What any thread can call to make miniquad's blocking loop go round.
    fn ringer(&self) -> Option<fn()> {
        None
    }
    /// Has that loop look at its requests once this event is handled.
    fn interrupt(&mut self) {}

    fn set_title(&mut self, _title: &str) {}
    fn set_size(&mut self, [width, height]: [u32; 2]) {
        window::set_window_size(width, height);
    }
    /// A window that the user cannot resize has both the same.
    fn set_size_limits(&mut self, _least: [u32; 2], _most: Option<[u32; 2]>) {}
    fn set_fullscreen(&mut self, is_on: bool) {
        window::set_fullscreen(is_on);
    }
    fn set_vsync(&mut self, _is_on: bool) {}
    /// Turns the input method on, beside this caret, or off.
    fn set_text_input(&mut self, _caret: Option<Rect>) {}

    fn read(&mut self, _selection: Selection) -> Option<String> {
        window::clipboard_get()
    }
    fn write(&mut self, _selection: Selection, text: &str) {
        window::clipboard_set(text);
    }
}

thread_local! {
    static OPEN: RefCell<Option<Box<dyn System>>> = RefCell::default();
}

pub fn set(system: Option<Box<dyn System>>) {
    OPEN.set(system);
}

/// None on any thread but that of an open window.
pub fn with<T>(work: impl FnOnce(&mut dyn System) -> T) -> Option<T> {
    OPEN.with(|open| Some(work(&mut **open.try_borrow_mut().ok()?.as_mut()?)))
}
