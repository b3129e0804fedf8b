//! A window with a context that draws to it.

use std::num::NonZero;
use std::sync::Arc;

use glutin::config::ConfigTemplateBuilder;
use glutin::context::PossiblyCurrentContext;
use glutin::prelude::*;
use glutin::surface::{SwapInterval, WindowSurface};
use winit::event_loop::ActiveEventLoop;
use winit::raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use winit::window::{Window, WindowAttributes};

use super::{VERSIONS, desktop, headless, no_gl};
use crate::app::frame::View;
use crate::error::{Error, ErrorKind, Result};

/// What a window's frames are drawn to.
pub trait Surface {
    fn resize(&self, view: View);
    /// Returns false if the driver cannot change vsync.
    fn set_vsync(&self, is_on: bool) -> bool;
    /// Shows the frame that has been drawn.
    fn swap(&self) -> Result<()>;
}

/// A window whose OpenGL context is current for as long as it lives. The fields are dropped in this order.
pub struct GlWindow {
    surface: glutin::surface::Surface<WindowSurface>,
    context: PossiblyCurrentContext,
    pub window: Arc<Window>,
    _claim: headless::ThreadClaim,
}

impl GlWindow {
    pub fn open(event_loop: &ActiveEventLoop, attributes: WindowAttributes) -> Result<Self> {
        Self::try_open(event_loop, attributes).map_err(|it| no_gl("open an OpenGL window", it))
    }

    fn try_open(
        event_loop: &ActiveEventLoop,
        attributes: WindowAttributes,
    ) -> Result<Self, Box<dyn std::error::Error>> {
        let _claim = headless::ThreadClaim::new();
        // Windows needs the window before it can choose a pixel format, and X11 needs the format first.
        let early =
            cfg!(windows).then(|| event_loop.create_window(attributes.clone())).transpose()?;
        let handle = early.as_ref().map(Window::window_handle).transpose()?.map(|it| it.as_raw());
        let display = super::open_display(event_loop.display_handle()?.as_raw(), handle)?;
        let wanted = handle.into_iter().fold(
            ConfigTemplateBuilder::new(),
            ConfigTemplateBuilder::compatible_with_native_window,
        );
        let format = super::find_format(&display, wanted, attributes.transparent)?;
        #[cfg(target_os = "linux")]
        let attributes = {
            use glutin::platform::x11::X11GlConfigExt;
            use winit::platform::x11::WindowAttributesExtX11;
            let visual = format.x11_visual().map(|it| it.visual_id() as u32);
            visual.into_iter().fold(attributes, WindowAttributes::with_x11_visual)
        };
        let window = Arc::new(early.map_or_else(|| event_loop.create_window(attributes), Ok)?);
        let handle = window.window_handle()?.as_raw();
        // Falls back to 2.1, so that the renderer can report the version it found and the version it needs.
        let versions = VERSIONS.into_iter().chain([desktop(2, 1)]);
        let context = super::new_context(&format, Some(handle), versions)?;
        let surface = super::new_surface(&format, handle, window.inner_size().into())?;
        context.make_current(&surface)?;
        super::load_functions(&display);
        Ok(Self { surface, context, window, _claim })
    }
}

impl Surface for GlWindow {
    fn resize(&self, view: View) {
        if let [Some(width), Some(height)] = view.pixels.map(NonZero::new) {
            self.surface.resize(&self.context, width, height);
        }
    }

    fn set_vsync(&self, is_on: bool) -> bool {
        let interval =
            NonZero::new(is_on.into()).map_or(SwapInterval::DontWait, SwapInterval::Wait);
        self.surface.set_swap_interval(&self.context, interval).is_ok()
    }

    fn swap(&self) -> Result<()> {
        match self.surface.swap_buffers(&self.context) {
            Err(lost) if lost.error_kind() == glutin::error::ErrorKind::ContextLost => {
                Err(Error::new(ErrorKind::Graphics, "the graphics driver has lost its context"))
            }
            // Other errors are temporary, as while Windows locks the screen.
            _ => Ok(()),
        }
    }
}

impl Drop for GlWindow {
    fn drop(&mut self) {
        self.context.make_not_current_in_place().ok();
    }
}
