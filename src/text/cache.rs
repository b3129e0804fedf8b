use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;
use glam::{Vec2, vec2};

use super::atlas::{Atlas, Cell};
use super::{Face, Layout, raster};

/// The atlas is cut back to this many bytes between frames.
const BUDGET: usize = 32 << 20;

type GlyphKey = (u64, u16, u32, u8);

/// A handle to the glyphs that a canvas and its scopes share.
#[derive(Clone, Default)]
pub(crate) struct TextCache(Arc<Mutex<GlyphCache>>);

impl TextCache {
    pub fn lock(&self) -> MutexGuard<'_, GlyphCache> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Default)]
pub(crate) struct GlyphCache {
    pub atlas: Atlas,
    /// By font, glyph, size and quarter of a pixel: the cell, and the way from the pen to it.
    glyphs: HashMap<GlyphKey, Option<(Cell, Vec2)>>,
    /// Memory for the layout of one call.
    pub scratch: Layout,
}

impl GlyphCache {
    pub fn begin_frame(&mut self) {
        self.atlas.begin_frame();
        while let Some(page) = self.atlas.evict(BUDGET) {
            self.glyphs.retain(|_, glyph| glyph.is_some_and(|(cell, _)| cell.page != page));
        }
    }

    /// The glyph's cell and the way from the pen to its corner. None if it has no ink.
    pub fn glyph(
        &mut self,
        face: &Face,
        glyph: u16,
        size: f32,
        quarter: u8,
    ) -> Option<(Cell, Vec2)> {
        *self.glyphs.entry((face.id(), glyph, size.to_bits(), quarter)).or_insert_with(|| {
            let bitmap = raster::rasterize(
                face,
                raster::Request {
                    glyph,
                    size,
                    shift: f32::from(quarter) / 4.0,
                    edges: raster::Edges::Grey,
                    tone: raster::Tone::default(),
                },
            );
            let offset = vec2(bitmap.offset[0] as f32, bitmap.offset[1] as f32) - 1.0;
            (!bitmap.rgba.is_empty()).then_some(())?;
            Some((self.atlas.insert(bitmap.size, &bitmap.rgba)?, offset))
        })
    }
}
