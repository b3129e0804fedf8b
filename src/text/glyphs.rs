//! The glyph cache: where each rasterised glyph lies in the atlas.
//!
//! A canvas and its forks share one atlas behind a lock. Each keeps its own copy of the entries that
//! it has drawn, so only a glyph that is new to it takes the lock.

use std::sync::{Arc, Mutex, MutexGuard};

use foldhash::HashMap;
use glam::{IVec2, UVec2, Vec4};

use super::atlas::{GlyphAtlas, Page, PageId};
use super::raster::{self, Edges, Request, Spread, Symbol, Tone};
use super::{Face, msdf};
use crate::assets::Texture;
use crate::math::edges;
use crate::sync;

/// The places within a pixel that a glyph can start at. More are smoother, and fill more atlas.
pub(crate) const PHASES: usize = 4;
/// The atlas is cut back to this many bytes between frames, unless the program chooses.
pub(crate) const DEFAULT_BUDGET: usize = 32 << 20;
/// Within a frame the atlas may pass its budget, but by no more than this.
const MOST_OVER_BUDGET: usize = 512 << 20;
/// Past this many strikes, those that the last frame did not draw are forgotten.
const MOST_STRIKES: usize = 1024;
/// Past this many within a frame, all are. Their glyphs are then drawn anew, until the atlas is full.
const MOST_STRIKES_IN_A_FRAME: usize = 1 << 16;
/// Past this many glyphs, the atlas forgets where they lie. Each cache still knows those that it drew.
const MOST_SHARED_ENTRIES: usize = 1 << 16;
/// A strike's table grows in blocks of this many entries, so a large font pays for what is drawn.
const BLOCK: usize = 16 * PHASES;

/// What a strike's texels hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TexelKind {
    Coverage(Edges),
    /// The same, where coloured glyphs have layers in this colour of the text.
    InTextColor(Edges, [u8; 3]),
    /// The shapes alone, for an outline or a shadow.
    Silhouette(Edges, Spread),
    /// A distance field with this range.
    Field(u8),
    /// Each glyph's number is that of a [`Symbol`], which is drawn to fill so many texels. The strike's
    /// size is their width before rounding.
    Symbol([u16; 2]),
}

/// A glyph at one phase.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GlyphEntry {
    /// Its box, in texels from the pen.
    pub ink: Vec4,
    pub texels: [u16; 4],
    /// [`PageId::NONE`] if it has no ink.
    pub page: PageId,
    pub is_color: bool,
}

impl GlyphEntry {
    const BLANK: Self =
        Self { ink: Vec4::ZERO, texels: [0; 4], page: PageId::NONE, is_color: false };
}

/// The face's id, the bits of the size, and what the texels hold.
type StrikeKey = (u64, u32, TexelKind);

/// One of the ways that a strike holds a glyph.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct GlyphVariant {
    pub glyph: u16,
    pub phase: u8,
    pub tone: Tone,
}

impl GlyphVariant {
    /// Its block, and its place there.
    #[inline(always)]
    fn place(self) -> (usize, usize) {
        let index = usize::from(self.glyph) * PHASES + usize::from(self.phase);
        (index / BLOCK * Tone::COUNT + self.tone.index(), index % BLOCK)
    }
}

/// The glyphs of one face at one size, rendered in one way.
pub(crate) struct Strike {
    key: StrikeKey,
    blocks: Vec<Option<Box<[Option<GlyphEntry>; BLOCK]>>>,
    last_used: u64,
}

impl Strike {
    #[inline(always)]
    pub fn get(&self, version: GlyphVariant) -> Option<&GlyphEntry> {
        let (block, index) = version.place();
        self.blocks.get(block)?.as_ref()?[index].as_ref()
    }

    /// Finds or rasterises a glyph of `face`, the strike's own. None if the atlas can take no more.
    #[cold]
    pub fn add(
        &mut self,
        pages: &mut Pages,
        face: &Face,
        version: GlyphVariant,
    ) -> Option<GlyphEntry> {
        let mut shared = sync::lock(&pages.shared);
        let entry = shared.entry(face, self.key, version)?;
        if let Some(page) = shared.atlas.page(entry.page) {
            pages.held.resize(pages.held.len().max(entry.page.index() + 1), None);
            pages.held[entry.page.index()] = Some((entry.page, page.clone()));
        }
        let (block, index) = version.place();
        self.blocks.resize(self.blocks.len().max(block + 1), None);
        Some(
            *self.blocks[block].get_or_insert_with(|| Box::new([None; BLOCK]))[index].insert(entry),
        )
    }

    /// Forgets the glyphs on `page`, and tells whether any with ink are left.
    fn forget(&mut self, page: PageId) -> bool {
        let mut has_ink = false;
        for entry in self.blocks.iter_mut().flatten().flat_map(|block| block.iter_mut()) {
            entry.take_if(|entry| entry.page == page);
            has_ink |= entry.is_some_and(|entry| entry.page != PageId::NONE);
        }
        has_ink
    }
}

/// The atlas, under a budget.
pub(crate) struct SharedGlyphs {
    pub atlas: GlyphAtlas,
    /// In bytes.
    pub budget: usize,
    evictions: u64,
    /// Those with ink.
    entries: HashMap<(StrikeKey, GlyphVariant), GlyphEntry>,
}

