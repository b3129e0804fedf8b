//! A log's bytes, read a little at a time from anywhere in it.
//!
//! Every offset in the viewer counts code units after the byte order mark: bytes in UTF-8, and
//! pairs of them in UTF-16.

use std::fs::{self, File};
use std::io;
use std::ops::Range;
#[cfg(unix)]
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::OnceLock;

/// Lines longer than this are cut into pieces, at most about twice as long.
pub const PIECE: u64 = 2048;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Encoding {
    Utf8,
    Utf16Le,
    Utf16Be,
}

impl Encoding {
    fn unit_size(self) -> u64 {
        if self == Self::Utf8 { 1 } else { 2 }
    }

    /// The code unit in two bytes of UTF-16.
    pub fn wide_unit(self, pair: &[u8]) -> u16 {
        let unit = u16::from_le_bytes([pair[0], pair[1]]);
        if self == Self::Utf16Be { unit.swap_bytes() } else { unit }
    }
}

/// Fills a buffer from an offset in bytes. Threads share it, so it has no position of its own.
type ReadAt = dyn Fn(&mut [u8], u64) -> io::Result<()> + Send + Sync;

pub struct Source {
    pub encoding: Encoding,
    /// The first read that failed, as when the file has shrunk.
    pub failure: OnceLock<io::Error>,
    read_at: Box<ReadAt>,
    mark_size: u64,
    size: u64,
}

impl Source {
    pub fn open(path: &Path) -> io::Result<Self> {
        // Asked before opening, as opening a pipe waits for a writer.
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(io::Error::other("is a folder, a pipe or a device, not a file"));
        }
        let file = File::open(path)?;
        Self::new(metadata.len(), move |buffer, at| file.read_exact_at(buffer, at))
    }

    pub fn from_bytes(bytes: Vec<u8>) -> io::Result<Self> {
        Self::new(bytes.len() as u64, move |buffer, at| {
            buffer.copy_from_slice(&bytes[at as usize..][..buffer.len()]);
            Ok(())
        })
    }

    pub fn new(
        size: u64,
        read_at: impl Fn(&mut [u8], u64) -> io::Result<()> + Send + Sync + 'static,
    ) -> io::Result<Self> {
        let mut head = vec![0; size.min(4) as usize];
        read_at(&mut head, 0)?;
        let (encoding, mark_size) = match head[..] {
            [0x1f, 0x8b, ..] => return Err(io::Error::other("is a gzip file: unpack it first")),
            [0xff, 0xfe, 0, 0] | [0, 0, 0xfe, 0xff] => {
                return Err(io::Error::other("is in UTF-32: save it as UTF-8"));
            }
            [0xef, 0xbb, 0xbf, ..] => (Encoding::Utf8, 3),
            [0xff, 0xfe, ..] => (Encoding::Utf16Le, 2),
            [0xfe, 0xff, ..] => (Encoding::Utf16Be, 2),
            _ => (Encoding::Utf8, 0),
        };
        Ok(Self { encoding, failure: OnceLock::new(), read_at: Box::new(read_at), mark_size, size })
    }

    /// The offset of the end.
    pub fn end(&self) -> u64 {
        (self.size - self.mark_size) / self.encoding.unit_size()
    }

    /// The bytes of `range`, as far as the end. Those that cannot be read are zero.
    pub fn bytes(&self, range: Range<u64>) -> Vec<u8> {
        let unit = self.encoding.unit_size();
        let length = range.end.min(self.end()).saturating_sub(range.start);
        let mut bytes = vec![0; (length * unit) as usize];
        if let Err(error) = (self.read_at)(&mut bytes, self.mark_size + range.start * unit) {
            self.failure.get_or_init(|| error);
        }
        bytes
    }

    /// One byte for each unit of `range`, which is enough to find line breaks in any encoding.
    fn narrow(&self, range: Range<u64>) -> Vec<u8> {
        let bytes = self.bytes(range);
        match self.encoding {
            Encoding::Utf8 => bytes,
            wide => bytes.chunks_exact(2).map(|pair| wide.wide_unit(pair).min(255) as u8).collect(),
        }
    }

    /// How many lines begin after `range.start`, up to and including `range.end`.
    pub fn count_lines(&self, range: Range<u64>) -> u64 {
        let units = self.narrow(range.start..range.end + 1);
        let pairs = units.iter().zip(units.get(1..).unwrap_or_default());
        pairs.map(|(&before, &after)| u32::from(is_break(before, after))).sum::<u32>().into()
    }

    /// The line around `at` with its line break, or the piece around `at` if the line is long.
    ///
    /// A line is cut at each multiple of [`PIECE`] that follows so many units with no break. Only
    /// nearby bytes decide that, so the pieces are the same from whichever side they are reached.
    pub fn piece(&self, at: u64) -> Range<u64> {
        let first = at.saturating_sub(3 * PIECE);
        let units = self.narrow(first..at + 3 * PIECE);
        let is_edge = |&offset: &u64| {
            let i = (offset - first) as usize;
            let is_plain = |unit: &u8| !matches!(unit, b'\n' | b'\r');
            let is_cut = || offset % PIECE == 0 && i >= PIECE as usize;
            is_break(units[i - 1], units[i])
                || is_cut() && units[i - PIECE as usize..=i].iter().all(is_plain)
        };
        let last = first + units.len() as u64;
        let start = (first + 1..last.min(at + 1)).rfind(is_edge).unwrap_or(first);
        start..(at + 1..last).find(is_edge).unwrap_or(last)
    }
}

/// Whether a line begins between two units: after LF, or after a CR that is not half of CRLF.
fn is_break(before: u8, after: u8) -> bool {
    (before == b'\n') | (before == b'\r') & (after != b'\n')
}

/// Stands in for the positioned read of Unix.
#[cfg(not(unix))]
trait FileExt {
    fn read_exact_at(&self, buffer: &mut [u8], at: u64) -> io::Result<()>;
}

#[cfg(not(unix))]
impl FileExt for File {
    fn read_exact_at(mut self: &Self, buffer: &mut [u8], at: u64) -> io::Result<()> {
        static TURN: std::sync::Mutex<()> = std::sync::Mutex::new(());
        let _turn = TURN.lock();
        io::Seek::seek(&mut self, io::SeekFrom::Start(at))?;
        io::Read::read_exact(&mut self, buffer)
    }
}
