//! The GPU's copies of textures: made on first use, patched, and freed with their last owner.

use foldhash::HashMap;
use smallvec::SmallVec;

use super::device::Device;
use super::targets::Targets;
use super::texture::GpuTexture;
use crate::assets::{Owner, Sampler, Snapshot};
use crate::batch::{Patch, Plan, Source, TextureAtlas};
use crate::math::PixelRect;
use crate::stream::{Stream, TextureId};

/// Uploads go in bands of about this many bytes, so the scratch memory stays small.
const BAND_BYTES: u32 = 1 << 18;

struct Resident {
    texture: GpuTexture,
    version: Option<u64>,
    owner: Owner,
    /// The last frame that drew this copy. The copy must not change until that frame is submitted.
    drawn: u64,
}

#[derive(Default)]
pub(super) struct Textures {
    /// A texture has several residents if one frame draws several versions of it.
    residents: HashMap<(u64, Sampler), SmallVec<[Resident; 1]>>,
    /// The pages of the atlas of small textures.
    pages: Vec<Option<GpuTexture>>,
    /// The resident for each of the frame's textures that a batch samples directly.
    resolved: Vec<Option<GpuTexture>>,
    pub targets: Targets,
    frame: u64,
    scratch: Vec<u8>,
    uploaded: usize,
}

impl Textures {
    /// Uploads the changes to every texture that `plan` samples, and returns the bytes uploaded. With
    /// `is_repeat` the atlas is already up to date.
    pub fn prepare(
        &mut self,
        gpu: &mut Device,
        stream: &Stream,
        plan: &Plan,
        is_repeat: bool,
    ) -> usize {
        for &Patch { texture, page, page_size, origin, held } in
            plan.patches.iter().filter(|_| !is_repeat)
        {
            self.pages.resize(self.pages.len().max(page + 1), None);
            let page = *self.pages[page]
                .get_or_insert_with(|| GpuTexture::new(gpu, page_size, Sampler::default()));
            let Some(snapshot) = stream.textures[texture].snapshot() else { continue };
            for region in snapshot.changes_since(held) {
                self.upload(gpu, snapshot, region, page, origin);
            }
        }
        self.resolved.clear();
        self.resolved.resize(stream.textures.len(), None);
        let mut resolve = |id: TextureId| {
            if self.resolved[id.index()].is_none() {
                let texture = &stream.textures[id];
                self.resolved[id.index()] =
                    texture.snapshot().map(|it| self.resident(gpu, it, &texture.sampler));
            }
        };
        for batch in &plan.batches {
            for source in &batch.textures {
                if let Source::Texture(id) = source {
                    resolve(*id);
                }
            }
            batch.for_each_extra(stream, |id| id.into_iter().for_each(&mut resolve));
        }
        std::mem::take(&mut self.uploaded)
    }

    /// The GPU texture for a source of the last prepared plan. None if it is not on the GPU.
    #[inline]
    pub fn get(&self, stream: &Stream, source: Source) -> Option<GpuTexture> {
        match source {
            Source::Texture(id) => self.resolved[id.index()]
                .or_else(|| Some(self.targets.drawn(stream.textures[id].pass()?)?.texture)),
            Source::Page(page) => self.pages[page as usize],
        }
    }

    /// The number of textures, and their bytes.
    pub fn usage(&self) -> (usize, usize) {
        let residents = self.residents.iter().flat_map(|((_, sampler), residents)| {
            residents.iter().map(|resident| (resident.texture, sampler.mipmaps))
        });
        let all = residents.chain(self.pages.iter().flatten().map(|page| (*page, false)));
        all.fold((0, 0), |(count, total), (GpuTexture { size: [width, height], .. }, mipmaps)| {
            let bytes = width as usize * height as usize * 4;
            (count + 1, total + bytes + if mipmaps { bytes / 3 } else { 0 })
        })
    }

    /// The GPU's copy of this version of the texture.
    fn resident(&mut self, gpu: &mut Device, snapshot: &Snapshot, sampler: &Sampler) -> GpuTexture {
        let (frame, version) = (self.frame, Some(snapshot.version()));
        let residents = self.residents.entry((snapshot.id(), *sampler)).or_default();
        let index = (residents.iter().position(|resident| resident.version == version))
            .or_else(|| residents.iter().position(|resident| resident.drawn != frame))
            .unwrap_or_else(|| {
                let texture = GpuTexture::new(gpu, snapshot.size(), *sampler);
                let owner = snapshot.owner.clone();
                residents.push(Resident { texture, version: None, owner, drawn: frame });
                residents.len() - 1
            });

        let resident = &mut residents[index];
        resident.drawn = frame;
        let (texture, held) = (resident.texture, std::mem::replace(&mut resident.version, version));
        if held != version {
            for region in snapshot.changes_since(held) {
                self.upload(gpu, snapshot, region, texture, [0; 2]);
            }
            if sampler.mipmaps {
                gpu.make_mipmaps(texture.id);
            }
        }
        texture
    }

    /// Uploads `region` of `snapshot` to `texture`, where the snapshot's corner is at `origin`.
    fn upload(
        &mut self,
        gpu: &mut Device,
        snapshot: &Snapshot,
        region: PixelRect,
        texture: GpuTexture,
        origin: [u16; 2],
    ) {
        let rows = (BAND_BYTES / 4 / region.width()).max(1) as i32;
        for y0 in (region.y0..region.y1).step_by(rows as usize) {
            let band = PixelRect { y0, y1: region.y1.min(y0 + rows), ..region };
            snapshot.read(band, &mut self.scratch);
            let (x, y) = (band.x0 + i32::from(origin[0]), y0 + i32::from(origin[1]));
            let (x1, y1) = (x + band.width() as i32, y + band.height() as i32);
            gpu.write_texture(texture.id, PixelRect { x0: x, y0: y, x1, y1 }, &self.scratch);
            self.uploaded += self.scratch.len();
        }
    }

    /// Frees what can never be drawn again. Call it after the commit, when miniquad's binding
    /// cache is empty and cannot mistake a recycled name for a bound one.
    pub fn sweep(&mut self, gpu: &mut Device, atlas: &TextureAtlas) {
        for (index, page) in self.pages.iter_mut().enumerate() {
            if let Some(page) = page.take_if(|_| atlas.page_size(index).is_none()) {
                gpu.free_texture(page.id);
            }
        }
        self.targets.sweep(gpu);
        let frame = self.frame;
        self.residents.retain(|_, residents| {
            let newest = residents.iter().map(|resident| resident.version).max().flatten();
            residents.retain(|resident| {
                let keep = !resident.owner.is_gone()
                    && (resident.drawn == frame || resident.version == newest);
                if !keep {
                    gpu.free_texture(resident.texture.id);
                }
                keep
            });
            !residents.is_empty()
        });
        self.frame += 1;
    }
}
