//! Ogg (RFC 3533), with Vorbis or FLAC inside. Chained streams play one after another.

use foldhash::{HashMap, HashSet};
use symphonia::core::checksum::Crc32;
use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::codecs::audio::well_known::{CODEC_ID_FLAC, CODEC_ID_VORBIS};
use symphonia::core::io::Monitor;

use super::codec::Codec;
use super::part::{self, Part, Pieces};
use super::{Contents, cut_short, damaged, field, find, needs_feature, tags, unsupported};
use crate::error::Result;
use crate::sound::check_len;

const HEADER_LEN: usize = 27;
const VORBIS: &[u8] = b"\x01vorbis";
const VORBIS_COMMENTS: &[u8] = b"\x03vorbis";
const VORBIS_SETUP: &[u8] = b"\x05vorbis";
const FLAC: &[u8] = b"\x7fFLAC";

struct Page<'a> {
    is_first: bool,
    is_last: bool,
    /// The granule position: the stream's samples up to the last packet that ends on this page, if given.
    granule: Option<u64>,
    serial: u32,
    sequence: u32,
    /// The lengths of the body's segments. A segment of under 255 bytes ends a packet.
    lacing: &'a [u8],
    body: &'a [u8],
}

impl<'a> Page<'a> {
    /// The page that starts `bytes`, and what follows it.
    fn split(bytes: &'a [u8]) -> Result<(Self, &'a [u8])> {
        let (header, rest) = bytes.split_first_chunk::<HEADER_LEN>().ok_or_else(cut_short)?;
        let (lacing, rest) = rest.split_at_checked(header[26].into()).ok_or_else(cut_short)?;
        let len = lacing.iter().map(|len| usize::from(*len)).sum();
        let (body, rest) = rest.split_at_checked(len).ok_or_else(cut_short)?;
        let number = |at| field(header, at).map_or(0, u32::from_le_bytes);
        let mut checksum = Crc32::new(0);
        for part in [&header[..22], &[0; 4], &header[26..], lacing, body] {
            checksum.process_buf_bytes(part);
        }
        if checksum.crc() != number(22) {
            return Err(damaged(format_args!("Ogg page {} has a wrong checksum", number(18))));
        }
        let granule = field(header, 6).map(i64::from_le_bytes).filter(|it| *it > 0);
        let page = Self {
            is_first: header[5] & 2 != 0,
            is_last: header[5] & 4 != 0,
            granule: granule.map(i64::unsigned_abs),
            serial: number(14),
            sequence: number(18),
            lacing,
            body,
        };
        Ok((page, rest))
    }
}

pub fn read(bytes: &[u8], contents: &mut Contents) -> Result<()> {
    let links = links(bytes, contents)?;
    let span = |pages: &Vec<Page>| {
        let mut granules = pages.iter().filter_map(|page| page.granule);
        granules.next().zip(granules.next_back()).map_or(0, |(a, b)| b.saturating_sub(a))
    };
    check_len(links.iter().map(span).fold(0, u64::saturating_add))?;
    links.iter().try_for_each(|pages| read_link(pages, contents))
}

/// The pages of the sound in each link of the chain. Other streams beside it, such as a video, are left out.
fn links<'a>(mut bytes: &'a [u8], contents: &mut Contents) -> Result<Vec<Vec<Page<'a>>>> {
    let mut links: Vec<Vec<Page>> = Vec::new();
    // The streams of this link, and whether only their first pages have come so far.
    let (mut serials, mut is_opening) = (HashSet::default(), false);
    let mut other_codec = "an Ogg file with no Vorbis in it";
    loop {
        let start = find(bytes, b"OggS");
        let junk = &bytes[..start.unwrap_or(bytes.len())];
        if !tags::is_padding(junk) {
            if links.last().and_then(|it| it.last()).is_some_and(|it| !it.is_last)
                && start.is_none()
            {
                return Err(cut_short());
            }
            contents.warn("the file has bytes outside its Ogg pages, which are left out");
        }
        let Some(start) = start else { break };
        let page;
        (page, bytes) = Page::split(&bytes[start..])?;
        if page.is_first && !is_opening {
            links.push(Vec::new());
            serials = HashSet::default();
        }
        is_opening = page.is_first;
        serials.extend(page.is_first.then_some(page.serial));
        let Some(link) = links.last_mut().filter(|_| serials.contains(&page.serial)) else {
            return Err(damaged("the first page of an Ogg stream is missing"));
        };
        let is_valid = page.is_first && [VORBIS, FLAC].iter().any(|it| page.body.starts_with(it));
        if link.first().map_or(is_valid, |first| first.serial == page.serial) {
            link.push(page);
        } else if page.is_first && page.body.starts_with(b"OpusHead") {
            other_codec = "Opus";
        }
    }
    if links.iter().any(Vec::is_empty) { Err(unsupported(other_codec)) } else { Ok(links) }
}

