//! A connection to the user's input method, by XIM.

use std::ffi::{CStr, c_char, c_int, c_long, c_void};
use std::ptr::null_mut;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use super::xlib::*;
use crate::app::window::inbox::{self, Event};
use crate::app::{Preedit, variables};
use crate::{Rect, sync};

/// Who shows the pre-edit text, the best first: the program, or the input method at the caret or anywhere.
const STYLES: [c_long; 3] = [0x2, 0x4, 0x8];
const NO_STATUS: c_long = 0x400;
const END: *const c_char = std::ptr::null();

static PREEDIT: Mutex<Vec<char>> = Mutex::new(Vec::new());
/// The input method has ended, and Xlib has freed its handles.
static IS_GONE: AtomicBool = AtomicBool::new(false);

#[repr(C)]
struct Callback(usize, unsafe extern "C" fn(*mut c_void, *mut c_void, *const Change) -> c_int);

/// A replacement of some of the pre-edit text. A move of the caret has only the first field.
#[repr(C)]
struct Change {
    caret: c_int,
    first: c_int,
    count: c_int,
    text: *const Text,
}

#[repr(C)]
struct Text {
    length: u16,
    feedback: *const c_void,
    is_wide: c_int,
    string: *const c_char,
}

pub struct InputMethod {
    xlib: &'static Xlib,
    method: *mut c_void,
    context: *mut c_void,
}

impl InputMethod {
    /// None unless the user has one running.
    pub fn open(Server { xlib, display }: Server, window: Window) -> Option<Self> {
        static CALLBACKS: [Callback; 4] = [
            Callback(0, clear),
            Callback(0, draw),
            Callback(0, move_caret),
            Callback(0, note_gone),
        ];
        variables::read("XMODIFIERS").filter(|it| it != "@im=none" && it != "@im=local")?;
        // SAFETY: see `xlib`. Each list ends in a null, and its values have the types that XIM names.
        unsafe {
            use_utf8();
            (xlib.XSetLocaleModifiers)(c"".as_ptr());
            let method = Some((xlib.XOpenIM)(display, null_mut(), null_mut(), null_mut()))
                .filter(|it| !it.is_null())?;
            IS_GONE.store(false, Ordering::Relaxed);
            let [clear, draw, move_caret, note_gone] = CALLBACKS.each_ref();
            (xlib.XSetIMValues)(method, c"destroyCallback".as_ptr(), note_gone, END);
            let mut opened = Self { xlib, method, context: null_mut() };
            let spot = [0i16; 2];
            let [start, done, drawn, moved] = [
                c"preeditStartCallback",
                c"preeditDoneCallback",
                c"preeditDrawCallback",
                c"preeditCaretCallback",
            ]
            .map(CStr::as_ptr);
            let lists = [
                (xlib.XVaCreateNestedList)(
                    0, start, clear, done, clear, drawn, draw, moved, move_caret, END,
                ),
                (xlib.XVaCreateNestedList)(0, c"spotLocation".as_ptr(), &spot, END),
                null_mut(),
            ];
            for (style, list) in STYLES.into_iter().zip(lists) {
                if opened.context.is_null() {
                    let [kind, client, focus] =
                        [c"inputStyle", c"clientWindow", c"focusWindow"].map(CStr::as_ptr);
                    let preedit = if list.is_null() { END } else { c"preeditAttributes".as_ptr() };
                    opened.context = (xlib.XCreateIC)(
                        method,
                        kind,
                        style | NO_STATUS,
                        client,
                        window,
                        focus,
                        window,
                        preedit,
                        list,
                        END,
                    );
                }
                (xlib.XFree)(list);
            }
            (!opened.context.is_null()).then_some(opened)
        }
    }

    /// If so, nothing else may be called.
    pub fn is_gone(&self) -> bool {
        IS_GONE.load(Ordering::Relaxed)
    }

