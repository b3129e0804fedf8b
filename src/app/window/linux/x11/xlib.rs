//! The calls of Xlib and GLX that are used here. Each needs an open display, used by one thread at a time.

use std::ffi::{CStr, c_char, c_int, c_long, c_uchar, c_uint, c_ulong, c_void};

pub use miniquad::native::linux_x11::libx11::{
    Atom, Display, Window, XEvent, XKeyEvent, XSizeHints,
};

use crate::library::library;

/// Fills in an event or an error from its bytes. False drops it.
pub type Converter = unsafe extern "C" fn(*mut Display, *mut XEvent, *mut c_void) -> c_int;

library! {
    Xlib = "libX11.so.6";
    XOpenDisplay(*const c_char) -> *mut Display;
    XCloseDisplay(*mut Display) -> c_int;
    XConnectionNumber(*mut Display) -> c_int;
    XDefaultRootWindow(*mut Display) -> Window;
    XCreateSimpleWindow(*mut Display, Window, c_int, c_int, c_uint, c_uint, c_uint, c_ulong, c_ulong) -> Window;
    XSelectInput(*mut Display, Window, c_long) -> c_int;
    XSync(*mut Display, c_int) -> c_int;
    XPending(*mut Display) -> c_int;
    XNextEvent(*mut Display, *mut XEvent) -> c_int;
    XCheckTypedEvent(*mut Display, c_int, *mut XEvent) -> c_int;
    XSendEvent(*mut Display, Window, c_int, c_long, *mut XEvent) -> c_int;
    XESetWireToEvent(*mut Display, c_int, Converter) -> Option<Converter>;
    XESetWireToError(*mut Display, c_int, Converter) -> Option<Converter>;
    XInternAtom(*mut Display, *const c_char, c_int) -> Atom;
    XChangeProperty(*mut Display, Window, Atom, Atom, c_int, c_int, *const c_uchar, c_int) -> c_int;
    XGetWindowProperty(*mut Display, Window, Atom, c_long, c_long, c_int, Atom, *mut Atom, *mut c_int, *mut c_ulong, *mut c_ulong, *mut *mut c_uchar) -> c_int;
    XFree(*mut c_void) -> c_int;
    XSetWMNormalHints(*mut Display, Window, *mut XSizeHints);
    XResizeWindow(*mut Display, Window, c_uint, c_uint) -> c_int;
    XSetSelectionOwner(*mut Display, Atom, Window, c_ulong) -> c_int;
    XGetSelectionOwner(*mut Display, Atom) -> Window;
    XConvertSelection(*mut Display, Atom, Atom, Atom, Window, c_ulong) -> c_int;
    XkbSetDetectableAutoRepeat(*mut Display, c_int, *mut c_int) -> c_int;
    XkbLookupKeySym(*mut Display, c_uchar, c_uint, *mut c_uint, *mut c_ulong) -> c_int;
    XkbGetState(*mut Display, c_uint, *mut [u16; 16]) -> c_int;
    XRefreshKeyboardMapping(*mut XEvent) -> c_int;
    XSetLocaleModifiers(*const c_char) -> *mut c_char;
    XOpenIM(*mut Display, *mut c_void, *mut c_char, *mut c_char) -> *mut c_void;
    XCloseIM(*mut c_void) -> c_int;
    XSetIMValues(*mut c_void, ...) -> *mut c_char;
    XCreateIC(*mut c_void, ...) -> *mut c_void;
    XSetICValues(*mut c_void, ...) -> *mut c_char;
    XVaCreateNestedList(c_int, ...) -> *mut c_void;
    XSetICFocus(*mut c_void);
    XUnsetICFocus(*mut c_void);
    Xutf8ResetIC(*mut c_void) -> *mut c_char;
    XFilterEvent(*mut XEvent, Window) -> c_int;
    Xutf8LookupString(*mut c_void, *mut XKeyEvent, *mut c_char, c_int, *mut c_ulong, *mut c_int) -> c_int;
}

library! {
    Glx = "libGL.so.1";
    glXGetCurrentDisplay() -> *mut Display;
    glXGetCurrentDrawable() -> c_ulong;
    glXQueryExtensionsString(*mut Display, c_int) -> *const c_char;
    glXGetProcAddressARB(*const c_char) -> Option<unsafe extern "C" fn(*mut Display, c_ulong, c_int)>;
}

pub const KEY_PRESS: c_int = 2;
pub const KEY_RELEASE: c_int = 3;
pub const BUTTON_PRESS: c_int = 4;
pub const BUTTON_RELEASE: c_int = 5;
pub const LEAVE_NOTIFY: c_int = 8;
pub const FOCUS_IN: c_int = 9;
pub const FOCUS_OUT: c_int = 10;
pub const KEYMAP_NOTIFY: c_int = 11;
pub const EXPOSE: c_int = 12;
pub const PROPERTY_NOTIFY: c_int = 28;
pub const SELECTION_REQUEST: c_int = 30;
pub const SELECTION_NOTIFY: c_int = 31;
pub const CLIENT_MESSAGE: c_int = 33;
pub const MAPPING_NOTIFY: c_int = 34;

/// An open connection.
#[derive(Clone, Copy)]
pub struct Server {
    pub xlib: &'static Xlib,
    pub display: *mut Display,
}

impl Server {
    pub fn atom(self, name: &CStr) -> Atom {
        // SAFETY: see the module. The name outlives the call.
        unsafe { (self.xlib.XInternAtom)(self.display, name.as_ptr(), 0) }
    }

    /// Makes `bytes` the property, in pieces that no server finds too long.
    pub fn set_bytes(self, window: Window, property: Atom, kind: Atom, bytes: &[u8]) {
        const APPEND: c_int = 2;
        let pieces = bytes.chunks(1 << 17).map(|piece| (APPEND, piece));
        for (mode, piece) in std::iter::once((0, &bytes[..0])).chain(pieces) {
            let (start, count) = (piece.as_ptr(), piece.len() as c_int);
            // SAFETY: see the module. It reads that many bytes.
            unsafe {
                (self.xlib.XChangeProperty)(
                    self.display,
                    window,
                    property,
                    kind,
                    8,
                    mode,
                    start,
                    count,
                )
            };
        }
    }

    /// With no `mask`, the event goes only to the client that made the window.
    pub fn send(self, to: Window, mask: c_long, kind: c_int, fill: impl FnOnce(&mut XEvent)) {
        let mut event = blank_event();
        fill(&mut event);
        event.type_0 = kind;
        // SAFETY: see the module.
        unsafe { (self.xlib.XSendEvent)(self.display, to, 0, mask, &mut event) };
    }
}

pub fn blank_event() -> XEvent {
    XEvent { pad: [0; 24] }
}
