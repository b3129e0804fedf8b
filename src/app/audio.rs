//! The calls that play sound.

use super::{App, Headless};
use crate::platform::sync;
use crate::sound::{Bus, Sound, Voice};

impl App {
    /// Plays `sound`, mixed with everything else that is playing. At the limit of 256 voices, the voice with
    /// the least left to be heard is stopped: a quiet or nearly finished effect first, and a loop last.
    ///
    /// While there is no audio device, and in a browser until the first key or click, voices advance
    /// silently.
    pub fn play(&self, sound: &Sound) -> Voice {
        sync::lock(&self.mixer).play(sound)
    }

    /// Sets the volume of the whole mix, from 0 to 16. It starts at 1.
    pub fn set_volume(&self, volume: f32) {
        sync::lock(&self.mixer).set_volume(volume);
    }

    /// Fades the volume of `bus` linearly to `volume`, from 0 to 16, over `seconds`. It starts at 1 and
    /// applies to current and future voices. As with a [`Voice`], the call can be made in every frame.
    pub fn set_bus_volume(&self, bus: Bus, volume: f32, seconds: f32) {
        sync::lock(&self.mixer).set_bus_volume(bus, volume, seconds);
    }

    /// The volume last [set](Self::set_bus_volume) for `bus`.
    pub fn bus_volume(&self, bus: Bus) -> f32 {
        sync::lock(&self.mixer).bus_volume(bus)
    }
}

impl Headless {
    /// Takes the stereo samples mixed since the last call, up to a minute of them. There are 800 per frame,
    /// which is 48,000 a second.
    pub fn heard(&mut self) -> Vec<[f32; 2]> {
        sync::lock(&self.app().mixer).take_heard()
    }
}
