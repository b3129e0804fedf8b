//! Windows beside winit: the clipboard, and the labels of keys.

use std::sync::Arc;

use windows_sys::Win32::UI::Input::KeyboardAndMouse::{MAPVK_VSC_TO_VK, MapVirtualKeyW, ToUnicode};
use winit::platform::windows::{EventLoopBuilderExtWindows, WindowAttributesExtWindows};
use winit::window::{Window, WindowAttributes};

use super::system::{self, Connection, System};
use crate::app::App;
use crate::{Config, Result, sync};

pub(super) fn connect() -> Result<Connection> {
    Ok((system::new_loop(|it| _ = it.with_any_thread(true))?, Box::new(Windows)))
}

struct Windows;

impl System for Windows {
    fn prepare(&self, attributes: WindowAttributes, _: &Config) -> WindowAttributes {
        let icon = attributes.window_icon.clone();
        attributes.with_taskbar_icon(icon)
    }

    fn attach(&mut self, window: &Arc<Window>, app: &mut App) {
        if let Ok(clipboard) = copypasta::ClipboardContext::new() {
            sync::lock(&app.selections)[0] = system::store(clipboard, window);
        }
    }

    #[allow(unsafe_code)]
    fn characters(&self) -> Box<dyn Fn(u32, bool) -> Option<char> + '_> {
        const KEEP_DEAD_KEYS: u32 = 4;
        Box::new(|code, _| {
            let (states, mut text) = ([0; 256], [0; 8]);
            // SAFETY: it takes any number.
            let key = unsafe { MapVirtualKeyW(code, MAPVK_VSC_TO_VK) };
            // SAFETY: there is a state for each key, and the buffer has the length given.
            unsafe { ToUnicode(key, code, states.as_ptr(), text.as_mut_ptr(), 8, KEEP_DEAD_KEYS) };
            char::from_u32(text[0].into())
        })
    }
}
