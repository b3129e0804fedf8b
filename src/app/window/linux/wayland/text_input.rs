//! Input methods, by the protocol `text-input-unstable-v3`.

use std::mem::take;

use super::client::*;
use super::with;
use crate::Rect;
use crate::app::Preedit;
use crate::app::window::inbox::{self, Event};

const MESSAGES: [&str; 2] = [
    "destroy: enable: disable: set_surrounding_text:sii set_text_change_cause:u set_content_type:uu \
     set_cursor_rectangle:iiii commit:",
    "enter:o leave:o preedit_string:?sii commit_string:?s delete_surrounding_text:uu done:u",
];
const ENABLE: u32 = 1;
const DISABLE: u32 = 2;
const SET_CURSOR_RECTANGLE: u32 = 6;
const COMMIT: u32 = 7;

pub struct TextInput {
    proxy: Proxy,
    caret: Option<Rect>,
    has_focus: bool,
    is_enabled: bool,
    /// What has been announced, and counts from the next `done`.
    pending: (String, Option<Preedit>),
}

impl TextInput {
    /// `bind` takes a global's name and requests.
    pub fn new(seat: Proxy, bind: impl Fn(&str, &str) -> Option<Proxy>) -> Option<Self> {
        let manager = bind("zwp_text_input_manager_v3", "destroy: get_text_input:no")?;
        let kind = Interface::new("zwp_text_input_v3", MESSAGES, std::ptr::null());
        // SAFETY: see `Proxy`.
        let proxy = unsafe {
            manager.make(1, &mut [NEW, Argument { object: seat }], kind).listen(on_event)
        };
        Some(Self {
            proxy,
            caret: None,
            has_focus: false,
            is_enabled: false,
            pending: Default::default(),
        })
    }

    pub fn set(&mut self, caret: Option<Rect>) {
        self.caret = caret;
        let caret = caret.filter(|_| self.has_focus);
        let was_enabled = std::mem::replace(&mut self.is_enabled, caret.is_some());
        // SAFETY: see `Proxy`.
        unsafe {
            match caret {
                Some(Rect { x, y, w, h }) => {
                    if !was_enabled {
                        self.proxy.send(ENABLE, &mut []);
                    }
                    self.proxy.send(
                        SET_CURSOR_RECTANGLE,
                        &mut [x, y, w, h].map(|it| Argument { signed: it as i32 }),
                    );
                }
                None if was_enabled => self.proxy.send(DISABLE, &mut []),
                None => return,
            }
            self.proxy.send(COMMIT, &mut []);
        }
    }
}

unsafe fn on_event(_: Proxy, event: u32, arguments: *const Argument) {
    const ENTER: u32 = 0;
    const LEAVE: u32 = 1;
    const PREEDIT: u32 = 2;
    const TEXT: u32 = 3;
    const DONE: u32 = 5;
    // SAFETY: see `Proxy`.
    with(|state| unsafe {
        let Some(input) = &mut state.text_input else { return };
        match event {
            ENTER | LEAVE => {
                input.has_focus = event == ENTER;
                input.set(input.caret);
            }
            // A hidden cursor is at -1, and so at the end.
            PREEDIT => {
                input.pending.1 =
                    Preedit::new(&text(*arguments), (*arguments.add(1)).number as usize)
            }
            TEXT => input.pending.0 = text(*arguments),
            DONE => {
                inbox::post_text(&take(&mut input.pending.0));
                inbox::post(Event::Preedit(take(&mut input.pending.1)));
            }
            _ => {}
        }
    });
}
