//! Platform differences below the window layer: logging, locks, the clock and the browser's imports.

#[cfg(target_arch = "wasm32")]
pub(crate) mod browser;
pub(crate) mod log;
mod stopwatch;
pub(crate) mod sync;

pub(crate) use stopwatch::Stopwatch;

/// The severity of a message, which selects the method of the browser's console.
#[derive(Clone, Copy)]
pub(crate) enum Level {
    Info,
    Warning,
    #[cfg(target_arch = "wasm32")]
    Error,
}
