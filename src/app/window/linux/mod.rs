//! The choice between X11 and Wayland. miniquad can be started only once and panics on a display
//! that does not answer, so the display is tried here first.
#![allow(unsafe_code)]

mod keyboard;
mod wayland;
mod x11;

use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::ptr::null_mut;

use glam::{Vec2, vec2};
use miniquad::EventHandler;
use miniquad::conf::{Conf, LinuxBackend, WaylandDecorations};
use miniquad::native::egl::LibEgl;
use miniquad::native::linux_x11::libx11::{self, LibX11};
use miniquad::native::module::Module;

use super::system::System;
use super::{Scaling, plausible};
use crate::app::controls::Ability;
use crate::app::headless::context::lend_thread_to;
use crate::app::variables;
use crate::{Config, Error, ErrorKind, Result};

pub const GL_ADVICE: &str = "Install your GPU's driver, or Mesa. On Debian or Ubuntu: sudo apt \
                             install libgl1 libegl1 libglx-mesa0 libegl-mesa0 libgl1-mesa-dri";

/// The libraries that miniquad loads, each with its Debian package.
const X11_LIBRARIES: [(&str, &str); 3] =
    [("libX11.so.6", "libx11-6"), ("libXi.so.6", "libxi6"), ("libxkbcommon.so.0", "libxkbcommon0")];
const WAYLAND_LIBRARIES: [(&str, &str); 4] = [
    ("libwayland-client.so.0", "libwayland-client0"),
    ("libwayland-egl.so.1", "libwayland-egl1"),
    ("libxkbcommon.so.0", "libxkbcommon0"),
    ("libEGL.so.1", "libegl1"),
];

/// A display that answers.
pub enum Display {
    X11(Box<X11Connection>),
    Wayland,
}

impl Display {
    /// X11 comes first, XWayland included: miniquad does more there, such as fractional scales.
    pub fn find() -> Result<Self> {
        let x11 = match X11Connection::open() {
            Ok(connection) if !connection.offers_gl() => {
                return Err(super::no_gl("the display has neither GLX nor EGL"));
            }
            Ok(connection) => return Ok(Self::X11(Box::new(connection))),
            Err(cause) => cause,
        };
        let Err(wayland) = try_wayland() else { return Ok(Self::Wayland) };
        let message = format!(
            "there is no display to open a window on. X11: {x11}. Wayland: {wayland}. To save a \
             frame without a window, set QUADRILLE_CAPTURE=out.png"
        );
        Err(Error::new(ErrorKind::NoDisplay, message))
    }

    pub(super) fn scaling(&self, chosen: Option<f32>) -> Scaling {
        match self {
            Self::X11(x11) => Scaling::Fixed(chosen.unwrap_or(x11.scale)),
            Self::Wayland => Scaling::Display(chosen.unwrap_or(1.0)),
        }
    }

    pub fn start(
        self,
        mut conf: Conf,
        open: impl FnOnce(Box<dyn System>) -> Box<dyn EventHandler> + 'static,
    ) {
        conf.platform.linux_backend = match self {
            Self::X11(_) => LinuxBackend::X11Only,
            Self::Wayland => LinuxBackend::WaylandOnly,
        };
        // The default, libdecor, makes miniquad panic where it is installed without a plugin.
        conf.platform.wayland_decorations = WaylandDecorations::ServerWithMiniquadFallback;
        // Desktops group windows, and find their icons, by this name.
        let program = std::env::current_exe().unwrap_or_default();
        if let Some(name) = program.file_stem().and_then(|name| name.to_str()) {
            conf.platform.linux_wm_class = name.to_owned().leak();
        }
        let (is_x11, stack_top) = (matches!(self, Self::X11(_)), (&raw const program).addr());
        let find = move || -> Option<Box<dyn System>> {
            Some(if is_x11 {
                Box::new(x11::X11::open()?)
            } else {
                Box::new(wayland::Wayland::open(stack_top)?)
            })
        };
        lend_thread_to(|| {
            start_below(conf, move || open(find().unwrap_or_else(|| Box::new(Bare))))
        });
    }
}

/// Keeps miniquad's variables out of the caller's frame.
#[inline(never)]
fn start_below(conf: Conf, open: impl FnOnce() -> Box<dyn EventHandler> + 'static) {
    miniquad::start(conf, open);
}

