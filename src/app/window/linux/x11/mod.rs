//! X11 beside miniquad, on a second connection: the keyboard, the selections and the window's state.
//!
//! A thread reads that connection, so that other programs can paste while this one is busy or asleep.

mod input_method;
mod keys;
mod selections;
mod xlib;

use std::ffi::{CStr, c_int, c_long, c_void};
use std::os::fd::AsRawFd;
use std::os::unix::net::UnixStream;
use std::sync::{Mutex, OnceLock};
use std::thread::{self, JoinHandle};

use self::keys::Keys;
use self::selections::Selections;
use self::xlib::*;
use crate::app::Button;
use crate::app::clipboard::Selection;
use crate::app::controls::Ability;
use crate::app::window::inbox::{self, Event};
use crate::app::window::system::System;
use crate::{Rect, sync};

struct Link {
    server: Server,
    window: Window,
    keys: Keys,
    selections: Selections,
}

// SAFETY: Xlib is set up for threads, and the lock lets only one use these pointers at a time.
unsafe impl Send for Link {}

static LINK: Mutex<Option<Link>> = Mutex::new(None);

/// Calls `work`, and then handles the events, as any call may have taken some off the socket.
fn with<T>(work: impl FnOnce(&mut Link) -> T) -> Option<T> {
    let mut link = sync::lock(&LINK);
    let link = link.as_mut()?;
    let result = work(link);
    let Server { xlib, display } = link.server;
    // SAFETY: see `xlib`. An event is plain data that starts with its kind.
    unsafe {
        while (xlib.XPending)(display) > 0 {
            let mut event = blank_event();
            (xlib.XNextEvent)(display, &mut event);
            match event.type_0 {
                _ if link.selections.handle(&event) => {}
                EXPOSE => inbox::post(Event::Exposed),
                _ => link.keys.handle(&mut event),
            }
        }
    }
    Some(result)
}

/// Sends a `LeaveNotify`, which miniquad passes on as `mouse_leave_event` and otherwise ignores.
fn ring() {
    with(|&mut Link { server, window, .. }| {
        server.send(window, 0, LEAVE_NOTIFY, |event| event.xclient.window = window);
    });
}

pub struct X11 {
    /// The thread ends when this is closed.
    reader: Option<(UnixStream, JoinHandle<()>)>,
    swap_interval: Option<unsafe extern "C" fn(*mut Display, std::ffi::c_ulong, c_int)>,
}

impl X11 {
    /// None if miniquad's window cannot be found, as when it has fallen back from GLX to EGL.
    pub fn open() -> Option<Self> {
        const KEYS_EXPOSURE_AND_FOCUS: c_long = 1 | 2 | 1 << 14 | 1 << 15 | 1 << 21;
        let (xlib, glx, mut notice) = (Xlib::get()?, Glx::get()?, blank_event());
        let (stop, stopped) = UnixStream::pair().ok()?;
        // SAFETY: see `xlib`. miniquad's display is open while its context is current.
        unsafe {
            let theirs = Some((glx.glXGetCurrentDisplay)()).filter(|it| !it.is_null())?;
            // miniquad does not tell its window's id. But it has just set the window's properties, so
            // its connection holds notices of that, for which it has no use.
            (xlib.XSync)(theirs, 0);
            let has_notice = (xlib.XCheckTypedEvent)(theirs, PROPERTY_NOTIFY, &mut notice) != 0;
            let window = has_notice.then_some(notice.xclient.window)?;
            let display = Some((xlib.XOpenDisplay)(std::ptr::null())).filter(|it| !it.is_null())?;
            let server = Server { xlib, display };
            // Another program's window may vanish at any time, and Xlib ends the process on an error.
            (1..=17).for_each(|code| _ = (xlib.XESetWireToError)(display, code, ignore_error));
            (xlib.XSelectInput)(display, window, KEYS_EXPOSURE_AND_FOCUS);
            let (keys, selections) = (Keys::new(server, window)?, Selections::new(server));
            *sync::lock(&LINK) = Some(Link { server, window, keys, selections });
            with(|_| (xlib.XSync)(display, 0));

            for kind in [BUTTON_PRESS, BUTTON_RELEASE] {
                let plain = (xlib.XESetWireToEvent)(theirs, kind, watch_buttons);
                PLAIN_CONVERTER.get_or_init(|| plain);
            }
            let socket = (xlib.XConnectionNumber)(display);
            let reader = thread::Builder::new().name("quadrille-x11".to_owned());
            let reader = reader.spawn(move || read_events(socket, &stopped)).ok()?;
            let extensions = (glx.glXQueryExtensionsString)(theirs, 0);
            let has_interval = !extensions.is_null()
                && CStr::from_ptr(extensions).to_string_lossy().contains("GLX_EXT_swap_control");
            let swap_interval = (glx.glXGetProcAddressARB)(c"glXSwapIntervalEXT".as_ptr());
            Some(Self {
                reader: Some((stop, reader)),
                swap_interval: swap_interval.filter(|_| has_interval),
            })
        }
    }
}

fn read_events(socket: c_int, stopped: &UnixStream) {
    let mut waits = [socket, stopped.as_raw_fd()].map(|fd| libc::pollfd {
        fd,
        events: libc::POLLIN,
        revents: 0,
    });
    while waits[1].revents == 0 {
        with(|_| ());
        if !inbox::is_empty() {
            ring();
        }
        // SAFETY: there are two, and both stay open until this thread ends.
        unsafe { libc::poll(waits.as_mut_ptr(), 2, -1) };
    }
}

