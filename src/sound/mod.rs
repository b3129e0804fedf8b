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
mod stream;
mod voice;

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, Once};

pub(crate) use self::mixer::Mixer;
use self::stream::Track;
pub use self::voice::Voice;
use crate::assets::file::{self, Disk, Files};
use crate::error::{Error, ErrorKind, Result};

const MAX_FILE_BYTES: u64 = 256 << 20;
/// The sample rate of the mix in Hz, unless the device has a rate of its own.
const RATE: u32 = 48_000;
/// Samples are clamped to this, far past full scale, so that no sum of them overflows.
const LOUDEST_SAMPLE: f32 = 65_536.0;

/// A file of more samples than this is streamed. This many take 2 MB, and are decoded in about a frame.
const MOST_DECODED_WHOLE: usize = 1 << 18;

/// The left and the right sample of one moment.
type Frame = [f32; 2];

/// A group of voices with [a volume of its own](crate::App::set_bus_volume).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bus(&'static str);

impl Bus {
    /// The default bus of every sound.
    pub const EFFECTS: Self = Self::named("effects");
    /// A bus for music.
    pub const MUSIC: Self = Self::named("music");

    /// The bus called `name`, such as one for speech. Buses with the same name are the same bus.
    pub const fn named(name: &'static str) -> Self {
        Self(name)
    }
}

#[derive(Clone)]
enum Storage {
    Whole(Arc<Vec<Frame>>),
    Streamed(Arc<Track>),
}

/// An effect or a piece of music, and how to play it. It is cheap to clone. A file of over about five seconds
/// is streamed: it is kept in memory undecoded, and decoded while it plays.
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
    storage: Storage,
    len: usize,
    /// The loop that the file specifies, in samples.
    own_loop: Range<usize>,
    warnings: Arc<[Error]>,
    rate: u32,
    volume: f32,
    pitch: f32,
    pan: f32,
    fade_in: f32,
    /// The samples that are repeated.
    repeats: Option<Range<usize>>,
    bus: Bus,
}

impl Sound {
    /// The most samples that a sound can have in each channel: 23 minutes at 48 kHz.
    pub const MAX_SAMPLES: usize = 1 << 26;

    /// Reads an Ogg Vorbis or WAV file, or an MP3 or FLAC file with the feature `mp3` or `flac`. More than
    /// two channels are mixed down to stereo.
    ///
    /// A mistake in the file that costs no samples, such as a wrong size in a header, is one of
    /// its [`warnings`](Self::warnings). Damage is an error.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(&Disk, path.as_ref())
    }

    pub(crate) fn read(files: &dyn Files, path: &Path) -> Result<Self> {
        let bytes = files.read_once(path, MAX_FILE_BYTES)?;
        Self::decode(bytes.into(), Some(path)).map_err(|error| error.in_file(path))
    }

    /// Reads a sound from the contents of a file, in any format that `open` accepts.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        file::check_len(bytes.len(), MAX_FILE_BYTES)?;
        Self::decode(bytes.into(), None)
    }

    fn decode(bytes: Cow<[u8]>, path: Option<&Path>) -> Result<Self> {
        let crashed = |_| Error::new(ErrorKind::Corrupt, "the sound is damaged");
        let mut contents =
            crate::error::panics::catch(|| decode::contents(&bytes)).map_err(crashed)??;
        let (rate, len, own_loop) = (contents.rate(), contents.len, contents.loop_range());
        let warnings = std::mem::take(&mut contents.warnings);
        let sound = if len > MOST_DECODED_WHOLE && contents.parts.iter().all(|it| it.rate == rate) {
            let parts = contents.parts;
            let track = Track { file: bytes.into_owned(), parts, warning: Once::new() };
            Self::of(Storage::Streamed(track.into()), rate, len)
        } else {
            Self::new(
                rate,
                crate::error::panics::catch(|| contents.decode_whole()).map_err(crashed)??,
            )?
        };
        let report = |text| {
            let warning =
                path.into_iter().fold(Error::new(ErrorKind::Corrupt, text), Error::in_file);
            crate::platform::log::warn(format_args!("warning: {warning}"));
            warning
        };
        Ok(Self { warnings: warnings.into_iter().map(report).collect(), own_loop, ..sound })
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
        sanitize_samples(&mut samples);
        samples.shrink_to_fit();
        let len = samples.len();
        Ok(Self::of(Storage::Whole(samples.into()), rate, len))
    }

    fn of(storage: Storage, rate: u32, len: usize) -> Self {
        Self {
            storage,
            len,
            own_loop: 0..len,
            warnings: Arc::default(),
            rate,
            volume: 1.0,
            pitch: 1.0,
            pan: 0.0,
            fade_in: 0.0,
            repeats: None,
            bus: Bus::EFFECTS,
        }
    }

    /// The mistakes in the sound's file that were tolerated. Each was printed when the file was read.
    pub fn warnings(&self) -> &[Error] {
        &self.warnings
    }

    /// The sound's length in seconds, at a pitch of 1.
    pub fn duration(&self) -> f32 {
        self.len as f32 / self.rate as f32
    }

    /// The range in seconds that [`looping`](Self::looping) repeats: the file's loop points, or else all.
    pub fn loop_points(&self) -> Range<f64> {
        let seconds = |sample: usize| sample as f64 / f64::from(self.rate);
        seconds(self.own_loop.start)..seconds(self.own_loop.end)
    }

    /// A copy that plays at this volume, from 0 to 16, where 1 is as recorded and 0.5 is half that amplitude.
    #[must_use]
    pub fn volume(&self, volume: f32) -> Self {
        Self { volume, ..self.clone() }
    }

    /// A copy that plays at this many times the recorded speed, from 1/16 to 16: 2 is an octave up.
    #[must_use]
    pub fn pitch(&self, pitch: f32) -> Self {
        Self { pitch, ..self.clone() }
    }

    /// A copy that is panned from -1 for the left to 1 for the right, at constant power.
    #[must_use]
    pub fn pan(&self, pan: f32) -> Self {
        Self { pan, ..self.clone() }
    }

    /// A copy that fades in from silence over `seconds`. Together with a [`Voice::stop`] of the same length,
    /// that makes an equal-power crossfade.
    #[must_use]
    pub fn fade_in(&self, seconds: f32) -> Self {
        Self { fade_in: seconds, ..self.clone() }
    }

    /// A copy that plays on this bus, in place of [`Bus::EFFECTS`].
    #[must_use]
    pub fn bus(&self, bus: Bus) -> Self {
        Self { bus, ..self.clone() }
    }

    /// A copy that loops with no gap, until it is [stopped](Voice::stop). If the file has loop points, the
    /// sound plays from its start and then repeats what is between them.
    #[must_use]
    pub fn looping(&self) -> Self {
        Self { repeats: Some(self.own_loop.clone()), ..self.clone() }
    }

    /// A copy that loops from `seconds` to the end, whatever the file's loop points. The loop starts at the
    /// nearest sample. Past the first minute, only an `f64` is precise enough to name every sample.
    #[must_use]
    pub fn looping_from(&self, seconds: impl Into<f64>) -> Self {
        let start = (seconds.into() * f64::from(self.rate)).round() as usize;
        Self { repeats: Some(start.min(self.len - 1)..self.len), ..self.clone() }
    }
}

impl fmt::Debug for Sound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sound").field("duration", &self.duration()).finish_non_exhaustive()
    }
}

fn sanitize_samples(samples: &mut [Frame]) {
    for it in samples.as_flattened_mut() {
        *it = if it.is_finite() { it.clamp(-LOUDEST_SAMPLE, LOUDEST_SAMPLE) } else { 0.0 };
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
