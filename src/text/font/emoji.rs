//! Which characters are emoji.

use smallvec::SmallVec;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthChar;

use super::FaceData;

/// Whether a grapheme is shown as an emoji or as text, by UTS 51. None if any face will do, as for a letter.
/// The `first` face of a chain is the user's choice, so it draws the symbols it has, even in colour.
pub(super) fn wants_color(
    mut chars: &mut dyn Iterator<Item = char>,
    first: &FaceData,
) -> Option<bool> {
    let base = chars.next()?;
    let is_pictograph = is_pictograph(base);
    let asked = (&mut chars).find_map(|c| match c {
        '\u{fe0e}' => Some(false),
        '\u{fe0f}' | '\u{20e3}' | '\u{1f3fb}'..='\u{1f3ff}' => Some(true),
        '\u{200d}' if is_pictograph => Some(true),
        _ => None,
    });
    // Flag letters and wide pictographs default to emoji presentation, except for six Japanese ones.
    let is_japanese = matches!(base, '\u{3030}'..='\u{3299}' | '\u{1f202}' | '\u{1f237}');
    let is_emoji = is_pictograph && (base.width() == Some(2) && !is_japanese || is_of_flag(base));
    let is_text =
        (is_pictograph || matches!(base, '#' | '*' | '0'..='9')) && first.glyph(base).is_none();
    asked.or((is_emoji || is_text).then_some(is_emoji))
}

fn is_of_flag(character: char) -> bool {
    ('🇦'..='🇿').contains(&character)
}

/// Whether `character` is an emoji by itself, or can be shown as one.
pub(crate) fn is_pictograph(character: char) -> bool {
    // Apart from marks, only a pictograph continues a grapheme after an emoji and a zero-width joiner. Asking
    // the segmenter spares every program a second copy of the Extended_Pictographic table.
    let joins = |before: &str| {
        let mut text = SmallVec::<[u8; 16]>::from_slice(before.as_bytes());
        text.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
        str::from_utf8(&text).is_ok_and(|text| text.graphemes(true).nth(1).is_none())
    };
    is_of_flag(character)
        || ('\u{1f3fb}'..='\u{1f3ff}').contains(&character)
        || joins("©\u{200d}") && !joins("©")
}
