//! Turns the panics by which a dependency reports bad input into errors.
//!
//! In a browser a panic cannot be caught. So this is only a last defence: input that is known to cause a
//! panic must be rejected before it reaches the dependency.

use std::panic::{self, AssertUnwindSafe};

#[cfg(test)]
thread_local! {
    /// How many panics this thread has caught, so that a test can tell that there were none.
    pub(crate) static CAUGHT: std::cell::Cell<usize> = const { std::cell::Cell::new(0) };
}

/// Calls `attempt`. A panic in it goes to the process's panic hook as usual, and its message is then returned
/// as the error. The message is only for people to read: code must not branch on it.
pub(crate) fn catch<T>(attempt: impl FnOnce() -> T) -> Result<T, String> {
    panic::catch_unwind(AssertUnwindSafe(attempt)).map_err(|payload| {
        #[cfg(test)]
        CAUGHT.set(CAUGHT.get() + 1);
        let owned = payload.downcast_ref::<String>().map(String::as_str);
        owned.or_else(|| payload.downcast_ref::<&str>().copied()).unwrap_or_default().to_owned()
    })
}
