//! The input method, which miniquad would force on, and whose pre-edit text it does not give.

use std::cell::Cell;
use std::ffi::c_void;
use std::ptr::null_mut;

use winapi::shared::minwindef::{LPARAM, LRESULT, WPARAM};
use winapi::shared::windef::HWND;
use winapi::um::winuser::*;

use crate::Rect;
use crate::app::Preedit;
use crate::app::window::inbox::{self, Event};

#[link(name = "imm32")]
unsafe extern "system" {
    fn ImmAssociateContextEx(window: HWND, context: *mut c_void, flags: u32) -> i32;
    fn ImmGetContext(window: HWND) -> *mut c_void;
    fn ImmReleaseContext(window: HWND, context: *mut c_void) -> i32;
    fn ImmGetCompositionStringW(context: *mut c_void, part: u32, to: *mut u16, bytes: u32) -> i32;
    fn ImmSetCompositionWindow(context: *mut c_void, form: *const [i32; 7]) -> i32;
    fn ImmSetCandidateWindow(context: *mut c_void, form: *const [i32; 8]) -> i32;
}

const PREEDIT: u32 = 0x8;
const CURSOR: u32 = 0x80;
const RESULT: u32 = 0x800;

thread_local! {
    static CARET: Cell<Option<Rect>> = const { Cell::new(Some(Rect::new(0.0, 0.0, 0.0, 0.0))) };
}

fn with_context(window: HWND, work: impl FnOnce(*mut c_void)) {
    // SAFETY: see the parent module.
    unsafe {
        let context = ImmGetContext(window);
        if !context.is_null() {
            work(context);
            ImmReleaseContext(window, context);
        }
    }
}

pub fn set(window: HWND, caret: Option<Rect>) {
    const DEFAULT_CONTEXT: u32 = 0x10;
    const AT_POINT: i32 = 0x2;
    const CLEAR_OF_RECT: i32 = 0x80;
    if CARET.replace(caret).is_some() != caret.is_some() {
        // SAFETY: see the parent module.
        unsafe { ImmAssociateContextEx(window, null_mut(), caret.map_or(0, |_| DEFAULT_CONTEXT)) };
    }
    if let Some([x, y, right, bottom]) =
        caret.map(|it| it.edges().to_array().map(|edge| edge as i32))
    {
        // SAFETY: the arrays are laid out as `COMPOSITIONFORM` and `CANDIDATEFORM`.
        with_context(window, |context| unsafe {
            ImmSetCompositionWindow(context, &[AT_POINT, x, y, 0, 0, 0, 0]);
            ImmSetCandidateWindow(context, &[0, CLEAR_OF_RECT, x, y, x, y, right, bottom]);
        });
    }
}

/// The answer to a message that miniquad must not see.
pub fn handle(window: HWND, message: u32, first: WPARAM, second: LPARAM) -> Option<LRESULT> {
    const SHOW_PREEDIT: LPARAM = 0x8000_0000u32 as LPARAM;
    // SAFETY: see the parent module. The message is passed on as it came, or with a flag less.
    let by_default = |second| Some(unsafe { DefWindowProcW(window, message, first, second) });
    match message {
        WM_SETFOCUS | WM_IME_NOTIFY => return by_default(second),
        WM_KEYDOWN if first == VK_PROCESSKEY as WPARAM => return by_default(second),
        WM_IME_SETCONTEXT => return by_default(second & !SHOW_PREEDIT),
        WM_IME_STARTCOMPOSITION => set(window, CARET.get()),
        WM_IME_ENDCOMPOSITION => inbox::post(Event::Preedit(None)),
        WM_IME_COMPOSITION => with_context(window, |context| {
            // SAFETY: the buffer has the bytes given. With none, the call says how many it needs.
            let ask = |part, to: &mut [u16]| unsafe {
                ImmGetCompositionStringW(context, part, to.as_mut_ptr(), size_of_val(to) as u32)
                    .max(0) as usize
            };
            let [result, preedit] = [RESULT, PREEDIT].map(|part| {
                let mut units =
                    vec![0; if second as u32 & part != 0 { ask(part, &mut []) / 2 } else { 0 }];
                ask(part, &mut units);
                units
            });
            inbox::post_text(&String::from_utf16_lossy(&result));
            let cursor =
                String::from_utf16_lossy(&preedit[..ask(CURSOR, &mut []).min(preedit.len())]).len();
            inbox::post(Event::Preedit(Preedit::new(&String::from_utf16_lossy(&preedit), cursor)));
        }),
        _ => return None,
    }
    Some(0)
}
