//! One texture on the GPU.

use super::device::Device;
use super::table::TextureId;
use crate::assets::Sampler;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct GpuTexture {
    pub id: TextureId,
    pub size: [u32; 2],
}

impl GpuTexture {
    /// Creates a texture whose texels are undefined.
    pub fn new(gpu: &mut Device, size: [u32; 2], sampler: Sampler) -> Self {
        Self { id: gpu.new_texture(size, sampler), size }
    }
}
