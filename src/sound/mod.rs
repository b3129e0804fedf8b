//! Sounds, and the mixer that plays them.

mod cursor;
mod decode;
mod limiter;
mod mix;
mod mixer;
#[cfg_attr(not(target_arch = "wasm32"), path = "output/mod.rs")]
#[cfg_attr(target_arch = "wasm32", path = "output/browser.rs")]
mod output;
mod playback;
mod ramp;
mod voice;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

pub(crate) use self::mixer::Mixer;
pub use self::voice::Voice;
use crate::assets::file::{self, Disk, Files};
use crate::{Error, ErrorKind, Result};

const MAX_FILE_BYTES: u64 = 256 << 20;
/// The samples a second of the mix, unless the device has a rate of its own.
const RATE: u32 = 48_000;
/// Samples are cut off here, far past full scale, so that no sum of them overflows.
const LOUDEST_SAMPLE: f32 = 65_536.0;

/// The left and the right sample of one moment.
type Frame = [f32; 2];

/// An effect or a piece of music, and how to play it. It is decoded whole, and is cheap to clone.
///
/// Each of [`volume`](Self::volume), [`pitch`](Self::pitch) and their like gives a copy with that
/// one setting replaced: `sound.volume(0.1).volume(0.8)` plays at 0.8.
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
    samples: Arc<Vec<Frame>>,
    warnings: Arc<[Error]>,
    rate: u32,
    volume: f32,
    pitch: f32,
    pan: f32,
    fade_in: f32,
    /// The seconds to which it goes back from its end.
    loops_from: Option<f64>,
}

impl Sound {
    /// The most samples that a sound can have in each channel: 23 minutes at 48 kHz.
    pub const MAX_SAMPLES: usize = 1 << 26;

    /// Reads an Ogg Vorbis or WAV file, or with the features `mp3` and `flac` one of those. More
    /// than two channels are mixed down to stereo.
    ///
    /// A mistake in the file that costs no samples, such as a wrong size in a header, is one of
    /// its [`warnings`](Self::warnings). Damage is an error.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(&Disk, path.as_ref())
    }

    pub(crate) fn read(files: &dyn Files, path: &Path) -> Result<Self> {
        let bytes = files.read(path, MAX_FILE_BYTES)?;
        Self::decode(&bytes, Some(path)).map_err(|error| error.in_file(path))
    }

    /// The same from the contents of such a file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        file::check_len(bytes.len(), MAX_FILE_BYTES)?;
        Self::decode(bytes, None)
    }

    fn decode(bytes: &[u8], path: Option<&Path>) -> Result<Self> {
        let crashed = |_| Error::new(ErrorKind::Corrupt, "the sound is damaged");
        let decoded = crate::panics::catch(|| decode::decode(bytes)).map_err(crashed)??;
        let sound = Self::new(decoded.rate, decoded.samples)?;
        let report = |text| {
            let warning =
                path.into_iter().fold(Error::new(ErrorKind::Corrupt, text), Error::in_file);
            crate::log::warn(format_args!("warning: {warning}"));
            warning
        };
        Ok(Self { warnings: decoded.warnings.into_iter().map(report).collect(), ..sound })
    }

    /// A sound of `rate` samples a second, each left and right from -1 to 1. Fails if there are
    /// none or too many, or if the rate is not from 1,000 to 384,000.
    pub fn from_samples(rate: u32, samples: impl IntoIterator<Item = [f32; 2]>) -> Result<Self> {
        let samples = samples.into_iter();
        check_len(samples.size_hint().0 as u64)?;
        Self::new(rate, samples.take(Self::MAX_SAMPLES + 1).collect())
    }

    fn new(rate: u32, mut samples: Vec<Frame>) -> Result<Self> {
        check_len(samples.len() as u64).and(check_rate(rate))?;
        if samples.is_empty() {
            return Err(Error::new(ErrorKind::InvalidInput, "the sound has no samples"));
        }
        for it in samples.as_flattened_mut() {
            *it = if it.is_finite() { it.clamp(-LOUDEST_SAMPLE, LOUDEST_SAMPLE) } else { 0.0 };
        }
        samples.shrink_to_fit();
        let samples = Arc::new(samples);
        Ok(Self {
            samples,
            warnings: Arc::default(),
            rate,
            volume: 1.0,
            pitch: 1.0,
            pan: 0.0,
            fade_in: 0.0,
            loops_from: None,
        })
    }

    /// What was wrong in its file, and was passed over. Each was printed when the file was read.
    pub fn warnings(&self) -> &[Error] {
        &self.warnings
    }

    /// Its length in seconds, at a pitch of 1.
    pub fn duration(&self) -> f32 {
        self.samples.len() as f32 / self.rate as f32
    }

    /// At this volume, from 0 to 16, where 1 is as it was recorded and 0.5 is half that amplitude.
    #[must_use]
    pub fn volume(&self, volume: f32) -> Self {
        Self { volume, ..self.clone() }
    }

    /// At this many times its recorded speed, from 1/16 to 16: 2 is an octave up.
    #[must_use]
    pub fn pitch(&self, pitch: f32) -> Self {
        Self { pitch, ..self.clone() }
    }

    /// From -1 for the left to 1 for the right, at the same power.
    #[must_use]
    pub fn pan(&self, pan: f32) -> Self {
        Self { pan, ..self.clone() }
    }

    /// Rising from silence over `seconds`. Beside a [`Voice::stop`] of the same length, that is a
    /// crossfade of even power.
    #[must_use]
    pub fn fade_in(&self, seconds: f32) -> Self {
        Self { fade_in: seconds, ..self.clone() }
    }

    /// Repeated with no gap, until it is [stopped](Voice::stop).
    #[must_use]
    pub fn looping(&self) -> Self {
        self.looping_from(0.0)
    }

    /// The same with its first `seconds` played only once. The loop starts at the nearest sample.
    /// Past the first minute, it takes an `f64` to name each.
    #[must_use]
    pub fn looping_from(&self, seconds: impl Into<f64>) -> Self {
        Self { loops_from: Some(seconds.into()), ..self.clone() }
    }
}

impl fmt::Debug for Sound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sound").field("duration", &self.duration()).finish_non_exhaustive()
    }
}

fn check_len(samples: u64) -> Result<()> {
    if samples <= Sound::MAX_SAMPLES as u64 {
        return Ok(());
    }
    let cause = format!("the sound is past the limit of {} samples", Sound::MAX_SAMPLES);
    Err(Error::new(ErrorKind::TooLarge, cause))
}

fn check_rate(rate: u32) -> Result<()> {
    if (1000..=384_000).contains(&rate) {
        return Ok(());
    }
    let cause = format!("the sound has {rate} samples a second, and must have 1,000 to 384,000");
    Err(Error::new(ErrorKind::InvalidInput, cause))
}