/// A window that could not be found, and so has only what miniquad gives it.
struct Bare;

impl System for Bare {
    fn lacks(&self) -> &'static [Ability] {
        &[
            Ability::Title,
            Ability::Size,
            Ability::MinSize,
            Ability::Vsync,
            Ability::PrimarySelection,
        ]
    }
}

/// What turns miniquad's wheel units into notches, up and to the right.
pub(super) fn wheel_unit(scaling: Scaling) -> Vec2 {
    // Most Wayland compositors report 10 for a notch.
    let on_x11 = matches!(scaling, Scaling::Fixed(_));
    if on_x11 { vec2(-1.0, 1.0) } else { Vec2::splat(0.1) }
}

/// Whether miniquad's loop is to go round only when it is told to.
pub(super) fn blocks(config: &Config) -> bool {
    config.settings.on_demand
}

/// A connection that stays open beside miniquad's own: an X server resets, and for a moment
/// refuses clients, when its last one leaves.
pub struct X11Connection {
    library: LibX11,
    display: *mut libx11::Display,
    /// The user's `Xft.dpi` over 96. miniquad reads it too, but does not size the window by it.
    scale: f32,
}

impl X11Connection {
    fn open() -> Result<Self, String> {
        let name = variables::read("DISPLAY").ok_or("DISPLAY is not set")?;
        require(&X11_LIBRARIES)?;
        let mut library = LibX11::try_load().map_err(|error| error.to_string())?;
        // SAFETY: Xlib is set up in the order that it asks for, a null name stands for DISPLAY,
        // and the connection is used only if it opened.
        unsafe {
            (library.XInitThreads)();
            (library.XrmInitialize)();
            let display = (library.XOpenDisplay)(std::ptr::null());
            if display.is_null() {
                return Err(format!(
                    "no server accepts a connection at DISPLAY={}",
                    name.display()
                ));
            }
            let scale = plausible(library.update_system_dpi(display));
            Ok(Self { library, display, scale })
        }
    }

    /// Whether there is GLX or EGL to ask for a context. miniquad would panic without.
    fn offers_gl(&self) -> bool {
        let (mut opcode, mut event, mut error) = (0, 0, 0);
        // SAFETY: the connection is open, each pointer is to a live value or may be null, and EGL
        // checks its own handles.
        unsafe {
            let has_glx = (self.library.XQueryExtension)(
                self.display,
                c"GLX".as_ptr(),
                &mut opcode,
                &mut event,
                &mut error,
            ) != 0;
            has_glx && Module::load("libGL.so.1").map(std::mem::forget).is_ok()
                || LibEgl::try_load().is_ok_and(|egl| {
                    let display = (egl.eglGetDisplay)(self.display.cast());
                    let works = (egl.eglInitialize)(display, null_mut(), null_mut()) != 0;
                    (egl.eglTerminate)(display);
                    // A driver leaves callbacks with the connection, so it must stay loaded.
                    std::mem::forget(egl);
                    works
                })
        }
    }
}

impl Drop for X11Connection {
    fn drop(&mut self) {
        // SAFETY: the connection is open, and nothing else has it.
        unsafe { (self.library.XCloseDisplay)(self.display) };
    }
}

fn try_wayland() -> Result<(), String> {
    // A compositor that starts a program may hand it a connected socket instead of a name.
    if variables::read("WAYLAND_SOCKET").is_none() {
        let name = variables::read("WAYLAND_DISPLAY").ok_or("WAYLAND_DISPLAY is not set")?;
        let folder = PathBuf::from(variables::read("XDG_RUNTIME_DIR").unwrap_or_default());
        UnixStream::connect(folder.join(&name)).map_err(|_| {
            format!("no compositor accepts a connection at WAYLAND_DISPLAY={}", name.display())
        })?;
    }
    require(&WAYLAND_LIBRARIES)
}

fn require(libraries: &[(&str, &str)]) -> Result<(), String> {
    let (files, packages): (Vec<_>, Vec<_>) =
        libraries.iter().copied().filter(|(file, _)| Module::load(file).is_err()).unzip();
    if files.is_empty() {
        return Ok(());
    }
    let (files, packages) = (files.join(", "), packages.join(" "));
    Err(format!("cannot load {files} (on Debian or Ubuntu: sudo apt install {packages})"))
}
