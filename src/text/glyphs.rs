//! The glyph cache: where each rasterised glyph lies in the atlas.
//!
//! A canvas and its forks share one atlas behind a lock. Each keeps its own copy of the entries that it has
//! drawn, so it takes the lock only for a glyph that it has not drawn before.

use std::sync::{Arc, Mutex, MutexGuard};

use foldhash::HashMap;
use glam::{IVec2, UVec2, Vec4};

use super::atlas::{GlyphAtlas, Page, PageId};
use super::raster::{self, Edges, Request, Spread, Symbol, Tone};
use super::{Face, msdf};
use crate::assets::Texture;
use crate::math::edges;
use crate::memory::cache::{Cache, Entry};
use crate::platform::sync;

/// The number of subpixel positions across a pixel. More are smoother, and fill more of the atlas.
pub(crate) const PHASES: usize = 4;
/// The atlas is cut back to this many bytes between frames, unless the program sets another budget.
pub(crate) const DEFAULT_BUDGET: usize = 32 << 20;
/// Within a frame the atlas may pass its budget, but by no more than this many bytes.
const MOST_OVER_BUDGET: usize = 512 << 20;
/// A strike's table grows in blocks of this many glyphs, so a large font costs only what is drawn.
const BLOCK: usize = 16;

/// What a strike's texels hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TexelKind {
    Coverage(Edges),
    /// Coverage, with this text colour in the layers of colour glyphs that ask for it.
    InTextColor(Edges, [u8; 3]),
    /// Glyph shapes without their colours, for an outline or a shadow.
    Silhouette(Edges, Spread),
    /// A distance field with this range, in texels.
    Field(u8),
    /// Glyph ids are [`Symbol`] numbers, drawn to fill this width and height in texels. The strike's size is
    /// the width before rounding.
    Symbol([u16; 2]),
}

/// The atlas entry of a glyph at one subpixel phase.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GlyphEntry {
    /// The bounding box, in texels from the pen. A blank glyph's is unbounded.
    pub ink: Vec4,
    pub texels: [u16; 4],
    /// The page id shifted left by one, with bit 0 set for a colour glyph.
    pub kind: u32,
    /// A mask: all ones, or 0 if the glyph has no ink.
    pub inked: u32,
}

impl GlyphEntry {
    const BLANK: Self = Self {
        ink: Vec4::new(f32::MIN, f32::MIN, f32::MAX, f32::MAX),
        texels: [0; 4],
        kind: 0,
        inked: 0,
    };
    /// The entry of a glyph that is yet to be added. No real entry has its `kind`.
    const UNKNOWN: Self = Self { kind: !0, inked: !0, ..Self::BLANK };

    pub fn page(&self) -> PageId {
        PageId(self.kind >> 1)
    }

    pub fn is_color(&self) -> bool {
        self.kind & 1 == 1
    }

    pub fn is_known(&self) -> bool {
        self.kind != Self::UNKNOWN.kind
    }
}

/// Identifies a strike.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct StrikeKey {
    face: u64,
    /// Texels per em, as `f32` bits.
    size: u32,
    texels: TexelKind,
    scaling: Scaling,
}

/// How a strike's texels are scaled when they are drawn.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Scaling {
    None,
    /// Glyphs include a transparent border, so that a scaled edge fades instead of being cut.
    Any,
    /// As `Any`, at two texels per pixel or a little more. Each texel holds a whole pixel's coverage.
    Halved,
}

/// Identifies a bitmap within a strike: a glyph at one subpixel phase and tone.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct GlyphVariant {
    pub glyph: u16,
    pub phase: u8,
    pub tone: Tone,
}

impl GlyphVariant {
    /// The index of the variant's block, and its index within that block.
    #[inline(always)]
    fn place(self) -> (usize, usize) {
        let glyph = usize::from(self.glyph);
        (
            glyph / BLOCK * Tone::COUNT + self.tone.index(),
            (glyph % BLOCK) * PHASES + usize::from(self.phase) % PHASES,
        )
    }
}

