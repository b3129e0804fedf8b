//! A stretch of the log as a reader sees it: decoded, with colours in place of escapes.

use std::ops::Range;

use super::ansi::{Parser, Pen};
use super::source::{Encoding, PIECE, Source};

#[derive(Default)]
pub struct Text {
    /// Every kind of line break is `\n` here.
    pub string: String,
    /// The bytes of `string` in each pen.
    pub runs: Vec<(Range<usize>, Pen)>,
    /// For each byte of `string`, how far past `range.start` its character is in the file.
    offsets: Vec<u32>,
    range: Range<u64>,
}

impl Text {
    /// The characters that begin in `range`. Reading starts a little earlier, to learn the colour
    /// and to get in step with a character or an escape that is under way.
    pub fn read(source: &Source, range: Range<u64>) -> Self {
        let first = range.start.saturating_sub(PIECE);
        let mut text = Self { range: range.clone(), ..Self::default() };
        let (mut parser, mut last) = (Parser::default(), '\0');
        decode(&source.bytes(first..range.end + 3), source.encoding, |offset, c| {
            let (at, is_crlf) = (first + offset as u64, (last, c) == ('\r', '\n'));
            last = c;
            if parser.is_text(c) && !is_crlf && range.contains(&at) {
                text.push(c, at, parser.pen);
            }
        });
        text
    }

    fn push(&mut self, c: char, at: u64, pen: Pen) {
        let start = self.string.len();
        self.string.push(match c {
            '\r' | '\n' => '\n',
            '\x07' | '\x0e' | '\x0f' | '\u{feff}' => return,
            c if c.is_control() && c != '\t' => char::REPLACEMENT_CHARACTER,
            c => c,
        });
        let end = self.string.len();
        self.offsets.resize(end, (at - self.range.start) as u32);
        match self.runs.last_mut() {
            Some((run, last)) if *last == pen => run.end = end,
            _ => self.runs.push((start..end, pen)),
        }
    }

    /// Where a byte of the string is in the file.
    pub fn offset(&self, byte: usize) -> u64 {
        self.offsets.get(byte).map_or(self.range.end, |&past| self.range.start + u64::from(past))
    }

    /// The first byte of the string that is not before an offset in the file.
    pub fn byte(&self, at: u64) -> usize {
        self.offsets.partition_point(|&past| self.range.start + u64::from(past) < at)
    }
}

/// Calls `emit` with the offset of each character. What cannot be decoded becomes U+FFFD.
fn decode(bytes: &[u8], encoding: Encoding, mut emit: impl FnMut(usize, char)) {
    let mut offset = 0;
    if encoding == Encoding::Utf8 {
        for chunk in bytes.utf8_chunks() {
            chunk.valid().char_indices().for_each(|(i, c)| emit(offset + i, c));
            offset += chunk.valid().len();
            if !chunk.invalid().is_empty() {
                emit(offset, char::REPLACEMENT_CHARACTER);
                offset += chunk.invalid().len();
            }
        }
    } else {
        for c in char::decode_utf16(bytes.chunks_exact(2).map(|pair| encoding.wide_unit(pair))) {
            let c = c.unwrap_or(char::REPLACEMENT_CHARACTER);
            emit(offset, c);
            offset += c.len_utf16();
        }
    }
}
