//! A texture that can be drawn to.

use super::device::Device;
use super::texture::GpuTexture;
use crate::assets::{Image, TargetFormat};
use crate::error::Result;

#[derive(Clone, Copy)]
pub(super) struct Framebuffer {
    pub texture: GpuTexture,
    pub format: TargetFormat,
}

impl Framebuffer {
    /// Creates a framebuffer whose texels are undefined.
    pub fn new(gpu: &mut Device, size: [u32; 2], format: TargetFormat) -> Self {
        Self { texture: GpuTexture { id: gpu.new_target(size, format), size }, format }
    }

    pub fn bytes(&self) -> usize {
        self.texture.size[0] as usize * self.texture.size[1] as usize * self.format.texel_bytes()
    }

    /// The pixels, with straight alpha. The format must be of 8 bits.
    pub fn read(&self, gpu: &mut Device) -> Result<Image> {
        let [width, height] = self.texture.size;
        let mut bytes = vec![0; width as usize * height as usize * 4];
        gpu.read_texture(self.texture.id, &mut bytes)?;
        Ok(Image::from_rgba(width, height, bytes)?.straightened())
    }
}
