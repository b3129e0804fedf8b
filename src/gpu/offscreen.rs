//! The texture that stands in for a window when there is none.

use miniquad::{RenderPass, RenderingBackend, TextureAccess};

use super::textures::GpuTexture;
use crate::Result;
use crate::assets::{Image, Sampler};

pub(super) struct Offscreen {
    pub pass: RenderPass,
    pub texture: GpuTexture,
}

impl Offscreen {
    pub fn new(gpu: &mut dyn RenderingBackend, size: [u32; 2]) -> Self {
        let texture = GpuTexture::new(gpu, TextureAccess::RenderTarget, size, Sampler::default());
        Self { pass: gpu.new_render_pass(texture.id, None), texture }
    }

    /// The pixels, with straight alpha.
    pub fn read(&self, gpu: &mut dyn RenderingBackend) -> Result<Image> {
        let [width, height] = self.texture.size;
        let mut bytes = vec![0; width as usize * height as usize * 4];
        gpu.texture_read_pixels(self.texture.id, &mut bytes);
        for pixel in bytes.as_chunks_mut::<4>().0.iter_mut().filter(|pixel| pixel[3] != 255) {
            let alpha = u16::from(pixel[3]);
            for channel in &mut pixel[..3] {
                // Added light can exceed its alpha, which straight alpha cannot express.
                let straight = (u16::from(*channel) * 255 + alpha / 2).checked_div(alpha);
                *channel = straight.unwrap_or(0).min(255) as u8;
            }
        }
        Image::from_rgba(width, height, bytes)
    }
}
