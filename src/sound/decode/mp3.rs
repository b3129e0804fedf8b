//! MP3: frames of MPEG audio layer III, without the padding that a LAME tag declares.

use symphonia::core::checksum::Crc16AnsiLe;
use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::codecs::audio::well_known::CODEC_ID_MP3;
use symphonia::core::io::Monitor;

use super::part::Part;
use super::{Contents, cut_short, damaged, field, needs_feature, tags};
use crate::error::Result;
use crate::sound::check_len;

/// The samples by which every decoder delays the sound.
const DECODER_DELAY: usize = 529;

/// The most earlier frames that a frame's bit reservoir can span: 255 bytes at the lowest bit rate.
const LEAD_IN: usize = 32;

/// What all frames of one stream have in common.
#[derive(Clone, Copy, PartialEq)]
struct Format {
    rate: usize,
    is_mono: bool,
}

impl Format {
    fn is_mpeg1(self) -> bool {
        self.rate >= 32_000
    }

    fn frame_samples(self) -> usize {
        if self.is_mpeg1() { 1152 } else { 576 }
    }
}

/// The format and the length of the frame whose header starts `bytes`.
fn header(bytes: &[u8]) -> Option<(Format, usize)> {
    const MPEG1_KILOBITS: [usize; 14] =
        [32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320];
    const MPEG2_KILOBITS: [usize; 14] = [8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160];
    let [0xff, kind, rates, mode] = field(bytes, 0)?.map(usize::from) else { return None };
    let (divisor, kilobits) = match kind & !1 {
        0xfa => (1, MPEG1_KILOBITS),
        0xf2 => (2, MPEG2_KILOBITS),
        0xe2 => (4, MPEG2_KILOBITS),
        _ => return None,
    };
    let rate = [44_100, 48_000, 32_000].get(rates >> 2 & 3)? / divisor;
    let format = Format { rate, is_mono: mode >> 6 == 3 };
    let bytes_a_second = kilobits.get((rates >> 4).checked_sub(1)?)? * 125;
    Some((format, format.frame_samples() * bytes_a_second / rate + (rates >> 1 & 1)))
}

/// The whole frames of one format that start `bytes`.
fn frames(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    let format = header(bytes).map(|(format, _)| format);
    std::iter::from_fn(move || {
        let (_, len) = header(bytes).filter(|(own, _)| Some(*own) == format)?;
        bytes.split_off(..len)
    })
}

/// Whether a stream starts here. Other data can look like one frame's header by chance.
pub fn begins(bytes: &[u8]) -> bool {
    let (count, len) = frames(bytes).take(3).fold((0, 0), |(n, len), it| (n + 1, len + it.len()));
    count == 3
        || count > 0 && (Summary::of(bytes).is_some() || tags::skip_trailing(bytes).len() == len)
}

/// A Xing, Info or VBRI header: the encoder's description of a stream, in a first frame with no sound.
#[derive(Default)]
struct Summary {
    frames: Option<usize>,
    /// How many decoded samples at the start and at the end are not part of the sound.
    padding: [usize; 2],
    /// The checksum of all the other frames.
    checksum: Option<u16>,
}

impl Summary {
    fn of(bytes: &[u8]) -> Option<Self> {
        let (format, len) = header(bytes)?;
        let frame = bytes.get(..len)?;
        let number = |bytes, at| field(bytes, at).map(|it| u32::from_be_bytes(it) as usize);
        if field(frame, 36) == Some(*b"VBRI") {
            return Some(Self::default());
        }
        let side_information = match (format.is_mpeg1(), format.is_mono) {
            (true, false) => 32,
            (false, true) => 9,
            _ => 17,
        };
        let tag = frame.get(4 + side_information..)?;
        let flags = number(tag.strip_prefix(b"Xing").or(tag.strip_prefix(b"Info"))?, 0)?;
        let frames = number(tag, 8).filter(|count| flags & 1 != 0 && *count > 0);
        // Each flag stands for a field: the frames, the bytes, a table for seeking and the quality.
        let fields = [4, 4, 100, 4].iter().enumerate().map(|(bit, len)| (flags >> bit & 1) * len);
        let lame = tag.get(8 + fields.sum::<usize>()..).unwrap_or_default();
        let is_lame = [b"LAME", b"Lavf", b"Lavc"].iter().any(|name| lame.starts_with(*name));
        let Some(padding) = number(lame, 20).filter(|_| is_lame) else {
            return Some(Self { frames, ..Self::default() });
        };
        let [start, end] = [padding >> 12 & 0xfff, padding & 0xfff];
        Some(Self {
            frames,
            padding: [start + DECODER_DELAY, end.saturating_sub(DECODER_DELAY)],
            checksum: field(lame, 32).map(u16::from_be_bytes).filter(|it| *it != 0),
        })
    }
}

/// Files that were joined end to end play one after another.
pub fn read(mut bytes: &[u8], contents: &mut Contents) -> Result<()> {
    if cfg!(not(feature = "mp3")) {
        return Err(needs_feature("mp3"));
    }
    let start = (0..bytes.len()).find(|at| begins(&bytes[*at..]));
    bytes = &bytes[start.ok_or_else(|| damaged("it has no MP3 frames"))?..];
    loop {
        let rest = tags::skip_leading(read_stream(bytes, contents)?);
        let Some(next) = (0..rest.len()).find(|at| begins(&rest[*at..])) else {
            if !tags::is_padding(rest) {
                contents
                    .warn("the file ends with bytes that are no whole frame, which are left out");
            }
            return Ok(());
        };
        bytes = &rest[next..];
        if next > 0 && Summary::of(bytes).is_none() {
            return Err(damaged("an MP3 frame is missing"));
        }
    }
}

/// Adds the stream that starts `bytes`, and gives what follows it.
fn read_stream<'a>(mut bytes: &'a [u8], contents: &mut Contents) -> Result<&'a [u8]> {
    let (format, first_len) = header(bytes).ok_or_else(cut_short)?;
    let summary = Summary::of(bytes).inspect(|_| bytes = &bytes[first_len..]).unwrap_or_default();
    let sound = || frames(bytes).take_while(|frame| Summary::of(frame).is_none());
    let (count, len) = sound().fold((0, 0), |(count, len), frame| (count + 1, len + frame.len()));
    check_len(count as u64 * format.frame_samples() as u64)?;

    let (all, rest) = bytes.split_at(len);
    let [start, mut end] = summary.padding;
    if summary.frames.is_some_and(|claimed| count < claimed) && !tags::is_padding(rest) {
        return Err(damaged("it is cut short, or an MP3 frame is missing"));
    } else if summary.frames.is_some_and(|claimed| count != claimed) {
        contents.warn("the MP3 header gives another length, so a part may be missing");
        end = 0;
    } else if let Some(claimed) = summary.checksum {
        let mut checksum = Crc16AnsiLe::new(0);
        checksum.process_buf_bytes(all);
        // Tools that change the loudness leave the checksum as it was.
        if checksum.crc() != claimed {
            contents.warn("the MP3 frames were changed or damaged after they were encoded");
        }
    }

    let mut part = Part::new(AudioCodecParameters::new().for_codec(CODEC_ID_MP3));
    (part.rate, part.lead_in) = (format.rate as u32, LEAD_IN);
    sound()
        .try_for_each(|frame| part.push([contents.place(frame)].into(), format.frame_samples()))?;
    part.trim(start..part.kept.end.saturating_sub(end));
    contents.append(part).map(|()| rest)
}
