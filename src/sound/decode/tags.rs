//! The ID3 and APE tags that taggers put around a sound file of any format.

use super::field;

/// The block type of FLAC's Vorbis comments.
pub const FLAC_COMMENTS: u8 = 4;
const ID3V1_LEN: usize = 128;
/// The length of an APE tag's header, and of its footer.
const APE_END_LEN: usize = 32;

/// What follows the tags at the start of `bytes`.
pub fn skip_leading(mut bytes: &[u8]) -> &[u8] {
    while let Some(rest) = leading_len(bytes).and_then(|len| bytes.get(len..)) {
        bytes = rest;
    }
    bytes
}

fn leading_len(bytes: &[u8]) -> Option<usize> {
    match *bytes.first_chunk()? {
        [b'I', b'D', b'3', _, _, flags, a, b, c, d] => {
            let size = id3_size([a, b, c, d]);
            let has_footer = flags & 16 != 0;
            Some(size + if has_footer { 20 } else { 10 })
        }
        [b'T', b'A', b'G', ..] => Some(ID3V1_LEN),
        _ => ape_len(bytes),
    }
}

/// ID3 writes a size with seven bits in each byte.
pub fn id3_size(bytes: [u8; 4]) -> usize {
    bytes.iter().fold(0, |size, byte| size << 7 | usize::from(byte & 127))
}

/// What comes before the tags at the end of `bytes`.
pub fn skip_trailing(bytes: &[u8]) -> &[u8] {
    let last = |bytes, len| <[u8]>::split_at_checked(bytes, <[u8]>::len(bytes).checked_sub(len)?);
    let id3 = last(bytes, ID3V1_LEN).filter(|(_, tag)| tag.starts_with(b"TAG"));
    let bytes = id3.map_or(bytes, |(before, _)| before);
    let ape = last(bytes, APE_END_LEN).and_then(|(_, footer)| last(bytes, ape_len(footer)?));
    ape.map_or(bytes, |(before, _)| before)
}

/// The whole length of the APE tag whose header or footer starts `bytes`.
fn ape_len(bytes: &[u8]) -> Option<usize> {
    let size = u32::from_le_bytes(field(bytes.strip_prefix(b"APETAGEX")?, 4)?) as usize;
    let has_header = bytes.get(23)? & 128 != 0;
    size.checked_add(if has_header { APE_END_LEN } else { 0 }).filter(|len| *len > 0)
}

/// Whether there is nothing but tags and zeros.
pub fn is_padding(bytes: &[u8]) -> bool {
    skip_trailing(skip_leading(bytes)).iter().all(|byte| *byte == 0)
}
