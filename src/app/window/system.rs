//! The differences between desktop platforms that winit does not cover.

use std::sync::Arc;

use copypasta::ClipboardProvider;
use winit::event::{DeviceEvent, WindowEvent};
use winit::event_loop::{EventLoop, EventLoopBuilder};
use winit::window::{Window, WindowAttributes};

use super::Message;
use crate::app::clipboard::Store;
use crate::app::controls::Ability;
use crate::app::program::Program;
use crate::app::{App, Config};
use crate::error::{Error, ErrorKind, Result};

pub(super) trait System {
    fn lacks(&self) -> &'static [Ability] {
        &[Ability::PrimarySelection]
    }
    /// The scale of every window and monitor, if that is not what winit says.
    fn scale(&self) -> Option<f32> {
        None
    }
    /// Whether a program's own scale multiplies the display's, rather than replacing it.
    fn always_scales(&self) -> bool {
        false
    }
    /// Whether winit waits for the display, so that the driver need not.
    fn paces_frames(&self) -> bool {
        false
    }
    fn prepare(&self, attributes: WindowAttributes, config: &Config) -> WindowAttributes;
    /// Gives the program the system's selections, once the window is open.
    fn attach(&mut self, window: &Arc<Window>, app: &mut App) {
        if let Ok(clipboard) = copypasta::ClipboardContext::new() {
            crate::platform::sync::lock(&app.selections)[0] = store(clipboard, window);
        }
    }
    /// Maps a scan code and Shift to the layout's character, which winit reports only for a pressed key.
    fn characters(&self) -> Box<dyn Fn(u32, bool) -> Option<char> + '_> {
        Box::new(|_, _| None)
    }
    fn set_input_method(&self, window: &Window, is_on: bool) {
        window.set_ime_allowed(is_on);
    }
    /// Handles the events that arrived outside winit.
    fn poll(&mut self, _program: &mut Program) {}
    /// False if the event is to be ignored.
    fn admits(&mut self, _window: &Window, _event: &WindowEvent) -> bool {
        true
    }
    fn admits_raw(&mut self, _event: &DeviceEvent) -> bool {
        true
    }
}

pub(super) type Connection = (EventLoop<Message>, Box<dyn System>);

pub(super) fn new_loop(
    with_instance: impl FnOnce(&mut EventLoopBuilder<Message>),
) -> Result<EventLoop<Message>> {
    crate::app::program::start_once()?;
    let mut builder = EventLoop::with_user_event();
    with_instance(&mut builder);
    builder.build().map_err(no_display)
}

pub fn no_display(cause: impl std::fmt::Display) -> Error {
    let advice = "To save a frame without a window, set QUADRILLE_CAPTURE=out.png";
    let message = format!("there is no display to open a window on. {cause}. {advice}");
    Error::new(ErrorKind::NoDisplay, message)
}

/// Wraps a system selection with a handle to the window, which the selection must not outlive.
pub fn store(selection: impl ClipboardProvider + 'static, window: &Arc<Window>) -> Box<dyn Store> {
    Box::new((selection, Arc::clone(window)))
}

impl<T: ClipboardProvider> Store for (T, Arc<Window>) {
    fn read(&mut self) -> Option<String> {
        self.0.get_contents().ok()
    }

    fn write(&mut self, text: &str) {
        if let Err(cause) = self.0.set_contents(text.to_owned()) {
            crate::platform::log::warn(format_args!(
                "the system did not take the copied text: {cause}"
            ));
        }
    }
}
