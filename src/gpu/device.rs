//! The seam between the renderer and a graphics API. All that differs between OpenGL and Metal is
//! behind [`Api`], whose two sides are `gl` and `metal`.

use std::time::Duration;

use glam::Vec4;

use super::bindings::SetId;
use super::blending::Blending;
use super::table::{BufferId, PipelineId, ShaderId, TextureId};
use crate::assets::material::Code;
use crate::assets::{Sampler, TargetFormat};
use crate::batch::Variant;
use crate::error::Result;
use crate::math::PixelRect;

/// What the renderer must know of an API to plan its use of it.
#[derive(Clone, Copy)]
pub(super) struct Capabilities {
    pub max_texture_side: u32,
    pub has_float_targets: bool,
    /// The rows of the window run upwards. Those of a texture always run downwards.
    pub is_window_bottom_up: bool,
    /// The vertex stage can read textures. Otherwise a sheet's table of frames is a buffer.
    pub has_vertex_textures: bool,
    pub compiler: Compiler,
}

/// When a driver does the work of building a program.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Compiler {
    /// All when the program's pipeline is made, or for each new state that it draws in.
    Plain,
    /// Partly when the program's pipeline is made, and the rest at its first draw.
    Lazy,
    /// Like `Lazy`, but part of the work runs in the background first: under half, on NVIDIA's driver.
    Parallel,
    /// In the background, as in a browser.
    Background,
}

/// The buffers that a draw call reads.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Buffers {
    /// A mesh's vertex and skin buffers. Any other draw makes its corners in the shader.
    pub vertices: Option<[BufferId; 2]>,
    pub indices: BufferId,
    pub instances: BufferId,
    /// The table of frames of bulk sprites, where the vertex stage has no textures.
    pub table: Option<BufferId>,
}

/// Where the instances of a draw call lie in their buffer, in bytes.
#[derive(Clone, Copy)]
pub(super) struct Instances {
    pub start: usize,
    pub stride: usize,
    /// The size of each instance's record, without its tail.
    pub length: usize,
    pub count: usize,
}

/// One instanced draw call, with all the state that it needs.
pub(super) struct DrawCall<'a> {
    pub pipeline: PipelineId,
    pub buffers: Buffers,
    pub instances: Instances,
    /// The number of indices per instance.
    pub index_count: usize,
    /// The textures in the order of the program's samplers, and an id that is equal only for equal lists.
    pub textures: (&'a [TextureId], SetId),
    pub uniforms: &'a [Vec4],
    /// The uniforms differ from those of this program's last draw call.
    pub has_new_uniforms: bool,
}

/// A graphics API, whose context must be current. A buffer or a texture that a frame has drawn from is
/// not written again in that frame.
pub(super) trait Api {
    fn capabilities(&self) -> Capabilities;

    /// A vertex buffer that is written anew for each frame that draws from it.
    fn new_stream_buffer(&mut self, bytes: usize) -> BufferId;
    /// A vertex buffer that keeps its contents, which begin with `first`.
    fn new_vertex_buffer(&mut self, first: &[u8], bytes: usize) -> BufferId;
    fn write_buffer(&mut self, buffer: BufferId, offset: usize, bytes: &[u8]);
    /// Signals that no more draws will read the current contents of the stream buffers.
    fn end_uploads(&mut self) {}
    fn new_index_buffer(&mut self, indices: &[u32]) -> BufferId;
    fn free_buffer(&mut self, buffer: BufferId);

    /// Creates a texture whose texels are undefined.
    fn new_texture(&mut self, size: [u32; 2], sampler: Sampler) -> TextureId;
    /// Creates a render target whose texels are undefined.
    fn new_target(&mut self, size: [u32; 2], format: TargetFormat) -> TextureId;
    /// Sets a texture's sampler, which may use mipmaps only if the texture was made with them.
    fn set_sampler(&mut self, texture: TextureId, sampler: Sampler);
    /// Uploads a `region`. A float target that the GPU cannot draw to is written with 32 bits per channel.
    fn write_texture(&mut self, texture: TextureId, region: PixelRect, bytes: &[u8]);
    fn make_mipmaps(&mut self, texture: TextureId);
    /// Fills `bytes` with the whole of an 8-bit target.
    fn read_texture(&mut self, texture: TextureId, bytes: &mut [u8]) -> Result<()>;
    fn free_texture(&mut self, texture: TextureId);

    /// Begins to compile `variant`, perhaps around a material's `code`. This or its first pipeline fails
    /// with the compiler's log, in the author's terms if it is a material's.
    fn new_program(&mut self, variant: Variant, code: Option<&Code>) -> Result<ShaderId, String>;
    /// Whether making the program's first pipeline would have to wait for the compiler.
    fn is_compiling(&mut self, _shader: ShaderId) -> bool {
        false
    }
    fn new_pipeline(&mut self, shader: ShaderId, blending: Blending) -> Result<PipelineId, String>;
    fn free_pipeline(&mut self, pipeline: PipelineId);
    fn free_program(&mut self, shader: ShaderId);

    fn set_window_size(&mut self, _pixels: [u32; 2]) {}
    /// Begins to draw to a target or the window, over a premultiplied `background` or else over what it
    /// holds. False if the window has nothing to draw to just now.
    fn begin_pass(&mut self, target: Option<TextureId>, background: Option<[f32; 4]>) -> bool;
    /// Sets the scissor to a rectangle inside the surface, with rows counted in the order of its memory.
    fn set_scissor(&mut self, rect: PixelRect);
    /// Issues a draw call. Fails as [`new_pipeline`](Self::new_pipeline) does.
    fn draw(&mut self, call: &DrawCall) -> Result<(), String>;
    fn end_pass(&mut self);
    fn commit(&mut self);

    /// Starts or stops timing the GPU's work on a frame, if the API can.
    fn set_timing(&mut self, _is_on: bool) {}
    /// The time of the latest frame that the GPU has finished: with `wait`, of the last one.
    fn gpu_time(&mut self, _wait: bool) -> Option<Duration> {
        None
    }
}

pub(super) type Device<'a> = dyn Api + 'a;
