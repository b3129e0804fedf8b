//! Setting text with no rules but kerning: one glyph for each character.

use super::{ShapedGlyph, ShapingRun};
use crate::text::font::FaceData;

pub(super) fn set(
    face: &FaceData,
    run: &ShapingRun,
    chars: impl Iterator<Item = (char, u32)>,
    glyphs: &mut Vec<ShapedGlyph>,
) {
    glyphs.extend(chars.filter(|&(c, _)| !is_invisible(c)).map(|(c, cluster)| {
        let space = || c.is_whitespace().then(|| face.glyph(' ')).flatten();
        let id = face.glyph(c).or_else(space).unwrap_or(0);
        let advance = face.advance(id).round() as i32;
        ShapedGlyph { id, cluster, advance, offset: [0; 2], is_tied: false }
    }));
    if run.is_rtl {
        glyphs.reverse();
    }
    for right in 1..glyphs.len() {
        let kerning = face.kerning(glyphs[right - 1].id, glyphs[right].id).round() as i32;
        glyphs[right - 1].advance += kerning;
        glyphs[right - usize::from(run.is_rtl)].is_tied = kerning != 0;
    }
}

/// Control characters, and Unicode's default-ignorable code points.
pub(in crate::text::layout) fn is_invisible(c: char) -> bool {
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
