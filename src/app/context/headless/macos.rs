//! Headless contexts on macOS, where a context needs no view.

use glutin::config::Config;
use glutin::context::{AsRawContext, RawContext};
use glutin::display::Display;
use glutin::error::Result;
use objc2::runtime::AnyObject;
use winit::raw_window_handle::AppKitDisplayHandle;

use super::Bound;
use crate::app::context;

pub type Anchor = ();

pub fn with_displays<T>(attempt: impl Fn(Display) -> Result<T>) -> Result<T> {
    attempt(context::open_display(AppKitDisplayHandle::new().into(), None)?)
}

pub(super) fn new_context(format: &Config) -> Result<Bound> {
    Ok(Bound(context::new_context(format, None, context::VERSIONS)?, ()))
}

/// Bypasses glutin's call, which waits for the main thread and so hangs under `cargo test`.
pub(super) fn make_current(bound: &Bound) -> Result<()> {
    let RawContext::Cgl(context) = bound.0.raw_context();
    // SAFETY: `context` is a live `NSOpenGLContext`, and any thread may send this message.
    let () = unsafe { objc2::msg_send![context.cast::<AnyObject>(), makeCurrentContext] };
    Ok(())
}
