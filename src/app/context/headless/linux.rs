//! Headless contexts on Linux: EGL on a device, with no surface.

use glutin::api::egl::device::Device;
use glutin::api::egl::display::Display as Egl;
use glutin::config::Config;
use glutin::context::PossiblyCurrentContext;
use glutin::display::Display;
use glutin::error::{ErrorKind, Result};

use super::Bound;
use crate::app::context;

pub type Anchor = ();

/// Tries each device until `attempt` succeeds, GPUs first.
pub fn with_displays<T>(attempt: impl Fn(Display) -> Result<T>) -> Result<T> {
    let no_egl = |_| ErrorKind::NotSupported("libEGL.so.1 is missing, or has no driver");
    let mut devices: Vec<_> = Device::query_devices().map_err(no_egl)?.collect();
    devices.sort_by_key(|it| it.extensions().contains("EGL_MESA_device_software"));
    // SAFETY: no native display handle is passed.
    let open = |device| unsafe { Egl::with_device(device, None) }.map(Display::Egl);
    let found = devices.iter().find_map(|device| open(device).and_then(&attempt).ok());
    Ok(found.ok_or(ErrorKind::NotSupported("EGL has no driver for OpenGL 3.1 or OpenGL ES 3"))?)
}

pub(super) fn new_context(format: &Config) -> Result<Bound> {
    Ok(Bound(context::new_context(format, None, context::VERSIONS)?, ()))
}

pub(super) fn make_current(bound: &Bound) -> Result<()> {
    match &bound.0 {
        PossiblyCurrentContext::Egl(context) => context.make_current_surfaceless(),
        _ => Err(ErrorKind::BadContext.into()),
    }
}
