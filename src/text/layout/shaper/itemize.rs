//! The script and the direction of each grapheme.

use std::ops::Range;

use unicode_bidi::{BidiClass, Direction, Level, ParagraphBidiInfo, bidi_class};
use unicode_script::{Script as Unicode, UnicodeScript};

use crate::text::layout::grapheme::Grapheme;

/// How many bytes around a piece of a long paragraph help to decide its directions.
const CONTEXT: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Script(Unicode);

impl Script {
    pub const LATIN: Self = Self(Unicode::Latin);

    /// That of the first character. None for those that many scripts share.
    #[inline]
    fn of(text: &str) -> Option<Self> {
        match text.chars().next()? {
            c if c.is_ascii() => c.is_ascii_alphabetic().then_some(Self::LATIN),
            c => match c.script() {
                Unicode::Common | Unicode::Inherited | Unicode::Unknown => None,
                script => Some(Self(script)),
            },
        }
    }

    pub fn is_cursive(self) -> bool {
        use Unicode::{Adlam, Arabic, Hanifi_Rohingya, Mandaic, Mongolian, Nko, Syriac};
        matches!(self.0, Adlam | Arabic | Hanifi_Rohingya | Mandaic | Mongolian | Nko | Syriac)
    }

    pub fn tag(self) -> u32 {
        self.0.as_iso15924_tag()
    }
}

pub fn starts_rtl(paragraph: &str) -> bool {
    !paragraph.is_ascii() && unicode_bidi::get_base_direction(paragraph) == Direction::Rtl
}

/// Gives a script and a level to each grapheme in a piece of a paragraph of `text`. Digits and
/// punctuation take the script before them, which `latest` carries from piece to piece.
pub(in crate::text::layout) fn itemize(
    text: &str,
    paragraph: Range<usize>,
    is_rtl: bool,
    latest: &mut Option<Script>,
    piece: &mut [Grapheme],
) {
    let (Some(first), Some(last)) = (piece.first(), piece.last()) else { return };
    let (start, end) = (first.start as usize, last.end as usize);
    let is_boundary = |at: &usize| text.is_char_boundary(*at);
    let start = (start.saturating_sub(CONTEXT).max(paragraph.start)..).find(is_boundary);
    let end = (0..=(end + CONTEXT).min(paragraph.end)).rfind(is_boundary);
    let (start, end) = start.zip(end).unwrap_or((paragraph.start, paragraph.end));

    let own = |grapheme: &Grapheme| Script::of(&text[grapheme.bytes()]);
    let mut script = latest.or_else(|| piece.iter().find_map(own)).unwrap_or(Script::LATIN);
    for grapheme in piece.iter_mut() {
        script = own(grapheme).unwrap_or(script);
        grapheme.script = script;
    }
    *latest = Some(script);

    if is_rtl || text[start..end].chars().any(may_reorder) {
        let base = if is_rtl { Level::rtl() } else { Level::ltr() };
        let levels = ParagraphBidiInfo::new(&text[start..end], Some(base)).levels;
        for grapheme in piece {
            grapheme.level = levels[grapheme.start as usize - start].number();
        }
    }
}

#[inline]
fn may_reorder(c: char) -> bool {
    use BidiClass::{AL, AN, R, RLE, RLI, RLO};
    c >= '\u{590}' && matches!(bidi_class(c), AL | AN | R | RLE | RLI | RLO)
}