/// The glyphs of one face at one size, rendered in one way.
pub(crate) struct Strike {
    key: StrikeKey,
    /// The last glyph with ink to be added: a guess at the `kind` of the strike's other glyphs.
    pub usual: GlyphEntry,
    blocks: Vec<Option<Box<[GlyphEntry; BLOCK * PHASES]>>>,
}

impl Entry for Strike {
    fn heap_bytes(&self) -> usize {
        let entries = self.blocks.iter().flatten().count() * BLOCK * PHASES;
        size_of_val(&self.blocks[..]) + entries * size_of::<GlyphEntry>()
    }
}

impl Strike {
    #[inline(always)]
    pub fn get(&self, version: GlyphVariant) -> &GlyphEntry {
        let (block, index) = version.place();
        match self.blocks.get(block) {
            Some(Some(block)) => &block[index],
            _ => &GlyphEntry::UNKNOWN,
        }
    }

    /// Finds or rasterises a glyph. `face` must be the strike's. None if the atlas is full.
    #[cold]
    pub fn add(
        &mut self,
        pages: &mut Pages,
        face: &Face,
        version: GlyphVariant,
    ) -> Option<GlyphEntry> {
        let mut shared = pages.shared.lock();
        let entry = shared.entry(face, self.key, version)?;
        if let Some(page) = shared.atlas.page(entry.page()).filter(|_| entry.inked != 0) {
            self.usual = entry;
            pages.held.resize(pages.held.len().max(entry.page().index() + 1), None);
            pages.held[entry.page().index()] = Some((entry.page(), page.clone()));
        }
        let (block, index) = version.place();
        let listed = self.blocks.len();
        self.blocks.resize(listed.max(block + 1), None);
        pages.added_bytes += size_of_val(&self.blocks[listed..]);
        self.blocks[block].get_or_insert_with(|| {
            pages.added_bytes += BLOCK * PHASES * size_of::<GlyphEntry>();
            Box::new([GlyphEntry::UNKNOWN; BLOCK * PHASES])
        })[index] = entry;
        Some(entry)
    }

    fn forget(&mut self, page: PageId) {
        let entries = self.blocks.iter_mut().flatten().flat_map(|block| block.iter_mut());
        entries.filter(|entry| entry.page() == page).for_each(|entry| *entry = GlyphEntry::UNKNOWN);
    }
}

/// The shared atlas, with its entries and its memory budget.
pub(crate) struct SharedGlyphs {
    pub atlas: GlyphAtlas,
    /// In bytes.
    pub budget: usize,
    evictions: u32,
    /// The entries of glyphs with ink. They are removed when their page is evicted.
    entries: HashMap<(StrikeKey, GlyphVariant), GlyphEntry>,
}

impl SharedGlyphs {
    fn entry(&mut self, face: &Face, key: StrikeKey, version: GlyphVariant) -> Option<GlyphEntry> {
        if let Some(entry) = self.entries.get(&(key, version)) {
            return Some(*entry);
        } else if self.atlas.usage().bytes > self.budget.saturating_add(MOST_OVER_BUDGET) {
            return None;
        }
        let (GlyphVariant { glyph, phase, tone }, size) = (version, f32::from_bits(key.size));
        let (shift, is_halved) = (f32::from(phase) / PHASES as f32, key.scaling == Scaling::Halved);
        let draw = |edges, text_color| {
            let tone = if is_halved { Tone::NONE } else { tone };
            raster::rasterize(face, Request { glyph, size, shift, edges, tone, text_color })
        };
        let bitmap = match key.texels {
            TexelKind::Coverage(edges) => draw(edges, [255; 3]),
            TexelKind::InTextColor(edges, color) => draw(edges, color),
            TexelKind::Silhouette(edges, spread) => {
                raster::silhouette::draw(&draw(edges, [255; 3]), spread, edges == Edges::Hard)
            }
            TexelKind::Symbol(texels) => Symbol(glyph).draw(texels, size),
            TexelKind::Field(range) => msdf::generate(face, glyph, size, range.into()),
        };
        let bitmap = if is_halved { bitmap.box_filtered(tone) } else { bitmap };
        let cell = (!bitmap.rgba.is_empty()).then(|| self.atlas.insert(bitmap.size, &bitmap.rgba));
        let Some(cell) = cell.flatten() else { return Some(GlyphEntry::BLANK) };
        let corner = IVec2::from(bitmap.offset).as_vec2() - if is_halved { 0.5 } else { 0.0 };
        let ink = edges::between(corner, corner + UVec2::from(bitmap.size).as_vec2());
        let ([left, top, right, bottom], border) =
            (cell.texels, u16::from(key.scaling != Scaling::None));
        let entry = GlyphEntry {
            ink: edges::grow(ink, border.into()),
            texels: [left - border, top - border, right + border, bottom + border],
            kind: cell.page.0 << 1 | u32::from(bitmap.is_color),
            inked: !0,
        };
        self.entries.insert((key, version), entry);
        Some(entry)
    }
}

