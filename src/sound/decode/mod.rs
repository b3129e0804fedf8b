//! Sound files. Symphonia decodes the samples, and the containers are read here: its own readers
//! refuse a file for one careless header, and skip damage in silence.

mod codec;
#[cfg(feature = "flac")]
mod flac;
mod mp3;
mod ogg;
mod tags;
mod wav;

use std::fmt::Display;

use super::cursor::Cursor;
use super::{Frame, check_len, check_rate};
use crate::{Error, ErrorKind, Result};

/// How far into a file its sound may begin, after any tags.
const MAX_JUNK: usize = 1 << 20;

#[derive(Default)]
pub(super) struct Decoded {
    pub rate: u32,
    pub samples: Vec<Frame>,
    /// The mistakes in the file that were passed over.
    pub warnings: Vec<&'static str>,
}

impl Decoded {
    fn warn(&mut self, warning: &'static str) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Adds a part of the sound. A file may have several, and each is brought to the rate of the first.
    fn append(&mut self, rate: u32, part: Vec<Frame>) -> Result<()> {
        check_rate(rate)?;
        if self.samples.is_empty() {
            (self.rate, self.samples) = (rate, part);
            return Ok(());
        }
        let step = f64::from(rate) / f64::from(self.rate);
        let count = (part.len() as f64 / step).round() as u64;
        reserve(&mut self.samples, count)?;
        let mut cursor = Cursor::new(part.len(), None);
        self.samples.extend((0..count).map(|_| cursor.read(&part, step)));
        Ok(())
    }
}

type Reader = fn(&[u8], &mut Decoded) -> Result<()>;

pub(super) fn decode(bytes: &[u8]) -> Result<Decoded> {
    let (bytes, mut decoded) = (tags::skip_leading(bytes), Decoded::default());
    let mut starts = 0..bytes.len().min(MAX_JUNK);
    let Some((start, read)) = starts.find_map(|at| Some((at, reader_for(&bytes[at..])?))) else {
        let cause = "this is not a WAV, Ogg Vorbis, MP3 or FLAC file";
        return Err(Error::new(ErrorKind::Unsupported, cause));
    };
    if !tags::is_padding(&bytes[..start]) {
        decoded.warn("the file begins with bytes that are not sound, which are left out");
    }
    read(&bytes[start..], &mut decoded)?;
    if decoded.samples.is_empty() {
        return Err(Error::new(ErrorKind::Corrupt, "the sound has no samples"));
    }
    Ok(decoded)
}

fn reader_for(bytes: &[u8]) -> Option<Reader> {
    match bytes.first_chunk()? {
        b"RIFF" | b"RIFX" | b"RF64" | b"BW64" if bytes.get(8..12) == Some(b"WAVE") => {
            Some(wav::read)
        }
        b"OggS" => Some(ogg::read),
        #[cfg(feature = "flac")]
        b"fLaC" => Some(flac::read),
        #[cfg(not(feature = "flac"))]
        b"fLaC" => Some(|_, _| Err(needs_feature("flac"))),
        _ => mp3::begins(bytes).then_some(mp3::read),
    }
}

/// Makes room for `more` samples, or gives an error where `Vec` would abort.
fn reserve(samples: &mut Vec<Frame>, more: u64) -> Result<()> {
    check_len(more.saturating_add(samples.len() as u64))?;
    let cause = "there is not enough memory for the sound";
    samples.try_reserve(more as usize).map_err(|_| Error::new(ErrorKind::TooLarge, cause))
}

/// The `N` bytes at `at`, if the file goes that far.
fn field<const N: usize>(bytes: &[u8], at: usize) -> Option<[u8; N]> {
    bytes.get(at..)?.first_chunk().copied()
}

fn find(bytes: &[u8], marker: &[u8; 4]) -> Option<usize> {
    bytes.windows(4).position(|it| it == marker)
}

fn cut_short() -> Error {
    Error::new(ErrorKind::Corrupt, "the sound is cut short")
}

fn damaged(cause: impl Display) -> Error {
    Error::new(ErrorKind::Corrupt, format!("the sound is damaged: {cause}"))
}

fn unsupported(what: impl Display) -> Error {
    Error::new(ErrorKind::Unsupported, format!("{what} cannot be played: save it as Ogg Vorbis"))
}

/// `name` is that of a format and of its feature.
fn needs_feature(name: &str) -> Error {
    let cause = format!("{} needs the feature `{name}` of Quadrille", name.to_uppercase());
    Error::new(ErrorKind::Unsupported, cause)
}
