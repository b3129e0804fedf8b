//! A stand-in for Metal, on OpenGL.
//!
//! It takes the same calls, and notes any that break one of Metal's rules. It draws with the GLSL twin
//! of each MSL program, so it proves nothing about MSL.

mod objects;
#[cfg(test)]
mod tests;

use std::cell::{RefCell, RefMut};
use std::rc::Rc;

use glam::Vec4;
use miniquad::{GlContext, RenderingBackend};

use self::objects::{Buffer, Library, Pipeline, Texture, Trash};
use super::driver::{Command, Driver, PixelFormat, TextureUse};
use crate::assets::material::Code;
use crate::assets::{Image, Sampler, TargetFormat};
use crate::batch::Variant;
use crate::error::{Error, ErrorKind, Result};
use crate::gpu::bindings::{BindingSets, Set};
use crate::gpu::blending::Blending;
use crate::gpu::device::{Api, Buffers, DrawCall, Instances};
use crate::gpu::gl::{Gl, GlState};
use crate::math::PixelRect;
use crate::shader::Rows;
use crate::stream::Features;

/// A handle to one simulated device and its window. Its GL context must be current for each call.
#[derive(Clone)]
pub(crate) struct Simulator(Rc<RefCell<State>>);

struct State {
    gl: Box<dyn Api>,
    bindings: BindingSets,
    trash: Trash,
    /// The first rule that was broken.
    fault: Option<String>,
    window_size: [u32; 2],
    window: Option<Rc<Texture>>,
    is_window_cleared: bool,
    pass: Option<Rc<Texture>>,
    /// The number of the command buffer being encoded, and of the last that has run.
    encoding: u64,
    finished: u64,
}

impl State {
    /// Records `rule` as broken unless it `holds`, and returns `holds`.
    fn require(&mut self, holds: bool, rule: &str) -> bool {
        if !holds {
            self.fault.get_or_insert_with(|| rule.to_owned());
        }
        holds
    }

    fn require_idle(&mut self, last_use: u64) {
        self.require(last_use != self.encoding, "what the frame has drawn from cannot change");
        self.require(last_use <= self.finished, "what the GPU may be reading cannot change");
    }
}

impl Simulator {
    /// A simulator on the current OpenGL context.
    pub fn new(window_size: [u32; 2]) -> Result<Self> {
        let state = GlState::new()?;
        let gl =
            Box::new(Gl { raw: Box::new(GlContext::new()) as Box<dyn RenderingBackend>, state });
        let (mut bindings, trash, fault, window, pass): (BindingSets, _, _, _, _) =
            Default::default();
        bindings.limit = 4096;
        let state = State {
            gl,
            bindings,
            trash,
            fault,
            window_size,
            window,
            is_window_cleared: false,
            pass,
            encoding: 1,
            finished: 0,
        };
        Ok(Self(Rc::new(RefCell::new(state))))
    }

    pub fn set_window_size(&self, size: [u32; 2]) {
        self.state().window_size = size;
    }

    /// Calls `work`, and fails if that breaks a rule.
    pub fn watch<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let outcome = work();
        let Some(fault) = self.state().fault.take() else { return outcome };
        Err(Error::new(ErrorKind::Graphics, format!("the renderer broke a rule of Metal: {fault}")))
    }

    /// What the window shows.
    pub fn image(&self) -> Result<Image> {
        let state = &mut *self.state();
        let &Texture { id, size: [width, height], .. } =
            state.window.as_deref().ok_or_else(crate::gpu::no_image)?;
        let mut bytes = vec![0; width as usize * height as usize * 4];
        state.gl.read_texture(id, &mut bytes)?;
        Image::from_rgba(width, height, bytes).map(Image::straightened)
    }

    fn state(&self) -> RefMut<'_, State> {
        self.0.borrow_mut()
    }
}

impl Driver for Simulator {
    type Buffer = Buffer;
    type Texture = Rc<Texture>;
    type Library = Library;
    type Pipeline = Pipeline;

