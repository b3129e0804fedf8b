//! macOS beside miniquad. Every message here is sent on the main thread, to an object that is alive, with
//! the types that AppKit documents.
#![allow(unsafe_code)]

use std::ffi::c_void;

use glam::{Vec2, vec2};
use miniquad::conf::{AppleGfxApi, Conf};
use miniquad::native::apple::frameworks::{NSPoint, NSRect, NSSize};
use miniquad::{EventHandler, window};
use objc::runtime::{BOOL, NO};
use objc::{class, msg_send, sel, sel_impl};

use super::Scaling;
use super::inbox::{self, Event};
use super::system::System;
use crate::app::clipboard::Selection;
use crate::app::controls::Ability;
use crate::app::{Button, Key};
use crate::apple::{self, Id};
use crate::{Config, Result};

pub const GL_ADVICE: &str = "Use macOS 10.13 or later";
const PLAIN_TEXT: &str = "public.utf8-plain-text";

pub struct Display;

impl Display {
    pub fn find() -> Result<Self> {
        Ok(Self)
    }

    pub(super) fn scaling(&self, chosen: Option<f32>) -> Scaling {
        Scaling::Display(chosen.unwrap_or(1.0))
    }

    pub fn start(
        self,
        conf: Conf,
        open: impl FnOnce(Box<dyn System>) -> Box<dyn EventHandler> + 'static,
    ) {
        let is_unpaced = conf.platform.swap_interval == Some(0);
        miniquad::start(conf, move || {
            let view = window::apple_view();
            // SAFETY: see the module. A view for Metal has a `CAMetalLayer`.
            let window = unsafe {
                if is_unpaced && window::apple_gfx_api() == AppleGfxApi::Metal {
                    let layer: Id = msg_send![view, layer];
                    let () = msg_send![layer, setDisplaySyncEnabled: NO];
                }
                msg_send![view, window]
            };
            open(Box::new(MacOs { window, pool: None }))
        });
    }
}

/// What turns miniquad's wheel units into notches, up and to the right.
pub(super) fn wheel_unit(_: Scaling) -> Vec2 {
    vec2(-1.0, 1.0) / 10.0
}

/// Whether miniquad's loop is to go round only when it is told to. Only that loop does not wait for the display.
pub(super) fn blocks(config: &Config) -> bool {
    !config.vsync
}

struct MacOs {
    window: Id,
    /// It takes what this turn of miniquad's loop autoreleases, as that has no pool.
    pool: Option<*mut c_void>,
}

fn current_event() -> Id {
    // SAFETY: see the module.
    unsafe {
        let application: Id = msg_send![class!(NSApplication), sharedApplication];
        msg_send![application, currentEvent]
    }
}

fn pasteboard() -> Id {
    // SAFETY: see the module.
    unsafe { msg_send![class!(NSPasteboard), generalPasteboard] }
}

impl System for MacOs {
    fn lacks(&self) -> &'static [Ability] {
        &[Ability::Vsync, Ability::PrimarySelection]
    }

    // The layout is learnt from each key as it is pressed.
    fn note_key(&mut self, key: Option<Key>, _: bool) {
        const KEY_DOWN: usize = 10;
        const SHIFT: usize = 1 << 17;
        let event = current_event();
        // SAFETY: see the module. Only the event of a key is asked for its characters.
        let (text, flags): (_, usize) = unsafe {
            let kind: usize = if event.is_null() { 0 } else { msg_send![event, type] };
            if kind != KEY_DOWN {
                return;
            }
            (
                apple::text(msg_send![event, charactersIgnoringModifiers]),
                msg_send![event, modifierFlags],
            )
        };
        let label = text
            .and_then(|it| it.chars().next())
            .filter(|it| flags & SHIFT == 0 || it.is_alphabetic());
        key.zip(label).into_iter().for_each(|(key, label)| inbox::post(Event::Label(key, label)));
    }

    // miniquad also says so when the window is moved.
    fn keeps_focus(&self) -> bool {
        // SAFETY: see the module.
        let is_key: BOOL = unsafe { msg_send![self.window, isKeyWindow] };
        is_key != NO
    }

    fn middle_button(&self) -> Option<Button> {
        // SAFETY: see the module.
        let number: usize = unsafe { msg_send![current_event(), buttonNumber] };
        Button::ALL.get(number).copied()
    }

    fn poll(&mut self, _: bool) {
        // SAFETY: see the module. While AppKit runs a loop of its own, as in a resize, its pools lie
        // above ours, which is then left alone.
        unsafe {
            let run_loop: Id = msg_send![class!(NSRunLoop), currentRunLoop];
            let mode: Id = msg_send![run_loop, currentMode];
            if mode.is_null() {
                self.pool.take().inspect(|pool| apple::objc_autoreleasePoolPop(*pool));
                self.pool = Some(apple::objc_autoreleasePoolPush());
            }
        }
    }

    fn set_title(&mut self, title: &str) {
        // SAFETY: see the module.
        let () = unsafe { msg_send![self.window, setTitle: apple::string(title).id()] };
    }

    // miniquad takes the size of the whole window.
    fn set_size(&mut self, [width, height]: [u32; 2]) {
        let inside = NSRect {
            origin: NSPoint { x: 0.0, y: 0.0 },
            size: NSSize { width: width.into(), height: height.into() },
        };
        // SAFETY: see the module.
        let frame: NSRect = unsafe { msg_send![self.window, frameRectForContentRect: inside] };
        window::set_window_size(frame.size.width as u32, frame.size.height as u32);
    }

    fn set_size_limits(&mut self, [width, height]: [u32; 2], _: Option<[u32; 2]>) {
        let size = NSSize { width: width.into(), height: height.into() };
        // SAFETY: see the module.
        let () = unsafe { msg_send![self.window, setContentMinSize: size] };
    }

    fn read(&mut self, _: Selection) -> Option<String> {
        // SAFETY: see the module.
        unsafe {
            apple::text(msg_send![pasteboard(), stringForType: apple::string(PLAIN_TEXT).id()])
        }
    }

    fn write(&mut self, _: Selection, text: &str) {
        let (text, kind) = (apple::string(text), apple::string(PLAIN_TEXT));
        // SAFETY: see the module.
        unsafe {
            let _: isize = msg_send![pasteboard(), clearContents];
            let _: BOOL = msg_send![pasteboard(), setString: text.id() forType: kind.id()];
        }
    }
}
