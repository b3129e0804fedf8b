//! Which face of a chain draws a grapheme.

use unicode_width::UnicodeWidthChar;

use crate::text::Face;

/// Only so many characters of a grapheme are drawn. UAX 15 allows real text 30 marks in a row.
pub(super) const MAX_CHARS: usize = 32;

/// The first face with the whole grapheme, else the first with its base. Among those, an emoji
/// prefers a face with colours, and a character that asks to be text prefers one without.
pub(super) fn choose(faces: &[Face], grapheme: &str) -> Option<u8> {
    let drawn = || grapheme.chars().take(MAX_CHARS).filter(|&c| !is_invisible(c));
    let find = |count: usize, color: Option<bool>| {
        faces.iter().take(256).position(|face| {
            color.is_none_or(|color| face.has_color() == color)
                && drawn().take(count).all(|c| face.glyph(c).is_some())
        })
    };
    let preferred = wants_color(grapheme).and_then(|color| find(MAX_CHARS, Some(color)));
    preferred.or_else(|| find(MAX_CHARS, None)).or_else(|| find(1, None)).map(|index| index as u8)
}

fn wants_color(grapheme: &str) -> Option<bool> {
    let mut chars = grapheme.chars().take(MAX_CHARS);
    let base = chars.next()?;
    let is_symbol = matches!(base, '\u{231a}'..='\u{2b55}' | '\u{1f000}'..='\u{1faff}');
    let asked = chars.find_map(|c| match c {
        '\u{fe0e}' => Some(false),
        '\u{fe0f}' | '\u{1f3fb}'..='\u{1f3ff}' => Some(true),
        '\u{200d}' if is_symbol => Some(true),
        _ => None,
    });
    // The symbols that are emoji by default are the wide ones, and the letters of flags.
    let is_emoji = is_symbol && (base.width() == Some(2) || ('🇦'..='🇿').contains(&base));
    asked.or(is_emoji.then_some(true))
}

/// Control characters, and those that Unicode says to ignore by default.
pub(super) fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(
            c as u32,
            0xad | 0x34f
                | 0x61c
                | 0x17b4..=0x17b5
                | 0x180b..=0x180f
                | 0x200b..=0x200f
                | 0x202a..=0x202e
                | 0x2060..=0x206f
                | 0xfe00..=0xfe0f
                | 0xfeff
                | 0xfff0..=0xfff8
                | 0x1d173..=0x1d17a
                | 0xe0000..=0xe0fff
        )
}
