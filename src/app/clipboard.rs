//! The clipboard and the primary selection.

use std::fmt;

#[derive(Clone, Copy, Debug)]
pub(super) enum Selection {
    Clipboard,
    Primary,
}

/// Where the text of a selection is kept: with the system, or in memory.
pub(super) trait Store: Send {
    fn read(&mut self) -> Option<String>;
    fn write(&mut self, text: &str);
}

impl Store for String {
    fn read(&mut self) -> Option<String> {
        Some(self.clone())
    }

    fn write(&mut self, text: &str) {
        text.clone_into(self);
    }
}

impl fmt::Debug for dyn Store {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Store")
    }
}