fn read_link(pages: &[Page], contents: &mut Contents) -> Result<()> {
    let (mut stream, mut packet) = (Stream::default(), Pieces::new());
    // The granule of the first sample, if a page before the last tells.
    let mut start = None;
    let mut before_last_page = 0;
    // A closing page may be empty.
    let last = pages.iter().rposition(|page| !page.body.is_empty()).unwrap_or(0);
    for (index, page) in pages.iter().enumerate() {
        if index <= last {
            before_last_page = stream.len();
        }
        let mut body = page.body;
        for len in page.lacing {
            let piece = contents.place(body.split_off(..usize::from(*len)).unwrap_or_default());
            match packet.last_mut().filter(|last| last.end == piece.start) {
                Some(last) => last.end = piece.end,
                None => packet.push(piece),
            }
            if *len < 255 {
                stream.take(std::mem::take(&mut packet), contents)?;
            }
        }
        if index < last && stream.len() > 0 {
            start = start.or(page.granule.map(|it| it as i64 - stream.len() as i64));
        }
    }
    let Some((_, mut part)) = stream.sound.filter(|_| packet.is_empty()) else {
        return Err(cut_short());
    };

    let granule = pages.iter().rev().find_map(|page| page.granule);
    let last_page = before_last_page as u64..=part.kept.end as u64;
    if pages.windows(2).any(|pair| pair[1].sequence != pair[0].sequence.wrapping_add(1)) {
        // No page is lost, only misnumbered, if the samples found match the last granule.
        let is_rising = pages.iter().filter_map(|page| page.granule).is_sorted();
        if !granule.is_some_and(|it| is_rising && last_page.contains(&it)) {
            return Err(damaged("an Ogg page is missing or out of order"));
        }
        contents.warn("the Ogg pages are numbered wrongly");
    }
    if !pages.last().is_some_and(|page| page.is_last) {
        contents.warn("the Ogg stream has no closing page, so its end may be missing");
    }
    // The granules say how much of the first and the last page is only the encoder's padding.
    // Some encoders count the first page too high, so a late start counts only if nothing else fits.
    let start = start.unwrap_or(0);
    let end_from = |start: i64| u64::try_from((granule? as i64).checked_sub(start)?).ok();
    let mut ends = [start.min(0), start].into_iter().filter_map(end_from);
    let end = ends.find(|end| last_page.contains(end)).map_or(usize::MAX, |end| end as usize);
    part.trim(usize::try_from(start.min(0).unsigned_abs()).unwrap_or(end)..end);
    contents.append(part)
}

/// Sorts packets into headers and sound.
#[derive(Default)]
struct Stream {
    /// The first packet.
    identification: Vec<u8>,
    packet: Vec<u8>,
    sound: Option<(Codec, Part)>,
    /// How many samples a packet gives after another of its kind, keyed by the header bits that decide that.
    lengths: HashMap<u8, usize>,
    last_length: Option<usize>,
}

impl Stream {
    fn len(&self) -> usize {
        self.sound.as_ref().map_or(0, |(_, part)| part.kept.end)
    }

    fn take(&mut self, pieces: Pieces, contents: &mut Contents) -> Result<()> {
        part::join(&pieces, contents.file, &mut self.packet);
        let packet = &self.packet[..];
        let Some(first_byte) = packet.first() else { return Ok(()) };
        if self.identification.is_empty() {
            self.identification = packet.to_vec();
        }
        let is_flac = self.identification.starts_with(FLAC);
        let is_valid = if is_flac { *first_byte == 0xff } else { first_byte & 1 == 0 };
        let comments = match is_flac {
            true => packet.get(4..).filter(|_| first_byte & 127 == tags::FLAC_COMMENTS),
            false => packet.strip_prefix(VORBIS_COMMENTS),
        };
        comments.map(|it| contents.loop_tags.add_comments(it));
        let (id, headers) = match self.sound {
            Some(_) if is_valid => return self.add_sound(pieces, is_flac),
            None if is_flac && cfg!(not(feature = "flac")) => return Err(needs_feature("flac")),
            // FLAC's STREAMINFO follows the Ogg mapping's header, the `fLaC` marker and a block header.
            None if is_flac => (CODEC_ID_FLAC, packet.get(17..).unwrap_or_default().to_vec()),
            None if packet.starts_with(VORBIS_SETUP) => {
                (CODEC_ID_VORBIS, [&self.identification, packet].concat())
            }
            None if is_valid => return Err(damaged("a Vorbis header is missing")),
            _ => return Ok(()),
        };
        let mut parameters = AudioCodecParameters::new();
        parameters.for_codec(id).with_extra_data(headers.into());
        let mut part = Part::new(&parameters);
        part.lead_in = usize::from(!is_flac);
        self.sound = Some((Codec::new(&parameters)?, part));
        Ok(())
    }

    /// Adds an audio packet. Only one packet of each kind is decoded, to learn its length.
    fn add_sound(&mut self, pieces: Pieces, is_flac: bool) -> Result<()> {
        let Some((codec, part)) = &mut self.sound else { return Ok(()) };
        let kind = match self.packet[..] {
            // The codes 6 and 7 stand for a length that follows.
            [_, _, sizes, ..] if is_flac => Some(sizes >> 4).filter(|code| !matches!(code, 6 | 7)),
            // Vorbis has its mode in up to six bits.
            [mode, ..] if !is_flac => Some(mode & 127),
            _ => None,
        };
        let length = match kind.and_then(|it| self.lengths.get(&it)) {
            Some(known) => *known,
            None => {
                (0..=part.lead_in).try_for_each(|_| codec.decode(&self.packet))?;
                self.lengths.extend(kind.map(|it| (it, codec.samples.len())));
                part.rate = codec.rate;
                codec.samples.len()
            }
        };
        // A Vorbis block overlaps the previous one by half, so the first block gives no samples.
        let overlap = self.last_length.replace(length).map_or(0, |last| (last + length) / 2);
        part.push(pieces, if is_flac { length } else { overlap })
    }
}
