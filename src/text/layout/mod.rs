//! Text in, placed glyphs out. Every length is in logical pixels.
//!
//! A paragraph is cut into graphemes, which are shaped, broken into lines and placed. A paragraph of simple
//! letters skips all that, and is set from a table. A text that wraps is first only measured, from the widths
//! of its words, and placed when its lines are asked for.

mod block;
mod blocks;
mod breaking;
mod breaks;
mod caret;
mod caret_boxes;
mod grapheme;
mod line;
mod measured;
mod parts;
mod placed;
mod restyled;
mod rows;
mod selection;
mod shaped;
mod shaper;
mod simple;
mod source;
#[cfg(test)]
mod tests;
mod typesetter;
mod widths;
mod wrap;

pub(super) use blocks::end_frame;
pub use caret::{Caret, Motion};
pub use measured::{LineMetrics, TextLayout};
pub(crate) use placed::{Band, BandKind, Glyph, GlyphRun, Layout, Line};
pub use restyled::LayoutGlyph;
pub(crate) use shaper::ShapingFace;
pub(crate) use typesetter::Typesetter;
