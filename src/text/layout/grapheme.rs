//! What a reader takes for one character: the unit of fallback, wrapping and carets.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use super::fallback;
use super::shaper::Script;
use super::source::Source;

#[derive(Clone, Copy, Debug)]
pub(super) struct Grapheme {
    /// With letter spacing. A ligature's is shared evenly, and a tab's is found with its line.
    pub advance: f64,
    pub start: u32,
    pub end: u32,
    pub span: u32,
    /// A ligature's glyphs belong to its first grapheme.
    pub first_glyph: u32,
    pub glyph_count: u16,
    /// An index into the span's chain.
    pub face: u8,
    /// The embedding level of UAX 9, which is odd from right to left.
    pub level: u8,
    pub script: Script,
    pub kind: Kind,
    pub bond: Bond,
    /// Whether UAX 14 lets a line start here.
    pub may_start_line: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Text,
    /// One that may hang past the end of a line.
    Space,
    Tab,
    /// No face has it.
    Missing,
    Hidden,
    /// It stands for the text left out, and has no bytes.
    Ellipsis,
}

/// How shaping tied a grapheme to the one before it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Bond {
    Free,
    /// Apart, they would be shaped differently.
    Context,
    /// They share glyphs.
    Ligature,
}

impl Grapheme {
    /// The one that starts `within` the text, not yet shaped.
    #[inline]
    pub fn first(source: &Source, within: Range<usize>, span: u32) -> Self {
        let rest = &source.text[within.clone()];
        let text = match rest.as_bytes() {
            [..0x80] | [..0x80, ..0x80, ..] => &rest[..1],
            _ => rest.graphemes(true).next().unwrap_or(rest),
        };
        let faces = source.faces(span);
        let (kind, face) = match *text.as_bytes() {
            _ if !source.is_shown(span) => (Kind::Hidden, 0),
            [b'\t'] => (Kind::Tab, 0),
            [byte] if faces[0].shaper().ascii_glyph(byte) != 0 => {
                (if byte == b' ' { Kind::Space } else { Kind::Text }, 0)
            }
            _ if text.chars().all(fallback::is_invisible) => (Kind::Hidden, 0),
            _ => match fallback::choose(faces, text) {
                // The shaper makes up the spaces that a face lacks.
                face if text.chars().all(char::is_whitespace) => {
                    let is_glue = text.starts_with(['\u{a0}', '\u{2007}', '\u{202f}']);
                    (if is_glue { Kind::Text } else { Kind::Space }, face.unwrap_or(0))
                }
                Some(face) => (Kind::Text, face),
                None => (Kind::Missing, 0),
            },
        };
        Self { face, ..Self::new(kind, within.start..within.start + text.len(), span) }
    }

    #[inline]
    pub fn new(kind: Kind, bytes: Range<usize>, span: u32) -> Self {
        Self {
            advance: 0.0,
            start: bytes.start as u32,
            end: bytes.end as u32,
            span,
            first_glyph: 0,
            glyph_count: 0,
            face: 0,
            level: 0,
            script: Script::LATIN,
            kind,
            bond: Bond::Free,
            may_start_line: false,
        }
    }

    #[inline]
    pub fn bytes(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    #[inline]
    pub fn glyphs(&self) -> Range<usize> {
        self.first_glyph as usize..self.first_glyph as usize + usize::from(self.glyph_count)
    }

    #[inline]
    pub fn is_rtl(&self) -> bool {
        self.level % 2 == 1
    }

    #[inline]
    pub fn is_blank(&self) -> bool {
        matches!(self.kind, Kind::Space | Kind::Tab | Kind::Hidden)
    }

    #[inline]
    pub fn is_shaped(&self) -> bool {
        matches!(self.kind, Kind::Text | Kind::Space)
    }

    /// Whether letter spacing follows it.
    #[inline]
    pub fn is_spaced(&self) -> bool {
        match self.kind {
            Kind::Text => !self.script.is_cursive(),
            Kind::Space | Kind::Missing => true,
            Kind::Tab | Kind::Hidden | Kind::Ellipsis => false,
        }
    }
}
