//! From the bytes of a text file to its text.

use std::borrow::Cow;

use crate::{Error, ErrorKind, Result};

/// The text of a file in UTF-8, or in UTF-16 with a byte order mark.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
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

/// The number, from 1, of the line that the byte after `before` is in.
pub(crate) fn line_after(before: &[u8]) -> usize {
    let count = |end| before.iter().filter(|byte| **byte == end).count();
    1 + count(b'\n').max(count(b'\r'))
}
