//! In place of shaping: one glyph for each character, from left to right, with legacy kerning.

use std::ops::Range;

use super::ascii::Hazards;
use super::{Run, Workspace, plain};
use crate::text::Face;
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
        run: &Run,
        chars: impl Iterator<Item = (char, u32)>,
        work: &mut Workspace,
    ) {
        plain::set(face, run, chars, &mut work.glyphs);
    }
}
