//! X11 features that winit lacks, on winit's connection: the selections, the scale and the labels of keys.

use std::ffi::CStr;
use std::sync::Arc;

use copypasta::x11_clipboard::{Clipboard, Primary, X11ClipboardContext};
use winit::event::{DeviceEvent, WindowEvent};
use winit::platform::x11::EventLoopBuilderExtX11;
use winit::raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use winit::window::{Window, WindowAttributes};
use x11_dl::xlib::{self, Xlib};

use super::super::system::{self, Connection, System, no_display};
use crate::app::controls::Ability;
use crate::app::program::valid_scale;
use crate::app::{App, Config, variables};
use crate::error::Result;
use crate::platform::sync;

const LIBRARIES: [(&str, &str); 5] = [
    ("libX11.so.6", "libx11-6"),
    ("libX11-xcb.so.1", "libx11-xcb1"),
    ("libXcursor.so.1", "libxcursor1"),
    ("libXi.so.6", "libxi6"),
    ("libxkbcommon-x11.so.0", "libxkbcommon-x11-0"),
];

/// The outer error says why there is no server to try.
pub(super) fn connect() -> Result<Result<Connection>, String> {
    let name = variables::read("DISPLAY").ok_or("DISPLAY is not set")?;
    super::require(&LIBRARIES)?;
    let refusal = |_| format!("no server accepts a connection at DISPLAY={}", name.display());
    let selections = (
        X11ClipboardContext::new().map_err(refusal)?,
        X11ClipboardContext::new().map_err(refusal)?,
    );
    let xlib = Xlib::open().map_err(|error| error.to_string())?;
    Ok(system::new_loop(|it| _ = it.with_x11().with_any_thread(true)).and_then(|event_loop| {
        let handle = event_loop.display_handle().map_err(no_display)?.as_raw();
        let RawDisplayHandle::Xlib(handle) = handle else {
            return Err(no_display("It is not X11"));
        };
        let display = handle.display.ok_or_else(|| no_display("It has closed"))?.as_ptr().cast();
        let system =
            X11 { xlib, display, selections: Some(selections), is_wheel_up: false, echo: None };
        Ok((event_loop, Box::new(system) as _))
    }))
}

struct X11 {
    xlib: Xlib,
    /// winit's display connection, which winit never closes.
    display: *mut xlib::Display,
    selections: Option<(X11ClipboardContext<Clipboard>, X11ClipboardContext<Primary>)>,
    /// The last raw event was the release of a button that stands for a notch of the wheel.
    is_wheel_up: bool,
    /// The last raw motion, until its duplicate arrives. During a grab each raw motion is reported twice.
    echo: Option<(f64, f64)>,
}

impl System for X11 {
    fn lacks(&self) -> &'static [Ability] {
        &[]
    }

    // Follows `Xft.dpi`. If that is unset, winit would guess from the monitor's size, unlike other programs.
    fn scale(&self) -> Option<f32> {
        // SAFETY: the display is open.
        let dpi =
            unsafe { (self.xlib.XGetDefault)(self.display, c"Xft".as_ptr(), c"dpi".as_ptr()) };
        // SAFETY: `dpi` is a C string that lasts as long as the display.
        let dpi = (!dpi.is_null()).then(|| unsafe { CStr::from_ptr(dpi) }.to_string_lossy());
        Some(valid_scale(dpi.and_then(|it| it.trim().parse().ok()).unwrap_or(96.0) / 96.0))
    }

    fn prepare(&self, attributes: WindowAttributes, _: &Config) -> WindowAttributes {
        super::with_name(attributes)
    }

    fn attach(&mut self, window: &Arc<Window>, app: &mut App) {
        if let Some((clipboard, primary)) = self.selections.take() {
            *sync::lock(&app.selections) =
                [system::store(clipboard, window), system::store(primary, window)];
        }
    }

    fn characters(&self) -> Box<dyn Fn(u32, bool) -> Option<char> + '_> {
        const CORE_KEYBOARD: u32 = 0x100;
        let (Self { xlib, display, .. }, mut state) = (self, [0_u16; 16]);
        // SAFETY: the display is open. The state is smaller than the array, and starts with the layout's byte.
        unsafe { (xlib.XkbGetState)(*display, CORE_KEYBOARD, state.as_mut_ptr().cast()) };
        let layout = state[0].to_ne_bytes()[0].into();
        Box::new(move |code, is_shifted| {
            let (code, level) = (u8::try_from(code + super::CODE_OFFSET).ok()?, is_shifted.into());
            // SAFETY: the display is open.
            super::character(
                unsafe { (xlib.XkbKeycodeToKeysym)(*display, code, layout, level) } as u32
            )
        })
    }

    fn set_input_method(&self, window: &Window, is_on: bool) {
        // With no input method, Xlib's built-in one would consume dead keys and show no pre-edit text.
        window.set_ime_allowed(is_on && variables::read("XMODIFIERS").is_some());
        // winit applies the change only after an event, and setting the theme causes one.
        window.set_theme(None);
    }

    fn admits(&mut self, window: &Window, event: &WindowEvent) -> bool {
        if let WindowEvent::CursorEntered { .. } = event {
            // With no window manager, keys go to the window under the pointer, and winit drops them.
            let (mut focus, mut after, window) = (0, 0, u64::from(window.id()) as _);
            // SAFETY: the display is open.
            unsafe { (self.xlib.XGetInputFocus)(self.display, &mut focus, &mut after) };
            if focus == xlib::PointerRoot as xlib::Window {
                // SAFETY: as above. winit keeps an error from ending the process.
                unsafe {
                    (self.xlib.XSetInputFocus)(self.display, window, xlib::RevertToPointerRoot, 0)
                };
            }
        }
        // If the wheel is reported as buttons, as over VNC, winit scrolls on both press and release.
        !(matches!(event, WindowEvent::MouseWheel { .. }) && std::mem::take(&mut self.is_wheel_up))
    }

    fn admits_raw(&mut self, event: &DeviceEvent) -> bool {
        self.is_wheel_up =
            matches!(event, DeviceEvent::Button { button: 4..=7, state } if !state.is_pressed());
        let DeviceEvent::MouseMotion { delta } = *event else { return true };
        self.echo = (self.echo != Some(delta)).then_some(delta);
        self.echo.is_some()
    }
}
