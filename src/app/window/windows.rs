//! Windows features that winit lacks: the labels of keys, and UTF-16 surrogate pairs.

use std::sync::mpsc::{self, Receiver};

use windows_sys::Win32::UI::Input::KeyboardAndMouse::{MAPVK_VSC_TO_VK, MapVirtualKeyW, ToUnicode};
use windows_sys::Win32::UI::WindowsAndMessaging::{MSG, WM_CHAR};
use winit::platform::windows::{EventLoopBuilderExtWindows, WindowAttributesExtWindows};
use winit::window::WindowAttributes;

use super::system::{self, Connection, System};
use crate::app::program::Program;
use crate::app::{Config, Modifiers};
use crate::error::Result;

pub(super) fn connect() -> Result<Connection> {
    // winit joins a surrogate pair only within one key press, but an emoji comes as two presses or as none.
    let ((sender, pairs), mut high) = (mpsc::channel(), 0);
    let take_half = move |message: *const std::ffi::c_void| {
        // SAFETY: winit passes a pointer to a `MSG`.
        let MSG { message, wParam: unit, .. } = unsafe { *message.cast() };
        match (message, unit) {
            (WM_CHAR, 0xd800..0xdc00) => high = unit as u16,
            (WM_CHAR, 0xdc00..0xe000) => _ = sender.send([high, unit as u16]),
            _ => return false,
        }
        true
    };
    let event_loop = system::new_loop(|it| _ = it.with_any_thread(true).with_msg_hook(take_half))?;
    Ok((event_loop, Box::new(Windows { pairs })))
}

struct Windows {
    pairs: Receiver<[u16; 2]>,
}

impl System for Windows {
    fn prepare(&self, attributes: WindowAttributes, _: &Config) -> WindowAttributes {
        let icon = attributes.window_icon.clone();
        attributes.with_taskbar_icon(icon)
    }

    fn poll(&mut self, program: &mut Program) {
        for text in self.pairs.try_iter().filter_map(|it| String::from_utf16(&it).ok()) {
            program.app().input.type_text(&text, Modifiers::NONE);
        }
    }

    fn characters(&self) -> Box<dyn Fn(u32, bool) -> Option<char> + '_> {
        /// The `ToUnicode` flag that leaves the keyboard state, such as a pending dead key, unchanged.
        const KEEP: u32 = 4;
        Box::new(|code, _| {
            let (states, mut text) = ([0; 256], [0; 8]);
            let (states, buffer) = (states.as_ptr(), text.as_mut_ptr());
            // SAFETY: there is a state for each key, and the buffer has the length given.
            unsafe {
                ToUnicode(MapVirtualKeyW(code, MAPVK_VSC_TO_VK), code, states, buffer, 8, KEEP)
            };
            char::from_u32(text[0].into())
        })
    }
}
