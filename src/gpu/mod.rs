//! Carries out a plan on the GPU.

mod backend;
mod bindings;
mod blending;
mod buffers;
mod coverage;
mod device;
mod draw;
mod encoder;
mod framebuffer;
mod gl;
mod guest;
mod meshes;
#[cfg(any(target_os = "macos", feature = "metal-simulator"))]
mod metal;
mod programs;
mod retained;
mod stage;
mod table;
mod targets;
mod texture;
mod textures;
mod uniforms;

use std::sync::Arc;

use miniquad::{GlContext, RenderingBackend};

pub use backend::Backend;
use device::Api;
use framebuffer::Framebuffer;
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use gl::calls::is_llvmpipe;
use gl::{Gl, GlState};
pub(crate) use guest::Guest;
#[cfg(target_os = "macos")]
pub(crate) use metal::apple::MetalLayer;
#[cfg(feature = "metal-simulator")]
pub(crate) use metal::simulator::Simulator;
use stage::{Stage, Surface};

use crate::assets::material::Shader;
use crate::assets::{Image, TargetFormat};
use crate::batch::{Batcher, Inspection, Settings};
use crate::error::{Error, ErrorKind, Result};
use crate::report::Stats;
use crate::stream::Stream;

/// Where a frame goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Output {
    Window,
    /// A texture that can be read back.
    Offscreen,
}

/// Draws frames on one context, which must be current for every call. Destroying the context
/// frees all that the renderer made.
///
/// A frame is [`plan`](Self::plan), [`draw`](Self::draw), perhaps
/// [`draw_overlay`](Self::draw_overlay), and [`commit`](Self::commit). One plan can be drawn in
/// any number of frames, until its stream is released.
pub(crate) struct Renderer {
    api: Box<dyn Api>,
    scene: Stage,
    /// The overlay shares nothing with the scene, so it shows in none of the scene's statistics.
    overlay: Option<(Stage, Stats)>,
    offscreen: Option<Framebuffer>,
}

impl Renderer {
    /// A renderer for the current OpenGL context.
    pub fn on_gl() -> Result<Self> {
        let state = GlState::new()?;
        let raw: Box<dyn RenderingBackend> = Box::new(GlContext::new());
        Ok(Self::new(Box::new(Gl { raw, state })))
    }

    /// An OpenGL renderer for a window, whose frames must not stall on shader compilation.
    pub fn in_window() -> Result<Self> {
        let mut renderer = Self::on_gl()?;
        renderer.scene.programs.may_substitute = true;
        Ok(renderer)
    }

    /// A Metal renderer on the system's GPU. Without a `window` it draws only [`Output::Offscreen`].
    #[cfg(target_os = "macos")]
    pub fn on_metal(window: Option<MetalLayer>) -> Result<Self> {
        Ok(Self::new(Box::new(metal::Metal::new(metal::apple::Apple::new(window)?))))
    }

    #[cfg(feature = "metal-simulator")]
    pub fn on_simulator(simulator: &Simulator) -> Result<Self> {
        simulator.watch(|| Ok(Self::new(Box::new(metal::Metal::new(simulator.clone())))))
    }

    fn new(mut api: Box<dyn Api>) -> Self {
        Self { scene: Stage::new(&mut *api), api, overlay: None, offscreen: None }
    }

    /// The longest side of a texture, and so of [`Output::Offscreen`].
    pub fn max_texture_side(&self) -> u32 {
        self.api.capabilities().max_texture_side
    }

    /// The scene's plan and atlas.
    pub fn batcher(&self) -> &Batcher {
        &self.scene.batcher
    }

    /// Batches the sealed `stream`, and starts `stats` afresh.
    pub fn plan(&mut self, stream: &mut Stream, settings: Settings, stats: &mut Stats) {
        self.scene.plan(stream, settings, stats);
    }

    /// Begins to compile the built-in programs and those of `shaders`.
    pub fn warm_up(&mut self, shaders: &[Arc<Shader>]) {
        self.scene.programs.warm_up(shaders);
    }

