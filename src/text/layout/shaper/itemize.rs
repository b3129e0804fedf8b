//! The script and the direction of each grapheme.

use std::ops::Range;

use super::script::Script;
use unicode_bidi::{BidiClass, Direction, Level, ParagraphBidiInfo, bidi_class};

use crate::text::layout::grapheme::Grapheme;

/// How many bytes around a piece of a long paragraph help to decide its directions.
const CONTEXT: usize = 1024;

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
        // Punctuation that runs from left to right must not be shaped as the Hebrew before it.
        let mut left_to_right = Script::LATIN;
        for grapheme in piece {
            let level = levels[grapheme.start as usize - start];
            grapheme.level = level.number();
            match own(grapheme) {
                _ if level.is_rtl() => {}
                Some(script) if !text[grapheme.bytes()].starts_with(may_reorder) => {
                    left_to_right = script
                }
                Some(_) => {}
                None => grapheme.script = left_to_right,
            }
        }
    }
}

#[inline]
fn may_reorder(c: char) -> bool {
    use BidiClass::{AL, AN, R, RLE, RLI, RLO};
    c >= '\u{590}' && matches!(bidi_class(c), AL | AN | R | RLE | RLI | RLO)
}
