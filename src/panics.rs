//! Turns the panics by which a dependency reports bad input into errors.

use std::panic::{self, AssertUnwindSafe};

/// Calls `attempt`. A panic in it goes to the process's panic hook as usual, and then comes back as
/// its message. That is for a person to read: nothing may be decided by it.
pub(crate) fn catch<T>(attempt: impl FnOnce() -> T) -> Result<T, String> {
    panic::catch_unwind(AssertUnwindSafe(attempt)).map_err(|payload| {
        let owned = payload.downcast_ref::<String>().map(String::as_str);
        owned.or_else(|| payload.downcast_ref::<&str>().copied()).unwrap_or_default().to_owned()
    })
}
