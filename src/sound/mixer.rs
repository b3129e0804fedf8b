//! The program's side of the mix. The first sound starts the output.

use std::collections::VecDeque;
use std::fmt;
use std::sync::{Arc, Mutex};

use super::mix::{Feed, MAX_VOICES, Mix};
use super::{Bus, Frame, RATE, Sound, Voice, output};
use crate::platform::sync::lock;

/// How much of an offline mix is kept: a minute.
const MAX_HEARD: usize = 60 * RATE as usize;

#[derive(Default)]
pub(crate) struct Mixer {
    /// The output ends when this is dropped.
    mix: Arc<Mutex<Mix>>,
    has_played: bool,
    has_been_full: bool,
    /// The output of an offline mixer, which mixes only when it is told to. None if it plays on a device.
    heard: Option<VecDeque<Frame>>,
    /// The samples of an offline mix before its first sound, which take no memory.
    silence: usize,
}

impl Mixer {
    pub fn offline() -> Self {
        Self { heard: Some(VecDeque::new()), ..Self::default() }
    }

    pub fn play(&mut self, sound: &Sound) -> Voice {
        let feed = Feed::new(sound);
        let mut mix = lock(&self.mix);
        let _finished = mix.is_full().then(|| mix.take_finished());
        let is_full = mix.is_full();
        if is_full {
            mix.make_room();
        }
        let voice = mix.add(sound, feed);
        drop(mix);

        if is_full && !std::mem::replace(&mut self.has_been_full, true) {
            crate::platform::log::warn(format_args!(
                "{MAX_VOICES} voices are playing, so the least important gives way to each new one"
            ));
        }
        self.start();
        voice
    }

    fn start(&mut self) {
        if !std::mem::replace(&mut self.has_played, true) && self.heard.is_none() {
            output::start(Arc::downgrade(&self.mix));
        }
    }

    pub fn set_bus_volume(&mut self, bus: Bus, volume: f32, seconds: f32) {
        lock(&self.mix).set_bus_volume(bus, volume, seconds);
        // The output is started so that a fade advances even with no voice playing.
        if seconds > 0.0 {
            self.start();
        }
    }

    pub fn bus_volume(&self, bus: Bus) -> f32 {
        lock(&self.mix).bus(bus).target() as f32
    }

    pub fn set_volume(&mut self, volume: f32) {
        lock(&self.mix).set_volume(volume);
    }

    /// Frees the voices that are over, unless that would mean waiting for the output.
    pub fn end_frame(&mut self) {
        drop(self.mix.try_lock().map(|mut mix| mix.take_finished()));
    }

    /// Mixes the next `seconds`, if the mixer is offline.
    pub fn advance(&mut self, seconds: f64) {
        let Some(heard) = &mut self.heard else { return };
        let count = (seconds * f64::from(RATE)).round() as usize;
        if !self.has_played {
            self.silence = (self.silence + count).min(MAX_HEARD);
            return;
        }
        let (mut mix, mut samples) = (lock(&self.mix), vec![[0.0; 2]; count]);
        mix.begin_changes();
        mix.render(&mut samples, RATE);
        heard.drain(..(heard.len() + count).saturating_sub(MAX_HEARD));
        heard.extend(samples);
        self.silence = self.silence.min(MAX_HEARD - heard.len());
    }

    pub fn take_heard(&mut self) -> Vec<Frame> {
        let silence = std::iter::repeat_n([0.0; 2], std::mem::take(&mut self.silence));
        silence.chain(self.heard.iter_mut().flat_map(|heard| heard.drain(..))).collect()
    }
}

impl fmt::Debug for Mixer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mixer").field("has_played", &self.has_played).finish_non_exhaustive()
    }
}
