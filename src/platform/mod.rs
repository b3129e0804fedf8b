//! What differs by system below the window: the log, locks, the clock and the browser's imports.

#[cfg(target_arch = "wasm32")]
pub(crate) mod browser;
pub(crate) mod log;
mod stopwatch;
pub(crate) mod sync;

pub(crate) use stopwatch::Stopwatch;

/// Chooses the console's method.
#[derive(Clone, Copy)]
pub(crate) enum Level {
    Info,
    Warning,
    #[cfg(target_arch = "wasm32")]
    Error,
}
