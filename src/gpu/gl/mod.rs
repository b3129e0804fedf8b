//! The OpenGL side of the seam, on miniquad's backend. It serves OpenGL ES and WebGL too.

pub(super) mod calls;
mod draw;
mod layout;
mod pointers;
mod spares;
mod timer;

use std::ops::DerefMut;
use std::time::Duration;

use miniquad::{
    BufferSource, BufferType, BufferUsage, PassAction, RenderPass, RenderingBackend, ShaderError,
    ShaderSource, TextureFormat, TextureParams,
};

use self::calls::Version;
use self::draw::DrawState;
use self::spares::Spares;
use self::timer::Timer;
use super::blending::Blending;
use super::device::{Api, Capabilities, DrawCall};
use super::table::{self, BufferId, PipelineId, ShaderId, Table, TextureId};
use crate::assets::material::{self, Code};
use crate::assets::{Sampler, TargetFormat};
use crate::batch::Variant;
use crate::math::PixelRect;
use crate::{Result, shader};

type Raw<'a> = &'a mut dyn RenderingBackend;

/// miniquad's names for our objects.
#[derive(Default)]
struct Objects {
    buffers: Table<table::Buffer, miniquad::BufferId>,
    /// A target has a pass.
    textures: Table<table::Texture, (miniquad::TextureId, Option<RenderPass>)>,
    pipelines: Table<table::Pipeline, (miniquad::Pipeline, ShaderId, Blending)>,
}

/// All that is kept of a context, beside miniquad's backend for it.
pub(super) struct GlState {
    version: Version,
    capabilities: Capabilities,
    objects: Objects,
    draws: DrawState,
    spares: Spares,
    timer: Option<Timer>,
    /// What is drawn to in place of the window.
    pub window: Option<RenderPass>,
}

impl GlState {
    /// For the current context. Fails if that is too old, on which miniquad's backend would panic.
    pub fn new() -> Result<Box<Self>> {
        let version = Version::current()?;
        let capabilities = Capabilities {
            max_texture_side: calls::max_texture_side(),
            has_float_targets: calls::has_float_targets(),
            is_window_bottom_up: true,
            keeps_window_image: false,
            has_vertex_textures: true,
        };
        let ((objects, spares, window), draws, timer) =
            (Default::default(), DrawState::new(version), Timer::new(version));
        Ok(Box::new(Self { version, capabilities, objects, draws, spares, timer, window }))
    }
}

/// Its two parts are owned or borrowed.
pub(super) struct Gl<R, S> {
    pub raw: R,
    pub state: S,
}

