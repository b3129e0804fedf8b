//! Passes the program's [`Controls`] on to the system.

use miniquad::{CursorIcon, window};

use super::Scaling;
use super::system::System;
use crate::app::controls::Controls;
use crate::app::{App, Cursor};
use crate::{Config, Rect, sync};

/// What the system was last asked for.
pub struct Requests {
    pub controls: Controls,
    /// The size of a window that the user cannot resize.
    fixed_size: Option<[u32; 2]>,
}

impl Requests {
    /// For a window that miniquad has just opened.
    pub fn new(config: &Config, app: &App) -> Self {
        // It knows nothing of a least size, and on Windows and the web does not start in fullscreen.
        let fullscreen = config.fullscreen && cfg!(not(any(windows, target_arch = "wasm32")));
        let controls = Controls { min_size: [0; 2], fullscreen, ..app.controls().clone() };
        Self { controls, fixed_size: (!config.resizable).then_some(config.size) }
    }

    /// Asks only for what changed, as some requests are slow or make the window flicker.
    pub(super) fn send(&mut self, system: &mut dyn System, app: &App, scaling: Scaling) {
        let (mut controls, unit) = (app.controls(), scaling.system_units());
        let size = if controls.fullscreen { None } else { controls.size.take() };
        let (new, old) =
            (controls.clone(), std::mem::replace(&mut self.controls, controls.clone()));
        drop(controls);
        let in_units = |size: [u32; 2]| size.map(|side| (side as f32 * unit).round() as u32);
        if new.title != old.title {
            system.set_title(&new.title);
        }
        if size.is_some() || (new.min_size, new.fullscreen) != (old.min_size, old.fullscreen) {
            self.fixed_size = self.fixed_size.map(|fixed| size.unwrap_or(fixed));
            // A window manager lets no window of a fixed size fill the screen.
            let most = self.fixed_size.filter(|_| !new.fullscreen).map(in_units);
            system.set_size_limits(most.unwrap_or(in_units(new.min_size)), most);
        }
        if new.fullscreen != old.fullscreen {
            system.set_fullscreen(new.fullscreen);
        }
        if let Some(size) = size {
            system.set_size(in_units(size).map(|side| side.max(1)));
        }
        if new.vsync != old.vsync {
            system.set_vsync(new.vsync);
        }
        if new.caret != old.caret {
            system.set_text_input(
                new.caret.map(|it| Rect::from_top_left(it.top_left() * unit, it.size() * unit)),
            );
        }
        sync::lock(&app.selections).iter_mut().for_each(|it| it.send(system));
        send_to_miniquad(&old, &new, app.has_focus());
    }
}

fn send_to_miniquad(old: &Controls, new: &Controls, has_focus: bool) {
    if new.cursor != old.cursor {
        if (new.cursor == Cursor::Hidden) != (old.cursor == Cursor::Hidden) {
            window::show_mouse(new.cursor != Cursor::Hidden);
        }
        if let Some(icon) = icon(new.cursor) {
            window::set_mouse_cursor(icon);
        }
    }
    if new.grab != old.grab {
        window::set_cursor_grab(new.grab && has_focus);
    }
    // In a browser, requests wait for the loop's next turn, and an idle page takes none.
    let wishes = |controls: &Controls| (controls.cursor, controls.grab);
    if cfg!(target_arch = "wasm32") && wishes(new) != wishes(old) {
        window::schedule_update();
    }
}

fn icon(cursor: Cursor) -> Option<CursorIcon> {
    Some(match cursor {
        Cursor::Hidden => return None,
        Cursor::Arrow => CursorIcon::Default,
        Cursor::Hand => CursorIcon::Pointer,
        Cursor::Text => CursorIcon::Text,
        Cursor::Crosshair => CursorIcon::Crosshair,
        Cursor::Move => CursorIcon::Move,
        Cursor::Wait => CursorIcon::Wait,
        Cursor::Help => CursorIcon::Help,
        Cursor::NotAllowed => CursorIcon::NotAllowed,
        Cursor::ResizeHorizontal => CursorIcon::EWResize,
        Cursor::ResizeVertical => CursorIcon::NSResize,
        Cursor::ResizeRising => CursorIcon::NESWResize,
        Cursor::ResizeFalling => CursorIcon::NWSEResize,
    })
}
