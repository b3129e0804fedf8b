//! From the bytes of a text file to its text.

use std::borrow::Cow;

use crate::error::{Error, ErrorKind, Result};

/// The text of a file in UTF-8, or in UTF-16 with a byte order mark.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (text, is_malformed) = decode_lossy(bytes);
    // No text holds a NUL, but every other byte of most UTF-16 and UTF-32 is one.
    let Some(at) = text.find(|c| c == '\0' || is_malformed && c == char::REPLACEMENT_CHARACTER)
    else {
        return Ok(text);
    };
    let cause = format!(
        "line {}: this is not UTF-8: save the file as UTF-8",
        line_after(text[..at].as_bytes())
    );
    Err(Error::new(ErrorKind::Corrupt, cause))
}

/// Decodes an XML file in the encoding that it declares, or else as `decode` does.
#[cfg(any(feature = "levels", feature = "svg"))]
pub(crate) fn decode_xml(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let declared = || {
        let declaration = bytes.strip_prefix(b"<?xml")?.split(|byte| *byte == b'>').next()?;
        let label = str::from_utf8(declaration)
            .ok()?
            .split_once("encoding")?
            .1
            .split(['"', '\''])
            .nth(1)?;
        let encoding = encoding_rs::Encoding::for_label(label.as_bytes())?;
        (encoding.output_encoding() != encoding_rs::UTF_8).then(|| encoding.decode(bytes).0)
    };
    declared().map_or_else(|| decode(bytes), Ok)
}

/// As [`decode`], but invalid sequences become replacement characters. Also returns whether there were any.
pub(crate) fn decode_lossy(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    let (unit, rest): (fn([u8; 2]) -> u16, _) = match bytes {
        [0xff, 0xfe, rest @ ..] => (u16::from_le_bytes, rest),
        [0xfe, 0xff, rest @ ..] => (u16::from_be_bytes, rest),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => {
            let text = String::from_utf8_lossy(rest);
            let is_malformed = matches!(text, Cow::Owned(_));
            return (text, is_malformed);
        }
    };
    // Half a unit at the end counts as half a surrogate pair.
    let units = rest.chunks(2).map(|pair| pair.try_into().map_or(0xd800, unit));
    let characters = char::decode_utf16(units);
    let is_malformed = characters.clone().any(|it| it.is_err());
    (characters.map(|it| it.unwrap_or(char::REPLACEMENT_CHARACTER)).collect(), is_malformed)
}

/// The line number, from 1, of the byte that follows `before`.
pub(crate) fn line_after(before: &[u8]) -> usize {
    let count = |end| before.iter().filter(|byte| **byte == end).count();
    1 + count(b'\n').max(count(b'\r'))
}
