//! The names of keys and mouse buttons.

use miniquad::{KeyCode, MouseButton};

/// Declares [`Key`] from a list of names. Where miniquad's name differs, it follows an `=`.
macro_rules! keys {
    (@code $name:ident) => { KeyCode::$name };
    (@code $name:ident $code:ident) => { KeyCode::$code };
    ($($name:ident $(= $code:ident)?,)*) => {
        /// A key on the keyboard. [`Input::held`](super::Input::held) and its kin take a place, named as on a
/// US layout. [`Typed::Key`](super::Typed::Key) has what the user's own layout means by it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Key {$(
            #[doc = concat!("The ", stringify!($name), " key.")]
            $name,
        )*}

        impl Key {
            pub(super) const ALL: [Self; [$(Self::$name),*].len()] = [$(Self::$name),*];

            pub(super) fn from_code(code: KeyCode) -> Option<Self> {
                match code {
                    $(keys!(@code $name $($code)?) => Some(Self::$name),)*
                    _ => None,
                }
            }
        }
    };
}

keys! {
    A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z,
    Digit0 = Key0, Digit1 = Key1, Digit2 = Key2, Digit3 = Key3, Digit4 = Key4, Digit5 = Key5,
    Digit6 = Key6, Digit7 = Key7, Digit8 = Key8, Digit9 = Key9,
    F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12,
    Left, Right, Up, Down, Home, End, PageUp, PageDown,
    Space, Enter, Escape, Tab, Backspace, Insert, Delete,
    Apostrophe, Comma, Minus, Period, Slash, Semicolon, Equal, LeftBracket, RightBracket, Backslash,
    Backquote = GraveAccent,
    LeftShift, RightShift, LeftControl, RightControl, LeftAlt, RightAlt, LeftSuper, RightSuper,
    CapsLock, NumLock, ScrollLock, PrintScreen, Pause, Menu,
    Numpad0 = Kp0, Numpad1 = Kp1, Numpad2 = Kp2, Numpad3 = Kp3, Numpad4 = Kp4, Numpad5 = Kp5,
    Numpad6 = Kp6, Numpad7 = Kp7, Numpad8 = Kp8, Numpad9 = Kp9, NumpadDecimal = KpDecimal,
    NumpadDivide = KpDivide, NumpadMultiply = KpMultiply, NumpadSubtract = KpSubtract,
    NumpadAdd = KpAdd, NumpadEnter = KpEnter, NumpadEqual = KpEqual,
}

impl Key {
    /// What it types on a US layout, if that is a letter, a digit or a mark.
    pub(super) fn us_character(self) -> Option<char> {
        let after = |first: Self, characters: &str| {
            characters.chars().nth((self as usize).checked_sub(first as usize)?)
        };
        after(Self::A, "abcdefghijklmnopqrstuvwxyz0123456789")
            .or_else(|| after(Self::Apostrophe, "',-./;=[]\\`"))
    }

    pub(super) fn of_us_character(character: char) -> Option<Self> {
        Self::ALL.into_iter().find(|key| key.us_character() == Some(character.to_ascii_lowercase()))
    }

    /// Each of those keys with its scan code, which is the same on Linux and Windows.
    #[cfg(any(target_os = "linux", windows))]
    pub(super) fn character_places() -> impl Iterator<Item = (u32, Self)> {
        static PLACES: std::sync::LazyLock<Vec<(u32, Key)>> = std::sync::LazyLock::new(|| {
            let rows = [
                (2, "1234567890-="),
                (16, "qwertyuiop[]"),
                (30, "asdfghjkl;'`"),
                (43, "\\zxcvbnm,./"),
            ];
            rows.into_iter()
                .flat_map(|(first, row)| {
                    (first..).zip(row.chars().filter_map(Key::of_us_character))
                })
                .collect()
        });
        PLACES.iter().copied()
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

    pub(super) fn from_code(code: MouseButton) -> Option<Self> {
        match code {
            MouseButton::Left => Some(Self::Left),
            MouseButton::Right => Some(Self::Right),
            MouseButton::Middle => super::window::system::with(|it| it.middle_button())?,
            MouseButton::Unknown => None,
        }
    }
}

/// Anything that can be held down. A [`Key`] or a [`Button`] converts to it, so a program names it
/// only to store a binding that may be either.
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
    /// The one bit that stands for this control in a set of them.
    pub(super) fn bit(self) -> u128 {
        const PADS_START: usize = Key::ALL.len() + Button::ALL.len();
        const { assert!(PADS_START <= u128::BITS as usize) };
        #[cfg(feature = "gamepad")]
        const {
            assert!(PADS_START + super::Pad::ALL.len() <= u128::BITS as usize)
        };
        match self {
            Self::Key(key) => 1 << key as usize,
            Self::Button(button) => 1 << (Key::ALL.len() + button as usize),
            #[cfg(feature = "gamepad")]
            Self::Pad(button) => 1 << (PADS_START + button as usize),
        }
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
