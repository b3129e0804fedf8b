//! The text caches that a canvas or a fork keeps between frames.

use super::grid::GridSetter;
use super::layouts::SCRATCH_BYTES;
use super::{GlyphCache, LayoutCache, Quads, SharedAtlas};

pub(crate) struct Caches {
    pub glyphs: GlyphCache,
    pub layouts: LayoutCache,
    pub grids: GridSetter,
    /// Scratch quads, for text that is not in the layout cache.
    pub quads: Quads,
}

impl Caches {
    pub fn on(atlas: &SharedAtlas) -> Self {
        let (layouts, grids, quads) = Default::default();
        Self { glyphs: GlyphCache::on(atlas), layouts, grids, quads }
    }

    /// Ends the frame, and returns the bytes that the caches use, without the atlas.
    pub fn end_frame(&mut self) -> usize {
        if self.quads.heap_bytes() > SCRATCH_BYTES {
            self.quads = Quads::default();
        }
        self.glyphs.end_frame() + self.layouts.end_frame() + self.grids.end_frame()
    }
}
