//! Where lines may break, and where words begin and end.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use crate::text::font::is_pictograph;

/// The offsets in `paragraph` at which UAX 14 lets a line start, in order.
pub(super) fn lines(paragraph: &str) -> impl Iterator<Item = usize> {
    unicode_linebreak::linebreaks(paragraph).map(|it| it.0)
}

/// Line break offsets in all of `text`, if it has a script that needs a dictionary. Otherwise none.
pub(super) fn within_words(text: &str) -> impl Iterator<Item = usize> {
    #[cfg(feature = "word-breaks")]
    let found = unspaced::lines(text);
    #[cfg(not(feature = "word-breaks"))]
    let found = Some([0; 0]).filter(|_| text.is_empty());
    found.into_iter().flatten()
}

/// The words of `text`, by UAX 29. A full stop or a colon also separates words, as in code and addresses,
/// unless it stands between digits. Each emoji is a word.
pub(super) fn words(text: &str) -> Vec<Range<usize>> {
    let by_rules = || text.split_word_bound_indices().map(|it| it.0).chain([text.len()]).collect();
    #[cfg(feature = "word-breaks")]
    let edges: Vec<usize> = unspaced::words(text).unwrap_or_else(by_rules);
    #[cfg(not(feature = "word-breaks"))]
    let edges: Vec<usize> = by_rules();

    let (bytes, mut words) = (text.as_bytes(), Vec::new());
    let is_digit = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    let parts = |at: &usize| {
        matches!(bytes[*at], b'.' | b':') && !(is_digit(at.wrapping_sub(1)) && is_digit(at + 1))
    };
    // U+20E3 is the combining keycap.
    let makes_word = |c: char| c.is_alphanumeric() || is_pictograph(c) || c == '\u{20e3}';
    for pair in edges.windows(2) {
        let mut start = pair[0];
        for end in (pair[0]..pair[1]).filter(parts).chain([pair[1]]) {
            words.extend(text[start..end].contains(makes_word).then_some(start..end));
            start = end + 1;
        }
    }
    words
}

/// Scripts that put no spaces between words.
#[cfg(feature = "word-breaks")]
mod unspaced {
    use icu_segmenter::{LineSegmenter, WordSegmenter};

    /// Thai, Lao, Burmese and Khmer.
    fn is_southeast_asian(c: char) -> bool {
        matches!(c, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}')
    }

    pub fn lines(text: &str) -> Option<impl Iterator<Item = usize>> {
        (!text.is_ascii() && text.contains(is_southeast_asian))
            .then(|| LineSegmenter::new_dictionary(Default::default()).segment_str(text))
    }

    pub fn words(text: &str) -> Option<Vec<usize>> {
        let is_unspaced = |c| is_southeast_asian(c) || ('\u{3040}'..='\u{9fff}').contains(&c);
        text.contains(is_unspaced)
            .then(|| WordSegmenter::new_dictionary(Default::default()).segment_str(text).collect())
    }
}
