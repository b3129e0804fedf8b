//! Gives small textures a place on shared pages, so that any number of them fit one batch.
//!
//! Cells need no gutter: the shader keeps every sample half a texel inside its source.

use etagere::{AllocId, AtlasAllocator, size2};
use foldhash::HashMap;

use super::plan::{Patch, Source, TextureLocation};
use crate::assets::{Filter, Owner, Texture, Wrap};
use crate::report::AtlasUse;
use crate::stream::{FrameTexture, Run, State, Stream, TextureId};

/// The least and the greatest side of a page. Each is a power of two, so that texture coordinates on it
/// are exact.
const PAGE_SIDES: [u32; 2] = [1024, 4096];
/// A texture with no side over this is small, and always worth a cell.
const SMALL_SIDE: u32 = 256;
/// Textures up to this side are worth a cell if three or more each have `FEWEST_TURNS` runs in a frame.
const MIDDLING_SIDE: u32 = 1024;
const FEWEST_TURNS: u32 = 8;
/// Small textures get no new page once the atlas has this many texels, and medium ones at twice that.
const MOST_TEXELS: usize = 16 << 20;
/// A longer run samples its own texture: its records can then be uploaded as they are.
const LONGEST_RUN: u32 = 4096;

struct AtlasSlot {
    page: usize,
    space: AllocId,
    origin: [u16; 2],
    texels: usize,
    version: Option<u64>,
    /// The last frame that drew from the cell, which can hold only one version per frame.
    drawn: u64,
    owner: Owner,
}

/// Where each of a frame's textures is found.
#[derive(Clone, Copy)]
pub(super) struct TextureLocations<'a>(&'a [TextureLocation]);

impl TextureLocations<'_> {
    /// Locations that bypass the atlas: each texture is sampled directly.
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

    /// The location of the texture of `run`, whose state has been passed to [`Self::under`].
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
    /// For each of the frame's textures, about how many runs could use its cell.
    uses: Vec<u32>,
}

