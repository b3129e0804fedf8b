//! OpenGL contexts from glutin, with a window or headless.
#![allow(unsafe_code)]

pub mod headless;
pub mod window;

use std::ffi::CString;
use std::sync::Once;

use glutin::config::{Api, Config, ConfigTemplateBuilder};
use glutin::context::{
    ContextApi, ContextAttributesBuilder, GlProfile, PossiblyCurrentContext, Version,
};
use glutin::display::{Display, DisplayApiPreference, GetGlDisplay};
use glutin::error::{Error as GlError, ErrorKind as GlErrorKind, Result as GlResult};
use glutin::prelude::*;
use glutin::surface::{Surface, SurfaceAttributesBuilder, WindowSurface};
use winit::raw_window_handle::{RawDisplayHandle, RawWindowHandle};

use crate::error::{Error, ErrorKind};

/// The supported OpenGL versions, best first. Some drivers give only the exact version that is requested.
const VERSIONS: [ContextApi; 4] =
    [desktop(3, 3), desktop(3, 2), desktop(3, 1), ContextApi::Gles(Some(Version::new(3, 0)))];

const fn desktop(major: u8, minor: u8) -> ContextApi {
    ContextApi::OpenGl(Some(Version::new(major, minor)))
}

fn no_gl(task: &str, cause: impl std::fmt::Display) -> Error {
    let advice = match cfg!(target_os = "linux") {
        true => {
            "Install your GPU's driver, or Mesa. On Debian or Ubuntu: sudo apt install libegl1 libgl1 \
             libglx-mesa0 libegl-mesa0 libgl1-mesa-dri"
        }
        false => "Install a graphics driver with OpenGL 3.3 or later",
    };
    Error::new(ErrorKind::Graphics, format!("cannot {task} ({cause}). {advice}"))
}

/// Only Windows needs a `window`. Both handles must outlive everything that is created on the display.
fn open_display(system: RawDisplayHandle, window: Option<RawWindowHandle>) -> GlResult<Display> {
    #[cfg(target_os = "linux")]
    let api = match system {
        RawDisplayHandle::Xlib(_) => DisplayApiPreference::GlxThenEgl(Box::new(
            winit::platform::x11::register_xlib_error_hook,
        )),
        _ => DisplayApiPreference::Egl,
    };
    #[cfg(target_os = "macos")]
    let api = DisplayApiPreference::Cgl;
    #[cfg(windows)]
    let api = DisplayApiPreference::Wgl(window);
    let _ = window;
    // SAFETY: the handles are alive.
    unsafe { Display::new(system, api) }
}

/// The simplest pixel format with 8 bits per channel. Multisampling would alter the shaders' antialiasing.
fn find_format(
    display: &Display,
    wanted: ConfigTemplateBuilder,
    is_transparent: bool,
) -> GlResult<Config> {
    let find = |api| {
        let wanted = wanted.clone().with_api(api).with_depth_size(0).with_stencil_size(0);
        // Outside macOS any format with alpha will do, and drivers refuse a request for transparency.
        let wanted = wanted.with_transparency(is_transparent && cfg!(target_os = "macos"));
        let wanted = wanted.with_alpha_size(if is_transparent { 8 } else { 0 }).build();
        // SAFETY: the template's window, if it has one, is alive.
        let formats = unsafe { display.find_configs(wanted) }?;
        let best = formats.min_by_key(|it| {
            let eight = glutin::config::ColorBufferType::Rgb { r_size: 8, g_size: 8, b_size: 8 };
            let is_unfit = it.supports_transparency().is_some_and(|it| it != is_transparent);
            let extras = (it.num_samples(), it.depth_size(), it.stencil_size());
            (!it.hardware_accelerated(), it.color_buffer_type() != Some(eight), is_unfit, extras)
        });
        best.ok_or(GlError::from(GlErrorKind::BadConfig))
    };
    find(Api::OPENGL).or_else(|_| find(Api::GLES3))
}

/// A context of the first of `versions` that the driver has.
fn new_context(
    format: &Config,
    window: Option<RawWindowHandle>,
    versions: impl IntoIterator<Item = ContextApi>,
) -> GlResult<PossiblyCurrentContext> {
    let display = format.display();
    // OpenGL ES through GLX or WGL is a desktop driver's imitation of it.
    let has_es = display.version_string().starts_with("EGL");
    let mut outcome = Err(GlErrorKind::BadConfig.into());
    for api in versions.into_iter().filter(|it| has_es || matches!(it, ContextApi::OpenGl(_))) {
        let mut wanted = ContextAttributesBuilder::new().with_context_api(api);
        // glutin requests the core profile by itself only from 3.3 on.
        if api == desktop(3, 2) {
            wanted = wanted.with_profile(GlProfile::Core);
        }
        // SAFETY: the window is alive.
        outcome =
            outcome.or_else(|_| unsafe { display.create_context(format, &wanted.build(window)) });
    }
    outcome.map(NotCurrentGlContext::treat_as_possibly_current)
}

/// `window` must outlive the surface.
fn new_surface(
    format: &Config,
    window: RawWindowHandle,
    pixels: [u32; 2],
) -> GlResult<Surface<WindowSurface>> {
    let [width, height] =
        pixels.map(|side| side.try_into().unwrap_or(std::num::NonZero::<u32>::MIN));
    let wanted = SurfaceAttributesBuilder::<WindowSurface>::new().build(window, width, height);
    // SAFETY: the window is alive.
    unsafe { format.display().create_window_surface(format, &wanted) }
}

/// Loads the OpenGL function pointers into miniquad. A context must be current. The pointers serve every
/// context, and miniquad keeps them in unguarded statics, so they are written once.
fn load_functions(display: &Display) {
    static LOADED: Once = Once::new();
    let find = |name: &str| {
        let address = display.get_proc_address(&CString::new(name).ok()?);
        // SAFETY: the address is null or a function, and miniquad knows each function's type.
        unsafe { std::mem::transmute::<*const _, Option<unsafe extern "C" fn()>>(address) }
    };
    LOADED.call_once(|| miniquad::gl::load_gl_funcs(find));
}