impl<'a, R: DerefMut<Target = dyn RenderingBackend + 'a>, S: DerefMut<Target = GlState>> Api
    for Gl<R, S>
{
    fn capabilities(&self) -> Capabilities {
        self.state.capabilities
    }

    fn new_stream_buffer(&mut self, bytes: usize) -> BufferId {
        let blank = BufferSource::empty::<u8>(bytes);
        self.state.objects.buffers.add(self.raw.new_buffer(
            BufferType::VertexBuffer,
            BufferUsage::Stream,
            blank,
        ))
    }

    fn write_buffer(&mut self, buffer: BufferId, bytes: &[u8]) {
        self.raw.buffer_update(self.state.objects.buffers[buffer], BufferSource::slice(bytes));
    }

    fn new_vertex_buffer(&mut self, bytes: &[u8]) -> BufferId {
        let contents = BufferSource::slice(bytes);
        self.state.objects.buffers.add(self.raw.new_buffer(
            BufferType::VertexBuffer,
            BufferUsage::Immutable,
            contents,
        ))
    }

    fn new_index_buffer(&mut self, indices: &[u16]) -> BufferId {
        let contents = BufferSource::slice(indices);
        self.state.objects.buffers.add(self.raw.new_buffer(
            BufferType::IndexBuffer,
            BufferUsage::Immutable,
            contents,
        ))
    }

    fn free_buffer(&mut self, buffer: BufferId) {
        self.state.draws.forget_bindings();
        self.raw.delete_buffer(self.state.objects.buffers.remove(buffer));
    }

    fn new_texture(&mut self, [width, height]: [u32; 2], sampler: Sampler) -> TextureId {
        let params = TextureParams { width, height, ..layout::texture_params(sampler) };
        let texture = self.state.spares.texture(&mut *self.raw, params);
        self.state.objects.textures.add((texture, None))
    }

    fn new_target(&mut self, [width, height]: [u32; 2], format: TargetFormat) -> TextureId {
        let is_float = format == TargetFormat::Rgba16Float;
        let format = if is_float { TextureFormat::RGBA16F } else { TextureFormat::RGBA8 };
        let pass = self
            .state
            .spares
            .pass(&mut *self.raw, TextureParams { width, height, format, ..Default::default() });
        self.state.objects.textures.add((self.raw.render_pass_texture(pass), Some(pass)))
    }

    fn set_sampler(&mut self, texture: TextureId, sampler: Sampler) {
        spares::set_sampler(
            &mut *self.raw,
            self.state.objects.textures[texture].0,
            layout::texture_params(sampler),
        );
    }

    fn write_texture(&mut self, texture: TextureId, region: PixelRect, bytes: &[u8]) {
        let (texture, width, height) =
            (self.state.objects.textures[texture].0, region.width() as i32, region.height() as i32);
        if cfg!(feature = "paths")
            && self.raw.texture_params(texture).format == TextureFormat::RGBA16F
        {
            return calls::write_floats(&mut *self.raw, texture, region, bytes);
        }
        self.raw.texture_update_part(texture, region.x0, region.y0, width, height, bytes);
    }

    fn make_mipmaps(&mut self, texture: TextureId) {
        self.raw.texture_generate_mipmaps(self.state.objects.textures[texture].0);
    }

    fn read_texture(&mut self, texture: TextureId, bytes: &mut [u8]) -> Result<()> {
        self.raw.texture_read_pixels(self.state.objects.textures[texture].0, bytes);
        calls::check_errors()
    }

    fn free_texture(&mut self, texture: TextureId) {
        match self.state.objects.textures.remove(texture) {
            (_, Some(pass)) => self.state.spares.free_pass(&mut *self.raw, pass),
            (texture, None) => self.state.spares.free_texture(&mut *self.raw, texture),
        }
    }

    fn new_program(&mut self, variant: Variant, code: Option<&Code>) -> Result<ShaderId, String> {
        let code = code.filter(|_| material::any_was_made());
        let [vertex, fragment] = &variant.glsl(self.state.version.glsl(), code);
        let made = self.raw.new_shader(
            ShaderSource::Glsl { vertex, fragment },
            layout::shader_meta(variant, code),
        );
        let shader = made.map_err(|error| {
            let log = match error {
                ShaderError::CompilationError { error_message: log, .. }
                | ShaderError::LinkError(log) => log,
                other => other.to_string(),
            };
            code.map(|code| shader::explain_glsl(code, &log)).unwrap_or(log)
        })?;
        Ok(self.state.draws.add_current_program(shader, variant, code))
    }

    fn new_pipeline(&mut self, shader: ShaderId, blending: Blending) -> Result<PipelineId, String> {
        let program = &self.state.draws.programs[shader];
        let (buffers, attributes) = layout::vertex_layout(program.variant);
        let pipeline = self.raw.new_pipeline(
            &buffers,
            &attributes,
            program.shader,
            layout::pipeline_params(blending),
        );
        Ok(self.state.objects.pipelines.add((pipeline, shader, blending)))
    }

    fn free_pipeline(&mut self, pipeline: PipelineId) {
        self.raw.delete_pipeline(self.state.objects.pipelines.remove(pipeline).0);
    }

    fn free_program(&mut self, shader: ShaderId) {
        self.raw.delete_shader(self.state.draws.programs.remove(shader).shader);
    }

    fn begin_pass(&mut self, target: Option<TextureId>, background: Option<[f32; 4]>) -> bool {
        let clear = |color: [f32; 4]| PassAction::Clear {
            color: Some(color.into()),
            depth: None,
            stencil: None,
        };
        let pass = target.map_or(self.state.window, |it| self.state.objects.textures[it].1);
        self.state.draws.begin_pass(&mut *self.raw);
        self.raw.begin_pass(pass, background.map_or(PassAction::Nothing, clear));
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
        self.raw.end_render_pass();
    }

    fn commit(&mut self) {
        self.raw.commit_frame();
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
