//! The script and the direction of each grapheme.

use std::ops::Range;

use unicode_bidi::{BidiClass, Direction, Level, ParagraphBidiInfo, bidi_class, format_chars};

use super::script::Script;
use crate::text::TextDirection;
use crate::text::layout::grapheme::Grapheme;
use crate::text::layout::source::Isolate;

/// How many bytes of context on each side of a piece of a long paragraph the bidi algorithm sees.
const CONTEXT: usize = 1024;

pub fn starts_rtl(paragraph: &str, isolates: &[Isolate]) -> bool {
    let starts = [0].into_iter().chain(isolates.iter().map(|it| it.0.end));
    let ends = isolates.iter().map(|it| it.0.start).chain([paragraph.len()]);
    let mut directions = starts
        .zip(ends)
        .map(|(start, end)| unicode_bidi::get_base_direction(&paragraph[start..end]));
    !paragraph.is_ascii() && directions.find(|it| *it != Direction::Mixed) == Some(Direction::Rtl)
}

/// The embedding level of each byte in a `piece` of a `paragraph`; or none, if all have the paragraph's.
pub fn levels(paragraph: &str, piece: Range<usize>, is_rtl: bool, isolates: &[Isolate]) -> Vec<u8> {
    let is_boundary = |at: &usize| paragraph.is_char_boundary(*at);
    let start = (piece.start.saturating_sub(CONTEXT)..).find(is_boundary).unwrap_or(0);
    let end = (0..=paragraph.len().min(piece.end + CONTEXT)).rfind(is_boundary).unwrap_or(0);
    let text = &paragraph[start..end];
    let is_uniform = match is_rtl {
        true => text.chars().all(keeps_rtl),
        false => text.is_ascii() || !text.contains(may_reorder),
    };
    if is_uniform && isolates.is_empty() {
        return Vec::new();
    }
    // Wrap each isolate in its bidi control characters, and leave their levels out of the result.
    let (mut marked, mut parts) = (String::new(), Vec::new());
    let mut add = |bytes: Range<usize>, mark: Option<char>| {
        let [from, to] = [piece.start, piece.end].map(|it| it.clamp(bytes.start, bytes.end));
        parts.push(marked.len() + from - bytes.start..marked.len() + to - bytes.start);
        marked += &paragraph[bytes];
        marked.extend(mark);
    };
    let mut at = start;
    for (bytes, direction) in isolates.iter().filter(|it| it.0.start < end && start < it.0.end) {
        let opening = match direction {
            TextDirection::Auto => format_chars::FSI,
            TextDirection::LeftToRight => format_chars::LRI,
            TextDirection::RightToLeft => format_chars::RLI,
        };
        let bytes = bytes.start.max(start)..bytes.end.min(end);
        add(std::mem::replace(&mut at, bytes.end)..bytes.start, Some(opening));
        add(bytes, Some(format_chars::PDI));
    }
    add(at..end, None);
    let base = if is_rtl { Level::rtl() } else { Level::ltr() };
    let levels = ParagraphBidiInfo::new(&marked, Some(base)).levels;
    parts.into_iter().flat_map(|part| &levels[part]).map(Level::number).collect()
}

/// The most recent scripts of a paragraph, which its digits and punctuation inherit.
#[derive(Clone, Copy, PartialEq, Hash)]
pub struct Scripts {
    latest: Script,
    /// Punctuation that runs from left to right must not be shaped as the Hebrew before it.
    left_to_right: Script,
}

impl Scripts {
    /// The state at the start of `paragraph`.
    pub fn of(paragraph: &str) -> Self {
        let first =
            paragraph.char_indices().find_map(|(at, c)| Some((Script::of(&paragraph[at..])?, c)));
        let (latest, letter) = first.unwrap_or((Script::LATIN, 'a'));
        Self { latest, left_to_right: if may_reorder(letter) { Script::LATIN } else { latest } }
    }

    /// Sets the script of the next `grapheme` of `text`, whose bidi level must be set already.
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
    // The two gaps skip the scripts of India and South East Asia, and the scripts of East Asia.
    !matches!(c, ..'\u{590}' | '\u{900}'..'\u{2000}' | '\u{2070}'..'\u{fb1d}')
        && matches!(bidi_class(c), AL | AN | R | RLE | RLI | RLO)
}

/// Whether a right-to-left paragraph of only such characters as `c` has one bidi level throughout.
#[inline]
fn keeps_rtl(c: char) -> bool {
    use BidiClass::{AL, BN, CS, ES, ET, NSM, ON, R, S, WS};
    matches!(c, ' ' | '\u{591}'..='\u{5f4}' | '\u{61b}'..='\u{65f}')
        || matches!(bidi_class(c), AL | R | NSM | BN | CS | ES | ET | ON | S | WS)
}