impl TextureAtlas {
    /// Finds a location for each texture, and lists what must be uploaded to the pages. No page has a
    /// side over `max_side`.
    pub(super) fn locate(
        &mut self,
        stream: &Stream,
        max_side: u32,
        patches: &mut Vec<Patch>,
    ) -> TextureLocations<'_> {
        self.frame += 1;
        self.locations.clear();
        let sides = stream.textures.iter().map(longest_side);
        let is_middling = |side: Option<u32>| side.is_some_and(|side| side > SMALL_SIDE);
        let has_middling = sides.clone().filter(|side| is_middling(*side)).nth(2).is_some();
        // A texture that only materials read has no use for a cell.
        let is_counted = has_middling || !stream.materials.shaders().is_empty();
        self.uses.clear();
        self.uses.resize(stream.textures.len(), (!is_counted).into());
        if is_counted {
            let plain = stream.runs.iter().filter(|run| stream.state(run.state).material.is_none());
            plain.filter_map(|run| run.texture).for_each(|id| self.uses[id.index()] += 1);
        }
        let is_busy = |(side, uses): &(_, &u32)| is_middling(*side) && **uses >= FEWEST_TURNS;
        let take_turns = sides.clone().zip(&self.uses).filter(is_busy).nth(2).is_some();
        for (texture, uses) in stream.textures.iter().zip(&mut self.uses) {
            let has_cell =
                || texture.snapshot().is_some_and(|it| self.cells.contains_key(&it.id()));
            let is_worth =
                |side| side <= SMALL_SIDE || take_turns && *uses >= FEWEST_TURNS || has_cell();
            *uses *= u32::from(longest_side(texture).is_some_and(is_worth));
        }
        // One small texture alone has nothing to share a page with.
        let mut wanted =
            stream.textures.iter().zip(&self.uses).filter(|it| *it.1 > 0).map(|it| it.0);
        if wanted.clone().nth(1).is_some() || wanted.any(|it| is_middling(longest_side(it))) {
            for (index, texture) in stream.textures.iter().enumerate() {
                let id = TextureId::new(index);
                let page_size = |atlas: &Self| atlas.size_for(stream, index, max_side);
                let cell =
                    (self.uses[index] > 0).then(|| self.place(id, texture, page_size, patches));
                self.locations.push(cell.flatten().unwrap_or(TextureLocation::apart(id)));
            }
        }
        TextureLocations(&self.locations)
    }

    /// The size of a new page for the texture at index `first`, if the budget allows one. A medium
    /// texture gets a page with room for the later textures too.
    fn size_for(&self, stream: &Stream, first: usize, max_side: u32) -> Option<[u32; 2]> {
        let [least, most] = PAGE_SIDES;
        if longest_side(&stream.textures[TextureId::new(first)])? <= SMALL_SIDE {
            return (self.page_texels() < MOST_TEXELS).then_some([least; 2]);
        }
        let left = (2 * MOST_TEXELS).checked_sub(self.page_texels()).filter(|left| *left > 0)?;
        let wanted = stream.textures.iter().zip(&self.uses).skip(first).filter(|it| *it.1 > 0);
        let new = wanted.filter_map(|it| it.0.snapshot());
        let new = new.filter(|it| !self.cells.contains_key(&it.id())).map(|it| it.size());
        // Shelves leave about a quarter unused.
        let texels = new.map(|[width, height]| u64::from(width * height)).sum::<u64>() * 4 / 3;
        let bits = texels.next_power_of_two().min(left as u64).ilog2();
        Some(
            [bits.div_ceil(2), bits / 2]
                .map(|bits| (1_u32 << bits).min(most).min(max_side).max(least)),
        )
    }

    fn place(
        &mut self,
        id: TextureId,
        texture: &FrameTexture,
        page_size: impl FnOnce(&Self) -> Option<[u32; 2]>,
        patches: &mut Vec<Patch>,
    ) -> Option<TextureLocation> {
        let snapshot = texture.snapshot()?;
        if !self.cells.contains_key(&snapshot.id()) {
            let cell = self.allocate(snapshot.size(), &snapshot.owner, page_size)?;
            self.cells.insert(snapshot.id(), cell);
        }
        let cell = self.cells.get_mut(&snapshot.id())?;
        if cell.version != Some(snapshot.version()) {
            if cell.drawn == self.frame {
                return None;
            }
            let held = cell.version.replace(snapshot.version());
            let page_size = self.pages[cell.page].as_ref()?.size().to_u32().into();
            patches.push(Patch {
                texture: id,
                page: cell.page,
                page_size,
                origin: cell.origin,
                held,
            });
        }
        cell.drawn = self.frame;
        Some(TextureLocation { source: Source::Page(cell.page as u32), origin: cell.origin })
    }

    fn allocate(
        &mut self,
        [width, height]: [u32; 2],
        owner: &Owner,
        page_size: impl FnOnce(&Self) -> Option<[u32; 2]>,
    ) -> Option<AtlasSlot> {
        let size = size2(width as i32, height as i32);
        let mut pages = self.pages.iter_mut().enumerate();
        let in_old_page =
            pages.find_map(|(index, page)| Some((index, page.as_mut()?.allocate(size)?)));
        let (page, space) = in_old_page.or_else(|| {
            let [width, height] = page_size(self)?;
            let index = self.pages.iter().position(Option::is_none).unwrap_or(self.pages.len());
            self.pages.resize_with(self.pages.len().max(index + 1), || None);
            let page = AtlasAllocator::new(size2(width as i32, height as i32));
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

    /// The size of `page` in texels; none if there is no such page.
    pub fn page_size(&self, page: usize) -> Option<[u32; 2]> {
        Some(self.pages.get(page)?.as_ref()?.size().to_u32().into())
    }

    fn page_texels(&self) -> usize {
        self.pages.iter().flatten().map(|page| page.size().area() as usize).sum()
    }

    pub fn usage(&self) -> AtlasUse {
        let pages = self.pages.iter().flatten().count();
        let used_bytes = self.cells.values().map(|cell| cell.texels * 4).sum();
        AtlasUse { pages, bytes: 4 * self.page_texels(), used_bytes }
    }

    /// Each texture that has a cell, with its page and the corner of the cell.
    pub fn contents(&self) -> impl Iterator<Item = (Texture, usize, [u16; 2])> {
        self.cells
            .values()
            .filter_map(|cell| Some((Texture::of_owner(&cell.owner)?, cell.page, cell.origin)))
    }
}

/// The texture's longest side; none if the texture cannot go in the atlas.
fn longest_side(texture @ FrameTexture { sampler, .. }: &FrameTexture) -> Option<u32> {
    let snapshot = texture.snapshot()?;
    let side = snapshot.size().into_iter().max()?;
    let is_plain =
        !sampler.mipmaps && sampler.wrap == Wrap::Clamp && sampler.filter != Filter::Sharp;
    let longest = if snapshot.is_page() { SMALL_SIDE } else { MIDDLING_SIDE };
    (is_plain && !sampler.apart && side <= longest).then_some(side)
}
