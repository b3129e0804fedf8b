//! Turns the keys of X11 and Wayland into events: their places, labels, dead keys and Compose.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::os::unix::ffi::OsStringExt;

use crate::app::window::inbox::{self, Event};
use crate::app::{Key, Modifiers, Preedit, variables};
use crate::library::library;

library! {
    Xkb = "libxkbcommon.so.0";
    xkb_context_new(c_int) -> *mut c_void;
    xkb_context_unref(*mut c_void);
    xkb_keysym_to_utf32(u32) -> u32;
    xkb_compose_table_new_from_locale(*mut c_void, *const c_char, c_int) -> *mut c_void;
    xkb_compose_state_new(*mut c_void, c_int) -> *mut c_void;
    xkb_compose_state_reset(*mut c_void);
    xkb_compose_state_feed(*mut c_void, u32) -> c_int;
    xkb_compose_state_get_status(*mut c_void) -> c_int;
    xkb_compose_state_get_utf8(*mut c_void, *mut c_char, usize) -> c_int;
    xkb_keymap_new_from_string(*mut c_void, *const c_char, c_int, c_int) -> *mut c_void;
    xkb_keymap_unref(*mut c_void);
    xkb_state_new(*mut c_void) -> *mut c_void;
    xkb_state_unref(*mut c_void);
    xkb_state_update_mask(*mut c_void, u32, u32, u32, u32, u32, u32) -> c_int;
    xkb_state_key_get_one_sym(*mut c_void, u32) -> u32;
}

/// XKB's key codes are the kernel's plus this.
pub const CODE_OFFSET: u32 = 8;

const COMPOSE_KEY: u32 = 0xff20;
const DEAD_KEYS: std::ops::RangeInclusive<u32> = 0xfe50..=0xfe93;

/// Runs of symbols that are no characters, each with its first. Such a key is named by its symbol,
/// so that Caps Lock is Control for those who have made it so.
const FUNCTION_KEYS: &[(u32, &[Key])] = {
    use Key::*;
    &[
        (0x20, &[Space]),
        (0xfe03, &[RightAlt]),
        (0xff08, &[Backspace, Tab]),
        (0xff0d, &[Enter]),
        (0xff13, &[Pause, ScrollLock]),
        (0xff1b, &[Escape]),
        (0xff50, &[Home, Left, Up, Right, Down, PageUp, PageDown, End]),
        (0xff61, &[PrintScreen]),
        (0xff63, &[Insert]),
        (0xff67, &[Menu]),
        (0xff7f, &[NumLock]),
        (0xff8d, &[NumpadEnter]),
        (0xff95, &[Numpad7, Numpad4, Numpad8, Numpad6, Numpad2, Numpad9, Numpad3, Numpad1]),
        (0xff9d, &[Numpad5, Numpad0, NumpadDecimal]),
        (0xffaa, &[NumpadMultiply, NumpadAdd, NumpadDecimal, NumpadSubtract, NumpadDecimal]),
        (0xffaf, &[NumpadDivide, Numpad0, Numpad1, Numpad2, Numpad3, Numpad4, Numpad5]),
        (0xffb6, &[Numpad6, Numpad7, Numpad8, Numpad9]),
        (0xffbd, &[NumpadEqual, F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12]),
        (0xffe1, &[LeftShift, RightShift, LeftControl, RightControl, CapsLock, CapsLock]),
        (0xffe7, &[LeftAlt, RightAlt, LeftAlt, RightAlt, LeftSuper, RightSuper]),
        (0xffff, &[Delete]),
    ]
};

pub struct Keyboard {
    xkb: &'static Xkb,
    /// The state of a sequence. The table behind it is read at the first.
    compose: Option<*mut c_void>,
    /// What the keys of an unfinished sequence show.
    pending: String,
    /// The key that each code was pressed as, as the layout may change before it is let go.
    down: [Option<Key>; 256],
    labels: [Option<char>; Key::ALL.len()],
}

impl Keyboard {
    pub fn new() -> Option<Self> {
        let (down, labels) = ([None; 256], [None; Key::ALL.len()]);
        Some(Self { xkb: Xkb::get()?, compose: None, pending: String::new(), down, labels })
    }

    /// Posts the labels that have changed. `plain` gives a code's symbol with no modifier.
    pub fn relabel(&mut self, plain: impl Fn(u32) -> u32) {
        for (scan_code, key) in Key::character_places() {
            let label = self.shown(plain(scan_code + CODE_OFFSET));
            if std::mem::replace(&mut self.labels[key as usize], label) != label {
                label.into_iter().for_each(|label| inbox::post(Event::Label(key, label)));
            }
        }
    }

