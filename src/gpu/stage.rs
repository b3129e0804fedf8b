//! Takes one canvas from stream to draw calls, and owns all that it needs on the GPU.

use std::ops::Range;
use std::panic::Location;

use bytemuck::Zeroable;
use foldhash::HashSet;
use smallvec::{SmallVec, smallvec};

use super::bindings::BindingSets;
use super::buffers::BufferPool;
use super::coverage::{CoveragePages, Tools};
use super::device::{Buffers, Device};
use super::draw::Draw;
use super::encoder::{Encoder, PassView};
use super::meshes::Meshes;
use super::programs::Programs;
use super::retained::Retained;
use super::table::{BufferId, TextureId};
use super::texture::GpuTexture;
use super::textures::Textures;
use crate::assets::{Sampler, TargetFormat};
use crate::batch::{Batch, Batcher, Inspection, PlannedPass, SLOTS, Settings, Source};
use crate::error::Result;
use crate::math::{Color, PixelRect};
use crate::memory::ShrinkTimer;
use crate::platform::Stopwatch;
use crate::report::{Problem, ProblemKind, Resources, Stats};
use crate::stream::{
    Destination, Features, FrameMaterials, Geometry, ParticleDraw, PassId, Quad, State, Stream,
};

/// What a plan is drawn onto.
#[derive(Clone, Copy)]
pub(super) struct Surface {
    /// The texture to draw to; none for the window.
    pub target: Option<TextureId>,
    /// Whether to draw over the surface's contents, rather than the frame's background.
    pub keeps_pixels: bool,
    pub is_bottom_up: bool,
}

fn premultiplied(color: Color) -> [f32; 4] {
    let [r, g, b, a] = color.to_rgba8().map(|channel| f32::from(channel) / 255.0);
    [r * a, g * a, b * a, a]
}

pub(super) struct Stage {
    pub batcher: Batcher,
    /// Two triangles over corners that go round the edge.
    quad_indices: BufferId,
    blank: GpuTexture,
    bindings: BindingSets,
    chunks: BufferPool,
    bulk_chunks: BufferPool,
    retained: Retained,
    pages: CoveragePages,
    meshes: Meshes,
    pub programs: Programs,
    textures: Textures,
    /// The chunk in the last buffer that this frame filled.
    uploaded: Option<(usize, BufferId)>,
    /// The plan has been drawn, so its targets already hold what it draws to them.
    is_repeat: bool,
    shrink: ShrinkTimer<6>,
    /// The buffers are far larger than recent frames needed.
    has_excess: bool,
    /// The problems that have been printed.
    logged: HashSet<Problem>,
}

impl Stage {
    pub fn new(gpu: &mut Device) -> Self {
        let blank = GpuTexture::new(gpu, [1; 2], Sampler::default());
        gpu.write_texture(blank.id, PixelRect::of_size([1; 2]), &[0; 4]);
        Self {
            batcher: Batcher::new(gpu.capabilities().max_texture_side),
            quad_indices: gpu.new_index_buffer(&[0, 1, 2, 0, 2, 3]),
            blank,
            bindings: BindingSets::default(),
            chunks: BufferPool::new(16 << 10),
            bulk_chunks: BufferPool::new(4 << 10),
            retained: Retained::default(),
            pages: CoveragePages::new(),
            meshes: Meshes::default(),
            programs: Programs::default(),
            textures: Textures::default(),
            uploaded: None,
            is_repeat: false,
            shrink: ShrinkTimer::default(),
            has_excess: false,
            logged: HashSet::default(),
        }
    }

    /// Plans the sealed `stream`, and starts `stats` afresh.
    pub fn plan(&mut self, stream: &mut Stream, settings: Settings, stats: &mut Stats) {
        let clock = Stopwatch::start();
        stats.reset();
        self.bindings.limit = settings.binding_sets;
        self.is_repeat = false;
        if self.shrink.is_due(self.batcher.plan().needs(&stream.coverage)) {
            self.batcher.release();
            stats.report = Default::default();
            self.has_excess = true;
        }
        self.programs.offer_combined(&mut stream.materials);
        self.batcher.run(stream, settings);
        self.batcher.describe(stream, stats);
        stats.batch_time = clock.elapsed();
    }

