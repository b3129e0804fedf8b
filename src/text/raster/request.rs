//! What a rasteriser is asked for.

use super::edges::Edges;
use super::tone::Tone;

/// All that decides a glyph's texels, apart from its face.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Request {
    pub glyph: u16,
    /// Device pixels to the em: above 0 and at most 512.
    pub size: f32,
    /// How far right of a pixel's edge the pen is, from 0 to under 1. `Edges::Hard` ignores it.
    pub shift: f32,
    pub edges: Edges,
    pub tone: Tone,
    /// The text's colour, for the layers of a colour glyph that use it.
    pub text_color: [u8; 3],
}
