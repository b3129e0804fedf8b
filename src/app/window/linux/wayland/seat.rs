//! The keyboard, and the mouse's side buttons.

use std::ffi::{CStr, c_void};
use std::fs::File;
use std::os::fd::FromRawFd;
use std::os::unix::fs::FileExt;

use super::super::keyboard::{CODE_OFFSET, Keyboard, Xkb};
use super::client::*;
use super::with;
use crate::app::Button;
use crate::app::window::inbox::{self, Event};

pub struct Seat {
    /// That of the latest input, which a claim to a selection must name.
    pub serial: u32,
    /// The pointer and the keyboard, in the order of their bits and their requests.
    devices: [Option<Proxy>; 2],
    keyboard: Keyboard,
    layout: Option<Layout>,
    /// The key that went down last, while it is down.
    repeating: Option<u32>,
}

struct Layout {
    xkb: &'static Xkb,
    /// XKB's state without modifiers, and with them.
    states: [*mut c_void; 2],
    mask: u32,
}

impl Layout {
    fn read(file: File, bytes: usize) -> Option<Self> {
        let (xkb, mut source) = (Xkb::get()?, vec![0; bytes + 1]);
        file.read_exact_at(&mut source[..bytes], 0).ok()?;
        let source = CStr::from_bytes_until_nul(&source).ok()?;
        // SAFETY: each pointer is checked before it is used, and a state holds on to its keymap.
        unsafe {
            let context = Some((xkb.xkb_context_new)(0)).filter(|it| !it.is_null())?;
            let keymap = (xkb.xkb_keymap_new_from_string)(context, source.as_ptr(), 1, 0);
            let states = (!keymap.is_null()).then(|| [(); 2].map(|()| (xkb.xkb_state_new)(keymap)));
            (xkb.xkb_keymap_unref)(keymap);
            (xkb.xkb_context_unref)(context);
            Some(Self { xkb, states: states?, mask: 0 })
        }
    }

    fn set_modifiers(&mut self, [down, latched, locked, group]: [u32; 4]) {
        self.mask = down | latched | locked;
        // SAFETY: the states are alive.
        unsafe {
            (self.xkb.xkb_state_update_mask)(self.states[0], 0, 0, 0, 0, 0, group);
            (self.xkb.xkb_state_update_mask)(self.states[1], down, latched, locked, 0, 0, group);
        }
    }

    fn symbols(&self, code: u32) -> [u32; 2] {
        // SAFETY: the states are alive, and take any code.
        self.states.map(|state| unsafe { (self.xkb.xkb_state_key_get_one_sym)(state, code) })
    }
}

impl Drop for Layout {
    fn drop(&mut self) {
        // SAFETY: nothing else has them.
        self.states.into_iter().for_each(|state| unsafe { (self.xkb.xkb_state_unref)(state) });
    }
}

impl Seat {
    pub fn new(seat: Proxy) -> Option<Self> {
        // SAFETY: see `Proxy`.
        unsafe { seat.listen(on_seat) };
        Some(Self {
            serial: 0,
            devices: [None; 2],
            keyboard: Keyboard::new()?,
            layout: None,
            repeating: None,
        })
    }

    pub fn repeat(&mut self) {
        if let Some((code, layout)) = self.repeating.zip(self.layout.as_ref()) {
            self.keyboard.press(code, layout.symbols(code), layout.mask);
        }
    }
}

unsafe fn on_seat(proxy: Proxy, event: u32, arguments: *const Argument) {
    // SAFETY: see `Proxy`.
    with(|state| unsafe {
        let Some(seat) = state.seat.as_mut().filter(|_| event == 0) else { return };
        let kinds =
            [("wl_pointer", on_pointer as unsafe fn(_, _, _), 1), ("wl_keyboard", on_keyboard, 0)];
        for (index, (name, handle, release)) in kinds.into_iter().enumerate() {
            let device = &mut seat.devices[index];
            if (*arguments).number >> index & 1 != 0 {
                device.get_or_insert_with(|| {
                    proxy.make(index as u32, &mut [NEW], Interface::core(name)).listen(handle)
                });
            } else if let Some(gone) = device.take() {
                gone.destroy(((client().wl_proxy_get_version)(gone) >= 3).then_some(release));
            }
        }
    });
}

unsafe fn on_pointer(_: Proxy, event: u32, arguments: *const Argument) {
    const BUTTON: u32 = 3;
    if event != BUTTON {
        return;
    }
    // SAFETY: see `Proxy`.
    let [serial, _, code, is_down] =
        [0, 1, 2, 3].map(|index| unsafe { (*arguments.add(index)).number });
    with(|state| {
        state.seat.iter_mut().for_each(|seat| seat.serial = serial);
        match code {
            0x113 | 0x116 => inbox::post(Event::Button(Button::Back, is_down != 0)),
            0x114 | 0x115 => inbox::post(Event::Button(Button::Forward, is_down != 0)),
            _ => {}
        }
    });
}

unsafe fn on_keyboard(_: Proxy, event: u32, arguments: *const Argument) {
    const KEYMAP: u32 = 0;
    const ENTER: u32 = 1;
    const LEAVE: u32 = 2;
    const KEY: u32 = 3;
    const MODIFIERS: u32 = 4;
    // SAFETY: see `Proxy`. The keymap's file is ours to close.
    with(|state| unsafe {
        let (Some(seat), number) = (&mut state.seat, |index| (*arguments.add(index)).number) else {
            return;
        };
        match event {
            KEYMAP => {
                seat.layout = Layout::read(File::from_raw_fd(number(1) as i32), number(2) as usize)
            }
            ENTER => {
                seat.serial = number(0);
                seat.keyboard.set_focus(true);
                let down = &*(*arguments.add(2)).array;
                for code in (0..down.bytes / 4).map(|index| *down.start.add(index) + CODE_OFFSET) {
                    seat.layout
                        .iter()
                        .for_each(|layout| seat.keyboard.hold(code, layout.symbols(code)[0]));
                }
            }
            LEAVE => {
                seat.repeating = None;
                seat.keyboard.set_focus(false);
            }
            KEY if number(3) == 0 => {
                seat.repeating.take_if(|code| *code == number(2) + CODE_OFFSET);
                seat.keyboard.release(number(2) + CODE_OFFSET);
            }
            KEY => {
                const MODIFIER_KEYS: std::ops::RangeInclusive<u32> = 0xffe1..=0xffee;
                let (code, Some(layout)) = (number(2) + CODE_OFFSET, &seat.layout) else { return };
                seat.serial = number(0);
                seat.keyboard.press(code, layout.symbols(code), layout.mask);
                if !MODIFIER_KEYS.contains(&layout.symbols(code)[0]) {
                    seat.repeating = Some(code);
                }
            }
            MODIFIERS => {
                seat.layout.iter_mut().for_each(|it| it.set_modifiers([1, 2, 3, 4].map(number)))
            }
            _ => {}
        }
        if let Some(layout) = seat.layout.as_ref().filter(|_| [KEYMAP, MODIFIERS].contains(&event))
        {
            seat.keyboard.relabel(|code| layout.symbols(code)[0]);
        }
    });
}