    /// Draws the last plan, and adds the cost to `stats`.
    pub fn draw(
        &mut self,
        gpu: &mut Device,
        stream: &Stream,
        surface: Surface,
        inspection: Inspection,
        stats: &mut Stats,
    ) -> Result<()> {
        let (clock, planning) = (Stopwatch::start(), stats.batch_time);
        stats.uploaded_bytes +=
            self.textures.prepare(gpu, stream, self.batcher.plan(), self.is_repeat);
        self.programs.prepare(gpu, &stream.materials, &self.batcher.plan().material_breaks, stats);
        for index in self.batcher.plan().batches.iter().filter_map(|batch| batch.external) {
            if let Geometry::Records { records, .. }
            | Geometry::Particles(ParticleDraw { records, .. }) =
                &stream.externals[index].geometry
            {
                self.retained.prepare(gpu, records, stats);
            }
        }
        self.uploaded = None;
        let (mut drawn, mut released) = (self.draw_coverage(gpu, stream, stats), 0);
        for step in 0..self.batcher.plan().passes.len() {
            drawn = drawn.and(self.draw_pass(gpu, stream, step, surface, inspection, stats));
            let done = self.batcher.plan().last_reads[released..].iter();
            for (_, pass) in done.take_while(|(last, _)| *last == step) {
                self.textures.targets.release(*pass, &stream.passes[*pass]);
                released += 1;
            }
        }
        self.is_repeat = true;
        stats.saved_draw_calls = stats.commands.saturating_sub(stats.draw_calls);
        stats.submit_time = clock.elapsed().saturating_sub(stats.batch_time - planning);
        self.log_problems(stream, stats);
        drawn
    }

    /// Draws the coverage pages that the plan reads.
    fn draw_coverage(
        &mut self,
        gpu: &mut Device,
        stream: &Stream,
        stats: &mut Stats,
    ) -> Result<()> {
        let Self { programs, bindings, textures, quad_indices, blank, .. } = self;
        let targets = &mut textures.targets;
        let tools =
            &mut Tools { programs, bindings, targets, quad_indices: *quad_indices, blank: *blank };
        self.batcher.plan().batches.iter().filter(|it| it.features.reads_coverage()).try_for_each(
            |batch| {
                let external = batch.external.map(|index| &stream.externals[index]);
                self.pages.prepare(gpu, tools, (&stream.coverage, external), stats)
            },
        )
    }

    fn log_problems(&mut self, stream: &Stream, stats: &Stats) {
        // A shader's problem is printed with the compiler's log.
        let problems = stats.problems.iter().filter(|it| it.kind != ProblemKind::Shader);
        for problem in problems.filter(|problem| self.logged.insert(**problem)) {
            match stream.materials.mistake(problem) {
                Some(mistake) => crate::platform::log::warn(format_args!("{problem}: {mistake}")),
                None => crate::platform::log::warn(format_args!("{problem}")),
            }
        }
    }

