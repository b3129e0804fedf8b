//! The finished records of one text, so that drawing it again is a copy.

use glam::{Vec4, Vec4Swizzles};

use super::atlas::PageId;
use super::raster::Edges;
use crate::math::edges;
use crate::stream::{Meta, Narrow};

/// All that the records depend on, apart from the layout and a move by whole pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct QuadsKey {
    pub zoom: f32,
    pub phase: u8,
    pub edges: Edges,
    pub color: [u8; 4],
    pub meta: Meta,
    pub evictions: u64,
}

#[derive(Debug, Default)]
pub(crate) struct CachedQuads {
    made_for: Option<(QuadsKey, PageId)>,
    /// Placed from the text's origin.
    quads: Vec<Narrow>,
    /// The greatest left and top of any record, and the least right and bottom. Each record
    /// reaches into a clip exactly if this box does, though it is inside out.
    core: Vec4,
}

impl CachedQuads {
    pub fn clear(&mut self) {
        self.made_for = None;
    }

    /// Keeps `quads`: all the records of a text whose origin was at `origin`.
    pub fn keep(&mut self, key: QuadsKey, page: PageId, quads: &[Narrow], origin: Vec4) {
        self.made_for = Some((key, page));
        self.quads.clear();
        self.quads.extend(moved(quads, -origin));
        let boxes = self.quads.iter().map(|quad| Vec4::from(quad.rect).zwxy());
        self.core = boxes.reduce(edges::union).unwrap_or_default().zwxy();
    }

    /// The page and the core of the records, if they serve `key`.
    #[inline]
    pub fn serving(&self, key: &QuadsKey) -> Option<(PageId, Vec4)> {
        let (made_for, page) = self.made_for.as_ref()?;
        (made_for == key).then_some((*page, self.core))
    }

    /// The records, for a text whose origin is at `origin`.
    #[inline]
    pub fn at(&self, origin: Vec4) -> impl ExactSizeIterator<Item = Narrow> {
        moved(&self.quads, origin)
    }
}

#[inline]
fn moved(quads: &[Narrow], by: Vec4) -> impl ExactSizeIterator<Item = Narrow> {
    quads.iter().map(move |quad| quad.moved(by))
}
