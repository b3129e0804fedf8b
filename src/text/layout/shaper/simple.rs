//! In place of shaping: one glyph for each character, from left to right, with legacy kerning.

use std::ops::Range;

use super::ascii::Hazards;
use super::{Run, ShapedGlyph, Workspace};
use crate::text::Face;
use crate::text::layout::fallback::is_invisible;
use crate::text::layout::grapheme::Grapheme;

/// All scripts are set alike.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Script;

impl Script {
    pub const LATIN: Self = Self;

    pub fn is_cursive(self) -> bool {
        false
    }
}

pub fn starts_rtl(_: &str) -> bool {
    false
}

pub(in crate::text::layout) fn itemize(
    _: &str,
    _: Range<usize>,
    _: bool,
    _: &mut Option<Script>,
    _: &mut [Grapheme],
) {
}

pub(super) fn hazards(_: &Face, _: &[u16; 128], _: bool) -> Option<Hazards> {
    Some(Hazards::NONE)
}

pub(super) struct Engine;

impl Engine {
    pub fn new(_: &Face) -> Self {
        Self
    }

    pub fn shape(
        &self,
        face: &Face,
        _: &Run,
        chars: impl Iterator<Item = (char, u32)>,
        work: &mut Workspace,
    ) {
        for (c, cluster) in chars.filter(|&(c, _)| !is_invisible(c)) {
            let space = || c.is_whitespace().then(|| face.glyph(' ')).flatten();
            let id = face.glyph(c).or_else(space).unwrap_or(0);
            let mut is_tied = false;
            if let Some(last) = work.glyphs.last_mut() {
                let kerning = face.kerning(last.id, id).round() as i32;
                last.advance += kerning;
                is_tied = kerning != 0;
            }
            let advance = face.advance(id).round() as i32;
            work.glyphs.push(ShapedGlyph { id, cluster, advance, offset: [0; 2], is_tied });
        }
    }
}
