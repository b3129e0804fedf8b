//! A canvas in a page. `web/quadrille.js` is the other side.
#![allow(unsafe_code)]

use std::panic;

use glam::{Vec2, vec2};
use miniquad::EventHandler;
use miniquad::conf::Conf;

use super::inbox::{self, Event};
use super::system::System;
use super::{Scaling, schedule_turn};
use crate::app::clipboard::Selection;
use crate::app::controls::Ability;
use crate::app::{Button, Key, Modifiers, Preedit, Waker};
use crate::{Config, Rect, Result, browser};

pub const GL_ADVICE: &str = "Use a browser with WebGL 2";

#[link(wasm_import_module = "env")]
unsafe extern "C" {
    fn quadrille_set_title(text: *const u8, len: usize);
    fn quadrille_set_icon(rgba: *const u8, side: usize);
    fn quadrille_copy(text: *const u8, len: usize);
    safe fn quadrille_set_fullscreen(is_on: bool);
    /// In CSS pixels. A negative height turns it off.
    safe fn quadrille_set_text_input(x: f32, y: f32, height: f32);
}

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
        Page.set_title(&conf.window_title);
        // SAFETY: the script reads a square of that side, and only during the call.
        conf.icon.as_ref().inspect(|icon| unsafe { quadrille_set_icon(icon.big.as_ptr(), 64) });
        // miniquad replaces the panic hook as it starts, so the program's own is put back.
        let own_hook = panic::take_hook();
        miniquad::start(conf, move || {
            panic::set_hook(own_hook);
            open(Box::new(Page))
        });
    }
}

/// What turns miniquad's wheel units into notches, up and to the right.
pub(super) fn wheel_unit(_: Scaling) -> Vec2 {
    vec2(-1.0, 1.0) / 100.0
}

/// Whether miniquad's loop is to go round only when it is told to.
pub(super) fn blocks(config: &Config) -> bool {
    config.settings.on_demand
}

struct Page;

impl System for Page {
    fn lacks(&self) -> &'static [Ability] {
        &[Ability::Size, Ability::MinSize, Ability::Vsync, Ability::PrimarySelection]
    }

    fn ringer(&self) -> Option<fn()> {
        Some(schedule_turn)
    }

    fn set_title(&mut self, title: &str) {
        // SAFETY: the script reads those bytes, and only during the call.
        unsafe { quadrille_set_title(title.as_ptr(), title.len()) }
    }

    fn set_fullscreen(&mut self, is_on: bool) {
        quadrille_set_fullscreen(is_on);
    }

    fn set_text_input(&mut self, caret: Option<Rect>) {
        let Rect { x, y, h, .. } = caret.unwrap_or(Rect::new(0.0, 0.0, 0.0, -1.0));
        quadrille_set_text_input(x, y, h);
    }

    fn write(&mut self, _: Selection, text: &str) {
        // SAFETY: as in `set_title`.
        unsafe { quadrille_copy(text.as_ptr(), text.len()) }
    }
}

/// The script has left any text as the [`browser::take_body`] of `len` bytes.
#[unsafe(no_mangle)]
extern "C" fn quadrille_event(kind: u32, number: u32, len: usize) {
    let text = String::from_utf8_lossy(&browser::take_body(len)).into_owned();
    let (key, button) =
        (Key::of_us_character((number as u8).into()), Button::ALL.get(number as usize));
    let event = match kind {
        0 => {
            inbox::post_text(&text);
            None
        }
        1 => Some(Event::Preedit(Preedit::new(&text, number as usize))),
        2 => key.zip(text.chars().next()).map(|(key, label)| Event::Label(key, label)),
        3 | 4 => button.map(|button| Event::Button(*button, kind == 3)),
        5 => key.map(|key| Event::KeyDown(key, Modifiers((number >> 8) as u8))),
        6 => key.map(Event::KeyUp),
        7 => Some(Event::NewContext),
        _ => Some(Event::LeftFullscreen),
    };
    event.into_iter().for_each(inbox::post);
    schedule_turn();
}

/// A gamepad comes, with its name as the body of `len` bytes; goes; or moves a button or an axis.
#[cfg(feature = "gamepad")]
#[unsafe(no_mangle)]
extern "C" fn quadrille_gamepad(device: usize, kind: u32, index: usize, value: f32, len: usize) {
    use crate::app::gamepad::{Pad, PadChange};
    let change = match kind {
        0 => Some(PadChange::Connected(String::from_utf8_lossy(&browser::take_body(len)).into())),
        1 => Some(PadChange::Gone),
        2 => Pad::ALL.get(index).map(|button| PadChange::Button(*button, value)),
        _ => (index < 4).then_some(PadChange::Axis(index, value)),
    };
    change.into_iter().for_each(|change| inbox::post(Event::Pad(device, change)));
    schedule_turn();
}

/// Rings by a timer of the page.
pub struct Timer(Waker);

impl Timer {
    pub fn new(waker: &Waker, _: fn()) -> Option<Self> {
        Some(Self(waker.clone()))
    }

    /// Wakes the loop once, when a frame is next due.
    pub fn arm(&self) {
        browser::turn_in(self.0.0.seconds_left());
    }
}
