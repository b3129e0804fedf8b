//! macOS features that winit lacks: the Dock's icon, and a window for Metal.

use std::sync::Arc;

use objc2::ClassType;
use objc2_app_kit::{NSApplication, NSImage};
use objc2_foundation::{MainThreadMarker, NSData};
use winit::event_loop::ActiveEventLoop;
use winit::platform::macos::EventLoopBuilderExtMacOS;
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::{Window, WindowAttributes};

use super::system::{self, Connection, System};
use crate::app::Config;
use crate::app::context::window::Surface;
use crate::app::frame::View;
use crate::error::{Error, ErrorKind, Result};
use crate::gpu::{MetalLayer, Renderer};

pub(super) fn connect() -> Result<Connection> {
    let Some(thread) = MainThreadMarker::new() else {
        return Err(Error::new(
            ErrorKind::InvalidInput,
            "on macOS only the main thread can open a window",
        ));
    };
    // The menu's Quit would end the process without asking the program.
    Ok((system::new_loop(|it| _ = it.with_default_menu(false))?, Box::new(MacOs(thread))))
}

struct MacOs(MainThreadMarker);

impl System for MacOs {
    fn always_scales(&self) -> bool {
        true
    }

    fn prepare(&self, attributes: WindowAttributes, config: &Config) -> WindowAttributes {
        if let Some(png) = config.icon.as_ref().and_then(|it| it.encode_png().ok()) {
            let image = NSImage::initWithData(NSImage::alloc(), &NSData::with_bytes(&png));
            let application = NSApplication::sharedApplication(self.0);
            // SAFETY: the method accepts an image or nil.
            unsafe { application.setApplicationIconImage(image.as_deref()) };
        }
        attributes
    }
}

pub fn open_metal(
    event_loop: &ActiveEventLoop,
    attributes: WindowAttributes,
) -> Result<(Arc<Window>, Box<dyn Surface>, Renderer)> {
    let is_transparent = attributes.transparent;
    let window = event_loop.create_window(attributes).map_err(system::no_display)?;
    let Ok(RawWindowHandle::AppKit(handle)) = window.window_handle().map(|it| it.as_raw()) else {
        return Err(system::no_display("The window has no view"));
    };
    // SAFETY: the handle is the window's `NSView`, and this is the main thread.
    let layer = MetalLayer::over(unsafe { handle.ns_view.cast().as_ref() }, is_transparent);
    let renderer = Renderer::on_metal(Some(layer.clone()))?;
    Ok((Arc::new(window), Box::new(layer), renderer))
}

impl Surface for MetalLayer {
    fn resize(&self, view: View) {
        self.set_size(view.pixels);
    }

    fn set_vsync(&self, is_on: bool) -> bool {
        self.set_display_sync(is_on);
        true
    }

    // There is nothing to swap: the frame's command buffer presents the drawable.
    fn swap(&self) -> Result<()> {
        Ok(())
    }
}
