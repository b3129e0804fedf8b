//! The choice between X11 and Wayland. miniquad can be started only once and panics on a display
//! that does not answer, so the display is tried here first.

use std::os::unix::net::UnixStream;
use std::path::PathBuf;

use glam::{Vec2, vec2};
use miniquad::EventHandler;
use miniquad::conf::{Conf, LinuxBackend, WaylandDecorations};
use miniquad::native::linux_x11::libx11::{self, LibX11};
use miniquad::native::module::Module;

pub(super) use super::x11_bell::Bell;
use super::{Scaling, plausible};
use crate::app::headless::context::lend_thread_to;
use crate::app::variables;
use crate::{Error, ErrorKind, Result};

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

    pub fn start(self, mut conf: Conf, open: impl FnOnce() -> Box<dyn EventHandler> + 'static) {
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
        lend_thread_to(|| miniquad::start(conf, open));
    }
}

/// What turns miniquad's wheel units into notches, up and to the right.
pub(super) fn wheel_unit(scaling: Scaling) -> Vec2 {
    // Most Wayland compositors report 10 for a notch.
    let on_x11 = matches!(scaling, Scaling::Fixed(_));
    if on_x11 { vec2(-1.0, 1.0) } else { Vec2::splat(0.1) }
}

/// Whether a [`Bell`] may be able to wake miniquad's blocking loop, which is so on X11.
pub(super) fn can_block(scaling: Scaling) -> bool {
    matches!(scaling, Scaling::Fixed(_))
}

/// A connection that stays open beside miniquad's own: an X server resets, and for a moment
/// refuses clients, when its last one leaves.
pub struct X11Connection {
    pub(super) library: LibX11,
    pub(super) display: *mut libx11::Display,
    /// The user's `Xft.dpi` over 96. miniquad reads it too, but does not size the window by it.
    scale: f32,
}

// SAFETY: Xlib is set up for threads, and `library` is never cloned, so its counted handle to the
// shared object moves as a whole.
#[allow(unsafe_code)]
unsafe impl Send for X11Connection {}

#[allow(unsafe_code)]
impl X11Connection {
    pub(super) fn open() -> Result<Self, String> {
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
}

#[allow(unsafe_code)]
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
