//! The programs that are built around one material's source, or around none.

use std::sync::Arc;

use glam::Vec4;
use smallvec::SmallVec;

use super::refusal;
use crate::assets::material::Code;
use crate::assets::{Sampler, TargetFormat};
use crate::batch::Variant;
use crate::error::Result;
use crate::gpu::bindings::{MAX_IMAGES, SetId};
use crate::gpu::blending::Blending;
use crate::gpu::device::{Buffers, Compiler, Device, DrawCall, Instances};
use crate::gpu::table::{PipelineId, ShaderId};
use crate::report::Stats;
use crate::shader::Rows;
use crate::stream::Features;

/// Where finishing a program stalls a frame, a substitute is used while its waste per frame stays below
/// this, in the units of [`Variant::weight_of`]: a sprite of a million pixels or so.
const WASTE_WORTH_A_PAUSE: f32 = 5e7;
/// The cost of finding a substitute, in the same units.
const SEARCH: f32 = 1e5;

/// What a draw call asks for.
#[derive(Clone, Copy)]
pub(in crate::gpu) struct Request {
    pub variant: Variant,
    pub blending: Blending,
    /// An estimate of how many pixels the draw shades.
    pub pixels: f32,
}

impl Request {
    /// A request for `variant` that belongs to no particular draw.
    pub fn of(variant: Variant) -> Self {
        Self { variant, blending: Blending::usual(variant.features()), pixels: 0.0 }
    }
}

/// One compiled variant.
pub(in crate::gpu) struct Program {
    shader: ShaderId,
    pub variant: Variant,
    pub rows: Rows,
    /// How many samplers the program has.
    pub images: usize,
    /// The pipeline for each blending so far. Empty while the program is being compiled.
    pipelines: SmallVec<[(Blending, PipelineId); 2]>,
    /// The uniforms last uploaded. A program keeps them while others are in use.
    pub uniforms: Vec<Vec4>,
}

impl Program {
    #[inline]
    pub fn pipeline(&mut self, gpu: &mut Device, blending: Blending) -> Result<PipelineId> {
        match self.pipelines.iter().find(|(known, _)| *known == blending) {
            Some((_, pipeline)) => Ok(*pipeline),
            None => self.add_pipeline(gpu, blending).map_err(|log| refusal("blend mode", &log)),
        }
    }

    #[cold]
    fn add_pipeline(&mut self, gpu: &mut Device, blending: Blending) -> Result<PipelineId, String> {
        let pipeline = gpu.new_pipeline(self.shader, blending)?;
        self.pipelines.push((blending, pipeline));
        Ok(pipeline)
    }

    /// Issues a dummy draw, so that the driver finishes compiling the program. No pass may be open.
    #[cold]
    fn force_compile(&self, gpu: &mut Device) {
        let target = gpu.new_target([1; 2], TargetFormat::Rgba8);
        let texture = gpu.new_texture([1; 2], Sampler::default());
        let (zeros, indices) =
            (gpu.new_vertex_buffer(&[0; 256], 256), gpu.new_index_buffer(&[0; 3]));
        let vertices = self.variant.has(Features::MESH).then_some([zeros; 2]);
        gpu.begin_pass(Some(target), None);
        let _ = gpu.draw(&DrawCall {
            pipeline: self.pipelines[0].1,
            buffers: Buffers { vertices, indices, instances: zeros, table: None },
            instances: Instances { start: 0, stride: 128, length: 128, count: 1 },
            index_count: 3,
            textures: (&[texture; MAX_IMAGES][..self.images], SetId::ANY),
            uniforms: &[],
            has_new_uniforms: false,
        });
        gpu.end_pass();
        [zeros, indices].into_iter().for_each(|buffer| gpu.free_buffer(buffer));
        [target, texture].into_iter().for_each(|texture| gpu.free_texture(texture));
    }
}

/// A program, or the driver's reasons for refusing it.
type Outcome = Result<Program, Arc<str>>;

fn is_settled(outcome: &Outcome) -> bool {
    !outcome.as_ref().is_ok_and(|program| program.pipelines.is_empty())
}

#[derive(Default)]
pub(super) struct Family {
    code: Option<Code>,
    builds: Vec<(Variant, Outcome)>,
    /// What substitutes have cost this frame.
    pub waste: f32,
}

impl Family {
    pub fn of(code: &Code) -> Self {
        Self { code: Some(code.clone()), ..Self::default() }
    }

    /// The number of its programs, and of their pipelines.
    pub fn usage(&self) -> [usize; 2] {
        let programs = self.builds.iter().filter_map(|(_, outcome)| outcome.as_ref().ok());
        [programs.clone().count(), programs.map(|program| program.pipelines.len()).sum()]
    }

