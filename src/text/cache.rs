//! All that is remembered of text between frames.

use std::sync::{Arc, Mutex, MutexGuard};

use super::grid::GridSetter;
use super::{GlyphCache, LayoutCache};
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
        let (glyphs, layouts, grids) =
            (self.lock().glyphs.sibling(), Default::default(), Default::default());
        Self(Arc::new(Mutex::new(Caches { glyphs, layouts, grids })))
    }
}

#[derive(Default)]
pub(crate) struct Caches {
    pub glyphs: GlyphCache,
    pub layouts: LayoutCache,
    pub grids: GridSetter,
}

impl Caches {
    /// Joins the frame that the atlas is in.
    pub fn begin_frame(&mut self) {
        self.glyphs.catch_up();
        self.layouts.begin_frame();
    }
}
