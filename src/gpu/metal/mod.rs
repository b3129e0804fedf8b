//! The Metal implementation of `Api`.
//!
//! It does not draw through miniquad's backend, which needs miniquad's window, frees nothing, reads nothing
//! back, gives pipelines attachments that no pass has, and announces the wrong range of its uniforms.
//!
//! The vertex function reads its record by hand, from a place that follows the uniforms. It has no
//! textures, so a sheet's table is a buffer.

#[cfg(target_os = "macos")]
pub(super) mod apple;
mod driver;
#[cfg(feature = "metal-simulator")]
pub(super) mod simulator;

use std::time::Duration;

use glam::Vec4;
use smallvec::SmallVec;

use self::driver::{Command, Driver, PixelFormat, TextureUse};
use super::bindings::MAX_IMAGES;
use super::blending::Blending;
use super::device::{Api, Buffers, Capabilities, Compiler, DrawCall, Instances};
use super::table::{self, BufferId, PipelineId, ShaderId, Table, TextureId};
use crate::assets::material::Code;
use crate::assets::{Sampler, TargetFormat};
use crate::batch::Variant;
use crate::error::Result;
use crate::math::PixelRect;

struct Texture<D: Driver> {
    raw: D::Texture,
    size: [u32; 2],
    format: PixelFormat,
    sampler: Sampler,
}

struct Pipeline<D: Driver> {
    shader: ShaderId,
    blending: Blending,
    /// The Metal pipeline for each [`PixelFormat`] that has been drawn to.
    by_format: [Option<D::Pipeline>; 3],
}

pub(super) struct Metal<D: Driver> {
    buffers: Table<table::Buffer, D::Buffer>,
    textures: Table<table::Texture, Texture<D>>,
    libraries: Table<table::Shader, D::Library>,
    pipelines: Table<table::Pipeline, Pipeline<D>>,
    /// The size and the format of what is being drawn to.
    surface: ([u32; 2], PixelFormat),
    scratch: Vec<Vec4>,
    driver: D,
}

impl<D: Driver> Metal<D> {
    pub fn new(driver: D) -> Self {
        let (buffers, textures, libraries, pipelines, scratch) = Default::default();
        Self {
            buffers,
            textures,
            libraries,
            pipelines,
            surface: ([0; 2], PixelFormat::Bgra8),
            scratch,
            driver,
        }
    }

    fn add_texture(
        &mut self,
        size: [u32; 2],
        format: PixelFormat,
        usage: TextureUse,
        sampler: Sampler,
    ) -> TextureId {
        self.textures.add(Texture {
            raw: self.driver.new_texture(size, format, usage),
            size,
            format,
            sampler,
        })
    }
}

impl<D: Driver> Api for Metal<D> {
    fn capabilities(&self) -> Capabilities {
        Capabilities {
            max_texture_side: 16_384,
            has_float_targets: true,
            is_window_bottom_up: false,
            has_vertex_textures: false,
            compiler: Compiler::Plain,
        }
    }

    fn new_stream_buffer(&mut self, bytes: usize) -> BufferId {
        self.buffers.add(self.driver.new_buffer(bytes.max(4)))
    }

    // The GPU draws a frame while the next is recorded, and is waited for only at that one's first write.
    fn write_buffer(&mut self, buffer: BufferId, offset: usize, bytes: &[u8]) {
        self.driver.wait();
        self.driver.write_buffer(&self.buffers[buffer], offset, bytes);
    }

    fn new_vertex_buffer(&mut self, first: &[u8], bytes: usize) -> BufferId {
        let buffer = self.new_stream_buffer(bytes);
        self.driver.write_buffer(&self.buffers[buffer], 0, first);
        buffer
    }

    fn new_index_buffer(&mut self, indices: &[u32]) -> BufferId {
        self.new_vertex_buffer(bytemuck::cast_slice(indices), size_of_val(indices))
    }

    fn free_buffer(&mut self, buffer: BufferId) {
        self.buffers.remove(buffer);
    }

    fn new_texture(&mut self, size: [u32; 2], sampler: Sampler) -> TextureId {
        let usage = if sampler.mipmaps { TextureUse::Mipmapped } else { TextureUse::Plain };
        self.add_texture(size, PixelFormat::Rgba8, usage, sampler)
    }

    fn new_target(&mut self, size: [u32; 2], format: TargetFormat) -> TextureId {
        let format = match format {
            TargetFormat::Rgba8 => PixelFormat::Rgba8,
            TargetFormat::Rgba16Float => PixelFormat::Rgba16Float,
        };
        self.add_texture(size, format, TextureUse::Target, Sampler::default())
    }

