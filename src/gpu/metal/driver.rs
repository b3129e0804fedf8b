//! The calls of Metal that the renderer makes. Apple's framework takes them, or the simulator.

use crate::assets::Sampler;
use crate::assets::material::Code;
use crate::batch::Variant;
use crate::gpu::blending::Blending;
use crate::math::PixelRect;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::gpu) enum PixelFormat {
    /// The window's format.
    Bgra8,
    Rgba8,
    Rgba16Float,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::gpu) enum TextureUse {
    Plain,
    Mipmapped,
    Target,
}

/// One draw, with all its state.
pub(in crate::gpu) struct Command<'a, D: Driver + ?Sized> {
    pub pipeline: &'a D::Pipeline,
    /// The uniforms, bound as buffer 0 of both stages.
    pub uniforms: &'a [u8],
    /// The buffers of the vertex stage, bound from index 1 on.
    pub buffers: &'a [&'a D::Buffer],
    pub textures: &'a [(&'a D::Texture, Sampler)],
    pub indices: &'a D::Buffer,
    pub index_count: usize,
    pub instance_count: usize,
}

/// Dropping an object frees it, once the commands that use it have run. Writes are immediate, and
/// commands run after [`commit`](Self::commit).
pub(in crate::gpu) trait Driver {
    type Buffer;
    type Texture;
    type Library;
    type Pipeline;

    /// Creates a buffer in memory that the CPU and the GPU share, so that writes need no flush.
    fn new_buffer(&mut self, bytes: usize) -> Self::Buffer;
    fn write_buffer(&mut self, buffer: &Self::Buffer, offset: usize, bytes: &[u8]);

    fn new_texture(
        &mut self,
        size: [u32; 2],
        format: PixelFormat,
        usage: TextureUse,
    ) -> Self::Texture;
    fn write_texture(&mut self, texture: &Self::Texture, region: PixelRect, bytes: &[u8]);
    fn make_mipmaps(&mut self, texture: &Self::Texture);
    /// Reads a texture into `bytes`, after running the commands so far and waiting for them.
    fn read_texture(&mut self, texture: &Self::Texture, size: [u32; 2], bytes: &mut [u8]);

    /// Compiles a variant. Fails with a log that has the material author's names and line numbers.
    fn compile(&mut self, variant: Variant, code: Option<&Code>) -> Result<Self::Library, String>;
    /// Creates a pipeline with one colour attachment, of this format.
    fn new_pipeline(
        &mut self,
        library: &Self::Library,
        format: PixelFormat,
        blending: Blending,
    ) -> Result<Self::Pipeline, String>;

    /// This frame's image of the window, and its size. A hidden window may have none.
    fn window(&mut self) -> Option<(Self::Texture, [u32; 2])>;
    fn begin_pass(&mut self, target: &Self::Texture, background: Option<[f32; 4]>);
    fn set_scissor(&mut self, rect: PixelRect);
    fn draw(&mut self, command: Command<Self>);
    fn end_pass(&mut self);
    /// Starts the commands, and then shows the window's image if the frame took one.
    fn commit(&mut self);
    /// Returns once all that was committed has run.
    fn wait(&mut self);
}
