//! Sees the window's messages before miniquad does.

use std::cell::{Cell, RefCell};
use std::ffi::OsString;
use std::os::windows::ffi::OsStringExt;
use std::path::PathBuf;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, Ordering};

use winapi::shared::minwindef::{LPARAM, LRESULT, WPARAM};
use winapi::shared::windef::{HWND, HWND__, POINT};
use winapi::um::shellapi::{DragFinish, DragQueryFileW, HDROP};
use winapi::um::winuser::*;

use super::input_method;
use crate::app::window::inbox::{self, Event};
use crate::app::{Button, DroppedFile, Key};

type Job = Box<dyn FnOnce(HWND)>;

static WINDOW: AtomicPtr<HWND__> = AtomicPtr::new(null_mut());

thread_local! {
    pub static LEAST_SIZE: Cell<[u32; 2]> = Cell::default();
    static MINIQUADS: Cell<WNDPROC> = Cell::default();
    static JOBS: RefCell<Vec<Job>> = RefCell::default();
    static HIGH_SURROGATE: Cell<u16> = Cell::default();
}

pub fn install(window: HWND) {
    WINDOW.store(window, Ordering::Relaxed);
    // SAFETY: see the parent module. What is replaced is a window procedure.
    unsafe {
        let old = SetWindowLongPtrW(window, GWLP_WNDPROC, procedure as *const () as _);
        MINIQUADS.set(std::mem::transmute::<isize, WNDPROC>(old as _));
    }
    input_method::set(window, None);
    relabel();
}

/// From any thread.
pub fn ring() {
    // SAFETY: a message to a window that is gone only fails.
    unsafe { PostMessageW(WINDOW.load(Ordering::Relaxed), WM_APP, 0, 0) };
}

/// Does `job` between frames: it may send messages, which miniquad must not pass on inside one.
pub fn later(job: impl FnOnce(HWND) + 'static) {
    JOBS.with_borrow_mut(|jobs| jobs.push(Box::new(job)));
    ring();
}

unsafe extern "system" fn procedure(
    window: HWND,
    message: u32,
    first: WPARAM,
    second: LPARAM,
) -> LRESULT {
    const ANY_BUTTON: WPARAM = MK_LBUTTON | MK_RBUTTON | MK_MBUTTON | MK_XBUTTON1 | MK_XBUTTON2;
    // SAFETY: see the parent module. Each parameter is read as its message documents it.
    unsafe {
        let mut answer = input_method::handle(window, message, first, second);
        match message {
            WM_APP => JOBS.take().into_iter().for_each(|job| job(window)),
            WM_INPUTLANGCHANGE => relabel(),
            // With the capture, a button's release comes even if it happens outside.
            WM_LBUTTONDOWN | WM_RBUTTONDOWN | WM_MBUTTONDOWN | WM_XBUTTONDOWN => {
                _ = SetCapture(window)
            }
            WM_LBUTTONUP | WM_RBUTTONUP | WM_MBUTTONUP | WM_XBUTTONUP
                if first & ANY_BUTTON == 0 =>
            {
                _ = ReleaseCapture()
            }
            WM_CAPTURECHANGED if second != window as LPARAM => {
                Button::ALL
                    .into_iter()
                    .for_each(|button| inbox::post(Event::Button(button, false)));
            }
            WM_DROPFILES => {
                take_files(first as HDROP);
                answer = Some(0);
            }
            WM_GETMINMAXINFO if LEAST_SIZE.get() != [0; 2] => {
                let [x, y] = super::framed(window, LEAST_SIZE.get());
                (*(second as *mut MINMAXINFO)).ptMinTrackSize = POINT { x, y };
            }
            WM_CHAR if (0xd800..0xdc00).contains(&first) => HIGH_SURROGATE.set(first as u16),
            WM_CHAR if (0xdc00..0xe000).contains(&first) => {
                inbox::post_text(&String::from_utf16_lossy(&[HIGH_SURROGATE.take(), first as u16]));
            }
            _ => {}
        }
        if [WM_XBUTTONDOWN, WM_XBUTTONUP].contains(&message) {
            let button =
                if (first >> 16) as u16 == XBUTTON1 { Button::Back } else { Button::Forward };
            inbox::post(Event::Button(button, message == WM_XBUTTONDOWN));
            answer = Some(1);
        }
        if message == WM_APP || message == WM_PAINT || !inbox::is_empty() {
            crate::app::window::schedule_turn();
        }
        answer.unwrap_or_else(|| CallWindowProcW(MINIQUADS.get(), window, message, first, second))
    }
}

/// Folders and files that cannot be read are left out.
unsafe fn take_files(drop: HDROP) {
    // SAFETY: the handle is the message's, and each name is given the room that it asked for.
    unsafe {
        for index in 0..DragQueryFileW(drop, u32::MAX, null_mut(), 0) {
            let mut name = vec![0; DragQueryFileW(drop, index, null_mut(), 0) as usize + 1];
            let length = DragQueryFileW(drop, index, name.as_mut_ptr(), name.len() as u32);
            let path = PathBuf::from(OsString::from_wide(&name[..length as usize]));
            if let Ok(bytes) = std::fs::read(&path) {
                inbox::post(Event::Dropped(DroppedFile::new(path, bytes)));
            }
        }
        DragFinish(drop);
    }
}

fn relabel() {
    const KEEP_DEAD_KEYS: u32 = 4;
    for (scan_code, key) in Key::character_places() {
        let mut text = [0; 8];
        // SAFETY: there is a state for each key, and the buffer has the length given.
        unsafe {
            let (code, layout) = (MapVirtualKeyW(scan_code, MAPVK_VSC_TO_VK), GetKeyboardLayout(0));
            ToUnicodeEx(
                code,
                scan_code,
                [0; 256].as_ptr(),
                text.as_mut_ptr(),
                8,
                KEEP_DEAD_KEYS,
                layout,
            );
        }
        if let Some(label) = char::from_u32(text[0].into()).filter(|it| !it.is_control()) {
            inbox::post(Event::Label(key, label));
        }
    }
}
