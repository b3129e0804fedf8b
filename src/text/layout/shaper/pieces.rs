//! What the shaper has said about the pieces of text that a table of pairs cannot set.

use std::ops::Range;

use foldhash::HashMap;

use super::ShapedGlyph;
use super::links::Junction;

/// Once they take about this many bytes, all are forgotten.
const MOST_BYTES: usize = 4 << 20;

/// Some characters that no rule ties to those around them, shaped by themselves.
#[derive(Clone)]
pub(super) struct ShapedPiece {
    /// Among [`PieceCache::glyphs`]. Their clusters count from its first character.
    pub glyphs: Range<usize>,
    pub characters: u32,
    /// What decides its kerning on the left and on the right: a glyph, or a number of its own.
    pub sides: [u32; 2],
}

#[derive(Default)]
pub(super) struct PieceCache {
    /// None for one that the face lacks a character of.
    pub pieces: HashMap<Box<str>, Option<ShapedPiece>>,
    pub glyphs: Vec<ShapedGlyph>,
    /// By the two sides that meet. None if they do more than kern.
    pub kerning: HashMap<[u32; 2], Option<i32>>,
    pub junctions: HashMap<[char; 2], Junction>,
    /// Each character's [`Links::memberships`](super::links::Links::memberships).
    pub memberships: HashMap<char, Box<[bool]>>,
    /// How many times all was forgotten.
    pub generation: u32,
}

impl PieceCache {
    /// Forgets the pieces, if there are too many. What is known of characters is bounded anyway.
    pub fn make_room(&mut self) {
        let entries = (self.pieces.len() + self.junctions.len()) * 96 + self.kerning.len() * 24;
        if entries + size_of_val(&self.glyphs[..]) > MOST_BYTES {
            let memberships = std::mem::take(&mut self.memberships);
            *self = Self {
                memberships,
                generation: self.generation.wrapping_add(1),
                ..Self::default()
            };
        }
    }

    pub fn add(&mut self, text: &str, glyphs: Option<&[ShapedGlyph]>) {
        let piece = glyphs.filter(|glyphs| !glyphs.is_empty()).map(|glyphs| {
            let start = self.glyphs.len();
            self.glyphs.extend_from_slice(glyphs);
            // Kerning passes over a mark, to a glyph that differs from piece to piece.
            let side = |glyph: ShapedGlyph| {
                if glyph.advance == 0 { (1 << 16) + start as u32 } else { glyph.id.into() }
            };
            let sides = [glyphs[0], glyphs[glyphs.len() - 1]].map(side);
            ShapedPiece {
                glyphs: start..self.glyphs.len(),
                characters: text.chars().count() as u32,
                sides,
            }
        });
        self.pieces.insert(text.into(), piece);
    }
}

/// How far `second` moves when it follows `first`, if `joined` is nothing but the two with that.
pub(super) fn kerning_between(
    first: &[ShapedGlyph],
    second: &[ShapedGlyph],
    joined: &[ShapedGlyph],
) -> Option<i32> {
    let width =
        |glyphs: &[ShapedGlyph]| glyphs.iter().map(|glyph| i64::from(glyph.advance)).sum::<i64>();
    let kerning = width(joined) - width(first) - width(second);
    let apart = places(first, 0).chain(places(second, width(first) + kerning));
    apart.eq(places(joined, 0)).then(|| i32::try_from(kerning).ok())?
}

fn places(glyphs: &[ShapedGlyph], pen: i64) -> impl Iterator<Item = (u16, i64, i32)> {
    glyphs.iter().scan(pen, |pen, glyph| {
        let x =
            std::mem::replace(pen, *pen + i64::from(glyph.advance)) + i64::from(glyph.offset[0]);
        Some((glyph.id, x, glyph.offset[1]))
    })
}