unsafe extern "C" fn ignore_error(_: *mut Display, _: *mut XEvent, _: *mut c_void) -> c_int {
    0
}

static PLAIN_CONVERTER: OnceLock<Option<Converter>> = OnceLock::new();

/// Only one connection gets a window's clicks, and miniquad drops those of the side buttons.
unsafe extern "C" fn watch_buttons(
    display: *mut Display,
    event: *mut XEvent,
    wire: *mut c_void,
) -> c_int {
    let Some(Some(convert)) = PLAIN_CONVERTER.get() else { return 0 };
    // SAFETY: the arguments are Xlib's own, for the event of a button.
    let (is_kept, click) = unsafe { (convert(display, event, wire), (*event).xbutton) };
    if let Some(button) = [Button::Back, Button::Forward].get(click.button.wrapping_sub(8) as usize)
    {
        inbox::post(Event::Button(*button, click.type_0 == BUTTON_PRESS));
        ring();
    }
    is_kept
}

impl Drop for X11 {
    fn drop(&mut self) {
        if let Some((stop, reader)) = self.reader.take() {
            drop(stop);
            reader.join().ok();
        }
        if let Some(Link { server, keys, .. }) = sync::lock(&LINK).take() {
            drop(keys);
            // SAFETY: nothing else has the connection.
            unsafe { (server.xlib.XCloseDisplay)(server.display) };
        }
    }
}

impl System for X11 {
    fn lacks(&self) -> &'static [Ability] {
        if self.swap_interval.is_some() { &[] } else { &[Ability::Vsync] }
    }

    fn has_own_keyboard(&self) -> bool {
        true
    }

    fn poll(&mut self, is_after_click: bool) {
        // SAFETY: see `xlib`.
        let sync = |Server { xlib, display }| unsafe { (xlib.XSync)(display, 0) };
        with(|link| is_after_click.then(|| sync(link.server)));
    }

    fn ringer(&self) -> Option<fn()> {
        Some(ring)
    }

    // miniquad blocks for one event more than were pending, and only then looks at its requests.
    fn interrupt(&mut self) {
        ring();
    }

    fn set_title(&mut self, title: &str) {
        with(|&mut Link { server, window, .. }| {
            for name in [c"_NET_WM_NAME", c"_NET_WM_ICON_NAME", c"WM_NAME", c"WM_ICON_NAME"] {
                let (bytes, kind) = (title.as_bytes(), server.atom(c"UTF8_STRING"));
                let count = bytes.len().min(1 << 16) as c_int;
                // SAFETY: see `xlib`. It reads that many bytes.
                unsafe {
                    (server.xlib.XChangeProperty)(
                        server.display,
                        window,
                        server.atom(name),
                        kind,
                        8,
                        0,
                        bytes.as_ptr(),
                        count,
                    )
                };
            }
        });
    }

    fn set_size(&mut self, [width, height]: [u32; 2]) {
        // SAFETY: see `xlib`.
        with(|link| unsafe {
            (link.server.xlib.XResizeWindow)(link.server.display, link.window, width, height)
        });
    }

    fn set_size_limits(&mut self, least: [u32; 2], most: Option<[u32; 2]>) {
        const LEAST_AND_GRAVITY: c_long = 1 << 4 | 1 << 9;
        const MOST: c_long = 1 << 5;
        const STATIC_GRAVITY: c_int = 10;
        // SAFETY: see `xlib`. The hints are plain numbers.
        with(|link| unsafe {
            let mut hints = std::mem::zeroed::<XSizeHints>();
            (hints.flags, hints.win_gravity) =
                (LEAST_AND_GRAVITY | most.map_or(0, |_| MOST), STATIC_GRAVITY);
            [hints.min_width, hints.min_height] = least.map(|side| side as c_int);
            [hints.max_width, hints.max_height] =
                most.unwrap_or_default().map(|side| side as c_int);
            (link.server.xlib.XSetWMNormalHints)(link.server.display, link.window, &mut hints);
        });
    }

    // miniquad would hide the window and show it again, which loses the focus and the held keys.
    fn set_fullscreen(&mut self, is_on: bool) {
        const TO_THE_MANAGER: c_long = 1 << 19 | 1 << 20;
        with(|&mut Link { server, window, .. }| {
            // SAFETY: see `xlib`.
            let root = unsafe { (server.xlib.XDefaultRootWindow)(server.display) };
            server.send(root, TO_THE_MANAGER, CLIENT_MESSAGE, |event| {
                (event.xclient.window, event.xclient.format) = (window, 32);
                event.xclient.message_type = server.atom(c"_NET_WM_STATE");
                event.xclient.data.l =
                    [is_on.into(), server.atom(c"_NET_WM_STATE_FULLSCREEN") as c_long, 0, 1, 0];
            });
        });
    }

    fn set_vsync(&mut self, is_on: bool) {
        if let Some((set, glx)) = self.swap_interval.zip(Glx::get()) {
            // SAFETY: the window's context is current, and has the extension.
            unsafe {
                set((glx.glXGetCurrentDisplay)(), (glx.glXGetCurrentDrawable)(), is_on.into())
            };
        }
    }

    fn set_text_input(&mut self, caret: Option<Rect>) {
        with(|link| link.keys.set_text_input(caret));
    }

    fn read(&mut self, selection: Selection) -> Option<String> {
        selections::read(selection)
    }

    fn write(&mut self, selection: Selection, text: &str) {
        with(|link| link.selections.own(selection, text));
    }
}
