//! The handle of a sound while it plays.

use std::sync::{Arc, Mutex};

use super::playback::Playback;
use crate::platform::sync;

/// A handle to one playback of a [`Sound`](crate::Sound). The sound goes on if the handle is dropped.
///
/// Each change takes the `seconds` that it is given, and at least 5 ms so as not to click. It runs beside the
/// other changes, during a pause too. Repeating a change never delays it, so any call can be made in every
/// frame. Repeating it with fewer seconds than are left speeds it up.
#[derive(Clone, Debug, Default)]
pub struct Voice(pub(super) Option<Arc<Mutex<Playback>>>);

impl Voice {
    /// Fades linearly to another [volume](crate::Sound::volume) over `seconds`.
    pub fn set_volume(&self, volume: f32, seconds: f32) {
        self.with(|it| it.set_volume(volume, seconds));
    }

    /// Slides to another [pitch](crate::Sound::pitch) over `seconds`.
    pub fn set_pitch(&self, pitch: f32, seconds: f32) {
        self.with(|it| it.set_pitch(pitch, seconds));
    }

    /// Moves to another [pan](crate::Sound::pan) over `seconds`.
    pub fn set_pan(&self, pan: f32, seconds: f32) {
        self.with(|it| it.set_pan(pan, seconds));
    }

    /// Fades out over `seconds` and pauses, keeping the position in the sound.
    pub fn pause(&self, seconds: f32) {
        self.with(|it| it.pause(seconds));
    }

    /// Fades in again after a pause. After a [`stop`](Self::stop) it does nothing.
    pub fn resume(&self, seconds: f32) {
        self.with(|it| it.resume(seconds));
    }

    /// Fades out over `seconds` and ends the voice for good.
    pub fn stop(&self, seconds: f32) {
        self.with(|it| it.stop(seconds));
    }

    /// False once the voice has ended, or a pause or a stop has faded it out. The default voice is silent.
    pub fn is_playing(&self) -> bool {
        self.with(|it| !it.is_paused() && !it.has_ended())
    }

    /// The playback position in the sound, in seconds.
    pub fn position(&self) -> f64 {
        self.with(|it| it.position())
    }

    fn with<R: Default>(&self, act: impl FnOnce(&mut Playback) -> R) -> R {
        self.0.as_ref().map(|playback| act(&mut sync::lock(playback))).unwrap_or_default()
    }
}