    /// Compiles `shader` at once, and fails if the driver rejects it.
    #[cfg(all(feature = "live-reload", not(target_arch = "wasm32")))]
    pub fn check(&mut self, shader: &Arc<Shader>) -> Result<()> {
        self.scene.programs.check(&mut *self.api, shader)
    }

    /// Compiles one frame's share of the queued programs, or `all` of them, and returns the warm-up's
    /// progress from 0 to 1. It fails only if a built-in program does not compile.
    pub fn compile(&mut self, all: bool) -> Result<f32> {
        let (gpu, programs) = (&mut *self.api, &mut self.scene.programs);
        if all { programs.compile_all(gpu) } else { programs.compile_some(gpu) }?;
        Ok(programs.progress())
    }

    /// Draws the plan of `stream`, and adds the cost to `stats`.
    pub fn draw(
        &mut self,
        stream: &Stream,
        output: Output,
        inspection: Inspection,
        stats: &mut Stats,
    ) -> Result<()> {
        let surface = self.surface(output, stream.pixels(), false);
        let gpu = &mut *self.api;
        gpu.set_timing(true);
        let drawn = self.scene.draw(gpu, stream, surface, inspection, stats);
        gpu.set_timing(false);
        drawn
    }

    /// Batches the sealed `stream`, draws it over the scene and releases it.
    pub fn draw_overlay(&mut self, stream: &mut Stream, output: Output) -> Result<()> {
        let surface = self.surface(output, stream.pixels(), true);
        let gpu = &mut *self.api;
        let (stage, stats) =
            self.overlay.get_or_insert_with(|| (Stage::new(gpu), Stats::default()));
        stage.plan(stream, Settings::default(), stats);
        let drawn = stage.draw(gpu, stream, surface, Inspection::default(), stats);
        stream.release();
        drawn
    }

    /// Ends the frame, frees what neither the program nor a stream holds, and completes `stats`.
    pub fn commit(&mut self, stats: &mut Stats) {
        let gpu = &mut *self.api;
        gpu.commit();
        self.scene.sweep(gpu);
        if let Some((overlay, _)) = &mut self.overlay {
            overlay.sweep(gpu);
        }
        self.scene.describe(stats);
        stats.gpu_time = self.api.gpu_time(false);
    }

    /// Returns once the GPU has drawn all frames so far, with the last one's time in `stats`.
    pub fn wait(&mut self, stats: &mut Stats) {
        stats.gpu_time = self.api.gpu_time(true);
    }

    /// The last frame that went to [`Output::Offscreen`].
    pub fn read_back(&mut self) -> Result<Image> {
        self.offscreen.ok_or_else(no_image)?.read(&mut *self.api)
    }

    /// Copies the last frame that went to [`Output::Offscreen`], if any, to the window.
    pub fn present(&mut self) -> Result<()> {
        self.offscreen.map_or(Ok(()), |it| self.scene.present(&mut *self.api, it.texture))
    }

    fn surface(&mut self, output: Output, pixels: [u32; 2], keeps_pixels: bool) -> Surface {
        let gpu = &mut *self.api;
        gpu.set_window_size(pixels);
        if let Some(outgrown) = self.offscreen.take_if(|it| it.texture.size != pixels) {
            gpu.free_texture(outgrown.texture.id);
        }
        if output == Output::Window {
            return Surface {
                target: None,
                keeps_pixels,
                is_bottom_up: gpu.capabilities().is_window_bottom_up,
            };
        }
        let framebuffer = self
            .offscreen
            .get_or_insert_with(|| Framebuffer::new(gpu, pixels, TargetFormat::Rgba8));
        Surface { target: Some(framebuffer.texture.id), keeps_pixels, is_bottom_up: false }
    }
}

fn no_image() -> Error {
    Error::new(ErrorKind::InvalidInput, "there is no image yet: draw a frame with `step` first")
}
