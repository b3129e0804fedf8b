//! A stand-in for ALSA's library. A write may take only some of its frames. After a fault every write
//! fails until `snd_pcm_recover` succeeds, which it never does for a device that was unplugged.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::ffi::{c_char, c_int, c_long, c_uint, c_ulong, c_void};

use libc::{ENODEV, ENOENT, EPIPE, ESTRPIPE};

use super::{DEVICE, Step};
use crate::sound::output::Source;
use crate::sound::output::alsa::{Alsa, play_through};

thread_local! {
    static FAULT: Cell<c_int> = const { Cell::new(0) };
}

pub fn play(source: &Source) -> Result<(), String> {
    let alsa = Alsa {
        snd_lib_error_set_handler: set_handler,
        snd_pcm_open: open,
        snd_pcm_set_params: set_params,
        snd_pcm_writei: write,
        snd_pcm_recover: recover,
        snd_pcm_close: close,
        snd_strerror: text,
    };
    play_through(&alsa, source)
}

extern "C" fn set_handler(_: unsafe extern "C" fn()) -> c_int {
    0
}

extern "C" fn open(_: *mut *mut c_void, _: *const c_char, _: c_int, _: c_int) -> c_int {
    FAULT.set(0);
    if super::open() { 0 } else { -ENOENT }
}

extern "C" fn set_params(
    _: *mut c_void,
    _: c_int,
    _: c_int,
    channels: c_uint,
    rate: c_uint,
    _: c_int,
    _: c_uint,
) -> c_int {
    if (channels, rate) == (2, 48_000) { 0 } else { -libc::EINVAL }
}

unsafe extern "C" fn write(_: *mut c_void, frames: *const c_void, count: c_ulong) -> c_long {
    // SAFETY: the caller passes that many frames.
    let frames = unsafe { std::slice::from_raw_parts(frames.cast::<[i16; 2]>(), count as usize) };
    if FAULT.get() == 0 {
        FAULT.set(match super::next_step() {
            None => return count as c_long,
            Some(Step::Take(wanted)) => {
                let taken = wanted.min(frames.len());
                super::hear(frames[..taken].iter().map(|it| f32::from(it[0]) / 32767.0));
                if taken < wanted {
                    DEVICE.with_borrow_mut(|it| it.steps.push_front(Step::Take(wanted - taken)));
                }
                return taken as c_long;
            }
            Some(Step::Underrun) => -EPIPE,
            Some(Step::Interruption) => -ESTRPIPE,
            Some(Step::Unplug | Step::Absent) => -ENODEV,
        });
    }
    FAULT.get().into()
}

extern "C" fn recover(_: *mut c_void, fault: c_int, _: c_int) -> c_int {
    if fault == FAULT.get() && [-EPIPE, -ESTRPIPE].contains(&fault) {
        FAULT.set(0);
    }
    FAULT.get()
}

extern "C" fn close(_: *mut c_void) -> c_int {
    super::close();
    0
}

extern "C" fn text(status: c_int) -> *const c_char {
    match -status {
        ENOENT => c"no device".as_ptr(),
        ENODEV => c"unplugged".as_ptr(),
        _ => c"another fault".as_ptr(),
    }
}
