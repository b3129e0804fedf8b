//! The OpenGL implementation of `Api`, on miniquad's backend. It serves OpenGL ES and WebGL too.

mod buffers;
pub(super) mod calls;
mod draw;
mod extensions;
mod layout;
mod program;
mod spares;
mod timer;

use std::ops::DerefMut;
use std::time::Duration;

use miniquad::{
    BufferSource, BufferType, BufferUsage, PassAction, RenderPass, RenderingBackend, TextureFormat,
    TextureParams,
};

use self::buffers::{Uploader, VertexBuffer};
use self::calls::Version;
use self::draw::DrawState;
use self::program::Program;
use self::spares::Spares;
use self::timer::Timer;
use super::blending::Blending;
use super::device::{Api, Capabilities, Compiler, DrawCall};
use super::table::{self, BufferId, PipelineId, ShaderId, Table, TextureId};
use crate::assets::material::Code;
use crate::assets::{Sampler, TargetFormat};
use crate::batch::Variant;
use crate::error::Result;
use crate::math::PixelRect;

type Raw<'a> = &'a mut dyn RenderingBackend;

enum Buffer {
    Vertices(VertexBuffer),
    Indices(miniquad::BufferId),
}

struct Texture {
    id: miniquad::TextureId,
    name: miniquad::gl::GLuint,
    /// The render pass, if the texture is a target.
    pass: Option<RenderPass>,
}

#[derive(Default)]
struct Objects {
    buffers: Table<table::Buffer, Buffer>,
    textures: Table<table::Texture, Texture>,
    programs: Table<table::Shader, Program>,
    /// Pipelines with the same blend state share one miniquad pipeline.
    pipelines: Table<table::Pipeline, (miniquad::Pipeline, ShaderId, Blending)>,
}

impl Objects {
    #[inline]
    fn bind(&self, vertices: BufferId) {
        if let Buffer::Vertices(buffer) = &self.buffers[vertices] {
            buffer.bind();
        }
    }
}

/// All that is kept of a context, beside miniquad's backend for it.
pub(super) struct GlState {
    version: Version,
    capabilities: Capabilities,
    objects: Objects,
    draws: DrawState,
    uploader: Uploader,
    spares: Spares,
    timer: Option<Timer>,
    /// What is drawn to in place of the window.
    pub window: Option<RenderPass>,
    /// The window's size in pixels; none if the window is miniquad's own, as miniquad then knows it.
    window_size: Option<[u32; 2]>,
}

impl GlState {
    /// The state for the current context. Fails if that is so old that miniquad's backend would panic.
    pub fn new() -> Result<Box<Self>> {
        let version = Version::current()?;
        let capabilities = Capabilities {
            max_texture_side: calls::max_texture_side(),
            has_float_targets: calls::has_float_targets(),
            is_window_bottom_up: true,
            has_vertex_textures: true,
            compiler: extensions::start_compiler(),
        };
        let ((objects, spares, window), draws, timer) =
            (Default::default(), DrawState::new(version), Timer::new(version));
        let uploader = Uploader::new(version);
        Ok(Box::new(Self {
            version,
            capabilities,
            objects,
            draws,
            uploader,
            spares,
            timer,
            window,
            window_size: None,
        }))
    }
}

/// The OpenGL device: miniquad's backend and the state beside it, each either owned or borrowed.
pub(super) struct Gl<R, S> {
    pub raw: R,
    pub state: S,
}

impl<'a, R: DerefMut<Target = dyn RenderingBackend + 'a>, S: DerefMut<Target = GlState>> Gl<R, S> {
    fn add_texture(&mut self, id: miniquad::TextureId, pass: Option<RenderPass>) -> TextureId {
        self.state.draws.forget();
        let name = calls::texture_name(&mut *self.raw, id);
        self.state.objects.textures.add(Texture { id, name, pass })
    }

    /// miniquad's id for `texture`, which it will bind to work on it.
    fn edit(&mut self, texture: TextureId) -> miniquad::TextureId {
        self.state.draws.forget();
        self.state.objects.textures[texture].id
    }
}

