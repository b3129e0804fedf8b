//! Sound in a browser, where the mixer shares a thread with the frames.
//!
//! So that a long frame leaves no gap, `web/quadrille.js` queues seconds of sound ahead. Those come
//! from a fork of the mix, while the mix itself keeps to the present. When the program changes
//! anything, the script drops the queue from the present on, and the mix is forked again.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::sync::{Mutex, Weak};

use super::Frame;
use super::mix::Mix;
use crate::platform::sync::lock;

/// This, divided by the number of voices, is the length in seconds of one piece of the queue. It bounds the
/// work that a change throws away.
const VOICE_SECONDS: f32 = 1.5;
const SHORTEST_PIECE: f32 = 0.04;
const LONGEST_PIECE: f32 = 0.25;

#[link(wasm_import_module = "env")]
unsafe extern "C" {
    safe fn quadrille_start_sound();
    fn quadrille_queue_sound(samples: *const Frame, count: usize);
}

#[derive(Default)]
struct Output {
    mix: Weak<Mutex<Mix>>,
    /// The mix as it will be at the end of the queue.
    ahead: Mix,
    piece: Vec<Frame>,
}

thread_local! {
    static OUTPUT: RefCell<Output> = RefCell::default();
}

pub(super) fn start(mix: Weak<Mutex<Mix>>) {
    OUTPUT.set(Output { mix, ..Output::default() });
    quadrille_start_sound();
}

/// Moves the mix on by `count` samples, just as they were queued.
#[unsafe(no_mangle)]
extern "C" fn quadrille_pass_sound(count: usize, rate: u32) {
    OUTPUT.with_borrow_mut(|output| {
        output.piece.resize(count, [0.0; 2]);
        output.mix.upgrade().inspect(|mix| lock(mix).render(&mut output.piece, rate));
    });
}

/// Begins the program's changes. If there were any, or if the queue `is_empty`, the next piece
/// starts at the present, and this gives true.
#[unsafe(no_mangle)]
extern "C" fn quadrille_change_sound(is_empty: bool) -> bool {
    OUTPUT.with_borrow_mut(|output| {
        let Some(mix) = output.mix.upgrade() else { return false };
        let mut mix = lock(&mix);
        let starts_anew = mix.begin_changes() || is_empty;
        if starts_anew {
            output.ahead = mix.fork();
        }
        starts_anew
    })
}

/// Queues one more piece, unless every voice will have ended by then.
#[unsafe(no_mangle)]
extern "C" fn quadrille_mix_ahead(rate: u32) {
    OUTPUT.with_borrow_mut(|Output { ahead, piece, .. }| {
        let voices @ 1.. = ahead.voice_count() else { return };
        let seconds = (VOICE_SECONDS / voices as f32).clamp(SHORTEST_PIECE, LONGEST_PIECE);
        piece.resize((seconds * rate as f32) as usize, [0.0; 2]);
        ahead.render(piece, rate);
        // SAFETY: the script reads that many frames, and only during the call.
        unsafe { quadrille_queue_sound(piece.as_ptr(), piece.len()) }
    });
}
