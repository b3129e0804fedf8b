//! In place of shaping: one glyph for each character, from left to right, with legacy kerning.

use std::ops::Range;

use super::links::Links;
use super::{Script, ShapingRun, Workspace, plain};
use crate::text::font::FaceData;
use crate::text::layout::grapheme::Grapheme;
use crate::text::layout::source::Isolate;

pub fn starts_rtl(_: &str, _: &[Isolate]) -> bool {
    false
}

pub fn levels(_: &str, _: Range<usize>, _: bool, _: &[Isolate]) -> Vec<u8> {
    Vec::new()
}

#[derive(Clone, Copy, PartialEq, Hash)]
pub struct Scripts;

impl Scripts {
    pub fn of(_: &str) -> Self {
        Self
    }

    /// Every grapheme runs from left to right.
    pub(in crate::text::layout) fn assign(&mut self, _: &str, grapheme: &mut Grapheme) {
        grapheme.level = 0;
    }
}

pub(super) fn looks_across_spaces(_: &FaceData) -> bool {
    false
}

pub(super) fn links(_: &FaceData, _: Script, _: bool) -> Option<Links> {
    Some(Links::default())
}

pub(super) struct Engine;

impl Engine {
    pub fn new(_: &FaceData) -> Self {
        Self
    }

    pub fn shape(
        &self,
        face: &FaceData,
        run: &ShapingRun,
        chars: impl Iterator<Item = (char, u32)>,
        work: &mut Workspace,
    ) {
        plain::set(face, run, chars, &mut work.glyphs);
    }
}
