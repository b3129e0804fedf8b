//! The script and the direction of each grapheme.

use std::ops::Range;

use unicode_bidi::{BidiClass, Direction, Level, ParagraphBidiInfo, bidi_class};

use super::script::Script;
use crate::text::layout::grapheme::Grapheme;

/// How many bytes around a piece of a long paragraph help to decide its directions.
const CONTEXT: usize = 1024;

pub fn starts_rtl(paragraph: &str) -> bool {
    !paragraph.is_ascii() && unicode_bidi::get_base_direction(paragraph) == Direction::Rtl
}

/// The embedding level of each byte in a `piece` of a `paragraph`; or none, if all have the paragraph's.
pub fn levels(paragraph: &str, piece: Range<usize>, is_rtl: bool) -> Vec<u8> {
    let is_boundary = |at: &usize| paragraph.is_char_boundary(*at);
    let start = (piece.start.saturating_sub(CONTEXT)..).find(is_boundary).unwrap_or(0);
    let end = (0..=paragraph.len().min(piece.end + CONTEXT)).rfind(is_boundary).unwrap_or(0);
    let text = &paragraph[start..end];
    if if is_rtl {
        text.chars().all(keeps_rtl)
    } else {
        text.is_ascii() || !text.contains(may_reorder)
    } {
        return Vec::new();
    }
    let levels =
        ParagraphBidiInfo::new(text, Some(if is_rtl { Level::rtl() } else { Level::ltr() })).levels;
    levels[piece.start - start..piece.end - start].iter().map(Level::number).collect()
}

/// What the digits and the punctuation of a paragraph take their script from.
#[derive(Clone, Copy, PartialEq, Hash)]
pub struct Scripts {
    latest: Script,
    /// Punctuation that runs from left to right must not be shaped as the Hebrew before it.
    left_to_right: Script,
}

impl Scripts {
    /// At the start of `paragraph`.
    pub fn of(paragraph: &str) -> Self {
        let first =
            paragraph.char_indices().find_map(|(at, c)| Some((Script::of(&paragraph[at..])?, c)));
        let (latest, letter) = first.unwrap_or((Script::LATIN, 'a'));
        Self { latest, left_to_right: if may_reorder(letter) { Script::LATIN } else { latest } }
    }

    /// Gives the next `grapheme` of `text` its script. It has its level.
    #[inline(always)]
    pub(in crate::text::layout) fn assign(&mut self, text: &str, grapheme: &mut Grapheme) {
        let byte = text.as_bytes()[grapheme.start as usize];
        let own = match byte.is_ascii() {
            true => byte.is_ascii_alphabetic().then_some(Script::LATIN),
            false => Script::of(&text[grapheme.bytes()]),
        };
        if let Some(script) = own {
            self.latest = script;
            if !grapheme.is_rtl()
                && (byte.is_ascii() || !text[grapheme.bytes()].starts_with(may_reorder))
            {
                self.left_to_right = script;
            }
        }
        let is_neutral = own.is_none() && !grapheme.is_rtl();
        grapheme.script = if is_neutral { self.left_to_right } else { self.latest };
    }
}

#[inline]
fn may_reorder(c: char) -> bool {
    use BidiClass::{AL, AN, R, RLE, RLI, RLO};
    // Between these lie the scripts of India and of South East Asia, and then those of East Asia.
    !matches!(c, ..'\u{590}' | '\u{900}'..'\u{2000}' | '\u{2070}'..'\u{fb1d}')
        && matches!(bidi_class(c), AL | AN | R | RLE | RLI | RLO)
}

/// Whether it has the level of a right-to-left paragraph that holds only such characters.
#[inline]
fn keeps_rtl(c: char) -> bool {
    use BidiClass::{AL, BN, CS, ES, ET, NSM, ON, R, S, WS};
    matches!(c, ' ' | '\u{591}'..='\u{5f4}' | '\u{61b}'..='\u{65f}')
        || matches!(bidi_class(c), AL | R | NSM | BN | CS | ES | ET | ON | S | WS)
}
