//! Messages for the programmer: on standard error, or in a browser's console.

use std::fmt;

pub(crate) use super::Level;

/// Reports a fault that the program survives.
pub(crate) fn warn(message: fmt::Arguments) {
    write(Level::Warning, format_args!("quadrille: {message}"));
}

#[cfg(target_arch = "wasm32")]
pub(crate) fn write(level: Level, message: fmt::Arguments) {
    crate::platform::browser::log(level, &message.to_string());
}

#[cfg(not(target_arch = "wasm32"))]
pub(crate) fn write(_: Level, message: fmt::Arguments) {
    eprintln!("{message}");
}
