//! The keys and the focus of an X11 window, by way of the input method while text is wanted.

use super::super::keyboard::Keyboard;
use super::input_method::InputMethod;
use super::xlib::*;
use crate::Rect;

/// The bits of a key event's state that choose among the layouts.
const GROUP: u32 = 0b11 << 13;

pub struct Keys {
    server: Server,
    window: Window,
    keyboard: Keyboard,
    method: Option<InputMethod>,
    wants_text: bool,
    /// The keys that went to the input method and are still down.
    is_lent: [bool; 256],
    /// The last event gave the window the focus, so the next lists the keys that are down.
    is_entering: bool,
}

impl Keys {
    pub fn new(server: Server, window: Window) -> Option<Self> {
        // SAFETY: see `xlib`.
        unsafe {
            (server.xlib.XkbSetDetectableAutoRepeat)(server.display, 1, std::ptr::null_mut())
        };
        let (keyboard, is_lent) = (Keyboard::new()?, [false; 256]);
        let mut keys = Self {
            server,
            window,
            keyboard,
            method: None,
            wants_text: false,
            is_lent,
            is_entering: false,
        };
        keys.relabel(keys.current_group());
        Some(keys)
    }

    pub fn set_text_input(&mut self, caret: Option<Rect>) {
        let is_new = std::mem::replace(&mut self.wants_text, caret.is_some()) != caret.is_some();
        self.method.take_if(|method| method.is_gone());
        if is_new && self.wants_text && self.method.is_none() {
            self.method = InputMethod::open(self.server, self.window);
        }
        let Some(method) = &self.method else { return };
        caret.inspect(|caret| method.place_at(*caret));
        if is_new {
            method.set_focus(self.wants_text);
        }
    }

    pub fn handle(&mut self, event: &mut XEvent) {
        // SAFETY: see `xlib`. An event is plain data, and its fields count only for the kinds below.
        let (is_filtered, mut key, down) = unsafe {
            let (key, down) = (event.xkey, event.xkeymap.key_vector);
            (self.method.is_some() && (self.server.xlib.XFilterEvent)(event, 0) != 0, key, down)
        };
        self.method.take_if(|method| method.is_gone());
        let (code, method) = (key.keycode & 0xff, self.method.as_ref().filter(|_| self.wants_text));
        let was_entering = std::mem::replace(&mut self.is_entering, key.type_0 == FOCUS_IN);
        match key.type_0 {
            KEY_PRESS if is_filtered => self.is_lent[code as usize] = true,
            KEY_PRESS if code == 0 => self.method.iter().for_each(|method| method.commit(&mut key)),
            KEY_PRESS => {
                // The input method hands back what it has no use for, perhaps after the key is up.
                let is_up = method.is_some() && !self.is_lent[code as usize];
                self.relabel(key.state);
                let symbols =
                    [key.state & GROUP, key.state].map(|state| symbol(self.server, code, state));
                self.keyboard.press(code, symbols, key.state);
                if is_up {
                    self.keyboard.release(code);
                }
            }
            KEY_RELEASE => {
                self.is_lent[code as usize] = false;
                self.relabel(key.state);
                self.keyboard.release(code);
            }
            FOCUS_IN | FOCUS_OUT => {
                method.inspect(|method| method.set_focus(key.type_0 == FOCUS_IN));
                self.keyboard.set_focus(key.type_0 == FOCUS_IN);
            }
            KEYMAP_NOTIFY if was_entering => {
                let group = self.current_group();
                self.relabel(group);
                for code in (8..256).filter(|code| down[*code as usize / 8] >> (code % 8) & 1 != 0)
                {
                    self.keyboard.hold(code, symbol(self.server, code, group));
                }
            }
            // SAFETY: see `xlib`.
            MAPPING_NOTIFY => _ = unsafe { (self.server.xlib.XRefreshKeyboardMapping)(event) },
            _ => {}
        }
    }

    fn relabel(&mut self, state: u32) {
        let server = self.server;
        self.keyboard.relabel(|code| symbol(server, code, state & GROUP));
    }

    fn current_group(&self) -> u32 {
        const CORE_KEYBOARD: u32 = 0x100;
        let mut state = [0; 16];
        // SAFETY: see `xlib`. The state is smaller than the array, and starts with the group's byte.
        unsafe { (self.server.xlib.XkbGetState)(self.server.display, CORE_KEYBOARD, &mut state) };
        u32::from(state[0].to_ne_bytes()[0]) << 13
    }
}

fn symbol(Server { xlib, display }: Server, code: u32, state: u32) -> u32 {
    const CAPS_LOCK: u32 = 2;
    let (mut used, mut symbol) = (0, 0);
    // SAFETY: see `xlib`.
    unsafe { (xlib.XkbLookupKeySym)(display, code as u8, state, &mut used, &mut symbol) };
    // Where Caps Lock plays no part in the choice of a symbol, it still makes a capital.
    let is_capital =
        state & !used & CAPS_LOCK != 0 && (0xe0..=0xfe).contains(&symbol) && symbol != 0xf7;
    symbol as u32 - if is_capital { 0x20 } else { 0 }
}
