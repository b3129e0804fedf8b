//! Sounds, and the mixer that plays them.

mod decode;
mod mixer;
#[cfg_attr(target_os = "linux", path = "alsa.rs")]
#[cfg_attr(target_arch = "wasm32", path = "browser.rs")]
#[cfg_attr(not(any(target_os = "linux", target_arch = "wasm32")), path = "cpal.rs")]
mod output;
mod voice;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use kira::Frame;

pub(crate) use self::mixer::Mixer;
pub use self::voice::Voice;
use crate::assets::file::{self, Disk, Files};
use crate::{Error, ErrorKind, Result};

const MAX_FILE_BYTES: u64 = 256 << 20;

/// An effect or a piece of music, and how to play it. It is decoded whole, and is cheap to clone.
///
/// ```
/// # use quadrille::prelude::*;
/// let beep = Sound::from_samples(8000, (0..800).map(|i| [(i as f32 * 0.4).sin(); 2]))?;
/// # let mut screen = Headless::new(Config::new())?;
/// # screen.step(|_, app| {
/// app.play(&beep.volume(0.5).pitch(2.0).pan(-1.0));
/// # })?;
/// # assert!(screen.heard().iter().any(|[left, right]| *left > 0.4 && *right == 0.0));
/// # Ok::<(), quadrille::Error>(())
/// ```
#[derive(Clone)]
pub struct Sound {
    frames: Arc<[Frame]>,
    rate: u32,
    volume: f32,
    pitch: f32,
    pan: f32,
    fade_in: f32,
    /// The seconds to which it goes back from its end.
    loops_from: Option<f32>,
}

impl Sound {
    /// The most samples that a sound can have in each channel: 23 minutes at 48 kHz.
    pub const MAX_SAMPLES: usize = 1 << 26;

    /// Reads an Ogg Vorbis or WAV file, in mono or stereo.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(&Disk, path.as_ref())
    }

    pub(crate) fn read(files: &dyn Files, path: &Path) -> Result<Self> {
        Self::from_bytes(&files.read(path, MAX_FILE_BYTES)?).map_err(|error| error.in_file(path))
    }

    /// The same from the contents of such a file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        file::check_len(bytes.len(), MAX_FILE_BYTES)?;
        let crashed = |_| Error::new(ErrorKind::Corrupt, "the sound is damaged");
        let (rate, samples) =
            crate::panics::catch(|| decode::samples(bytes)).map_err(crashed)??;
        Self::from_samples(rate, samples)
    }

    /// A sound of `rate` samples a second, each left and right from -1 to 1. Fails if there are
    /// none or too many, or if the rate is not from 1,000 to 384,000.
    pub fn from_samples(rate: u32, samples: impl IntoIterator<Item = [f32; 2]>) -> Result<Self> {
        let frame = |sample: [f32; 2]| {
            let [left, right] = sample.map(|it| if it.is_finite() { it } else { 0.0 });
            Frame::new(left, right)
        };
        let frames: Arc<[_]> = samples.into_iter().take(Self::MAX_SAMPLES + 1).map(frame).collect();
        if frames.len() > Self::MAX_SAMPLES {
            return Err(decode::too_long());
        } else if frames.is_empty() || !(1000..=384_000).contains(&rate) {
            let cause = format!("a sound cannot have {} samples at {rate} a second", frames.len());
            return Err(Error::new(ErrorKind::InvalidInput, cause));
        }
        Ok(Self { frames, rate, volume: 1.0, pitch: 1.0, pan: 0.0, fade_in: 0.0, loops_from: None })
    }

    /// Its length in seconds, at a pitch of 1.
    pub fn duration(&self) -> f32 {
        self.frames.len() as f32 / self.rate as f32
    }

    /// With its samples multiplied by `volume`, up to 16.
    #[must_use]
    pub fn volume(&self, volume: f32) -> Self {
        Self { volume, ..self.clone() }
    }

    /// At this many times its speed, from 1/16 to 16: 2 is an octave up.
    #[must_use]
    pub fn pitch(&self, pitch: f32) -> Self {
        Self { pitch, ..self.clone() }
    }

    /// From -1 for the left to 1 for the right, at the same power.
    #[must_use]
    pub fn pan(&self, pan: f32) -> Self {
        Self { pan, ..self.clone() }
    }

    /// Rising from silence over `seconds`.
    #[must_use]
    pub fn fade_in(&self, seconds: f32) -> Self {
        Self { fade_in: seconds, ..self.clone() }
    }

    /// Repeated with no gap, until it is [stopped](Voice::stop).
    #[must_use]
    pub fn looping(&self) -> Self {
        self.looping_from(0.0)
    }

    /// The same with its first `seconds` played only once.
    #[must_use]
    pub fn looping_from(&self, seconds: f32) -> Self {
        Self { loops_from: Some(seconds), ..self.clone() }
    }
}

impl fmt::Debug for Sound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sound").field("duration", &self.duration()).finish_non_exhaustive()
    }
}

/// Starts the thread that feeds the device.
#[cfg(not(target_arch = "wasm32"))]
fn spawn(run: impl FnOnce() + Send + 'static) {
    if let Err(error) = std::thread::Builder::new().name("sound".into()).spawn(run) {
        crate::log::warn(format_args!("there will be no sound: {error}"));
    }
}