    /// Draws one pass, or at least finds the pixels that later ones read of it.
    fn draw_pass(
        &mut self,
        gpu: &mut Device,
        stream: &Stream,
        step: usize,
        surface: Surface,
        inspection: Inspection,
        stats: &mut Stats,
    ) -> Result<()> {
        let PlannedPass { pass: id, ref batches, is_idle, keeps_pixels, .. } =
            self.batcher.plan().passes[step];
        let batches = batches.clone();
        let pass = &stream.passes[id];
        let mut view = PassView {
            pixels: pass.pixels,
            area: pass.area,
            size: pass.pixels,
            is_bottom_up: false,
        };
        if id == PassId::VIEW {
            view.is_bottom_up = surface.is_bottom_up;
            let background = pass.background.filter(|_| !surface.keeps_pixels && !keeps_pixels);
            if !gpu.begin_pass(surface.target, background.map(premultiplied)) {
                return Ok(());
            }
            return self.draw_batches(gpu, stream, batches, view, inspection, stats);
        }

        let (framebuffer, background) = self.textures.targets.open(gpu, stream, id, self.is_repeat);
        // The debugger leaves alone all that outlasts the frame.
        let is_shown = pass.root == PassId::VIEW;
        if is_idle || self.is_repeat && !is_shown || batches.is_empty() && background.is_none() {
            return Ok(());
        }
        view.size = framebuffer.texture.size;
        if !gpu.capabilities().has_float_targets && pass.format == TargetFormat::Rgba16Float {
            stats.report_problem(ProblemKind::FloatTarget, pass.site);
        }
        if !gpu.begin_pass(Some(framebuffer.texture.id), background.map(premultiplied)) {
            return Ok(());
        }
        let inspection = if is_shown {
            Inspection { tinted: false, ..inspection }
        } else {
            Inspection::default()
        };
        let drawn = self.draw_batches(gpu, stream, batches, view, inspection, stats);
        if let Destination::Readback(readback) = &pass.destination {
            readback.fill(framebuffer.read(gpu));
        }
        drawn
    }

    /// Copies `texture` to the window, which has its size.
    pub fn present(&mut self, gpu: &mut Device, texture: GpuTexture) -> Result<()> {
        let size = texture.size;
        let area = PixelRect::of_size(size);
        let quad = Quad { color: [255; 4], ..Quad::zeroed() }.showing(area, area);
        let batch = Batch {
            textures: smallvec![Source::Page(0)],
            instances: 1,
            features: Features::TEXTURE,
            ..Batch::new(&State::root(PassId::VIEW, area), Location::caller())
        };
        let instances = self.chunks.upload(gpu, bytemuck::bytes_of(&quad));
        let draw = Draw {
            batch: &batch,
            buffers: Buffers { vertices: None, indices: self.quad_indices, instances, table: None },
            blank: self.blank,
            textures: &[texture],
            sharp_slots: 0,
            materials: &FrameMaterials::default(),
            pages: [self.blank; 2],
            extras: &[],
            slabs: &[],
            mesh: None,
            external: None,
            lights: None,
            tint: None,
        };
        let view = PassView {
            pixels: size,
            area,
            size,
            is_bottom_up: gpu.capabilities().is_window_bottom_up,
        };
        if !gpu.begin_pass(None, Some([0.0; 4])) {
            return Ok(());
        }
        let drawn = Encoder::new(view).draw(
            gpu,
            &mut self.programs,
            &mut self.bindings,
            draw,
            &mut Stats::default(),
        );
        gpu.end_pass();
        drawn
    }

    /// Fills in the statistics of the atlas and of live GPU resources.
    pub fn describe(&self, stats: &mut Stats) {
        stats.texture_atlas = self.batcher.atlas.usage();
        stats.resources = self.resources();
    }