    pub fn set_focus(&self, has_focus: bool) {
        // SAFETY: see `xlib`.
        unsafe {
            if has_focus {
                return (self.xlib.XSetICFocus)(self.context);
            } else if !sync::lock(&PREEDIT).is_empty() {
                (self.xlib.XFree)((self.xlib.Xutf8ResetIC)(self.context).cast());
                clear(null_mut(), null_mut(), std::ptr::null());
            }
            (self.xlib.XUnsetICFocus)(self.context);
        }
    }

    pub fn place_at(&self, caret: Rect) {
        let spot = [caret.x as i16, (caret.y + caret.h) as i16];
        // SAFETY: as in `open`.
        unsafe {
            let list = (self.xlib.XVaCreateNestedList)(0, c"spotLocation".as_ptr(), &spot, END);
            (self.xlib.XSetICValues)(self.context, c"preeditAttributes".as_ptr(), list, END);
            (self.xlib.XFree)(list);
        }
    }

    /// Posts the text that a press of no key stands for.
    pub fn commit(&self, press: &mut XKeyEvent) {
        let mut look_up = |bytes: &mut [u8]| {
            let (start, room) = (bytes.as_mut_ptr().cast(), bytes.len() as c_int);
            // SAFETY: see `xlib`. With too little room it writes nothing, and gives the length.
            unsafe {
                (self.xlib.Xutf8LookupString)(self.context, press, start, room, &mut 0, &mut 0)
            }
        };
        let mut bytes = vec![0; look_up(&mut []).max(0) as usize + 1];
        look_up(&mut bytes);
        inbox::post_text(&String::from_utf8_lossy(&bytes));
    }
}

impl Drop for InputMethod {
    fn drop(&mut self) {
        if !self.is_gone() {
            // SAFETY: see `xlib`. This frees the context too.
            unsafe { (self.xlib.XCloseIM)(self.method) };
        }
    }
}

/// XIM speaks in the C library's locale, which a Rust program leaves at ASCII.
fn use_utf8() {
    for locale in [c"", c"C.UTF-8"] {
        // SAFETY: the names are strings, and so is the answer.
        unsafe {
            if CStr::from_ptr(libc::nl_langinfo(libc::CODESET)) != c"UTF-8" {
                libc::setlocale(libc::LC_CTYPE, locale.as_ptr());
            }
        }
    }
}

fn show(caret: c_int, change: impl FnOnce(&mut Vec<char>)) -> c_int {
    let mut preedit = sync::lock(&PREEDIT);
    change(&mut preedit);
    let cursor = preedit.iter().take(caret as usize).map(|it| it.len_utf8()).sum();
    inbox::post(Event::Preedit(Preedit::new(&String::from_iter(&*preedit), cursor)));
    // At the start of a composition, this says that any length will do.
    -1
}

unsafe extern "C" fn clear(_: *mut c_void, _: *mut c_void, _: *const Change) -> c_int {
    show(0, Vec::clear)
}

unsafe extern "C" fn note_gone(_: *mut c_void, _: *mut c_void, _: *const Change) -> c_int {
    IS_GONE.store(true, Ordering::Relaxed);
    show(0, Vec::clear)
}

unsafe extern "C" fn move_caret(_: *mut c_void, _: *mut c_void, change: *const Change) -> c_int {
    // SAFETY: Xlib gives a struct that starts with the position.
    show(unsafe { *change.cast::<c_int>() }, |_| ())
}

unsafe extern "C" fn draw(_: *mut c_void, _: *mut c_void, change: *const Change) -> c_int {
    // SAFETY: Xlib gives a change, whose text is null or has a string in the locale, or none.
    let (&Change { caret, first, count, .. }, new) = unsafe {
        match (*change).text.as_ref() {
            Some(text) if text.string.is_null() || text.is_wide != 0 => return 0,
            text => (
                &*change,
                text.map(|it| CStr::from_ptr(it.string).to_string_lossy()).unwrap_or_default(),
            ),
        }
    };
    show(caret, |preedit| {
        let first = (first as usize).min(preedit.len());
        preedit.splice(first..first.saturating_add(count as usize).min(preedit.len()), new.chars());
    })
}
