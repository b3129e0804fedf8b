//! The calls that play sound.

use super::{App, Headless};
use crate::sound::{Sound, Voice};
use crate::sync;

impl App {
    /// Starts `sound`, beside all that is playing. Of more than 256 at once, the rest are left out.
    ///
    /// With no device the program runs silently, and says so once. A browser is silent until the
    /// first key or click.
    pub fn play(&self, sound: &Sound) -> Voice {
        sync::lock(&self.mixer).play(sound)
    }

    /// Multiplies all sound by `volume`.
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