    fn new_buffer(&mut self, bytes: usize) -> Buffer {
        self.state().require(bytes > 0, "a buffer is not empty");
        Buffer::new(bytes, &self.state().trash)
    }

    fn write_buffer(&mut self, buffer: &Buffer, offset: usize, bytes: &[u8]) {
        let mut state = self.state();
        state.require_idle(buffer.last_use.get());
        if state.require(offset + bytes.len() <= buffer.length, "a write lies inside its buffer") {
            buffer.write(offset, bytes);
        }
    }

    fn new_texture(
        &mut self,
        size: [u32; 2],
        format: PixelFormat,
        usage: TextureUse,
    ) -> Rc<Texture> {
        let mut state = self.state();
        let sampler = Sampler { mipmaps: usage == TextureUse::Mipmapped, ..Sampler::default() };
        let id = match (usage, format) {
            (TextureUse::Target, PixelFormat::Rgba16Float) => {
                state.gl.new_target(size, TargetFormat::Rgba16Float)
            }
            (TextureUse::Target, _) => state.gl.new_target(size, TargetFormat::Rgba8),
            _ => state.gl.new_texture(size, sampler),
        };
        Rc::new(Texture {
            id,
            size,
            format,
            usage,
            sampler: sampler.into(),
            last_use: 0.into(),
            trash: state.trash.clone(),
        })
    }

    fn write_texture(&mut self, texture: &Rc<Texture>, region: PixelRect, bytes: &[u8]) {
        let mut state = self.state();
        state.require_idle(texture.last_use.get());
        state.require(texture.usage != TextureUse::Target, "the CPU cannot write to a target");
        state.gl.write_texture(texture.id, region, bytes);
    }

    fn make_mipmaps(&mut self, texture: &Rc<Texture>) {
        let state = &mut *self.state();
        state.require(
            texture.usage == TextureUse::Mipmapped && texture.size != [1; 2],
            "mipmaps need levels",
        );
        state.require(state.pass.is_none(), "only one encoder is open");
        texture.last_use.set(state.encoding);
        state.gl.make_mipmaps(texture.id);
    }

    fn read_texture(&mut self, texture: &Rc<Texture>, _: [u32; 2], bytes: &mut [u8]) {
        let state = &mut *self.state();
        state.require(state.pass.is_none(), "only one encoder is open");
        if state.require(texture.format == PixelFormat::Rgba8, "only RGBA8 is read back") {
            let is_read = state.gl.read_texture(texture.id, bytes).is_ok();
            state.require(is_read, "OpenGL takes every call");
        }
        (state.finished, state.encoding) = (state.encoding, state.encoding + 1);
    }

    fn compile(&mut self, variant: Variant, code: Option<&Code>) -> Result<Library, String> {
        let mut state = self.state();
        let (id, rows) = (state.gl.new_program(variant, code)?, Rows::of(variant, code).count);
        Ok(Library { id, variant, rows, trash: state.trash.clone() })
    }

    fn new_pipeline(
        &mut self,
        library: &Library,
        format: PixelFormat,
        blending: Blending,
    ) -> Result<Pipeline, String> {
        let (id, trash) =
            (self.state().gl.new_pipeline(library.id, blending)?, library.trash.clone());
        Ok(Pipeline { id, variant: library.variant, rows: library.rows, format, trash })
    }

    fn window(&mut self) -> Option<(Rc<Texture>, [u32; 2])> {
        let size = self.state().window_size;
        let kept = self.state().window.take().filter(|it| it.size == size);
        let window =
            kept.unwrap_or_else(|| self.new_texture(size, PixelFormat::Bgra8, TextureUse::Target));
        Some((self.state().window.insert(window).clone(), size))
    }

