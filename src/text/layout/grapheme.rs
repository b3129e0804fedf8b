//! Grapheme clusters, which a reader takes for one character: the unit of fallback, wrapping and carets.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use super::shaper::{Script, is_invisible};
use super::source::Source;
use crate::memory::cache::{Entry, Keyed};
use crate::text::font::Chain;

/// The most characters of a grapheme that are drawn. UAX 15 allows real text 30 marks in a row.
pub(super) const MAX_CHARS: usize = 32;

/// Cached results of [`choose_face`], by the id of the chain and the bytes of the grapheme.
pub(super) type ChosenFaces = Keyed<(u64, u128), Option<u16>, 2>;

impl Entry for Option<u16> {}

/// The number of the face of `chain` that draws `grapheme`.
pub(super) fn choose_face(chain: &Chain, grapheme: &str) -> Option<u16> {
    chain.choose(grapheme.chars().take(MAX_CHARS), |c| !is_invisible(*c))
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Grapheme {
    /// Includes letter spacing. A ligature's advance is shared evenly, and a tab's is set with its line.
    pub advance: f64,
    pub start: u32,
    pub end: u32,
    pub span: u32,
    /// A ligature's glyphs belong to its first grapheme.
    pub first_glyph: u32,
    pub glyph_count: u16,
    /// The number of the grapheme's face in the span's chain.
    pub face: u16,
    /// The embedding level of UAX 9, which is odd for right-to-left text.
    pub level: u8,
    pub script: Script,
    pub kind: GraphemeKind,
    pub bond: Bond,
    /// Whether UAX 14 lets a line start here.
    pub may_start_line: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum GraphemeKind {
    Text,
    /// A space that may hang past the end of a line.
    Space,
    Tab,
    /// A grapheme that no face has a glyph for.
    Missing,
    Hidden,
    /// Stands for the truncated text. At the end of a line its byte range is empty.
    Ellipsis,
    /// A soft hyphen at which a line breaks.
    Hyphen,
    /// The space that an inline box span reserves.
    InlineBox,
}

/// How shaping tied a grapheme to the one before it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Bond {
    Free,
    /// The two graphemes would be shaped differently apart.
    Context,
    /// The two graphemes share glyphs.
    Ligature,
}

impl Grapheme {
    /// The first grapheme in the byte range `within`, not yet shaped.
    #[inline(always)]
    pub fn first(
        source: &Source,
        within: Range<usize>,
        span: u32,
        faces: &mut ChosenFaces,
    ) -> Self {
        if let &[byte @ 0..0x80] | &[byte @ 0..0x80, 0..0x80, ..] =
            &source.text.as_bytes()[within.clone()]
            && source.chain(span).first().shaper().ascii_glyph(byte) != 0
            && source.is_shown(span)
        {
            let kind = if byte == b' ' { GraphemeKind::Space } else { GraphemeKind::Text };
            return Self::new(kind, within.start..within.start + 1, span);
        }
        Self::any(source, within, span, faces)
    }

    #[inline(never)]
    fn any(source: &Source, within: Range<usize>, span: u32, faces: &mut ChosenFaces) -> Self {
        let (rest, chain) = (&source.text[within.clone()], source.chain(span));
        let text = rest.graphemes(true).next().unwrap_or(rest);
        let mut choose = || {
            let mut key = [0xff; 16];
            let Some(own) = key.get_mut(..text.len()) else { return choose_face(chain, text) };
            own.copy_from_slice(text.as_bytes());
            *faces.get_or_insert_with((chain.id(), u128::from_le_bytes(key)), || {
                choose_face(chain, text)
            })
        };
        let (kind, face) = match *text.as_bytes() {
            _ if !source.is_shown(span) => (GraphemeKind::Hidden, 0),
            [b'\t'] => (GraphemeKind::Tab, 0),
            [0xef, 0xbf, 0xbc, ..] if source.inline_box(span).is_some() => {
                (GraphemeKind::InlineBox, 0)
            }
            _ if text.chars().all(is_invisible) => (GraphemeKind::Hidden, 0),
            _ => match choose() {
                // The shaper synthesises the spaces that a face lacks.
                face if text.chars().all(char::is_whitespace) => {
                    let is_glue = text.starts_with(['\u{a0}', '\u{2007}', '\u{202f}']);
                    (
                        if is_glue { GraphemeKind::Text } else { GraphemeKind::Space },
                        face.unwrap_or(0),
                    )
                }
                Some(face) => (GraphemeKind::Text, face),
                None => (GraphemeKind::Missing, 0),
            },
        };
        Self { face, ..Self::new(kind, within.start..within.start + text.len(), span) }
    }

    #[inline]
    pub fn new(kind: GraphemeKind, bytes: Range<usize>, span: u32) -> Self {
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
        matches!(self.kind, GraphemeKind::Space | GraphemeKind::Tab | GraphemeKind::Hidden)
    }

    #[inline]
    pub fn is_shaped(&self) -> bool {
        matches!(self.kind, GraphemeKind::Text | GraphemeKind::Space)
    }

    /// Whether letter spacing is added after this grapheme.
    #[inline]
    pub fn is_spaced(&self) -> bool {
        match self.kind {
            GraphemeKind::Text => !self.script.is_cursive(),
            GraphemeKind::Space | GraphemeKind::Missing | GraphemeKind::InlineBox => true,
            GraphemeKind::Tab
            | GraphemeKind::Hidden
            | GraphemeKind::Ellipsis
            | GraphemeKind::Hyphen => false,
        }
    }
}
