//! What the user types: characters and keystrokes, in order.

use std::ops::{BitOr, Range};

use super::Key;

/// One step of typing, from [`Input::typed`](super::Input::typed).
///
/// A key that makes a character gives both a `Key` and a `Char`, in either order. So take text from
/// `Char`, and editing keys and shortcuts from `Key`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Typed {
    /// A character, as the user's keyboard layout makes it. It is never a control character, and a
    /// shortcut such as Ctrl+C gives none.
    Char(char),
    /// A key went down or repeated, with the modifiers that were held at that moment. It is the logical key
    /// in the user's layout, so `Key::Z` is the key labelled Z. Digits, and all keys of a non-Latin layout,
    /// are named by their physical position. Without Num Lock, the keypad gives navigation keys such as
    /// `Key::Left`.
    Key(Key, Modifiers),
}

/// Text that the user is still composing, from [`Input::preedit`](super::Input::preedit). Show it
/// underlined at the caret, but keep it out of your own text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Preedit {
    /// The text composed so far. It is never empty.
    pub text: String,
    /// The caret's byte offset in `text`.
    pub cursor: usize,
    /// The byte range of `text` to highlight, such as the word that is being converted. It ends at `cursor`,
    /// and may be empty.
    pub selection: Range<usize>,
}

impl Preedit {
    /// A selection that is not within `text` becomes a caret at its end.
    pub(super) fn new(text: &str, selection: Option<Range<usize>>) -> Option<Self> {
        let selection = selection.filter(|it| text.get(it.clone()).is_some());
        let selection = selection.unwrap_or(text.len()..text.len());
        (!text.is_empty()).then(|| Self { text: text.to_owned(), cursor: selection.end, selection })
    }
}

/// A set of modifier keys, left and right alike. Join them with `|`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Modifiers(pub(super) u8);

impl Modifiers {
    /// The empty set.
    pub const NONE: Self = Self(0);
    /// Shift.
    pub const SHIFT: Self = Self(1);
    /// Control.
    pub const CONTROL: Self = Self(2);
    /// Alt, which is Option on a Mac.
    pub const ALT: Self = Self(4);
    /// The Windows key, which is Command on a Mac.
    pub const SUPER: Self = Self(8);
    /// The key of shortcuts such as copy and paste: Command on macOS, and Control elsewhere. A browser
    /// on a Mac reports Command as Control.
    pub const SHORTCUT: Self = if cfg!(target_os = "macos") { Self::SUPER } else { Self::CONTROL };

    /// Whether all of `other` are in this set.
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// Whether the set has no modifiers.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether a key pressed with these modifiers is a shortcut, and so types no text.
    pub(crate) fn is_shortcut(self, is_mac: bool) -> bool {
        let (control, alt) = (self.contains(Self::CONTROL), self.contains(Self::ALT));
        // Windows reports AltGr as Control and Alt together, and a Mac's Option key makes characters.
        self.contains(Self::SUPER) || if is_mac { control } else { control != alt }
    }
}

impl BitOr for Modifiers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// Whether a character from the system is text, rather than a side effect of some other key.
pub(super) fn is_text(c: char, held: Modifiers, is_mac: bool) -> bool {
    // macOS gives its arrow and function keys these private characters.
    let is_function_key = ('\u{f700}'..='\u{f747}').contains(&c);
    !(c.is_control() || held.is_shortcut(is_mac) || is_function_key)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shortcuts_and_editing_keys_are_not_text() {
        assert!(is_text('É', Modifiers::SHIFT, false));
        assert!(!is_text('c', Modifiers::CONTROL, false));
        assert!(['\r', '\u{8}', '\u{f700}'].iter().all(|&c| !is_text(c, Modifiers::NONE, false)));
        let alt_gr = Modifiers::CONTROL | Modifiers::ALT;
        assert!(is_text('@', alt_gr, false) && !is_text('@', alt_gr, true));
        assert!(is_text('é', Modifiers::ALT, true) && !is_text('e', Modifiers::ALT, false));
    }
}
