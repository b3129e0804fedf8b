//! miniquad panics when it cannot open a window. This turns such a panic, and no other, into an
//! error.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

thread_local! {
    static STARTING: Cell<bool> = const { Cell::new(false) };
}

/// Calls `start`. A panic before it calls [`finished`] prints nothing and comes back as its
/// message. A later one, or one on another thread, takes its usual course.
pub fn catch_panic(start: impl FnOnce()) -> Result<(), String> {
    // Where a panic aborts, its message is all that the user will get.
    if cfg!(panic = "unwind") {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !STARTING.get() {
                report(info);
            }
        }));
    }
    STARTING.set(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(start));
    let was_starting = STARTING.replace(false);
    outcome.map_err(|payload| {
        if !was_starting {
            panic::resume_unwind(payload);
        }
        let message = payload.downcast_ref::<String>().map(String::as_str);
        match message.or_else(|| payload.downcast_ref::<&str>().copied()) {
            // The text of a failed `unwrap` or `assert!` means nothing to a user.
            Some(message) if !message.contains("unwrap()") && !message.contains("assertion") => {
                message.to_owned()
            }
            _ => "the driver or the display refused".to_owned(),
        }
    })
}

/// Marks the end of miniquad's start-up.
pub fn finished() {
    STARTING.set(false);
}
