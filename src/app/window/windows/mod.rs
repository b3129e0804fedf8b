//! Windows beside miniquad. Every call here is on the window's own thread, while the window exists.
#![allow(unsafe_code)]

mod input_method;
mod procedure;

use std::cell::Cell;
use std::ptr::null_mut;

use glam::Vec2;
use miniquad::EventHandler;
use miniquad::conf::Conf;
use winapi::shared::windef::{HWND, RECT};
use winapi::um::wingdi::{wglGetCurrentDC, wglGetProcAddress};
use winapi::um::winuser::*;

use self::procedure::later;
use super::Scaling;
use super::system::System;
use crate::app::controls::Ability;
use crate::{Config, Rect, Result};

pub const GL_ADVICE: &str = "Install a graphics driver with OpenGL 3.3 or later";

pub struct Display;

impl Display {
    pub fn find() -> Result<Self> {
        Ok(Self)
    }

    pub(super) fn scaling(&self, chosen: Option<f32>) -> Scaling {
        chosen.map_or(Scaling::Display(1.0), Scaling::Fixed)
    }

    pub fn start(
        self,
        mut conf: Conf,
        open: impl FnOnce(Box<dyn System>) -> Box<dyn EventHandler> + 'static,
    ) {
        // miniquad would have no window to go back to.
        conf.fullscreen = false;
        miniquad::start(conf, || {
            // SAFETY: see the module. The window's context is current.
            let (window, swap_interval) = unsafe {
                let found = wglGetProcAddress(c"wglSwapIntervalEXT".as_ptr());
                (
                    WindowFromDC(wglGetCurrentDC()),
                    std::mem::transmute::<*mut (), Option<SwapInterval>>(found.cast::<()>()),
                )
            };
            procedure::install(window);
            open(Box::new(Windows { swap_interval }))
        });
    }
}

/// What turns miniquad's wheel units into notches, up and to the right.
pub(super) fn wheel_unit(_: Scaling) -> Vec2 {
    Vec2::splat(1.0 / 120.0)
}

/// Whether miniquad's loop is to go round only when it is told to.
pub(super) fn blocks(config: &Config) -> bool {
    config.settings.on_demand
}

type SwapInterval = unsafe extern "system" fn(i32) -> i32;

thread_local! {
    /// The window's style and place before it filled the screen.
    static WINDOWED: Cell<Option<(i32, WINDOWPLACEMENT)>> = Cell::default();
}

struct Windows {
    swap_interval: Option<SwapInterval>,
}

/// The size of the window whose inside has this size.
fn framed(window: HWND, [width, height]: [u32; 2]) -> [i32; 2] {
    let mut rect = RECT { left: 0, top: 0, right: width as i32, bottom: height as i32 };
    // SAFETY: see the module.
    unsafe {
        let [style, more] =
            [GWL_STYLE, GWL_EXSTYLE].map(|index| GetWindowLongW(window, index) as u32);
        AdjustWindowRectEx(&mut rect, style, 0, more);
    }
    [rect.right - rect.left, rect.bottom - rect.top]
}

impl System for Windows {
    fn lacks(&self) -> &'static [Ability] {
        &[Ability::Vsync, Ability::PrimarySelection][self.swap_interval.iter().len()..]
    }

    fn ringer(&self) -> Option<fn()> {
        Some(procedure::ring)
    }

    fn set_title(&mut self, title: &str) {
        let title: Vec<_> = title.encode_utf16().chain([0]).collect();
        // SAFETY: see the module. The title ends in a zero.
        later(move |window| _ = unsafe { SetWindowTextW(window, title.as_ptr()) });
    }

    fn set_size(&mut self, size: [u32; 2]) {
        later(move |window| {
            let [width, height] = framed(window, size);
            // SAFETY: see the module.
            unsafe {
                SetWindowPos(
                    window,
                    null_mut(),
                    0,
                    0,
                    width,
                    height,
                    SWP_NOMOVE | SWP_NOZORDER | SWP_NOACTIVATE,
                )
            };
        });
    }

    fn set_size_limits(&mut self, least: [u32; 2], _: Option<[u32; 2]>) {
        procedure::LEAST_SIZE.set(least);
    }

    fn set_fullscreen(&mut self, is_on: bool) {
        // SAFETY: see the module. Both structs are plain numbers, and start with their size.
        later(move |window| unsafe {
            let flags = SWP_NOOWNERZORDER | SWP_FRAMECHANGED;
            if is_on && WINDOWED.get().is_none() {
                let mut place = WINDOWPLACEMENT {
                    length: size_of::<WINDOWPLACEMENT>() as u32,
                    ..std::mem::zeroed()
                };
                let mut monitor =
                    MONITORINFO { cbSize: size_of::<MONITORINFO>() as u32, ..std::mem::zeroed() };
                GetWindowPlacement(window, &mut place);
                GetMonitorInfoW(MonitorFromWindow(window, MONITOR_DEFAULTTONEAREST), &mut monitor);
                let (style, RECT { left, top, right, bottom }) =
                    (GetWindowLongW(window, GWL_STYLE), monitor.rcMonitor);
                WINDOWED.set(Some((style, place)));
                SetWindowLongW(
                    window,
                    GWL_STYLE,
                    style & !(WS_OVERLAPPEDWINDOW as i32) | WS_POPUP as i32,
                );
                SetWindowPos(window, HWND_TOP, left, top, right - left, bottom - top, flags);
            } else if !is_on && let Some((style, place)) = WINDOWED.take() {
                SetWindowLongW(window, GWL_STYLE, style);
                SetWindowPlacement(window, &place);
                SetWindowPos(
                    window,
                    null_mut(),
                    0,
                    0,
                    0,
                    0,
                    flags | SWP_NOMOVE | SWP_NOSIZE | SWP_NOZORDER,
                );
            }
        });
    }

    fn set_vsync(&mut self, is_on: bool) {
        // SAFETY: the window's context is current, and has the extension.
        self.swap_interval.map(|set| unsafe { set(is_on.into()) });
    }

    fn set_text_input(&mut self, caret: Option<Rect>) {
        later(move |window| input_method::set(window, caret));
    }
}
