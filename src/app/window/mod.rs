//! The window: finding a display, starting miniquad on it, and turning its events into frames.

#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(target_arch = "wasm32", path = "browser.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod display;
mod events;
mod icon;
mod inbox;
mod pacer;
mod requests;
mod sleep;
pub(super) mod system;
#[cfg(not(target_arch = "wasm32"))]
mod timer;

use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};

use miniquad::conf::{AppleGfxApi, Conf, WebGLVersion};
#[cfg(not(target_arch = "wasm32"))]
use miniquad::window::dpi_scale as display_scale;

use self::display::Display;
#[cfg(target_arch = "wasm32")]
use self::display::Timer;
use self::events::{Failure, Window};
#[cfg(not(target_arch = "wasm32"))]
use self::timer::Timer;
use super::Config;
use super::config::SCALES;
use super::frame::Frame;
// miniquad reads a browser's scale only once.
#[cfg(target_arch = "wasm32")]
use crate::browser::pixel_ratio as display_scale;
use crate::{Backend, Error, ErrorKind, Result};

/// Where a window's scale comes from.
#[derive(Clone, Copy, Debug)]
enum Scaling {
    /// The system sizes windows in device pixels, and this is the scale.
    #[cfg_attr(any(target_arch = "wasm32", target_os = "macos"), allow(dead_code))]
    Fixed(f32),
    /// The scale is the display's, which changes from one monitor to another, times this.
    Display(f32),
}

impl Scaling {
    /// The device pixels to a logical pixel in the open window.
    fn current(self) -> f32 {
        match self {
            Self::Fixed(scale) => scale,
            Self::Display(zoom) => zoom * plausible(display_scale()),
        }
    }

    /// The system's units of window size to a logical pixel, once the window is open.
    fn system_units(self) -> f32 {
        if cfg!(windows) { self.current() } else { self.initial() }
    }

    /// The same before it is.
    fn initial(self) -> f32 {
        let (Self::Fixed(scale) | Self::Display(scale)) = self;
        scale
    }
}

/// Has miniquad's loop go round once more, if it only does when told to.
fn schedule_turn() {
    if miniquad::window::blocking_event_loop() {
        miniquad::window::schedule_update();
    }
}

/// A display's scale, or 1 if the user's settings give nonsense.
fn plausible(scale: f32) -> f32 {
    if SCALES.contains(&scale) { scale } else { 1.0 }
}

/// Runs a window until it closes. In a browser it returns at once, and the frames go on.
pub(super) fn run(config: Config, frame: Frame) -> Result<()> {
    check_backend(config.backend)?;
    let display = Display::find()?;
    let scaling = display.scaling(config.scale);
    let mut conf = miniquad_conf(&config, config.pixels(scaling.initial())?);
    conf.platform.blocking_event_loop = display::blocks(&config);

    // miniquad keeps its window in a static that it can set only once.
    static WAS_STARTED: AtomicBool = AtomicBool::new(false);
    if WAS_STARTED.swap(true, Ordering::Relaxed) {
        let message = "a process can open only one window, and `run` has been called before";
        return Err(Error::new(ErrorKind::InvalidInput, message));
    }

    let failure = Rc::new(Failure::default());
    let window_failure = Rc::clone(&failure);
    static IS_OPEN: AtomicBool = AtomicBool::new(false);
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
        display.start(conf, move |system| {
            IS_OPEN.store(true, Ordering::Relaxed);
            system::set(Some(system));
            Window::open(&config, scaling, frame, window_failure)
        });
    }));
    if cfg!(not(target_arch = "wasm32")) {
        system::set(None);
    }
    match outcome {
        Ok(()) => failure.take().map_or(Ok(()), Err),
        Err(own_panic) if IS_OPEN.load(Ordering::Relaxed) => panic::resume_unwind(own_panic),
        // miniquad panics when it cannot open a window.
        Err(_) => Err(no_gl("the driver or the display refused")),
    }
}

fn no_gl(cause: &str) -> Error {
    let message = format!("cannot open an OpenGL window ({cause}). {}", display::GL_ADVICE);
    Error::new(ErrorKind::Graphics, message)
}

fn check_backend(backend: Backend) -> Result<()> {
    let message = match backend {
        Backend::Metal if cfg!(not(target_vendor = "apple")) => "Metal needs macOS",
        Backend::SimulatedMetal => "simulated Metal has no window: use `Headless` or a capture",
        _ => return Ok(()),
    };
    Err(Error::new(ErrorKind::Unsupported, message))
}

fn miniquad_conf(config: &Config, [width, height]: [u32; 2]) -> Conf {
    let mut conf = Conf {
        window_title: config.title.clone(),
        window_width: width as i32,
        window_height: height as i32,
        window_resizable: config.resizable,
        fullscreen: config.fullscreen,
        high_dpi: true,
        icon: config.icon.as_ref().map(icon::icon),
        ..Conf::default()
    };
    conf.platform.swap_interval = Some(config.vsync.into());
    if config.backend == Backend::Metal {
        conf.platform.apple_gfx_api = AppleGfxApi::Metal;
    }
    conf.platform.webgl_version = WebGLVersion::WebGL2;
    conf
}
