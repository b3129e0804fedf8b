//! Wayland beside miniquad, with objects of our own on its connection. Its loop dispatches their events.

mod client;
mod find;
mod primary;
mod seat;
mod text_input;

use std::cell::RefCell;
use std::ffi::{CString, c_int, c_void};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, Ordering};

use miniquad::window;

use self::client::*;
use self::primary::Primary;
use self::seat::Seat;
use self::text_input::TextInput;
use crate::Rect;
use crate::app::Key;
use crate::app::clipboard::Selection;
use crate::app::controls::Ability;
use crate::app::window::inbox;
use crate::app::window::system::System;
use crate::library::library;

library! {
    Egl = "libEGL.so.1";
    eglGetCurrentDisplay() -> *mut c_void;
    eglSwapInterval(*mut c_void, c_int) -> c_int;
}

/// What the handlers of events share.
#[derive(Default)]
struct State {
    /// The number, the interface and the version of each.
    globals: Vec<(u32, String, u32)>,
    seat: Option<Seat>,
    text_input: Option<TextInput>,
    primary: Option<Primary>,
}

thread_local! {
    static STATE: RefCell<State> = RefCell::default();
}

/// miniquad never closes it.
static DISPLAY: AtomicPtr<c_void> = AtomicPtr::new(null_mut());

/// Calls `work`, and has the loop go round if that posts anything.
fn with<T>(work: impl FnOnce(&mut State) -> T) -> T {
    let result = STATE.with_borrow_mut(work);
    if !inbox::is_empty() {
        window::schedule_update();
    }
    result
}

/// Has the compositor send an event.
fn ring() {
    unsafe fn done(callback: Proxy, _: u32, _: *const Argument) {
        // SAFETY: this is its only event.
        unsafe { callback.destroy(None) };
        window::schedule_update();
    }
    let display = Proxy(DISPLAY.load(Ordering::Relaxed));
    // SAFETY: see `Proxy`. libwayland takes requests from any thread.
    unsafe {
        display.make(0, &mut [NEW], Interface::core("wl_callback")).listen(done);
        (client().wl_display_flush)(display);
    }
}

unsafe fn note_global(_: Proxy, event: u32, arguments: *const Argument) {
    if event == 0 {
        // SAFETY: see `Proxy`.
        let global =
            unsafe { ((*arguments).number, text(*arguments.add(1)), (*arguments.add(2)).number) };
        with(|state| state.globals.push(global));
    }
}

pub struct Wayland {
    toplevel: Proxy,
}

impl Wayland {
    /// `stack_top` is an address in a frame that has called miniquad.
    pub fn open(stack_top: usize) -> Option<Self> {
        let (client, [display, toplevel]) = (Client::get()?, find::find(stack_top)?);
        DISPLAY.store(display.0, Ordering::Relaxed);
        // SAFETY: see `Proxy`.
        unsafe {
            let registry =
                display.make(1, &mut [NEW], Interface::core("wl_registry")).listen(note_global);
            (client.wl_display_roundtrip)(display);
            with(|state| {
                let bind = |name: &str, kind, newest: u32| {
                    let (number, _, version) = state.globals.iter().rfind(|it| it.1 == name)?;
                    Some(registry.bind(*number, kind, newest.min(*version)))
                };
                let seat = bind("wl_seat", Interface::core("wl_seat"), 4)?;
                let extension = |name: &str, requests: &str| {
                    bind(name, Interface::new(name, [requests, ""], std::ptr::null()), 1)
                };
                (state.text_input, state.primary) =
                    (TextInput::new(seat, extension), Primary::new(seat, extension));
                state.seat = Some(Seat::new(seat)?);
                Some(())
            })?;
            // One brings the seat's devices, and the next the keyboard's layout.
            (0..2).for_each(|_| _ = (client.wl_display_roundtrip)(display));
        }
        Some(Self { toplevel })
    }
}

impl System for Wayland {
    fn lacks(&self) -> &'static [Ability] {
        if with(|state| state.primary.is_some()) { &[] } else { &[Ability::PrimarySelection] }
    }

    fn has_own_keyboard(&self) -> bool {
        true
    }

    // Repeating is the client's job, and miniquad has the timer for it.
    fn note_key(&mut self, _: Option<Key>, is_repeat: bool) {
        with(|state| state.seat.iter_mut().filter(|_| is_repeat).for_each(Seat::repeat));
    }

    fn ringer(&self) -> Option<fn()> {
        Some(ring)
    }

    fn set_title(&mut self, title: &str) {
        // A message has room for 4,096 bytes.
        let title = CString::new(String::from_iter(title.chars().take(1000))).unwrap_or_default();
        // SAFETY: see `Proxy`.
        unsafe { self.toplevel.send(2, &mut [Argument { string: title.as_ptr() }]) };
    }

    // A client chooses its size by drawing at it, which miniquad does when it is told to configure.
    fn set_size(&mut self, [width, height]: [u32; 2]) {
        // SAFETY: a toplevel's listener starts with that function, and miniquad's reads no states.
        unsafe {
            let (configure, data) = (
                *(client().wl_proxy_get_listener)(self.toplevel),
                (client().wl_proxy_get_user_data)(self.toplevel),
            );
            configure(data, self.toplevel, width as i32, height as i32, null_mut());
        }
    }

    fn set_size_limits(&mut self, least: [u32; 2], most: Option<[u32; 2]>) {
        for (request, size) in [(7, most.unwrap_or_default()), (8, least)] {
            // SAFETY: see `Proxy`.
            unsafe { self.toplevel.send(request, &mut size.map(|number| Argument { number })) };
        }
    }

    fn set_vsync(&mut self, is_on: bool) {
        // SAFETY: the window's context is current.
        Egl::get().map(|egl| unsafe {
            (egl.eglSwapInterval)((egl.eglGetCurrentDisplay)(), is_on.into())
        });
    }

    fn set_text_input(&mut self, caret: Option<Rect>) {
        with(|state| state.text_input.iter_mut().for_each(|it| it.set(caret)));
    }

    fn read(&mut self, selection: Selection) -> Option<String> {
        match selection {
            Selection::Clipboard => window::clipboard_get(),
            Selection::Primary => {
                with(|state| state.primary.as_ref()?.read(Proxy(DISPLAY.load(Ordering::Relaxed))))
            }
        }
    }

    fn write(&mut self, selection: Selection, text: &str) {
        match selection {
            Selection::Clipboard => window::clipboard_set(text),
            Selection::Primary => with(|state| {
                if let Some((primary, seat)) = state.primary.as_mut().zip(state.seat.as_ref()) {
                    primary.own(text, seat.serial);
                }
            }),
        }
    }
}
