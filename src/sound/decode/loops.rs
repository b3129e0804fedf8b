//! The loop points that editors store in a file, as tags such as `LOOPSTART=44100`.

use std::ops::Range;

use super::field;
use super::tags::id3_size;

/// The values of the tags, in samples or as times such as `1:02.5`.
#[derive(Default)]
pub struct LoopTags {
    pub start: Option<String>,
    /// The first sample after the loop.
    pub end: Option<String>,
    length: Option<String>,
}

impl LoopTags {
    fn add(&mut self, name: &str, value: &str) {
        let own = match &*name.trim().to_ascii_uppercase().replace(['_', '-'], "") {
            "LOOPSTART" => &mut self.start,
            "LOOPEND" => &mut self.end,
            "LOOPLENGTH" => &mut self.length,
            _ => return,
        };
        own.get_or_insert(value.into());
    }

    /// Reads loop tags from Ogg or FLAC comments: the name of the encoder, a count, and that many tags.
    pub fn add_comments(&mut self, mut bytes: &[u8]) -> Option<()> {
        fn text<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
            let len = u32::from_le_bytes(field(bytes.split_off(..4)?, 0)?);
            bytes.split_off(..len as usize)
        }
        text(&mut bytes).and(bytes.split_off(..4))?;
        loop {
            let tag = str::from_utf8(text(&mut bytes)?).unwrap_or_default();
            tag.split_once('=').inspect(|(name, value)| self.add(name, value));
        }
    }

    /// Reads loop tags from the TXXX frames of an ID3 tag of version 2.3 or 2.4 that starts `bytes`.
    pub fn add_id3(&mut self, bytes: &[u8]) -> Option<()> {
        let [b'I', b'D', b'3', version @ (3 | 4), ..] = field::<10>(bytes, 0)? else { return None };
        let mut frames = bytes[10..].get(..id3_size(field(bytes, 6)?))?;
        loop {
            let header = frames.split_off(..10)?;
            let size = field(header, 4)?;
            let len = if version == 4 { id3_size(size) } else { u32::from_be_bytes(size) as usize };
            let body = frames.split_off(..len)?;
            if let (b"TXXX", [encoding, text @ ..]) = (&field(header, 0)?, body) {
                // These tags are ASCII, so one byte of each UTF-16 unit is 0, unless it is a byte order mark.
                let units = text.chunks(if matches!(encoding, 1 | 2) { 2 } else { 1 });
                let units = units.map(|unit| unit.iter().fold(0, |all, byte| all | byte));
                let text: String = units.filter(u8::is_ascii).map(char::from).collect();
                text.split_once('\0')
                    .inspect(|(name, value)| self.add(name, value.trim_end_matches('\0')));
            }
        }
    }

    /// The samples that a sound of `len` samples at `rate` repeats. They may go past its end. None if the tags make
    /// no sense.
    pub fn range(&self, rate: u32, len: usize) -> Option<Range<usize>> {
        let samples = |text: &str| {
            let add = |sum: f64, part: &str| Some(60.0 * sum + part.trim().parse::<f64>().ok()?);
            let unit = if text.contains([':', '.']) { rate.into() } else { 1.0 };
            text.split(':')
                .try_fold(0.0, add)
                .filter(|it| *it >= 0.0)
                .map(|it| (it * unit).round() as usize)
        };
        let [start, length, end] =
            [&self.start, &self.length, &self.end].map(|it| it.as_deref().map_or(Some(0), samples));
        let (start, end) = match (start?, length?, end?) {
            (start, 0, 0) => (start, len),
            (start, 0, end) => (start, end),
            (start, length, _) => (start, start.saturating_add(length)),
        };
        (start < end.min(len)).then_some(start..end)
    }
}
