//! FLAC (RFC 9639).

use std::io::Read;

use symphonia::core::codecs::CodecParameters;
use symphonia::core::errors::Error as Fault;
use symphonia::core::formats::FormatReader;
use symphonia::core::io::{MediaSourceStream, ReadOnlySource};
use symphonia::default::formats::FlacReader;

use super::codec::{Codec, explain};
use super::part::Part;
use super::{Contents, cut_short, damaged, field, tags};
use crate::error::Result;
use crate::sound::check_len;

/// The length of the `fLaC` marker and the STREAMINFO block.
const HEADER_LEN: usize = 42;
const LAST_BLOCK: u8 = 128;

pub fn read(bytes: &[u8], contents: &mut Contents) -> Result<()> {
    // Symphonia gets no other metadata, so that a bad comment or picture cannot refuse the sound.
    let mut header: [u8; HEADER_LEN] = field(bytes, 0).ok_or_else(cut_short)?;
    header[4] |= LAST_BLOCK;
    let frames = after_metadata(tags::skip_trailing(bytes), contents).ok_or_else(cut_short)?;
    let source = Box::new(ReadOnlySource::new(header.as_slice().chain(frames)));
    let stream = MediaSourceStream::new(source, Default::default());
    let mut reader = FlacReader::try_new(stream, Default::default()).map_err(explain)?;

    let track = reader.tracks().first().map(|it| (it.num_frames, &it.codec_params));
    let Some((claimed, Some(CodecParameters::Audio(parameters)))) = track else {
        return Err(damaged("it has no stream information"));
    };
    check_len(claimed.unwrap_or(0))?;
    // An unsupported stream is refused on loading, not when it is played.
    Codec::new(parameters)?;
    let (mut part, mut rest, mut next) = (Part::new(parameters), frames, None);
    let mut unread = frames.len();
    // The reader passes over a frame whose checksum is wrong.
    let missing = || damaged("a FLAC frame is missing, or has a wrong checksum");
    loop {
        let packet = match reader.next_packet() {
            Ok(Some(packet)) => packet,
            Ok(None) | Err(Fault::IoError(_)) => break,
            Err(fault) => return Err(explain(fault)),
        };
        if next.is_some_and(|next| next != packet.pts) {
            return Err(missing());
        }
        (next, unread) = (packet.pts.checked_add(packet.dur), unread - packet.data.len());
        let at = rest
            .windows(packet.data.len())
            .position(|it| *it == *packet.data)
            .ok_or_else(missing)?;
        let frame;
        (frame, rest) = rest[at..].split_at(packet.data.len());
        part.push([contents.place(frame)].into(), packet.dur.get() as usize)?;
    }
    let is_as_claimed = claimed == Some(part.kept.end as u64);
    if unread > 0 && !is_as_claimed {
        return Err(damaged("it is cut short, or a FLAC frame has a wrong checksum"));
    } else if claimed.is_some() && !is_as_claimed {
        contents.warn("the FLAC header gives another length, so the end may be missing");
    }
    contents.append(part)
}

fn after_metadata<'a>(bytes: &'a [u8], contents: &mut Contents) -> Option<&'a [u8]> {
    let mut rest = bytes.get(4..)?;
    // A frame starts with 0xff, which is not a valid type of metadata block.
    while let [kind @ 0..=0xfe, a, b, c] = field(rest, 0)? {
        let block = rest.split_off(..4 + u32::from_be_bytes([0, a, b, c]) as usize)?;
        if kind & !LAST_BLOCK == tags::FLAC_COMMENTS {
            contents.loop_tags.add_comments(&block[4..]);
        }
        if kind & LAST_BLOCK != 0 {
            break;
        }
    }
    Some(rest)
}
