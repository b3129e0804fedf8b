//! Sound in a browser: `web/quadrille.js` asks for samples between frames.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::sync::Weak;

use super::mixer::Source;

#[link(wasm_import_module = "env")]
unsafe extern "C" {
    /// Gives the rate, or 0 if the browser has no sound.
    safe fn quadrille_start_sound() -> u32;
}

thread_local! {
    static OUTPUT: RefCell<Option<(Source, Vec<f32>)>> = const { RefCell::new(None) };
}

pub(super) fn start(mut source: Source, _: Weak<()>) {
    match quadrille_start_sound() {
        0 => crate::log::warn(format_args!("there will be no sound: the browser has none")),
        rate => source.set_rate(rate),
    }
    OUTPUT.set(Some((source, Vec::new())));
}

/// The next `count` pairs of samples. They stay until the next call.
#[unsafe(no_mangle)]
extern "C" fn quadrille_mix(count: usize) -> *const f32 {
    OUTPUT.with_borrow_mut(|output| {
        output.as_mut().map_or(std::ptr::null(), |(source, samples)| {
            samples.resize(2 * count, 0.0);
            source.fill(samples, 2);
            samples.as_ptr()
        })
    })
}
