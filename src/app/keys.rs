//! The names of keys and mouse buttons.

use miniquad::{KeyCode, MouseButton};

/// Declares [`Key`] from a list of names. Where miniquad's name differs, it follows an `=`.
macro_rules! keys {
    (@code $name:ident) => { KeyCode::$name };
    (@code $name:ident $code:ident) => { KeyCode::$code };
    ($($name:ident $(= $code:ident)?,)*) => {
        /// A key on the keyboard, named as on a US layout.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Key {$(
            #[doc = concat!("The ", stringify!($name), " key.")]
            $name,
        )*}

        impl Key {
            const COUNT: usize = [$(Self::$name),*].len();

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
}

impl Button {
    const COUNT: usize = 3;

    pub(super) fn from_code(code: MouseButton) -> Option<Self> {
        match code {
            MouseButton::Left => Some(Self::Left),
            MouseButton::Right => Some(Self::Right),
            MouseButton::Middle => Some(Self::Middle),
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
}

impl Control {
    /// The one bit that stands for this control in a set of them.
    pub(super) fn bit(self) -> u128 {
        const { assert!(Key::COUNT + Button::COUNT <= u128::BITS as usize) };
        match self {
            Self::Key(key) => 1 << key as usize,
            Self::Button(button) => 1 << (Key::COUNT + button as usize),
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