impl SharedGlyphs {
    fn entry(&mut self, face: &Face, key: StrikeKey, version: GlyphVariant) -> Option<GlyphEntry> {
        if let Some(entry) = self.entries.get(&(key, version)) {
            return Some(*entry);
        } else if self.atlas.usage().bytes > self.budget.saturating_add(MOST_OVER_BUDGET) {
            return None;
        }
        let (GlyphVariant { glyph, phase, tone }, size) = (version, f32::from_bits(key.1));
        let shift = f32::from(phase) / PHASES as f32;
        let draw = |edges, text_color| {
            raster::rasterize(face, Request { glyph, size, shift, edges, tone, text_color })
        };
        let bitmap = match key.2 {
            TexelKind::Coverage(edges) => draw(edges, [255; 3]),
            TexelKind::InTextColor(edges, color) => draw(edges, color),
            TexelKind::Silhouette(edges, spread) => {
                raster::silhouette::draw(&draw(edges, [255; 3]), spread, edges == Edges::Hard)
            }
            TexelKind::Symbol(texels) => Symbol(glyph).draw(texels, size),
            TexelKind::Field(range) => msdf::generate(face, glyph, size, range.into()),
        };
        let cell = (!bitmap.rgba.is_empty()).then(|| self.atlas.insert(bitmap.size, &bitmap.rgba));
        let Some(cell) = cell.flatten() else { return Some(GlyphEntry::BLANK) };
        let corner = IVec2::from(bitmap.offset).as_vec2();
        let ink = edges::between(corner, corner + UVec2::from(bitmap.size).as_vec2());
        let entry =
            GlyphEntry { ink, texels: cell.texels, page: cell.page, is_color: bitmap.is_color };
        if self.entries.len() == MOST_SHARED_ENTRIES {
            self.entries.clear();
        }
        self.entries.insert((key, version), entry);
        Some(entry)
    }
}

/// The pages that one cache's entries lie on.
pub(crate) struct Pages {
    shared: Arc<Mutex<SharedGlyphs>>,
    /// By their ids.
    held: Vec<Option<(PageId, Arc<Page>)>>,
    /// How many pages have been evicted. While it stays the same, every [`GlyphEntry`] stays right.
    pub evictions: u64,
    frame: u64,
}

impl Pages {
    /// The texture of a page that is about to be drawn.
    #[inline]
    pub fn texture(&self, id: PageId) -> &Texture {
        self.held[id.index()].as_ref().expect("entries go with their page").1.drawn(self.frame)
    }
}

pub(crate) struct GlyphCache {
    pub pages: Pages,
    strikes: HashMap<StrikeKey, Strike>,
}

impl Default for GlyphCache {
    fn default() -> Self {
        let (atlas, entries) = Default::default();
        Self::on(Arc::new(Mutex::new(SharedGlyphs {
            atlas,
            budget: DEFAULT_BUDGET,
            evictions: 0,
            entries,
        })))
    }
}

impl GlyphCache {
    fn on(shared: Arc<Mutex<SharedGlyphs>>) -> Self {
        Self {
            pages: Pages { shared, held: Vec::new(), evictions: 0, frame: 0 },
            strikes: HashMap::default(),
        }
    }

    /// An empty one on the same atlas.
    pub fn sibling(&self) -> Self {
        Self::on(self.pages.shared.clone())
    }

    pub fn shared(&self) -> MutexGuard<'_, SharedGlyphs> {
        sync::lock(&self.pages.shared)
    }

    /// Cuts the atlas back to its budget. Every cache on it must then [`catch_up`](Self::catch_up).
    pub fn begin_frame(&mut self) {
        let shared = &mut *self.shared();
        while let Some(page) = shared.atlas.evict(shared.budget) {
            shared.entries.retain(|_, entry| entry.page != page);
            shared.evictions += 1;
        }
        shared.atlas.frame += 1;
    }

    /// Forgets the entries on pages that have been evicted, and perhaps those that are idle.
    pub fn catch_up(&mut self) {
        let Pages { shared, held, evictions, frame } = &mut self.pages;
        let shared = sync::lock(shared);
        let is_gone = |(id, page): &mut (PageId, Arc<Page>)| {
            shared.atlas.page(*id).is_none_or(|it| !Arc::ptr_eq(it, page))
        };
        for (page, _) in held.iter_mut().filter_map(|held| held.take_if(is_gone)) {
            self.strikes.retain(|_, strike| strike.forget(page));
        }
        if self.strikes.len() > MOST_STRIKES {
            self.strikes.retain(|_, strike| strike.last_used == *frame);
        }
        (*evictions, *frame) = (shared.evictions, shared.atlas.frame);
    }

    /// The strike of `face` at `size` texels to the em.
    #[inline]
    pub fn strike(
        &mut self,
        face: &Face,
        size: f32,
        texels: TexelKind,
    ) -> (&mut Strike, &mut Pages) {
        if self.strikes.len() > MOST_STRIKES_IN_A_FRAME {
            self.strikes.clear();
        }
        let key = (face.id(), size.to_bits(), texels);
        let strike = self.strikes.entry(key).or_insert_with(|| Strike {
            key,
            blocks: Vec::new(),
            last_used: 0,
        });
        strike.last_used = self.pages.frame;
        (strike, &mut self.pages)
    }
}
