//! Headless contexts on Windows, where a context needs a window, so each has a hidden one.

use std::num::NonZero;
use std::ptr::null;

use glutin::config::Config;
use glutin::display::Display;
use glutin::error::{ErrorKind, Result};
use glutin::prelude::*;
use glutin::surface::{Surface, WindowSurface};
use windows_sys::Win32::System::LibraryLoader::GetModuleHandleW;
use windows_sys::Win32::UI::WindowsAndMessaging::{
    CreateWindowExW, DestroyWindow, WS_DISABLED, WS_POPUP,
};
use winit::raw_window_handle::{Win32WindowHandle, WindowsDisplayHandle};

use super::Bound;
use crate::app::context;

pub type Anchor = (Surface<WindowSurface>, HiddenWindow);

pub struct HiddenWindow(Win32WindowHandle);

impl HiddenWindow {
    fn new() -> Result<Self> {
        let (class, style) = (windows_sys::w!("STATIC"), WS_POPUP | WS_DISABLED);
        // SAFETY: `STATIC` is a system window class, and the other arguments may be null.
        let window =
            unsafe { CreateWindowExW(0, class, null(), style, 0, 0, 8, 8, 0, 0, 0, null()) };
        let mut handle =
            Win32WindowHandle::new(NonZero::new(window).ok_or(ErrorKind::BadNativeWindow)?);
        // SAFETY: null stands for this program.
        handle.hinstance = NonZero::new(unsafe { GetModuleHandleW(null()) });
        Ok(Self(handle))
    }
}

impl Drop for HiddenWindow {
    fn drop(&mut self) {
        // SAFETY: this value owns the window, which was created on this thread.
        unsafe { DestroyWindow(self.0.hwnd.get()) };
    }
}

pub fn with_displays<T>(attempt: impl Fn(Display) -> Result<T>) -> Result<T> {
    let window = HiddenWindow::new()?;
    attempt(context::open_display(WindowsDisplayHandle::new().into(), Some(window.0.into()))?)
}

pub(super) fn new_context(format: &Config) -> Result<Bound> {
    let window = HiddenWindow::new()?;
    let context = context::new_context(format, Some(window.0.into()), context::VERSIONS)?;
    Ok(Bound(context, (context::new_surface(format, window.0.into(), [8; 2])?, window)))
}

pub(super) fn make_current(Bound(context, (surface, _)): &Bound) -> Result<()> {
    context.make_current(surface)
}
