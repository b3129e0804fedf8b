//! Gives small textures a place on shared pages, so that any number of them fit one batch.
//!
//! Cells need no gutter: the shader keeps every sample half a texel inside its source.

use etagere::{AllocId, AtlasAllocator, size2};
use foldhash::HashMap;

use super::plan::{Patch, Source, TextureLocation};
use crate::assets::{Filter, Owner, Texture, Wrap};
use crate::report::AtlasUse;
use crate::stream::{FrameTexture, Run, State, Stream, TextureId};

/// A power of two, so that texture coordinates on a page are exact. Every GPU allows it.
pub(crate) const PAGE_SIDE: u32 = 1024;
/// Larger textures would fill a page in few steps, and have slots to share a batch by.
const LONGEST_SIDE: u32 = 256;
/// Textures that find no room in this many pages keep a texture of their own.
const MOST_PAGES: usize = 16;
/// A longer run samples its own texture: its records can then be uploaded as they are.
const LONGEST_RUN: u32 = 4096;

struct AtlasSlot {
    page: usize,
    space: AllocId,
    origin: [u16; 2],
    texels: usize,
    version: Option<u64>,
    /// The last frame that drew it. It can hold only one version in a frame.
    drawn: u64,
    owner: Owner,
}

/// Where each of a frame's textures is found.
#[derive(Clone, Copy)]
pub(super) struct TextureLocations<'a>(&'a [TextureLocation]);

impl TextureLocations<'_> {
    /// Every texture on its own.
    pub const APART: Self = Self(&[]);

    #[inline]
    pub fn of(self, stream: &Stream, run: &Run) -> Option<TextureLocation> {
        self.under(stream.state(run.state)).of_run(run)
    }

    /// The locations for runs with this `state`.
    #[inline]
    pub fn under(self, state: &State) -> Self {
        if state.needs_own_texture() { Self::APART } else { self }
    }

    /// For a run whose state has been passed to [`Self::under`].
    #[inline]
    pub fn of_run(self, run: &Run) -> Option<TextureLocation> {
        let texture = run.texture?;
        let shared = self.0.get(texture.index()).filter(|_| Self::may_share(run));
        Some(shared.copied().unwrap_or(TextureLocation::apart(texture)))
    }

    /// False if `run` samples its own texture, whatever location that has.
    #[inline]
    pub fn may_share(run: &Run) -> bool {
        run.count <= LONGEST_RUN
    }
}

#[derive(Default)]
pub(crate) struct TextureAtlas {
    pages: Vec<Option<AtlasAllocator>>,
    cells: HashMap<u64, AtlasSlot>,
    frame: u64,
    locations: Vec<TextureLocation>,
    /// For each of the frame's textures, whether a draw could use its cell.
    wanted: Vec<bool>,
}

impl TextureAtlas {
    /// Finds a location for each texture, and lists what must be uploaded to the pages.
    pub(super) fn locate(
        &mut self,
        stream: &Stream,
        patches: &mut Vec<Patch>,
    ) -> TextureLocations<'_> {
        self.frame += 1;
        self.locations.clear();
        self.wanted.clear();
        // A texture that only materials read has no use for a cell.
        let has_materials = !stream.materials.shaders().is_empty();
        self.wanted.resize(stream.textures.len(), !has_materials);
        if has_materials {
            let plain = stream.runs.iter().filter(|run| stream.state(run.state).material.is_none());
            plain.filter_map(|run| run.texture).for_each(|id| self.wanted[id.index()] = true);
        }
        // One texture alone has nothing to share a page with.
        let all = stream.textures.iter().zip(&self.wanted);
        if all.filter(|(texture, wanted)| **wanted && is_eligible(texture)).nth(1).is_some() {
            for (index, texture) in stream.textures.iter().enumerate() {
                let id = TextureId::new(index);
                let cell = self.wanted[index].then(|| self.place(id, texture, patches));
                self.locations.push(cell.flatten().unwrap_or(TextureLocation::apart(id)));
            }
        }
        TextureLocations(&self.locations)
    }

    fn place(
        &mut self,
        id: TextureId,
        texture: &FrameTexture,
        patches: &mut Vec<Patch>,
    ) -> Option<TextureLocation> {
        let snapshot = texture.snapshot().filter(|_| is_eligible(texture))?;
        if !self.cells.contains_key(&snapshot.id()) {
            let cell = self.allocate(snapshot.size(), &snapshot.owner)?;
            self.cells.insert(snapshot.id(), cell);
        }
        let cell = self.cells.get_mut(&snapshot.id())?;
        if cell.version != Some(snapshot.version()) {
            if cell.drawn == self.frame {
                return None;
            }
            let held = cell.version.replace(snapshot.version());
            patches.push(Patch { texture: id, page: cell.page, origin: cell.origin, held });
        }
        cell.drawn = self.frame;
        Some(TextureLocation { source: Source::Page(cell.page as u32), origin: cell.origin })
    }

    fn allocate(&mut self, [width, height]: [u32; 2], owner: &Owner) -> Option<AtlasSlot> {
        self.pages.resize_with(MOST_PAGES, || None);
        let size = size2(width as i32, height as i32);
        let mut pages = self.pages.iter_mut().enumerate();
        let in_old_page =
            pages.find_map(|(index, page)| Some((index, page.as_mut()?.allocate(size)?)));
        let (page, space) = in_old_page.or_else(|| {
            let index = self.pages.iter().position(Option::is_none)?;
            let page = AtlasAllocator::new(size2(PAGE_SIDE as i32, PAGE_SIDE as i32));
            Some((index, self.pages[index].insert(page).allocate(size)?))
        })?;
        let origin = [space.rectangle.min.x as u16, space.rectangle.min.y as u16];
        let texels = (width * height) as usize;
        Some(AtlasSlot {
            page,
            space: space.id,
            origin,
            texels,
            version: None,
            drawn: 0,
            owner: owner.clone(),
        })
    }

    /// Takes back the cells of dropped textures, and drops the pages that this empties.
    pub fn sweep(&mut self) {
        self.cells.retain(|_, cell| {
            let page = &mut self.pages[cell.page];
            let is_gone = cell.owner.is_gone();
            if let Some(allocator) = page.as_mut().filter(|_| is_gone) {
                allocator.deallocate(cell.space);
                page.take_if(|allocator| allocator.is_empty());
            }
            !is_gone
        });
    }

    pub fn has_page(&self, page: usize) -> bool {
        self.pages.get(page).is_some_and(Option::is_some)
    }

    pub fn usage(&self) -> AtlasUse {
        let pages = self.pages.iter().flatten().count();
        let used_bytes = self.cells.values().map(|cell| cell.texels * 4).sum();
        AtlasUse { pages, bytes: pages * (PAGE_SIDE * PAGE_SIDE * 4) as usize, used_bytes }
    }

    /// Each texture that has a cell, with its page and the corner of the cell.
    pub fn contents(&self) -> impl Iterator<Item = (Texture, usize, [u16; 2])> {
        self.cells
            .values()
            .filter_map(|cell| Some((Texture::of_owner(&cell.owner)?, cell.page, cell.origin)))
    }
}

fn is_eligible(texture @ FrameTexture { sampler, .. }: &FrameTexture) -> bool {
    let is_small =
        texture.snapshot().is_some_and(|it| it.size().iter().all(|side| *side <= LONGEST_SIDE));
    let is_plain =
        !sampler.mipmaps && sampler.wrap == Wrap::Clamp && sampler.filter != Filter::Sharp;
    is_small && is_plain && !sampler.apart
}