impl<'a, R: DerefMut<Target = dyn RenderingBackend + 'a>, S: DerefMut<Target = GlState>> Api
    for Gl<R, S>
{
    fn capabilities(&self) -> Capabilities {
        self.state.capabilities
    }

    fn new_stream_buffer(&mut self, bytes: usize) -> BufferId {
        let buffer = self.state.uploader.make(bytes, true);
        self.state.objects.buffers.add(Buffer::Vertices(buffer))
    }

    fn new_vertex_buffer(&mut self, first: &[u8], bytes: usize) -> BufferId {
        let mut buffer = self.state.uploader.make(bytes, false);
        self.state.uploader.write(&mut buffer, 0, first);
        self.state.objects.buffers.add(Buffer::Vertices(buffer))
    }

    fn write_buffer(&mut self, buffer: BufferId, offset: usize, bytes: &[u8]) {
        let GlState { objects, uploader, draws, .. } = &mut *self.state;
        draws.forget_pointers();
        if let Buffer::Vertices(buffer) = &mut objects.buffers[buffer] {
            uploader.write(buffer, offset, bytes);
        }
    }

    fn new_index_buffer(&mut self, indices: &[u32]) -> BufferId {
        self.state.draws.forget();
        let contents = BufferSource::slice(indices);
        let buffer = self.raw.new_buffer(BufferType::IndexBuffer, BufferUsage::Immutable, contents);
        self.state.objects.buffers.add(Buffer::Indices(buffer))
    }

    fn free_buffer(&mut self, buffer: BufferId) {
        self.state.draws.forget();
        match self.state.objects.buffers.remove(buffer) {
            Buffer::Vertices(buffer) => buffer.free(),
            Buffer::Indices(buffer) => self.raw.delete_buffer(buffer),
        }
    }

    fn new_texture(&mut self, [width, height]: [u32; 2], sampler: Sampler) -> TextureId {
        let params = TextureParams { width, height, ..layout::texture_params(sampler) };
        let texture = self.state.spares.texture(&mut *self.raw, params);
        self.add_texture(texture, None)
    }

    fn new_target(&mut self, [width, height]: [u32; 2], format: TargetFormat) -> TextureId {
        let is_float = format == TargetFormat::Rgba16Float;
        let format = if is_float { TextureFormat::RGBA16F } else { TextureFormat::RGBA8 };
        let params = TextureParams { width, height, format, ..Default::default() };
        let pass = self.state.spares.pass(&mut *self.raw, params);
        self.add_texture(self.raw.render_pass_texture(pass), Some(pass))
    }

    fn set_sampler(&mut self, texture: TextureId, sampler: Sampler) {
        let texture = self.edit(texture);
        spares::set_sampler(&mut *self.raw, texture, layout::texture_params(sampler));
    }

    fn write_texture(&mut self, texture: TextureId, region: PixelRect, bytes: &[u8]) {
        let (texture, width, height) =
            (self.edit(texture), region.width() as i32, region.height() as i32);
        if cfg!(feature = "paths")
            && self.raw.texture_params(texture).format == TextureFormat::RGBA16F
        {
            return calls::write_floats(&mut *self.raw, texture, region, bytes);
        }
        self.raw.texture_update_part(texture, region.x0, region.y0, width, height, bytes);
    }

    fn make_mipmaps(&mut self, texture: TextureId) {
        let texture = self.edit(texture);
        self.raw.texture_generate_mipmaps(texture);
    }

    fn read_texture(&mut self, texture: TextureId, bytes: &mut [u8]) -> Result<()> {
        let texture = self.edit(texture);
        self.raw.texture_read_pixels(texture, bytes);
        calls::check_errors()
    }

    fn free_texture(&mut self, texture: TextureId) {
        self.state.draws.forget();
        let Texture { id, pass, .. } = self.state.objects.textures.remove(texture);
        match pass {
            Some(pass) => self.state.spares.free_pass(&mut *self.raw, pass),
            None => self.state.spares.free_texture(&mut *self.raw, id),
        }
    }

    fn new_program(&mut self, variant: Variant, code: Option<&Code>) -> Result<ShaderId, String> {
        let program = Program::start(self.state.version.glsl(), variant, code);
        Ok(self.state.objects.programs.add(program))
    }

    fn is_compiling(&mut self, shader: ShaderId) -> bool {
        self.state.capabilities.compiler >= Compiler::Parallel
            && self.state.objects.programs[shader].is_compiling()
    }

    fn new_pipeline(&mut self, shader: ShaderId, blending: Blending) -> Result<PipelineId, String> {
        let GlState { objects, draws, version, .. } = &mut *self.state;
        let context = (&mut *self.raw as Raw, version.glsl());
        let pipeline = draws.prepare(context, &mut objects.programs[shader], blending)?;
        Ok(objects.pipelines.add((pipeline, shader, blending)))
    }

    fn free_pipeline(&mut self, pipeline: PipelineId) {
        self.state.objects.pipelines.remove(pipeline);
    }

    fn free_program(&mut self, shader: ShaderId) {
        self.state.draws.forget();
        self.state.objects.programs.remove(shader).free();
    }

    fn set_window_size(&mut self, pixels: [u32; 2]) {
        self.state.window_size = Some(pixels);
    }

    fn begin_pass(&mut self, target: Option<TextureId>, background: Option<[f32; 4]>) -> bool {
        let pass = target.map_or(self.state.window, |it| self.state.objects.textures[it].pass);
        self.state.draws.begin_pass(&mut *self.raw);
        match self.state.window_size.filter(|_| pass.is_none()) {
            // miniquad would ask a window of its own for the size. Between passes it keeps the window bound.
            Some([width, height]) => {
                self.raw.apply_viewport(0, 0, width as i32, height as i32);
                self.set_scissor(PixelRect::of_size([width, height]));
            }
            None => self.raw.begin_pass(pass, PassAction::Nothing),
        }
        background.inspect(|color| self.raw.clear(Some((*color).into()), None, None));
        true
    }

    fn set_scissor(&mut self, rect: PixelRect) {
        self.raw.apply_scissor_rect(rect.x0, rect.y0, rect.width() as i32, rect.height() as i32);
    }

    fn draw(&mut self, call: &DrawCall) -> Result<(), String> {
        let GlState { draws, objects, .. } = &mut *self.state;
        draws.draw(&mut *self.raw, objects, call);
        Ok(())
    }

    fn end_pass(&mut self) {
        self.state.draws.end_pass();
        self.raw.end_render_pass();
    }

    fn commit(&mut self) {
        self.raw.commit_frame();
    }

    fn end_uploads(&mut self) {
        self.state.uploader.end_frame();
    }

    fn set_timing(&mut self, is_on: bool) {
        self.state.timer.iter_mut().for_each(if is_on { Timer::start } else { Timer::stop });
    }

    fn gpu_time(&mut self, wait: bool) -> Option<Duration> {
        if wait {
            calls::finish();
        }
        self.state.timer.as_mut()?.latest()
    }
}
