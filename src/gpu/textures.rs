//! The GPU's copies of textures: made on first use, patched, and freed with their last owner.

use foldhash::HashMap;
use miniquad::{
    FilterMode, MipmapFilterMode, RenderingBackend, TextureAccess, TextureFormat, TextureParams,
    TextureSource, TextureWrap,
};
use smallvec::SmallVec;

use crate::assets::{Filter, Owner, Sampler, Snapshot, Wrap};
use crate::math::PixelRect;
use crate::stream::FrameTexture;

/// Uploads go in bands of about this many bytes, so the scratch memory stays small.
const BAND_BYTES: u32 = 1 << 18;

/// A texture on the GPU.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct GpuTexture {
    pub id: miniquad::TextureId,
    pub size: [u32; 2],
}

impl GpuTexture {
    /// Its texels are undefined.
    pub fn new(
        gpu: &mut dyn RenderingBackend,
        access: TextureAccess,
        size: [u32; 2],
        sampler: Sampler,
    ) -> Self {
        let filter = match sampler.filter {
            Filter::Linear => FilterMode::Linear,
            Filter::Nearest => FilterMode::Nearest,
        };
        let params = TextureParams {
            format: TextureFormat::RGBA8,
            width: size[0],
            height: size[1],
            wrap: match sampler.wrap {
                Wrap::Clamp => TextureWrap::Clamp,
                Wrap::Repeat => TextureWrap::Repeat,
                Wrap::Mirror => TextureWrap::Mirror,
            },
            mag_filter: filter,
            min_filter: if sampler.mipmaps { FilterMode::Linear } else { filter },
            mipmap_filter: if sampler.mipmaps {
                MipmapFilterMode::Linear
            } else {
                MipmapFilterMode::None
            },
            allocate_mipmaps: sampler.mipmaps,
            ..TextureParams::default()
        };
        Self { id: gpu.new_texture(access, TextureSource::Empty, params), size }
    }
}

struct Resident {
    texture: GpuTexture,
    version: Option<u64>,
    owner: Owner,
    /// The last frame that drew it. Until that is submitted, it must not change.
    drawn: u64,
}

#[derive(Default)]
pub(super) struct Textures {
    /// A texture has several residents if one frame draws several versions of it.
    residents: HashMap<(u64, Sampler), SmallVec<[Resident; 1]>>,
    frame: u64,
    scratch: Vec<u8>,
    /// Bytes sent since this was last taken.
    pub uploaded: usize,
}

impl Textures {
    /// The GPU's copy of this version of the texture.
    pub fn get(&mut self, gpu: &mut dyn RenderingBackend, wanted: &FrameTexture) -> GpuTexture {
        let FrameTexture { snapshot, sampler } = wanted;
        let (frame, version) = (self.frame, Some(snapshot.version()));
        let residents = self.residents.entry((snapshot.id(), *sampler)).or_default();
        let index = (residents.iter().position(|resident| resident.version == version))
            .or_else(|| residents.iter().position(|resident| resident.drawn != frame))
            .unwrap_or_else(|| {
                let texture =
                    GpuTexture::new(gpu, TextureAccess::Static, snapshot.size(), *sampler);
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
                gpu.texture_generate_mipmaps(texture.id);
            }
        }
        texture
    }

    /// Sends `region` of `snapshot` to `texture`, where the snapshot's corner is at `origin`.
    pub fn upload(
        &mut self,
        gpu: &mut dyn RenderingBackend,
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
            let (width, height) = (band.width() as i32, band.height() as i32);
            gpu.texture_update_part(texture.id, x, y, width, height, &self.scratch);
            self.uploaded += self.scratch.len();
        }
    }

    /// Frees what can never be drawn again. Call it after the commit, when miniquad's binding
    /// cache is empty and cannot mistake a recycled name for a bound one.
    pub fn end_frame(&mut self, gpu: &mut dyn RenderingBackend) {
        let frame = self.frame;
        self.residents.retain(|_, residents| {
            let newest = residents.iter().map(|resident| resident.version).max().flatten();
            residents.retain(|resident| {
                let keep = !resident.owner.is_gone()
                    && (resident.drawn == frame || resident.version == newest);
                if !keep {
                    gpu.delete_texture(resident.texture.id);
                }
                keep
            });
            !residents.is_empty()
        });
        self.frame += 1;
    }
}
