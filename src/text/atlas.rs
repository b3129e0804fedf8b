//! The glyph atlas: the texture pages that rasterised glyphs are stored in.
//!
//! A page is only ever added to, and is evicted whole. So a texel that a draw refers to never
//! changes, and whatever still holds an evicted page goes on drawing from it.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use etagere::{AtlasAllocator, size2};

use crate::assets::Texture;
use crate::report::AtlasUse;

/// The first page is small, for programs that draw little text.
const FIRST_SIDE: u16 = 512;
const SIDE: u16 = 1024;

/// The part of an atlas page that drawing needs. Any thread may hold it.
pub(crate) struct Page {
    texture: Texture,
    last_used: AtomicU64,
}

impl Page {
    /// Marks the page as used in `frame`, and returns its texture.
    #[inline]
    pub fn drawn(&self, frame: u64) -> &Texture {
        // Written once a frame, so that threads do not contend for the cache line.
        if self.last_used.load(Relaxed) != frame {
            self.last_used.store(frame, Relaxed);
        }
        &self.texture
    }
}

/// An index into the atlas's pages. An evicted page's index is reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PageId(pub(super) u32);

impl PageId {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Where a glyph lies in the atlas.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GlyphSlot {
    pub page: PageId,
    /// Left, top, right, bottom. A transparent border of one texel lies around it.
    pub texels: [u16; 4],
}

#[derive(Default)]
pub(crate) struct GlyphAtlas {
    /// Each page with the allocator of its free space. None where a page was evicted.
    pages: Vec<Option<(Arc<Page>, AtlasAllocator)>>,
    latest: usize,
    pub frame: u64,
}

impl GlyphAtlas {
    /// Stores a premultiplied bitmap of this size. None if it is too large for any page.
    pub fn insert(&mut self, [width, height]: [u32; 2], rgba: &[u8]) -> Option<GlyphSlot> {
        // The border lets a scaled or turned glyph fade out instead of being cut off.
        let padded = size2(width as i32 + 2, height as i32 + 2);
        let longest =
            u16::try_from(padded.width.max(padded.height)).ok().filter(|&n| n <= 2 * SIDE)?;
        // Try the newest page first, so that glyphs which are drawn together share a page.
        let mut order = std::iter::once(self.latest).chain(0..self.pages.len());
        let in_old_page =
            order.find_map(|at| Some((at, self.pages.get_mut(at)?.as_mut()?.1.allocate(padded)?)));
        let (index, space) = in_old_page.or_else(|| {
            let index = self.add_page(longest);
            Some((index, self.pages[index].as_mut()?.1.allocate(padded)?))
        })?;

        let page = PageId(index as u32);
        let (min, max) = (space.rectangle.min, space.rectangle.min + padded);
        self.page(page)?.drawn(self.frame).texels().write(
            min.x as u32 + 1,
            min.y as u32 + 1,
            width,
            rgba,
        );
        Some(GlyphSlot {
            page,
            texels: [min.x + 1, min.y + 1, max.x - 1, max.y - 1].map(|edge| edge as u16),
        })
    }

    fn add_page(&mut self, least_side: u16) -> usize {
        let side = if self.pages.is_empty() { FIRST_SIDE } else { SIDE };
        let side = side.max(least_side.next_power_of_two());
        let space = AtlasAllocator::new(size2(side.into(), side.into()));
        let index = self.pages.iter().position(Option::is_none).unwrap_or_else(|| {
            self.pages.push(None);
            self.pages.len() - 1
        });
        self.pages[index] = Some((
            Arc::new(Page { texture: Texture::page(side), last_used: self.frame.into() }),
            space,
        ));
        self.latest = index;
        index
    }

    pub fn page(&self, id: PageId) -> Option<&Arc<Page>> {
        Some(&self.pages.get(id.index())?.as_ref()?.0)
    }

    pub fn textures(&self) -> impl Iterator<Item = &Texture> {
        self.pages.iter().flatten().map(|(page, _)| &page.texture)
    }

    pub fn usage(&self) -> AtlasUse {
        self.pages.iter().flatten().fold(AtlasUse::default(), |sum, (_, space)| AtlasUse {
            pages: sum.pages + 1,
            bytes: sum.bytes + space.size().area() as usize * 4,
            used_bytes: sum.used_bytes + space.allocated_space() as usize * 4,
        })
    }

    /// Drops the least recently drawn page, if the atlas is past `budget` bytes.
    pub fn evict(&mut self, budget: usize) -> Option<PageId> {
        if self.usage().bytes <= budget {
            return None;
        }
        let ages = self.pages.iter().enumerate();
        let (_, index) = ages
            .filter_map(|(i, page)| Some((page.as_ref()?.0.last_used.load(Relaxed), i)))
            .min()?;
        self.pages[index] = None;
        Some(PageId(index as u32))
    }
}