/// The pages that one cache's entries lie on.
pub(crate) struct Pages {
    shared: SharedAtlas,
    /// Indexed by page id.
    held: Vec<Option<(PageId, Arc<Page>)>>,
    /// How many pages have been evicted. While this count is unchanged, every [`GlyphEntry`] stays valid.
    pub evictions: u32,
    frame: u64,
    /// The bytes that strikes have allocated since they were last counted.
    added_bytes: usize,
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
    strikes: Cache<Strike, 16>,
}

/// A handle to the atlas of a canvas and its forks.
#[derive(Clone)]
pub(crate) struct SharedAtlas(Arc<Mutex<SharedGlyphs>>);

impl Default for SharedAtlas {
    fn default() -> Self {
        let (atlas, entries, evictions) = Default::default();
        Self(Arc::new(Mutex::new(SharedGlyphs {
            atlas,
            budget: DEFAULT_BUDGET,
            evictions,
            entries,
        })))
    }
}

impl SharedAtlas {
    pub fn lock(&self) -> MutexGuard<'_, SharedGlyphs> {
        sync::lock(&self.0)
    }

    /// Evicts pages down to the budget. Every cache on the atlas must then [catch up](GlyphCache::catch_up).
    pub fn begin_frame(&self) {
        let shared = &mut *self.lock();
        while let Some(page) = shared.atlas.evict(shared.budget) {
            shared.entries.retain(|_, entry| entry.page() != page);
            shared.evictions = shared.evictions.wrapping_add(1);
        }
        shared.atlas.frame += 1;
    }
}

impl GlyphCache {
    pub fn on(atlas: &SharedAtlas) -> Self {
        let ((held, evictions, frame, added_bytes), shared) = (Default::default(), atlas.clone());
        let pages = Pages { shared, held, evictions, frame, added_bytes };
        let mut new = Self { pages, strikes: Cache::default() };
        new.catch_up();
        new
    }

    /// Forgets the entries on pages that have been evicted.
    pub fn catch_up(&mut self) {
        let Pages { shared, held, evictions, frame, .. } = &mut self.pages;
        let shared = shared.lock();
        let is_gone = |(id, page): &mut (PageId, Arc<Page>)| {
            shared.atlas.page(*id).is_none_or(|it| !Arc::ptr_eq(it, page))
        };
        for (page, _) in held.iter_mut().filter_map(|held| held.take_if(is_gone)) {
            self.strikes.entries_mut().iter_mut().for_each(|strike| strike.forget(page));
        }
        (*evictions, *frame) = (shared.evictions, shared.atlas.frame);
    }

    /// Ends the frame, and returns the bytes that the cache uses, without the atlas.
    pub fn end_frame(&mut self) -> usize {
        self.strikes.end_frame()
    }

    /// The strike of `face` at `size` texels to the em.
    #[inline]
    pub fn strike(
        &mut self,
        face: &Face,
        size: f32,
        (texels, scaling): (TexelKind, Scaling),
    ) -> (&mut Strike, &mut Pages) {
        let key = StrikeKey { face: face.id(), size: size.to_bits(), texels, scaling };
        let (strikes, is_it) = (&mut self.strikes, |strike: &Strike| strike.key == key);
        strikes.grow(std::mem::take(&mut self.pages.added_bytes));
        let new = || Strike { key, usual: GlyphEntry::BLANK, blocks: Vec::new() };
        let index = strikes.find_or_insert(key, is_it, new);
        (&mut strikes[index], &mut self.pages)
    }
}
