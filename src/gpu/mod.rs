//! Carries out a plan through miniquad.

mod buffers;
mod encoder;
mod gl;
mod offscreen;
mod programs;
mod shader;
mod textures;

use foldhash::HashSet;
use miniquad::{PassAction, RenderPass, RenderingBackend};
use smallvec::SmallVec;

use buffers::Buffers;
use encoder::{Draw, Encoder, View};
use offscreen::Offscreen;
use programs::Programs;
use textures::{GpuTexture, Textures};

use crate::assets::Image;
use crate::batch::{Batcher, Pass, SLOTS, Settings, Source, Staging};
use crate::stream::{Problem, Stats, Stopwatch, Stream};
use crate::{Error, ErrorKind, Result};

/// Where a frame goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Output {
    Window,
    /// A texture that can be read back.
    Offscreen,
}

/// Fails if the current context is too old. miniquad's backend would panic on such a one.
pub(crate) fn check_context() -> Result<()> {
    gl::Version::current().map(drop)
}

/// Draws frames on one context, which must be current for every call. Destroying the context
/// frees all that the renderer made.
pub(crate) struct Renderer {
    gpu: Box<dyn RenderingBackend>,
    max_texture_side: u32,
    batcher: Batcher,
    staging: Staging,
    buffers: Buffers,
    programs: Programs,
    textures: Textures,
    /// The GPU's copy of each of the frame's textures that a batch samples directly.
    resolved: Vec<Option<GpuTexture>>,
    offscreen: Option<Offscreen>,
    logged: HashSet<Problem>,
}

impl Renderer {
    pub fn new(mut gpu: Box<dyn RenderingBackend>) -> Result<Self> {
        let max_texture_side = gl::max_texture_side();
        Ok(Self {
            programs: Programs::new(gl::Version::current()?),
            buffers: Buffers::new(&mut *gpu),
            gpu,
            max_texture_side,
            batcher: Batcher::new(max_texture_side),
            staging: Staging::default(),
            textures: Textures::default(),
            resolved: Vec::new(),
            offscreen: None,
            logged: HashSet::default(),
        })
    }

    pub fn max_texture_side(&self) -> u32 {
        self.max_texture_side
    }

    /// Batches and draws the sealed `stream`, and replaces `stats` with what that cost.
    pub fn render(
        &mut self,
        stream: &mut Stream,
        settings: Settings,
        output: Output,
        stats: &mut Stats,
    ) -> Result<()> {
        stats.reset();
        let surface = self.surface(output, stream.pixels)?;
        let clock = Stopwatch::start();
        self.batcher.run(stream, settings);
        stats.batch_time = clock.elapsed();

        self.upload_textures(stream);
        let drawn = (0..self.batcher.plan().passes.len())
            .try_for_each(|pass| self.draw_pass(stream, pass, surface, stats));
        self.gpu.commit_frame();
        stream.textures.clear();
        self.textures.end_frame(&mut *self.gpu);

        stats.submit_time = clock.elapsed().saturating_sub(stats.batch_time);
        self.report(stream, stats);
        drawn
    }

    /// The last frame that went to [`Output::Offscreen`].
    pub fn read_back(&mut self) -> Result<Image> {
        let none = || Error::new(ErrorKind::InvalidInput, "no frame has been drawn yet");
        let image = self.offscreen.as_ref().ok_or_else(none)?.read(&mut *self.gpu);
        gl::check_errors().and(image)
    }

    /// Returns once the GPU has drawn all frames so far.
    pub fn wait(&mut self) {
        gl::finish();
    }

    /// The pass that draws to `output`; none for the window.
    fn surface(&mut self, output: Output, pixels: [u32; 2]) -> Result<Option<RenderPass>> {
        if output == Output::Window {
            return Ok(None);
        }
        let ([width, height], most) = (pixels, self.max_texture_side.min(Image::MAX_SIDE));
        if width.max(height) > most {
            let message =
                format!("{width}x{height} pixels is past this GPU's limit of {most} a side");
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        if let Some(old) = self.offscreen.take_if(|old| old.texture.size != pixels) {
            self.gpu.delete_render_pass(old.pass);
        }
        Ok(Some(self.offscreen.get_or_insert_with(|| Offscreen::new(&mut *self.gpu, pixels)).pass))
    }

    /// Brings every texture that the plan samples up to date, before any pass begins.
    fn upload_textures(&mut self, stream: &Stream) {
        self.resolved.clear();
        self.resolved.resize(stream.textures.len(), None);
        for source in self.batcher.plan().batches.iter().flat_map(|batch| &batch.textures) {
            let Source::Texture(id) = *source;
            self.resolved[id.0 as usize]
                .get_or_insert_with(|| self.textures.get(&mut *self.gpu, &stream.textures[id]));
        }
    }

    fn draw_pass(
        &mut self,
        stream: &Stream,
        pass: usize,
        surface: Option<RenderPass>,
        stats: &mut Stats,
    ) -> Result<()> {
        let (gpu, plan) = (&mut *self.gpu, self.batcher.plan());
        let Pass { pixels, background, ref batches } = plan.passes[pass];
        let [r, g, b, a] = background.to_rgba8().map(|channel| f32::from(channel) / 255.0);
        let color = Some((r * a, g * a, b * a, a));
        gpu.begin_pass(surface, PassAction::Clear { color, depth: None, stencil: None });

        let mut encoder = Encoder::new(View { pixels, is_bottom_up: surface.is_none() });
        let mut uploaded = None;
        let drawn = plan.batches[batches.clone()].iter().try_for_each(|batch| {
            let instances = match uploaded {
                Some((chunk, buffer)) if chunk == batch.chunk => buffer,
                _ => {
                    let clock = Stopwatch::start();
                    let bytes = self.staging.fill(stream, plan, &plan.chunks[batch.chunk]);
                    stats.batch_time += clock.elapsed();
                    stats.uploaded_bytes += bytes.len();
                    uploaded.insert((batch.chunk, self.buffers.upload(gpu, batch.chunk, bytes))).1
                }
            };
            let resolve = |Source::Texture(id): &Source| self.resolved[id.0 as usize];
            let textures: SmallVec<[_; SLOTS]> =
                batch.textures.iter().filter_map(resolve).collect();
            let draw =
                Draw { batch, instances, textures: &textures, slabs: stream.slabs(batch.slabs) };
            stats.breaks.add(batch.reasons);
            encoder.draw(gpu, &mut self.programs, &self.buffers, draw, stats)
        });
        gpu.end_render_pass();
        drawn
    }

    fn report(&mut self, stream: &Stream, stats: &mut Stats) {
        let tally = &stream.tally;
        (stats.commands, stats.culled, stats.skipped) =
            (tally.commands, tally.culled, tally.skipped);
        stats.record_time = stream.record_time;
        stats.uploaded_bytes += std::mem::take(&mut self.textures.uploaded);
        stats.problems.extend(&tally.problems);
        for problem in &tally.problems {
            if self.logged.insert(*problem) {
                eprintln!("quadrille: {problem}");
            }
        }
    }
}
