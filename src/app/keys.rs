//! The names of keys and mouse buttons.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, ErrorKind, Result};

/// Declares [`Key`] from a list of names. Where the W3C name of a key differs, it follows an `=`.
macro_rules! keys {
    ($($name:ident $(= $code:ident)?,)*) => {
        /// A keyboard key. [`Input::held`](super::Input::held) and similar methods take a physical key, named
        /// as on a US layout. [`Typed::Key`](super::Typed::Key) has the layout's logical key.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Key {
            $(#[doc = concat!("The ", stringify!($name), " key.")] $name,)*
            /// The key that types a plus with no modifier, as on a German layout. It is only a logical key,
            /// not a physical one, so it is never held.
            Plus,
        }

        impl Key {
            pub(super) const ALL: [Self; Self::Plus as usize + 1] = [$(Self::$name,)* Self::Plus];

            /// The key with this `code` or `key` of the W3C's UI Events, by which both browsers and winit
            /// name them.
            pub(super) fn named(name: &str) -> Option<Self> {
                // Each entry is a key's name, followed by its W3C name if that differs.
                const NAMES: &str = concat!($(stringify!($name), $(" ", stringify!($code),)? ",",)*);
                let name = name.strip_prefix("Key").unwrap_or(name);
                let is_it = |names: &str| names.split(' ').next_back() == Some(name);
                Some(Self::ALL[NAMES.split_terminator(',').position(is_it)?])
            }
        }
    };
}

keys! {
    A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z,
    Digit0, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9,
    F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12,
    Left = ArrowLeft, Right = ArrowRight, Up = ArrowUp, Down = ArrowDown, Home, End, PageUp, PageDown,
    Space, Enter, Escape, Tab, Backspace, Insert, Delete,
    Apostrophe = Quote, Comma, Minus, Period, Slash, Semicolon, Equal, LeftBracket = BracketLeft,
    RightBracket = BracketRight, Backslash, Backquote,
    LeftShift = ShiftLeft, RightShift = ShiftRight, LeftControl = ControlLeft,
    RightControl = ControlRight, LeftAlt = AltLeft, RightAlt = AltRight, LeftSuper = SuperLeft,
    RightSuper = SuperRight,
    CapsLock, NumLock, ScrollLock, PrintScreen, Pause, Menu = ContextMenu,
    Numpad0, Numpad1, Numpad2, Numpad3, Numpad4, Numpad5, Numpad6, Numpad7, Numpad8, Numpad9,
    NumpadDecimal, NumpadDivide, NumpadMultiply, NumpadSubtract, NumpadAdd, NumpadEnter, NumpadEqual,
}

impl Key {
    /// The character that the key types on a US layout, if that is a letter, a digit or punctuation.
    pub(crate) fn us_character(self) -> Option<char> {
        let after = |first: Self, characters: &str| {
            characters.chars().nth((self as usize).checked_sub(first as usize)?)
        };
        after(Self::A, "abcdefghijklmnopqrstuvwxyz0123456789")
            .or_else(|| after(Self::Apostrophe, "',-./;=[]\\`"))
    }

    pub(super) fn of_character(character: char) -> Option<Self> {
        let is_it = |key: &Self| key.us_character() == Some(character.to_ascii_lowercase());
        Self::ALL.into_iter().find(is_it).or((character == '+').then_some(Self::Plus))
    }

    /// Whether Num Lock changes the key's meaning.
    pub(super) fn follows_num_lock(self) -> bool {
        (Self::Numpad0 as usize..=Self::NumpadDecimal as usize).contains(&(self as usize))
    }
}

/// A button on the mouse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Button {
    /// The main button.
    Left,
    /// The button that opens context menus.
    Right,
    /// The wheel, pushed in.
    Middle,
    /// The side button that goes back.
    Back,
    /// The side button that goes forward.
    Forward,
}

impl Button {
    pub(super) const ALL: [Self; 5] =
        [Self::Left, Self::Right, Self::Middle, Self::Back, Self::Forward];
}

/// Anything that can be held down. A [`Key`] or a [`Button`] converts to it, so a program names it
/// only to store a binding that may be either.
///
/// It prints as text that parses in every later release: a key as its name, such as `LeftShift`, and
/// the others as in `Mouse.Left` and `Pad.South`. [`Input::label`](super::Input::label) is for the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Control {
    /// A key on the keyboard.
    Key(Key),
    /// A button on the mouse.
    Button(Button),
    /// A button on any gamepad.
    #[cfg(feature = "gamepad")]
    Pad(super::Pad),
}

impl Control {
    /// Whether the control belongs to a gamepad: a button, a trigger or a stick direction.
    pub fn is_gamepad(self) -> bool {
        !matches!(self, Self::Key(_) | Self::Button(_))
    }

    pub(super) fn all() -> impl Iterator<Item = Self> {
        let all = Key::ALL.into_iter().map(Self::Key).chain(Button::ALL.map(Self::Button));
        #[cfg(feature = "gamepad")]
        let all = all.chain(super::Pad::with_directions().map(Self::Pad));
        all
    }

    /// The control's bit in the bit sets of its device: a gamepad, or the keyboard and mouse together.
    pub(super) fn bit(self) -> u128 {
        const { assert!(Key::ALL.len() + Button::ALL.len() <= u128::BITS as usize) };
        match self {
            Self::Key(key) => 1 << key as usize,
            Self::Button(button) => 1 << (Key::ALL.len() + button as usize),
            #[cfg(feature = "gamepad")]
            Self::Pad(button) => button.bit(),
        }
    }
}

impl fmt::Display for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Key(key) => write!(f, "{key:?}"),
            Self::Button(button) => write!(f, "Mouse.{button:?}"),
            #[cfg(feature = "gamepad")]
            Self::Pad(button) => write!(f, "Pad.{button:?}"),
        }
    }
}

impl FromStr for Control {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        Self::all().find(|it| it.to_string().eq_ignore_ascii_case(text)).ok_or_else(|| {
            let cause = format!("{text:?} is no control, such as Space, Mouse.Left or Pad.South");
            Error::new(ErrorKind::InvalidInput, cause)
        })
    }
}

impl From<Key> for Control {
    fn from(key: Key) -> Self {
        Self::Key(key)
    }
}

impl From<Button> for Control {
    fn from(button: Button) -> Self {
        Self::Button(button)
    }
}

#[cfg(feature = "gamepad")]
impl From<super::Pad> for Control {
    fn from(button: super::Pad) -> Self {
        Self::Pad(button)
    }
}
