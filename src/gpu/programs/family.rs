//! The programs that are built around one material's source, or around none.

use std::sync::Arc;

use glam::Vec4;
use smallvec::SmallVec;

use super::refusal;
use crate::Result;
use crate::assets::material::Code;
use crate::batch::Variant;
use crate::gpu::blending::Blending;
use crate::gpu::device::Device;
use crate::gpu::table::{PipelineId, ShaderId};
use crate::report::Stats;
use crate::shader::Rows;

/// One compiled variant.
pub(in crate::gpu) struct Program {
    shader: ShaderId,
    pub variant: Variant,
    pub rows: Rows,
    /// How many samplers it has.
    pub images: usize,
    /// None while it is being compiled.
    pipelines: SmallVec<[(Blending, PipelineId); 2]>,
    /// The values last sent. A program keeps them while others are in use.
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
}

impl Family {
    pub fn of(code: &Code) -> Self {
        Self { code: Some(code.clone()), builds: Vec::new() }
    }

    /// The number of its programs, and of their pipelines.
    pub fn usage(&self) -> [usize; 2] {
        let programs = self.builds.iter().filter_map(|(_, outcome)| outcome.as_ref().ok());
        [programs.clone().count(), programs.map(|program| program.pipelines.len()).sum()]
    }

    /// Each variant that the driver has refused, with the log.
    pub fn refusals(&self) -> impl Iterator<Item = (Variant, &Arc<str>)> {
        self.builds.iter().filter_map(|(variant, it)| Some((*variant, it.as_ref().err()?)))
    }

    /// Begins to compile `variant` unless that has been done, and gives its index.
    #[inline]
    pub fn start(&mut self, gpu: &mut Device, variant: Variant) -> usize {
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

    /// Finishes `variant`, if that takes no waiting for a compiler in the background, or if it `waits`.
    /// Says whether it is finished.
    #[cold]
    pub fn settle(&mut self, gpu: &mut Device, variant: Variant, waits: bool) -> bool {
        let index = self.start(gpu, variant);
        let outcome = &mut self.builds[index].1;
        if let Some(program) = outcome.as_mut().ok().filter(|it| it.pipelines.is_empty())
            && (waits || !gpu.is_compiling(program.shader))
            && let Err(log) = program.add_pipeline(gpu, Blending::usual(variant.features()))
        {
            gpu.free_program(program.shader);
            *outcome = Err(log.into());
        }
        is_settled(outcome)
    }

    /// The program of `variant`. While that compiles in the background, and if it `may_substitute`,
    /// the lightest that is ready and can stand in for it.
    #[inline]
    pub fn get(
        &mut self,
        gpu: &mut Device,
        variant: Variant,
        may_substitute: bool,
        stats: &mut Stats,
    ) -> Result<&mut Program, &str> {
        let mut index = self.start(gpu, variant);
        if !is_settled(&self.builds[index].1) {
            let ready = may_substitute.then(|| self.ready_for(gpu, variant)).flatten();
            index = ready.unwrap_or_else(|| {
                stats.compiled_shaders += 1;
                self.settle(gpu, variant, true);
                index
            });
        }
        self.builds[index].1.as_mut().map_err(|log| &**log)
    }

    #[cold]
    fn ready_for(&mut self, gpu: &mut Device, variant: Variant) -> Option<usize> {
        variant.and_more_general().find_map(|other| {
            let index = self.builds.iter().position(|(known, _)| *known == other)?;
            (self.settle(gpu, other, false) && self.builds[index].1.is_ok()).then_some(index)
        })
    }

    pub fn free(&mut self, gpu: &mut Device) {
        for program in self.builds.drain(..).filter_map(|(_, outcome)| outcome.ok()) {
            program.pipelines.iter().for_each(|(_, pipeline)| gpu.free_pipeline(*pipeline));
            gpu.free_program(program.shader);
        }
    }
}
