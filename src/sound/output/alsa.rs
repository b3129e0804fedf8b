//! Sound on Linux. ALSA is opened while running, so that a game builds and starts without it.
//! PulseAudio and PipeWire both stand behind its default device.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_char, c_int, c_long, c_uint, c_ulong, c_void};

use super::Source;
use super::library::library;
use crate::sound::RATE;

library! {
    Alsa = "libasound.so.2";
    snd_lib_error_set_handler(unsafe extern "C" fn()) -> c_int;
    snd_pcm_open(*mut *mut c_void, *const c_char, c_int, c_int) -> c_int;
    snd_pcm_set_params(*mut c_void, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int;
    snd_pcm_writei(*mut c_void, *const c_void, c_ulong) -> c_long;
    snd_pcm_recover(*mut c_void, c_int, c_int) -> c_int;
    snd_pcm_close(*mut c_void) -> c_int;
    snd_strerror(c_int) -> *const c_char;
}

/// Plays on the default device until the program ends or the device fails.
pub(super) fn play(source: &Source) -> Result<(), String> {
    play_through(Alsa::get().ok_or("libasound.so.2 is not installed")?, source)
}

pub(super) fn play_through(alsa: &Alsa, source: &Source) -> Result<(), String> {
    const S16_LE: c_int = 2;
    const INTERLEAVED: c_int = 3;
    const LATENCY_MICROS: c_uint = 40_000;
    /// An error handler that keeps ALSA from printing a dozen lines to standard error.
    extern "C" fn ignore() {}

    // SAFETY: ALSA has a constant text for any number.
    let text = |status| unsafe { CStr::from_ptr((alsa.snd_strerror)(status)) }.to_string_lossy();
    let check = |status: c_int| match status {
        0.. => Ok(()),
        _ => Err(format!("ALSA's default device: {}", text(status))),
    };
    let (mut device, mut mixed) = (std::ptr::null_mut(), [0.0; 512]);
    // SAFETY: the device is used only while it is open, and is given as many frames as it is told.
    // A C function may ignore its arguments.
    unsafe {
        (alsa.snd_lib_error_set_handler)(ignore);
        check((alsa.snd_pcm_open)(&mut device, c"default".as_ptr(), 0, 0))?;
        let mut outcome = check((alsa.snd_pcm_set_params)(
            device,
            S16_LE,
            INTERLEAVED,
            2,
            RATE,
            1,
            LATENCY_MICROS,
        ));
        while outcome.is_ok() && source.is_alive() {
            source.fill(&mut mixed, 2, RATE);
            let samples = mixed.map(|sample| ((sample * 32767.0).round() as i16).to_le());
            let mut left = samples.as_chunks::<2>().0;
            while outcome.is_ok() && !left.is_empty() {
                match (alsa.snd_pcm_writei)(device, left.as_ptr().cast(), left.len() as c_ulong) {
                    written @ 0.. => left = &left[written as usize..],
                    // ALSA recovers from an underrun, a signal and a suspend, and from nothing else.
                    fault => outcome = check((alsa.snd_pcm_recover)(device, fault as c_int, 1)),
                }
            }
        }
        (alsa.snd_pcm_close)(device);
        outcome
    }
}
