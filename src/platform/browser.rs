//! What `web/quadrille.js` offers to a program in a browser.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::panic;

use super::Level;

#[link(wasm_import_module = "env")]
unsafe extern "C" {
    /// The seconds since the page opened.
    #[link_name = "quadrille_now"]
    pub safe fn now() -> f64;

    /// The device pixels to a CSS pixel, which changes with the zoom and the monitor.
    #[link_name = "quadrille_pixel_ratio"]
    pub safe fn pixel_ratio() -> f32;

    /// Schedules an iteration of miniquad's loop after `seconds`, or with infinity never. Each call replaces
    /// the last.
    #[link_name = "quadrille_turn_in"]
    pub safe fn turn_in(seconds: f64);

    /// Ends frames and events for good. The last picture stays.
    #[link_name = "quadrille_stop"]
    pub safe fn stop();

    #[link_name = "quadrille_has_float_targets"]
    pub safe fn has_float_targets() -> bool;

    #[link_name = "quadrille_compiles_in_background"]
    pub safe fn compiles_in_background() -> bool;

    /// Whether the browser has taken the graphics context away, so that every call on it fails.
    #[link_name = "quadrille_is_context_lost"]
    pub safe fn is_context_lost() -> bool;

    /// Sets the page's options. Call it before the graphics context is created.
    #[link_name = "quadrille_configure"]
    pub safe fn configure(is_transparent: bool, has_gamepads: bool);

    /// Sets whether fullscreen and pointer lock are wanted. Each is retried at every gesture until granted.
    #[link_name = "quadrille_set_wishes"]
    pub safe fn set_wishes(fullscreen: bool, grab: bool);

    /// Places the input method's caret, in CSS pixels. A negative height turns text input off.
    #[link_name = "quadrille_set_text_input"]
    pub safe fn set_text_input(x: f32, y: f32, height: f32, ends_preedit: bool);

    #[cfg(feature = "gamepad")]
    #[link_name = "quadrille_rumble"]
    pub safe fn rumble(device: usize, heavy: f32, light: f32, seconds: f32);

    fn quadrille_tell(what: u32, bytes: *const u8, len: usize);
    fn quadrille_log(level: u32, text: *const u8, len: usize);
    fn quadrille_fetch(path: *const u8, len: usize) -> u32;
    fn quadrille_copy_body(to: *mut u8);
}

pub fn log(level: Level, text: &str) {
    // SAFETY: the script reads those bytes, and only during the call.
    unsafe { quadrille_log(level as u32, text.as_ptr(), text.len()) }
}

/// The kinds of data that can be [sent](tell) to the script.
pub enum Subject {
    /// A text to keep for the console, should `main` go on to fail.
    LastError,
    Title,
    /// The cursor's name in CSS.
    Cursor,
    Clipboard,
    /// The RGBA pixels of a square icon.
    Icon,
}

pub fn tell(what: Subject, bytes: &[u8]) {
    // SAFETY: as in `log`.
    unsafe { quadrille_tell(what as u32, bytes.as_ptr(), bytes.len()) }
}

/// Copies the `len` bytes that the script holds while it calls into Rust, or has just given as an answer.
pub fn take_body(len: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    Response { status: 0, len }.copy_body(&mut bytes);
    bytes
}

/// The server's answer to a [`fetch`].
pub struct Response {
    /// The HTTP status, or 0 if there was no answer.
    pub status: u32,
    len: usize,
}

impl Response {
    pub fn body_len(&self) -> usize {
        self.len
    }

    /// Adds the body to `bytes`.
    pub fn copy_body(&self, bytes: &mut Vec<u8>) {
        let start = bytes.len();
        bytes.resize(start + self.len, 0);
        // SAFETY: a response is only made during a call from the script, while the script holds
        // its body, which is `len` bytes long.
        unsafe { quadrille_copy_body(bytes[start..].as_mut_ptr()) }
    }
}

type Receiver = Box<dyn FnOnce(&Response)>;

thread_local! {
    /// The callbacks of pending fetches, each with the ID of its request.
    static RECEIVERS: RefCell<Vec<(u32, Receiver)>> = RefCell::default();
}

/// Asks the page's server for the file at `path`, and later calls `receive`, between frames.
pub fn fetch(path: &str, receive: impl FnOnce(&Response) + 'static) {
    // SAFETY: as in `log`.
    let request = unsafe { quadrille_fetch(path.as_ptr(), path.len()) };
    RECEIVERS.with_borrow_mut(|receivers| receivers.push((request, Box::new(receive))));
}

#[unsafe(no_mangle)]
extern "C" fn quadrille_fetched(request: u32, status: u32, len: usize) {
    let take =
        |all: &mut Vec<(u32, _)>| Some(all.swap_remove(all.iter().position(|it| it.0 == request)?));
    if let Some((_, receive)) = RECEIVERS.with_borrow_mut(take) {
        receive(&Response { status, len });
    }
}

/// The script calls this before `main`.
#[unsafe(no_mangle)]
extern "C" fn quadrille_prepare() {
    panic::set_hook(Box::new(|panic| log(Level::Error, &panic.to_string())));
}
