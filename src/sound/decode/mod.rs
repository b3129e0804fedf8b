//! Sound files. Symphonia decodes the samples, and the containers are read here: its own readers
//! refuse a file for one careless header, and skip damage in silence.

mod codec;
#[cfg(feature = "flac")]
mod flac;
mod loops;
mod mp3;
mod ogg;
mod part;
mod tags;
mod wav;

use std::collections::TryReserveError;
use std::fmt::Display;
use std::ops::Range;

use self::loops::LoopTags;
pub(super) use self::part::{Part, PartReader};
use super::cursor::Cursor;
use super::{Frame, check_len, check_rate};
use crate::error::{Error, ErrorKind, Result};

/// How far into a file its sound may begin, after any tags.
const MAX_JUNK: usize = 1 << 20;

/// An index of the packets in a sound file. Building it decodes next to nothing.
pub(super) struct Contents<'a> {
    file: &'a [u8],
    /// The file's streams. They play one after another, each resampled to the rate of the first.
    pub parts: Vec<Part>,
    /// The total number of samples in all the parts.
    pub len: usize,
    loop_tags: LoopTags,
    /// The mistakes in the file that were passed over.
    pub warnings: Vec<&'static str>,
}

impl Contents<'_> {
    fn warn(&mut self, warning: &'static str) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// The byte range in the file of `bytes`, which must be a slice of the file.
    fn place(&self, bytes: &[u8]) -> Range<u32> {
        let start = bytes.as_ptr().addr() - self.file.as_ptr().addr();
        start as u32..(start + bytes.len()) as u32
    }

    pub fn rate(&self) -> u32 {
        self.parts[0].rate
    }

    /// The resampling step for `part` (its samples per output sample), and how many output samples it gives.
    fn resampling(&self, part: &Part) -> (f64, usize) {
        let step = f64::from(part.rate) / f64::from(self.parts.first().unwrap_or(part).rate);
        (step, (part.kept.len() as f64 / step).round() as usize)
    }

    fn append(&mut self, part: Part) -> Result<()> {
        if part.kept.is_empty() {
            return Ok(());
        }
        check_rate(part.rate)?;
        self.len = self.len.saturating_add(self.resampling(&part).1);
        self.parts.push(part);
        check_len(self.len as u64)
    }

    /// The samples that the file says to repeat: all, unless it has loop points.
    pub fn loop_range(&mut self) -> Range<usize> {
        let Some(range) = self.loop_tags.range(self.rate(), self.len) else {
            self.warn("the loop points are not within the sound, so all of it loops");
            return 0..self.len;
        };
        // Some editors count one too far.
        if range.end > self.len + 1 {
            self.warn(
                "the loop points reach past the end of the sound, as if it was resampled or cut",
            );
        }
        range.start..range.end.min(self.len)
    }

    pub fn decode_whole(&self) -> Result<Vec<Frame>> {
        let mut all = Vec::new();
        all.try_reserve_exact(self.len).map_err(no_memory)?;
        for part in &self.parts {
            let (mut reader, (step, count)) = (PartReader::new(part)?, self.resampling(part));
            if step == 1.0 {
                reader.read(part, self.file, 0..count, &mut all)?;
            } else {
                let (mut own, mut cursor) = (Vec::new(), Cursor::new(part.kept.len(), None));
                own.try_reserve_exact(part.kept.len()).map_err(no_memory)?;
                reader.read(part, self.file, 0..part.kept.len(), &mut own)?;
                all.extend((0..count).map(|_| cursor.read(&mut &own[..], step)));
            }
        }
        Ok(all)
    }
}

type Reader = fn(&[u8], &mut Contents) -> Result<()>;

pub(super) fn contents(file: &[u8]) -> Result<Contents<'_>> {
    let (bytes, (parts, len, loop_tags, warnings)) = (tags::skip_leading(file), Default::default());
    let mut contents = Contents { file, parts, len, loop_tags, warnings };
    let mut starts = 0..bytes.len().min(MAX_JUNK);
    let Some((start, read)) = starts.find_map(|at| Some((at, reader_for(&bytes[at..])?))) else {
        let cause = "this is not a WAV, Ogg Vorbis, MP3 or FLAC file";
        return Err(Error::new(ErrorKind::Unsupported, cause));
    };
    if !tags::is_padding(&bytes[..start]) {
        contents.warn("the file begins with bytes that are not sound, which are left out");
    }
    read(&bytes[start..], &mut contents)?;
    contents.loop_tags.add_id3(file);
    if contents.len == 0 {
        return Err(Error::new(ErrorKind::Corrupt, "the sound has no samples"));
    }
    Ok(contents)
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

fn no_memory(_: TryReserveError) -> Error {
    Error::new(ErrorKind::TooLarge, "there is not enough memory for the sound")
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

/// The error for a format whose Cargo feature is off. `name` is the name of both.
fn needs_feature(name: &str) -> Error {
    let cause = format!("{} needs the feature `{name}` of Quadrille", name.to_uppercase());
    Error::new(ErrorKind::Unsupported, cause)
}
