//! All that is remembered of text between frames.

use std::sync::{Arc, Mutex, MutexGuard};

use super::grid::GridSetter;
use super::layouts::SCRATCH_BYTES;
use super::{GlyphCache, LayoutCache, Quads};
use crate::sync;

/// A handle to what a canvas and its scopes remember of text. A fork has one of its own, so no
/// thread waits for the lock.
#[derive(Clone, Default)]
pub(crate) struct TextCache(Arc<Mutex<Caches>>);

impl TextCache {
    #[inline]
    pub fn lock(&self) -> MutexGuard<'_, Caches> {
        sync::lock(&self.0)
    }

    /// An empty one that draws from the same atlas.
    pub fn sibling(&self) -> Self {
        let (glyphs, (layouts, grids, quads)) = (self.lock().glyphs.sibling(), Default::default());
        Self(Arc::new(Mutex::new(Caches { glyphs, layouts, grids, quads })))
    }
}

#[derive(Default)]
pub(crate) struct Caches {
    pub glyphs: GlyphCache,
    pub layouts: LayoutCache,
    pub grids: GridSetter,
    /// Those of a call that is not kept.
    pub quads: Quads,
}

impl Caches {
    /// Gives the memory that they take, without the atlas.
    pub fn end_frame(&mut self) -> usize {
        if self.quads.heap_bytes() > SCRATCH_BYTES {
            self.quads = Quads::default();
        }
        self.glyphs.end_frame() + self.layouts.end_frame() + self.grids.end_frame()
    }
}
