//! One batch, with its resources on the GPU.

use glam::Vec4;

use super::device::Buffers;
use super::texture::GpuTexture;
use crate::batch::Batch;
use crate::light::PackedLights;
use crate::stream::{External, FrameMaterials, MeshDraw, Slab};

pub(super) struct Draw<'a> {
    pub batch: &'a Batch,
    pub buffers: Buffers,
    pub external: Option<&'a External>,
    pub mesh: Option<&'a MeshDraw>,
    pub textures: &'a [GpuTexture],
    /// A bit for each of `textures` whose filter is sharp.
    pub sharp_slots: u8,
    /// The coverage pages that the batch's covers read.
    pub pages: [GpuTexture; 2],
    /// The textures outside the slots, in the order of [`Batch::for_each_extra`].
    pub extras: &'a [GpuTexture],
    /// Fills the slots that the batch leaves empty.
    pub blank: GpuTexture,
    pub materials: &'a FrameMaterials,
    pub lights: Option<PackedLights>,
    pub slabs: &'a [Slab],
    /// The debugger's colour for the batch.
    pub tint: Option<Vec4>,
}
