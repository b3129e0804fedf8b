//! A sound while it plays.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use kira::sound::PlaybackState;
use kira::sound::static_sound::StaticSoundHandle;
use kira::{Decibels, Panning, PlaybackRate, Tween};

use crate::sync;

/// One playing of a [`Sound`](crate::Sound), which goes on if this is dropped. Each change takes
/// the `seconds` that it is given, and at least 5 ms so as not to click.
#[derive(Clone, Debug, Default)]
pub struct Voice(pub(super) Option<Arc<Mutex<StaticSoundHandle>>>);

impl Voice {
    /// Fades to another [volume](crate::Sound::volume).
    pub fn set_volume(&self, volume: f32, seconds: f32) {
        self.with(|it| it.set_volume(decibels(volume), over(seconds)));
    }

    /// Slides to another [pitch](crate::Sound::pitch).
    pub fn set_pitch(&self, pitch: f32, seconds: f32) {
        self.with(|it| it.set_playback_rate(rate(pitch), over(seconds)));
    }

    /// Moves to another [pan](crate::Sound::pan).
    pub fn set_pan(&self, pan: f32, seconds: f32) {
        self.with(|it| it.set_panning(panning(pan), over(seconds)));
    }

    /// Fades out, and keeps its place.
    pub fn pause(&self, seconds: f32) {
        self.with(|it| it.pause(over(seconds)));
    }

    /// Fades in again after a pause.
    pub fn resume(&self, seconds: f32) {
        self.with(|it| it.resume(over(seconds)));
    }

    /// Fades out for good.
    pub fn stop(&self, seconds: f32) {
        self.with(|it| it.stop(over(seconds)));
    }

    /// False while it is paused, and once it has ended or been stopped. The default voice is silent.
    pub fn is_playing(&self) -> bool {
        self.with(|it| !matches!(it.state(), PlaybackState::Paused | PlaybackState::Stopped))
    }

    /// How many seconds into its sound it is.
    pub fn position(&self) -> f64 {
        self.with(|it| it.position())
    }

    fn with<R: Default>(&self, act: impl FnOnce(&mut StaticSoundHandle) -> R) -> R {
        self.0.as_ref().map(|handle| act(&mut sync::lock(handle))).unwrap_or_default()
    }
}

// One NaN would silence everything, so each of these gives a number.

pub(super) fn over(seconds: f32) -> Tween {
    Tween {
        duration: Duration::from_secs_f32(within(seconds, 0.005, 1e6, 0.005)),
        ..Tween::default()
    }
}

pub(super) fn decibels(volume: f32) -> Decibels {
    Decibels((20.0 * within(volume, 0.0, 16.0, 0.0).log10()).max(Decibels::SILENCE.0))
}

pub(super) fn rate(pitch: f32) -> PlaybackRate {
    PlaybackRate(within(pitch, 1.0 / 16.0, 16.0, 1.0).into())
}

pub(super) fn panning(pan: f32) -> Panning {
    Panning(within(pan, -1.0, 1.0, 0.0))
}

fn within(value: f32, least: f32, most: f32, for_nan: f32) -> f32 {
    if value.is_nan() { for_nan } else { value.clamp(least, most) }
}