    /// Draws `batches`, and ends the pass that has just begun.
    fn draw_batches(
        &mut self,
        gpu: &mut Device,
        stream: &Stream,
        batches: Range<usize>,
        view: PassView,
        inspection: Inspection,
        stats: &mut Stats,
    ) -> Result<()> {
        let ((plan, staging), mut encoder) = (self.batcher.plan_and_staging(), Encoder::new(view));
        let (mut textures, mut extras) =
            (SmallVec::<[_; SLOTS]>::new(), SmallVec::<[_; SLOTS]>::new());
        let drawn = batches.filter(|index| inspection.shows(*index)).try_for_each(|index| {
            let batch = &plan.batches[index];
            let external = batch.external.map(|index| &stream.externals[index]);
            let mut mesh = None;
            let records = |instances| Buffers {
                vertices: None,
                indices: self.quad_indices,
                instances,
                table: None,
            };
            let mut buffers = match (external.map(|it| &it.geometry), self.uploaded) {
                (Some(Geometry::Mesh(draw)), _) => {
                    self.meshes.buffers(gpu, &mut self.bulk_chunks, mesh.insert(draw), stats)
                }
                (Some(Geometry::Records { records: kept, .. }), _)
                | (Some(Geometry::Particles(ParticleDraw { records: kept, .. })), _) => {
                    records(self.retained.buffer(kept))
                }
                (Some(Geometry::Sprites { block, .. }), _) => {
                    let bytes = &bytemuck::cast_slice(&block[..])[batch.bytes()];
                    stats.uploaded_bytes += bytes.len();
                    records(self.bulk_chunks.upload(gpu, bytes))
                }
                (None, Some((chunk, buffer))) if chunk == batch.chunk => records(buffer),
                (None, _) => {
                    let clock = Stopwatch::start();
                    let bytes = staging.fill(stream, plan, &plan.chunks[batch.chunk], stats);
                    stats.batch_time += clock.elapsed();
                    stats.uploaded_bytes += bytes.len();
                    records(self.uploaded.insert((batch.chunk, self.chunks.upload(gpu, bytes))).1)
                }
            };
            let blank = self.blank;
            textures.clear();
            let mut sharp_slots = 0;
            for source in &batch.textures {
                if let Source::Texture(id) = source {
                    let is_sharp =
                        stream.textures[*id].sampler.filter == crate::assets::Filter::Sharp;
                    sharp_slots |= u8::from(is_sharp) << textures.len();
                }
                textures.push(self.textures.get(stream, *source).unwrap_or(blank));
            }
            extras.clear();
            batch.for_each_extra(stream, |id| {
                extras.push(
                    id.and_then(|id| self.textures.get(stream, Source::Texture(id)))
                        .unwrap_or(blank),
                );
            });
            let table = batch.table(stream).filter(|_| !gpu.capabilities().has_vertex_textures);
            let table = table.and_then(|id| stream.textures[id].snapshot());
            buffers.table = table.map(|table| self.retained.table(gpu, table));
            let draw = Draw {
                buffers,
                blank,
                mesh,
                external,
                pages: self.pages.get(external, blank),
                extras: &extras,
                materials: &stream.materials,
                lights: batch.lights(stream).map(|(_, lights)| lights),
                batch,
                textures: &textures,
                sharp_slots,
                slabs: stream.states.slabs(batch.slabs),
                tint: inspection.tint(index).map(|tint| tint.to_vec4()),
            };
            encoder.draw(gpu, &mut self.programs, &mut self.bindings, draw, stats)
        });
        gpu.end_pass();
        drawn
    }

    /// Frees what no texture owns any more. Call it after the frame's commit.
    pub fn sweep(&mut self, gpu: &mut Device) {
        gpu.end_uploads();
        let has_excess = std::mem::take(&mut self.has_excess);
        self.chunks.sweep(gpu, has_excess);
        self.bulk_chunks.sweep(gpu, has_excess);
        self.programs.sweep(gpu);
        self.pages.buffers.sweep(gpu, has_excess);
        self.pages.sweep(&mut self.textures.targets);
        self.retained.sweep(gpu);
        self.meshes.sweep(gpu);
        self.batcher.atlas.sweep();
        self.textures.sweep(gpu, &self.batcher.atlas);
    }

    fn resources(&self) -> Resources {
        let (textures, texture_bytes) = self.textures.usage();
        let pools = [
            self.chunks.usage(),
            self.bulk_chunks.usage(),
            self.pages.buffers.usage(),
            self.retained.usage(),
            self.meshes.usage(),
        ];
        let (buffers, buffer_bytes) =
            pools.iter().fold((0, 0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
        let [programs, pipelines] = self.programs.usage();
        let binding_sets = self.bindings.len();
        let (surfaces, surface_bytes) = self.textures.targets.usage(self.pages.kept());
        Resources {
            textures,
            texture_bytes,
            surfaces,
            surface_bytes,
            buffers,
            buffer_bytes,
            programs,
            pipelines,
            binding_sets,
        }
    }
}