    fn set_sampler(&mut self, texture: TextureId, sampler: Sampler) {
        self.textures[texture].sampler = sampler;
    }

    fn write_texture(&mut self, texture: TextureId, region: PixelRect, bytes: &[u8]) {
        self.driver.wait();
        self.driver.write_texture(&self.textures[texture].raw, region, bytes);
    }

    fn make_mipmaps(&mut self, texture: TextureId) {
        // A single texel has no further levels, and Metal refuses to make none.
        if self.textures[texture].size != [1; 2] {
            self.driver.make_mipmaps(&self.textures[texture].raw);
        }
    }

    fn read_texture(&mut self, texture: TextureId, bytes: &mut [u8]) -> Result<()> {
        let Texture { raw, size, .. } = &self.textures[texture];
        self.driver.read_texture(raw, *size, bytes);
        Ok(())
    }

    fn free_texture(&mut self, texture: TextureId) {
        self.textures.remove(texture);
    }

    fn new_program(&mut self, variant: Variant, code: Option<&Code>) -> Result<ShaderId, String> {
        if code.is_some_and(|code| code.samples_in_vertex) {
            return Err("on Metal a `vertex` function cannot read a texture: use `Backend::OpenGl` for that".into());
        }
        Ok(self.libraries.add(self.driver.compile(variant, code)?))
    }

    fn new_pipeline(&mut self, shader: ShaderId, blending: Blending) -> Result<PipelineId, String> {
        let for_window =
            self.driver.new_pipeline(&self.libraries[shader], PixelFormat::Bgra8, blending)?;
        Ok(self.pipelines.add(Pipeline {
            shader,
            blending,
            by_format: [Some(for_window), None, None],
        }))
    }

    fn free_pipeline(&mut self, pipeline: PipelineId) {
        self.pipelines.remove(pipeline);
    }

    fn free_program(&mut self, shader: ShaderId) {
        self.libraries.remove(shader);
    }

    fn begin_pass(&mut self, target: Option<TextureId>, background: Option<[f32; 4]>) -> bool {
        if let Some(Texture { raw, size, format, .. }) = target.map(|id| &self.textures[id]) {
            self.surface = (*size, *format);
            self.driver.begin_pass(raw, background);
        } else {
            let Some((window, size)) = self.driver.window() else { return false };
            self.surface = (size, PixelFormat::Bgra8);
            self.driver.begin_pass(&window, background);
        }
        true
    }

    // While the window is resized, its image can be smaller than the frame.
    fn set_scissor(&mut self, rect: PixelRect) {
        let inside = rect.intersect(PixelRect::of_size(self.surface.0));
        self.driver.set_scissor(if inside.is_empty() { PixelRect::default() } else { inside });
    }

    fn draw(&mut self, call: &DrawCall) -> Result<(), String> {
        let (Pipeline { shader, blending, by_format }, format) =
            (&mut self.pipelines[call.pipeline], self.surface.1);
        let pipeline = match &mut by_format[format as usize] {
            Some(known) => known,
            none => none.insert(self.driver.new_pipeline(
                &self.libraries[*shader],
                format,
                *blending,
            )?),
        };
        let (
            Buffers { vertices, indices, instances, table },
            Instances { start, stride, length, count },
        ) = (call.buffers, call.instances);
        let buffers = vertices.into_iter().flatten().chain([instances]).chain(table);
        let textures = call.textures.0[..call.textures.0.len() - table.iter().len()]
            .iter()
            .map(|id| &self.textures[*id]);
        self.scratch.clear();
        self.scratch.extend(call.uniforms);
        self.scratch.push(bytemuck::cast([start, stride, length, 0].map(|bytes| bytes as u32)));
        self.driver.draw(Command {
            pipeline,
            uniforms: bytemuck::cast_slice(&self.scratch),
            buffers: &buffers.map(|id| &self.buffers[id]).collect::<SmallVec<[_; 3]>>(),
            textures: &textures
                .map(|it| (&it.raw, it.sampler))
                .collect::<SmallVec<[_; MAX_IMAGES]>>(),
            indices: &self.buffers[indices],
            index_count: call.index_count,
            instance_count: count,
        });
        Ok(())
    }

    fn end_pass(&mut self) {
        self.driver.end_pass();
    }

    fn commit(&mut self) {
        self.driver.commit();
    }

    fn gpu_time(&mut self, wait: bool) -> Option<Duration> {
        wait.then(|| self.driver.wait()).and(None)
    }
}
