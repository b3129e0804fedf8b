//! Setting text with no rules but kerning: one glyph for each character.

use super::{Run, ShapedGlyph};
use crate::text::Face;
use crate::text::layout::fallback::is_invisible;

pub(super) fn set(
    face: &Face,
    run: &Run,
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
