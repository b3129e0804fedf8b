//! The program's side of the clipboard and the primary selection.

use super::window::system::{self, System};

/// The most bytes that are taken from another program, and the longest wait for the next of them.
#[cfg(target_os = "linux")]
pub(super) const LONGEST_PASTE: usize = 1 << 30;
#[cfg(target_os = "linux")]
pub(super) const PATIENCE: std::time::Duration = std::time::Duration::from_secs(2);

#[derive(Clone, Copy, Debug)]
pub(super) enum Selection {
    Clipboard,
    Primary,
}

/// Text in memory, which a window keeps in step with the system's.
#[derive(Debug)]
pub(super) struct Clipboard {
    selection: Selection,
    text: Option<String>,
    /// The system has yet to be given `text`.
    is_unsent: bool,
}

impl Clipboard {
    pub fn new(selection: Selection) -> Self {
        Self { selection, text: None, is_unsent: false }
    }

    pub fn set(&mut self, text: &str) {
        (self.text, self.is_unsent) = (Some(text.to_owned()), true);
    }

    pub fn get(&mut self) -> Option<String> {
        if !self.is_unsent
            && let Some(text) = system::with(|it| it.read(self.selection))
        {
            self.text = text;
        }
        self.text.clone().filter(|text| !text.is_empty())
    }

    /// Hands new text to the system.
    pub fn send(&mut self, system: &mut dyn System) {
        if let (true, Some(text)) = (std::mem::take(&mut self.is_unsent), &self.text) {
            system.write(self.selection, text);
        }
    }
}
