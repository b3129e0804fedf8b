//! The calls that play sound.

use super::{App, Headless};
use crate::sound::{Sound, Voice};
use crate::sync;

impl App {
    /// Starts `sound`, beside all that is playing. If there are 256 voices already, the one with the
    /// least left to be heard is stopped: a quiet or nearly finished effect first, and a loop last.
    ///
    /// While there is no device, and in a browser until the first key or click, voices run their
    /// course unheard.
    pub fn play(&self, sound: &Sound) -> Voice {
        sync::lock(&self.mixer).play(sound)
    }

    /// Sets the volume of the whole mix, from 0 to 16. It starts at 1.
    pub fn set_volume(&self, volume: f32) {
        sync::lock(&self.mixer).set_volume(volume);
    }
}

impl Headless {
    /// The left and right samples of the frames since the last call, up to a minute of them. There
    /// are 800 to a frame, which is 48,000 a second.
    pub fn heard(&mut self) -> Vec<[f32; 2]> {
        sync::lock(&self.app().mixer).take_heard()
    }
}
