//! Takes one canvas from stream to draw calls, and owns all that it needs on the GPU.

use miniquad::{PassAction, RenderPass, RenderingBackend};
use smallvec::SmallVec;

use super::buffers::Buffers;
use super::encoder::{Draw, Encoder, View};
use super::gl::Version;
use super::programs::Programs;
use super::textures::Textures;
use crate::Result;
use crate::batch::{Batcher, Inspection, Pass, SLOTS, Settings, Source, Staging};
use crate::stream::{Resources, Stats, Stopwatch, Stream};

/// What a plan is drawn onto.
#[derive(Clone, Copy)]
pub(super) struct Surface {
    /// None for the window.
    pub pass: Option<RenderPass>,
    /// Whether to draw over what it holds, rather than the frame's background.
    pub keeps_pixels: bool,
}

pub(super) struct Stage {
    pub batcher: Batcher,
    staging: Staging,
    buffers: Buffers,
    pub programs: Programs,
    textures: Textures,
}

impl Stage {
    pub fn new(gpu: &mut dyn RenderingBackend, version: Version, max_texture_side: u32) -> Self {
        Self {
            batcher: Batcher::new(max_texture_side),
            staging: Staging::default(),
            buffers: Buffers::new(gpu),
            programs: Programs::new(version),
            textures: Textures::default(),
        }
    }

    /// Plans the sealed `stream`, and starts `stats` afresh.
    pub fn plan(&mut self, stream: &mut Stream, settings: Settings, stats: &mut Stats) {
        let clock = Stopwatch::start();
        stats.reset();
        self.buffers.bindings.limit = settings.binding_sets;
        self.batcher.run(stream, settings);
        self.batcher.describe(stream, stats);
        stats.batch_time = clock.elapsed();
    }

    /// Draws the last plan, and adds the cost to `stats`.
    pub fn draw(
        &mut self,
        gpu: &mut dyn RenderingBackend,
        stream: &Stream,
        surface: Surface,
        inspection: Inspection,
        stats: &mut Stats,
    ) -> Result<()> {
        let (clock, planning) = (Stopwatch::start(), stats.batch_time);
        stats.uploaded_bytes += self.textures.prepare(gpu, stream, self.batcher.plan());
        self.programs.prepare(gpu, &stream.materials, stats);
        let drawn = (0..self.batcher.plan().passes.len())
            .try_for_each(|pass| self.draw_pass(gpu, stream, pass, surface, inspection, stats));
        stats.saved_draw_calls = stats.commands.saturating_sub(stats.draw_calls);
        stats.submit_time = clock.elapsed().saturating_sub(stats.batch_time - planning);
        drawn
    }

    fn draw_pass(
        &mut self,
        gpu: &mut dyn RenderingBackend,
        stream: &Stream,
        pass: usize,
        surface: Surface,
        inspection: Inspection,
        stats: &mut Stats,
    ) -> Result<()> {
        let plan = self.batcher.plan();
        let Pass { pixels, background, ref batches } = plan.passes[pass];
        let [r, g, b, a] = background.to_rgba8().map(|channel| f32::from(channel) / 255.0);
        let clear =
            PassAction::Clear { color: Some((r * a, g * a, b * a, a)), depth: None, stencil: None };
        gpu.begin_pass(
            surface.pass,
            if surface.keeps_pixels { PassAction::Nothing } else { clear },
        );

        let mut encoder = Encoder::new(View { pixels, is_bottom_up: surface.pass.is_none() });
        let mut uploaded = None;
        let drawn =
            batches.clone().filter(|index| inspection.shows(*index)).try_for_each(|index| {
                let batch = &plan.batches[index];
                let instances = match uploaded {
                    Some((chunk, buffer)) if chunk == batch.chunk => buffer,
                    _ => {
                        let clock = Stopwatch::start();
                        let bytes = self.staging.fill(stream, plan, &plan.chunks[batch.chunk]);
                        stats.batch_time += clock.elapsed();
                        stats.uploaded_bytes += bytes.len();
                        uploaded
                            .insert((batch.chunk, self.buffers.upload(gpu, batch.chunk, bytes)))
                            .1
                    }
                };
                let textures = batch.textures.iter().map(|source| self.textures.get(*source));
                let extras =
                    batch.extras(stream).map(|id| Some(self.textures.get(Source::Texture(id?))));
                let draw = Draw {
                    batch,
                    instances,
                    textures: &textures.collect::<SmallVec<[_; SLOTS]>>(),
                    extras: &extras.collect::<SmallVec<[_; SLOTS]>>(),
                    materials: &stream.materials,
                    slabs: stream.slabs(batch.slabs),
                    tint: inspection.tint(index).map(|tint| tint.to_vec4()),
                };
                encoder.draw(gpu, &mut self.programs, &mut self.buffers, draw, stats)
            });
        gpu.end_render_pass();
        drawn
    }

    /// Frees what no texture owns any more. Call it after the frame's commit.
    pub fn sweep(&mut self, gpu: &mut dyn RenderingBackend) {
        self.programs.sweep(gpu);
        self.batcher.atlas.sweep();
        self.textures.sweep(gpu, &self.batcher.atlas);
    }

    pub fn resources(&self) -> Resources {
        let (textures, texture_bytes) = self.textures.usage();
        let (buffers, buffer_bytes) = self.buffers.usage();
        let (programs, pipelines) = self.programs.usage();
        let binding_sets = self.buffers.bindings.len();
        Resources {
            textures,
            texture_bytes,
            buffers,
            buffer_bytes,
            programs,
            pipelines,
            binding_sets,
        }
    }
}