    /// Each variant that failed to compile, with the log.
    pub fn refusals(&self) -> impl Iterator<Item = (Variant, &Arc<str>)> {
        self.builds.iter().filter_map(|(variant, it)| Some((*variant, it.as_ref().err()?)))
    }

    /// Begins to compile `variant` unless that has been done, and gives its index.
    #[inline]
    fn start(&mut self, gpu: &mut Device, variant: Variant) -> usize {
        let known = self.builds.iter().position(|(known, _)| *known == variant);
        known.unwrap_or_else(|| self.add(gpu, variant))
    }

    #[cold]
    fn add(&mut self, gpu: &mut Device, variant: Variant) -> usize {
        let code = self.code.as_ref();
        let (images, rows) = (variant.images(code).len(), Rows::of(variant, code));
        let (pipelines, uniforms) = Default::default();
        let program = |shader| Program { shader, variant, rows, images, pipelines, uniforms };
        self.builds.push((variant, gpu.new_program(variant, code).map(program).map_err(Arc::from)));
        self.builds.len() - 1
    }

    /// Gives the program at `index` its first pipeline, if that takes no waiting for a compiler in the
    /// background, or if it `waits`. Says whether it is settled.
    #[cold]
    fn settle(&mut self, gpu: &mut Device, index: usize, blending: Blending, waits: bool) -> bool {
        let outcome = &mut self.builds[index].1;
        if let Some(program) = outcome.as_mut().ok().filter(|it| it.pipelines.is_empty())
            && (waits || !gpu.is_compiling(program.shader))
            && let Err(log) = program.add_pipeline(gpu, blending)
        {
            gpu.free_program(program.shader);
            *outcome = Err(log.into());
        }
        is_settled(outcome)
    }

    /// Works on `variant` between passes, so that no draw has to. Says whether it is finished.
    pub fn build(&mut self, gpu: &mut Device, variant: Variant, waits: bool) -> bool {
        let index = self.start(gpu, variant);
        let was_settled = is_settled(&self.builds[index].1);
        let is_settled = self.settle(gpu, index, Blending::usual(variant.features()), waits);
        if let Ok(program) = &self.builds[index].1
            && is_settled != was_settled
            && matches!(gpu.capabilities().compiler, Compiler::Lazy | Compiler::Parallel)
        {
            program.force_compile(gpu);
        }
        is_settled
    }

    /// The program for `request`. With `substitutes`, that may be a more general one that is ready.
    #[inline]
    pub fn get(
        &mut self,
        gpu: &mut Device,
        request: Request,
        substitutes: bool,
        stats: &mut Stats,
    ) -> Result<&mut Program, &str> {
        let is_it =
            |(variant, outcome): &(_, _)| *variant == request.variant && is_settled(outcome);
        let index = self.builds.iter().position(is_it);
        let index = index.unwrap_or_else(|| self.provide(gpu, request, substitutes, stats));
        self.builds[index].1.as_mut().map_err(|log| &**log)
    }

    /// The index of a finished program for `request`, whose exact variant is not finished yet.
    #[cold]
    fn provide(
        &mut self,
        gpu: &mut Device,
        request: Request,
        substitutes: bool,
        stats: &mut Stats,
    ) -> usize {
        let Request { variant, blending, pixels } = request;
        let compiler = gpu.capabilities().compiler;
        let substitute =
            self.substitute(variant).filter(|_| substitutes && compiler != Compiler::Plain);
        if let Some(index) = substitute.filter(|_| compiler != Compiler::Background) {
            let weight = |it: Variant| Variant::weight_of(it.features()) as f32;
            self.waste += SEARCH + pixels * (weight(self.builds[index].0) - weight(variant));
            if self.waste < WASTE_WORTH_A_PAUSE {
                return index;
            }
        }
        let own = self.start(gpu, variant);
        let is_settled = self.settle(gpu, own, blending, substitute.is_none());
        stats.compiled_shaders += usize::from(is_settled);
        substitute.filter(|_| !is_settled).unwrap_or(own)
    }

    #[cold]
    fn substitute(&self, variant: Variant) -> Option<usize> {
        variant.and_more_general().find_map(|other| {
            let is_ready = |it: &(_, Outcome)| it.0 == other && it.1.is_ok() && is_settled(&it.1);
            self.builds.iter().position(is_ready)
        })
    }

    pub fn free(&mut self, gpu: &mut Device) {
        for program in self.builds.drain(..).filter_map(|(_, outcome)| outcome.ok()) {
            program.pipelines.iter().for_each(|(_, pipeline)| gpu.free_pipeline(*pipeline));
            gpu.free_program(program.shader);
        }
    }
}
