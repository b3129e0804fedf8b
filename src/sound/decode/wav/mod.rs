//! WAV, as RIFF, big-endian RIFX or RF64: finding the format and the samples among its chunks.

mod format;

use self::format::Format;
use super::{Contents, cut_short, damaged, field, find, tags};
use crate::error::Result;

/// The length of the RIFF marker, the file size and `WAVE`.
const HEADER_LEN: usize = 12;
/// A program that writes to a pipe cannot know a size, and gives one of about 2 GiB or more.
const UNKNOWN_SIZE: u64 = 0x7ff0_0000;

/// A part of the file, with its byte order.
#[derive(Clone, Copy)]
struct Bytes<'a> {
    all: &'a [u8],
    is_big_endian: bool,
}

impl Bytes<'_> {
    fn number<const N: usize>(self, at: usize) -> Option<u64> {
        let mut bytes = field::<N>(self.all, at)?;
        if !self.is_big_endian {
            bytes.reverse();
        }
        Some(bytes.iter().fold(0, |number, byte| number << 8 | u64::from(*byte)))
    }

    /// The name and the size of the chunk at `at`, if that looks like one.
    fn chunk(self, at: usize) -> Option<([u8; 4], u64)> {
        let name = field(self.all, at).filter(|it| it.iter().all(|c| (b' '..=b'~').contains(c)))?;
        Some((name, self.number::<4>(at + 4)?))
    }

    /// Where the chunk after the one at `at` starts, or the file ends. None if the chunk is cut short.
    fn next(self, at: usize) -> Option<usize> {
        let size = self.chunk(at)?.1;
        let end =
            usize::try_from(at as u64 + 8 + size).ok().filter(|end| *end <= self.all.len())?;
        // A chunk of an odd size is followed by a byte of padding, which some programs leave out.
        let padded = (end + size as usize % 2).min(self.all.len());
        let is_whole = |at: usize| {
            let fits = |size| size <= (self.all.len() - at) as u64;
            self.chunk(at).is_some_and(|(name, size)| name == *b"data" || fits(size))
        };
        Some(if is_whole(end) && !is_whole(padded) { end } else { padded })
    }

    /// Where the contents of the first chunk of that name start.
    fn find_chunk(self, name: &[u8; 4]) -> Option<usize> {
        let mut chunks = std::iter::successors(Some(HEADER_LEN), |at| self.next(*at));
        chunks.find(|at| self.chunk(*at).is_some_and(|it| it.0 == *name)).map(|at| at + 8)
    }

    /// As `find_chunk`, for a required chunk. If the chunk sizes do not lead to it, its name is searched for.
    fn require_chunk(self, name: &[u8; 4], contents: &mut Contents) -> Result<usize> {
        if let Some(at) = self.find_chunk(name) {
            return Ok(at);
        }
        contents.warn("a WAV chunk has a wrong size");
        let at = find(self.all, name).map(|at| at + 8).filter(|at| *at <= self.all.len());
        let name = name.escape_ascii();
        at.ok_or_else(|| damaged(format_args!("it is cut short, or has no chunk \"{name}\"")))
    }

    /// Where samples of an unknown size end: before the chunks that editors add after them.
    fn end_of_samples(self, start: usize) -> usize {
        const NAMES: [&[u8; 4]; 8] =
            [b"LIST", b"id3 ", b"ID3 ", b"cue ", b"smpl", b"JUNK", b"bext", b"iXML"];
        let mut end = tags::skip_trailing(self.all).len().max(start);
        for at in (start..end).rev() {
            if field(self.all, at).is_some_and(|it| NAMES.contains(&&it))
                && self.next(at) == Some(end)
            {
                end = at;
            }
        }
        end
    }
}

pub fn read(bytes: &[u8], contents: &mut Contents) -> Result<()> {
    let file = Bytes { all: bytes, is_big_endian: bytes.starts_with(b"RIFX") };
    let at = file.require_chunk(b"fmt ", contents)?;
    let format = Format::read(Bytes { all: &bytes[at..], ..file }, contents)?;
    let data = find_samples(file, contents)?;
    let count = file.find_chunk(b"fact").and_then(|at| file.number::<4>(at));
    // The `smpl` chunk has a count of loops, and then the first and the last sample of each.
    let sampler = |at: usize| {
        Some([file.number::<4>(at + 28)?, file.number::<4>(at + 44)?, file.number::<4>(at + 48)?])
    };
    if let Some([(1..), first, last]) = file.find_chunk(b"smpl").and_then(sampler) {
        (contents.loop_tags.start, contents.loop_tags.end) =
            (Some(first.to_string()), Some((last + 1).to_string()));
    }
    format.add_samples(data, count, contents)
}

fn find_samples<'a>(file: Bytes<'a>, contents: &mut Contents) -> Result<&'a [u8]> {
    let start = file.require_chunk(b"data", contents)?;
    // RF64 has both sizes in a chunk of their own.
    let sizes = match file.find_chunk(b"ds64") {
        Some(at) => file.number::<8>(at).zip(file.number::<8>(at + 8)),
        None => file.number::<4>(4).zip(file.number::<4>(start - 4)),
    };
    let (outer, size) = sizes.ok_or_else(cut_short)?;
    let (len, claimed_len) = (file.all.len() as u64, outer.saturating_add(8));
    let to_the_end = || &file.all[start..file.end_of_samples(start)];
    if size == 0 || size >= UNKNOWN_SIZE {
        return Ok(to_the_end());
    }

    let end = start + size as usize;
    let Some(rest) = file.all.get(end..) else {
        // The size is only a mistake if the header elsewhere shows that the file is whole.
        let is_whole = claimed_len.abs_diff(len) <= 8 && claimed_len < end as u64;
        contents.warn("the WAV header claims more samples than the file has room for");
        return if is_whole { Ok(to_the_end()) } else { Err(cut_short()) };
    };
    let follows =
        file.next(start - 8).filter(|at| *at == file.all.len() || file.next(*at).is_some());
    if follows.is_none() && !tags::is_padding(rest) {
        contents.warn("the bytes after the samples that the WAV header counts are left out");
    } else if claimed_len < end as u64 || claimed_len > len + 1 {
        contents.warn("the WAV header gives a wrong size for the file");
    }
    Ok(&file.all[start..end])
}
