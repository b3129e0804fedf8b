//! The program's side of the clipboard.

use std::thread::{self, ThreadId};

/// Text in memory, which a window keeps in step with the system's clipboard.
#[derive(Debug, Default)]
pub(super) struct Clipboard {
    text: Option<String>,
    /// The system has yet to be given `text`.
    is_unsent: bool,
    /// The only thread that may talk to the system's clipboard, if there is a window.
    window_thread: Option<ThreadId>,
    was_read: bool,
}

impl Clipboard {
    /// The clipboard of the window that is open on this thread.
    pub fn of_window() -> Self {
        Self { window_thread: Some(thread::current().id()), ..Self::default() }
    }

    pub fn set(&mut self, text: &str) {
        (self.text, self.is_unsent) = (Some(text.to_owned()), true);
    }

    pub fn get(&mut self) -> Option<String> {
        if !self.is_unsent && self.window_thread == Some(thread::current().id()) {
            (self.text, self.was_read) = (miniquad::window::clipboard_get(), true);
        }
        self.text.clone().filter(|text| !text.is_empty())
    }

    /// Hands new text to the system, and tells whether the frame read from it. For windows only.
    pub fn end_frame(&mut self) -> bool {
        if let (true, Some(text)) = (std::mem::take(&mut self.is_unsent), &self.text) {
            miniquad::window::clipboard_set(text);
        }
        std::mem::take(&mut self.was_read)
    }
}
