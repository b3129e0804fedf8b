//! The handle of a sound while it plays.

use std::sync::{Arc, Mutex};

use super::playback::Playback;
use crate::platform::sync;

/// One playing of a [`Sound`](crate::Sound), which goes on if this is dropped.
///
/// Each change takes the `seconds` that it is given, and at least 5 ms so as not to click. It runs
/// beside the other changes, during a pause too. Asking again for the same thing never delays it,
/// so any call can be made in every frame. With fewer seconds than are left, it hastens it.
#[derive(Clone, Debug, Default)]
pub struct Voice(pub(super) Option<Arc<Mutex<Playback>>>);

impl Voice {
    /// Moves evenly to another [volume](crate::Sound::volume).
    pub fn set_volume(&self, volume: f32, seconds: f32) {
        self.with(|it| it.set_volume(volume, seconds));
    }

    /// Slides to another [pitch](crate::Sound::pitch).
    pub fn set_pitch(&self, pitch: f32, seconds: f32) {
        self.with(|it| it.set_pitch(pitch, seconds));
    }

    /// Moves to another [pan](crate::Sound::pan).
    pub fn set_pan(&self, pan: f32, seconds: f32) {
        self.with(|it| it.set_pan(pan, seconds));
    }

    /// Fades out, and keeps its place.
    pub fn pause(&self, seconds: f32) {
        self.with(|it| it.pause(seconds));
    }

    /// Fades in again after a pause. After a [`stop`](Self::stop) it does nothing.
    pub fn resume(&self, seconds: f32) {
        self.with(|it| it.resume(seconds));
    }

    /// Fades out for good.
    pub fn stop(&self, seconds: f32) {
        self.with(|it| it.stop(seconds));
    }

    /// False once it has ended, or a pause or a stop has faded it out. The default voice is silent.
    pub fn is_playing(&self) -> bool {
        self.with(|it| !it.is_paused() && !it.has_ended())
    }

    /// How many seconds into its sound it is.
    pub fn position(&self) -> f64 {
        self.with(|it| it.position())
    }

    fn with<R: Default>(&self, act: impl FnOnce(&mut Playback) -> R) -> R {
        self.0.as_ref().map(|playback| act(&mut sync::lock(playback))).unwrap_or_default()
    }
}
