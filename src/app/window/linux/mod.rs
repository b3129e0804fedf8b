//! The choice between X11 and Wayland. winit can be started only once, and panics without some of its
//! libraries, so both are tried here first.

mod seat;
mod wayland;
mod x11;

use miniquad::native::module::Module;
use winit::platform::x11::WindowAttributesExtX11;
use winit::window::WindowAttributes;

use super::system::{Connection, no_display};
use crate::error::Result;

/// XKB's key codes are the scan codes plus this.
const CODE_OFFSET: u32 = 8;

/// X11 comes first, XWayland included: there a window has a position, and the desktop's own border.
pub(super) fn connect() -> Result<Connection> {
    x11::connect().unwrap_or_else(|x11| {
        wayland::connect()
            .unwrap_or_else(|wayland| Err(no_display(format!("X11: {x11}. Wayland: {wayland}"))))
    })
}

/// Checks that each library can be loaded. Each file name is paired with its Debian package, for the error.
fn require(libraries: &[(&str, &str)]) -> Result<(), String> {
    let (files, packages): (Vec<_>, Vec<_>) =
        libraries.iter().copied().filter(|(file, _)| Module::load(file).is_err()).unzip();
    if files.is_empty() {
        return Ok(());
    }
    let (files, packages) = (files.join(", "), packages.join(" "));
    Err(format!("cannot load {files} (on Debian or Ubuntu: sudo apt install {packages})"))
}

/// Desktops group windows, and find their icons, by the program's name.
fn with_name(attributes: WindowAttributes) -> WindowAttributes {
    let program = std::env::current_exe().unwrap_or_default();
    let name = program.file_stem().unwrap_or_default().to_string_lossy();
    attributes.with_name(name.clone(), name)
}

/// The character of an XKB keysym, or the accent of a dead key.
fn character(symbol: u32) -> Option<char> {
    let accent = |index: u32| "`´^~¯˘˙¨˚˝ˇ¸˛".chars().nth(index as usize);
    let dead = symbol.checked_sub(xkeysym::key::dead_grave).and_then(accent);
    dead.or(xkeysym::Keysym::new(symbol).key_char())
}