    fn begin_pass(&mut self, target: &Rc<Texture>, background: Option<[f32; 4]>) {
        let (state, is_window) = (&mut *self.state(), target.format == PixelFormat::Bgra8);
        state.require(state.pass.is_none(), "only one encoder is open");
        if !state.require(target.usage == TextureUse::Target, "only a target is drawn to") {
            return;
        }
        state.is_window_cleared |= is_window && background.is_some();
        state.require(!is_window || state.is_window_cleared, "the window does not keep its pixels");
        state.pass = Some(target.clone());
        state.gl.begin_pass(Some(target.id), background);
    }

    fn set_scissor(&mut self, rect: PixelRect) {
        let state = &mut *self.state();
        let [width, height] =
            state.pass.as_ref().map_or([0; 2], |it| it.size.map(|side| side as i32));
        state.require(
            rect.x0.min(rect.y0) >= 0 && rect.x1 <= width && rect.y1 <= height,
            "the scissor lies inside the surface",
        );
        state.gl.set_scissor(rect);
    }

    fn draw(
        &mut self,
        Command {
            pipeline,
            uniforms,
            buffers,
            textures,
            indices,
            index_count,
            instance_count: count,
        }: Command<Self>,
    ) {
        let state = &mut *self.state();
        let target = state.pass.clone();
        let is_own =
            |texture: &Rc<Texture>| target.as_ref().is_some_and(|it| Rc::ptr_eq(it, texture));
        let is_valid = state.require(
            target.as_ref().is_some_and(|it| it.format == pipeline.format),
            "a pipeline has the format of its pass",
        ) & state
            .require(uniforms.len() <= 4096, "a draw has at most 4 KiB of uniforms")
            & state.require(
                uniforms.len() == 16 * (pipeline.rows + 1),
                "a draw has the uniforms that its program reads",
            )
            & state.require(
                !textures.iter().any(|it| is_own(it.0)),
                "a pass cannot read its own target",
            );
        if !is_valid {
            return;
        }
        let rows: Vec<Vec4> = uniforms.chunks(16).map(bytemuck::pod_read_unaligned).collect();
        let [start, stride, length, _] =
            bytemuck::cast::<_, [u32; 4]>(rows[pipeline.rows]).map(|bytes| bytes as usize);
        let is_mesh = pipeline.variant.has(Features::MESH);
        state.require(
            is_mesh || start + stride * count <= buffers[0].length,
            "instances lie inside their buffer",
        );
        // What breaks a rule of Metal may well crash OpenGL.
        if state.fault.is_some() {
            return;
        }

        let gl = &mut *state.gl;
        let mut set = Set::new();
        for (texture, sampler) in textures {
            if texture.sampler.replace(*sampler) != *sampler {
                gl.set_sampler(texture.id, *sampler);
            }
            texture.last_use.set(state.encoding);
            set.push(texture.id);
        }
        set.extend(pipeline.variant.has(Features::BULK).then(|| buffers[1].as_table(gl)));
        buffers.iter().chain([&indices]).for_each(|buffer| buffer.last_use.set(state.encoding));
        let call = DrawCall {
            pipeline: pipeline.id,
            buffers: Buffers {
                vertices: is_mesh.then(|| [0, 1].map(|it| buffers[it].as_vertices(gl))),
                indices: indices.as_indices(gl),
                instances: buffers[2 * usize::from(is_mesh)].as_vertices(gl),
                table: None,
            },
            instances: Instances { start, stride, length, count },
            index_count,
            textures: (&set, state.bindings.id(&set)),
            uniforms: &rows[..pipeline.rows],
            has_new_uniforms: true,
        };
        gl.draw(&call).expect("OpenGL links as it compiles");
    }

    fn end_pass(&mut self) {
        let state = &mut *self.state();
        state.pass.take().inspect(|_| state.gl.end_pass());
    }

    fn commit(&mut self) {
        let state = &mut *self.state();
        state.require(state.pass.is_none(), "a pass ends before the commit");
        (state.is_window_cleared, state.encoding) = (false, state.encoding + 1);
        state.gl.commit();
        state.trash.empty(&mut *state.gl);
    }

    fn wait(&mut self) {
        let state = &mut *self.state();
        state.finished = state.encoding - 1;
    }
}