    /// The key of `code` goes down or repeats. Without modifiers it gives `plain`, and with those of
    /// `mask` it gives `symbol`.
    pub fn press(&mut self, code: u32, [plain, symbol]: [u32; 2], mask: u32) {
        let held = [
            (1, Modifiers::SHIFT),
            (4, Modifiers::CONTROL),
            (8, Modifiers::ALT),
            (64, Modifiers::SUPER),
        ];
        let held = held
            .into_iter()
            .filter(|it| mask & it.0 != 0)
            .fold(Modifiers::NONE, |all, it| all | it.1);
        let key = self.note_down(code, plain);
        let composed =
            [Modifiers::NONE, Modifiers::SHIFT].contains(&held).then(|| self.compose(symbol));
        match composed.flatten() {
            Some(text) => {
                key.into_iter().for_each(|key| inbox::post(Event::ComposingKey(key)));
                inbox::post_text(&text);
                inbox::post(Event::Preedit(Preedit::new(&self.pending, usize::MAX)));
            }
            None => {
                key.into_iter().for_each(|key| inbox::post(Event::KeyDown(key, held)));
                self.character(symbol)
                    .into_iter()
                    .for_each(|it| inbox::post(Event::Char(it, held)));
            }
        }
    }

    /// The key was down when the focus came.
    pub fn hold(&mut self, code: u32, plain: u32) {
        self.note_down(code, plain).into_iter().for_each(|key| inbox::post(Event::KeyHeld(key)));
    }

    pub fn release(&mut self, code: u32) {
        if let Some(key) = self.down.get_mut(code as usize).and_then(Option::take) {
            inbox::post(Event::KeyUp(key));
        }
    }

    pub fn set_focus(&mut self, has_focus: bool) {
        (self.down, self.pending) = ([None; 256], String::new());
        // SAFETY: the state lives as long as the process.
        self.compose.inspect(|state| unsafe { (self.xkb.xkb_compose_state_reset)(*state) });
        inbox::post(Event::Focus(has_focus));
    }

    fn note_down(&mut self, code: u32, plain: u32) -> Option<Key> {
        let named =
            |(first, keys): &(u32, &[Key])| keys.get(plain.checked_sub(*first)? as usize).copied();
        let key = (FUNCTION_KEYS.iter().find_map(named))
            .or_else(|| Some(Key::character_places().find(|it| it.0 + CODE_OFFSET == code)?.1))
            .or_else(|| Key::of_us_character(self.character(plain)?));
        let slot = self.down.get_mut(code as usize)?;
        *slot = slot.or(key);
        *slot
    }

    fn character(&self, symbol: u32) -> Option<char> {
        // SAFETY: it takes any number.
        char::from_u32(unsafe { (self.xkb.xkb_keysym_to_utf32)(symbol) })
            .filter(|it| !it.is_control())
    }

    /// Its character, or the accent of a dead key.
    fn shown(&self, symbol: u32) -> Option<char> {
        let accent = |index: u32| "`´^~¯˘˙¨˚˝ˇ¸˛".chars().nth(index as usize);
        symbol.checked_sub(*DEAD_KEYS.start()).and_then(accent).or_else(|| self.character(symbol))
    }

    /// If `symbol` is part of a sequence, the text that it completes, which may be empty.
    fn compose(&mut self, symbol: u32) -> Option<String> {
        const COMPOSING: c_int = 1;
        const COMPOSED: c_int = 2;
        const CANCELLED: c_int = 3;
        if self.compose.is_none() && (symbol == COMPOSE_KEY || DEAD_KEYS.contains(&symbol)) {
            self.compose = self.load_sequences();
        }
        let (xkb, state, mut bytes) = (self.xkb, self.compose?, [0u8; 256]);
        // SAFETY: the state lives as long as the process, and the buffer has the length given.
        let status = unsafe {
            if (xkb.xkb_compose_state_feed)(state, symbol) == 0 {
                return None;
            }
            (xkb.xkb_compose_state_get_utf8)(state, bytes.as_mut_ptr().cast(), bytes.len());
            (xkb.xkb_compose_state_get_status)(state)
        };
        let (before, shown) = (std::mem::take(&mut self.pending), self.shown(symbol));
        match status {
            COMPOSING => {
                self.pending = before.chars().chain(shown).collect();
                Some(String::new())
            }
            COMPOSED => Some(CStr::from_bytes_until_nul(&bytes).ok()?.to_string_lossy().into()),
            // Keys that do not combine are typed as they are. One such as Backspace only cancels.
            CANCELLED => Some(shown.map(|it| format!("{before}{it}")).unwrap_or_default()),
            _ => None,
        }
    }

    fn load_sequences(&self) -> Option<*mut c_void> {
        let own = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(variables::read);
        let own = own
            .and_then(|it| CString::new(it.into_vec()).ok())
            .filter(|it| it.as_bytes().contains(&b'_'));
        // SAFETY: each pointer is checked before it is used, and the names outlive the calls.
        unsafe {
            let context = Some((self.xkb.xkb_context_new)(0)).filter(|it| !it.is_null())?;
            let table = |locale: &CStr| {
                (self.xkb.xkb_compose_table_new_from_locale)(context, locale.as_ptr(), 0)
            };
            let table = own
                .as_deref()
                .into_iter()
                .chain([c"en_US.UTF-8"])
                .map(table)
                .find(|it| !it.is_null());
            (self.xkb.xkb_context_unref)(context);
            Some((self.xkb.xkb_compose_state_new)(table?, 0)).filter(|it| !it.is_null())
        }
    }
}
