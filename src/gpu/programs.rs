//! Programs and pipelines, each made when a batch first needs it.

use std::collections::hash_map::Entry;
use std::fmt::Display;
use std::sync::{Arc, Weak};

use foldhash::HashMap;
use glam::Vec4;
use smallvec::SmallVec;

use super::blending::Blending;
use super::device::Device;
use super::table::{PipelineId, ShaderId};
use crate::assets::material::{Code, Combined, Material, Shader};
use crate::batch::Variant;
use crate::math::Blend;
use crate::report::{ProblemKind, Stats};
use crate::shader::Rows;
use crate::stream::{Features, FrameMaterials};
use crate::{Error, ErrorKind, Result};

/// A material joins the combined program once that would save so many draw calls in a frame.
const BREAKS_WORTH_COMBINING: u32 = 256;

/// One compiled variant.
pub(super) struct Program {
    pub shader: ShaderId,
    pub variant: Variant,
    pub rows: Rows,
    /// How many samplers it has.
    pub images: usize,
    pipelines: SmallVec<[(Blending, PipelineId); 2]>,
    /// The values last sent. A program keeps them while others are in use.
    pub uniforms: Vec<Vec4>,
}

/// What became of one source.
struct MaterialPrograms {
    /// The lean program, or the compiler's reasons.
    lean: Result<Program, Arc<str>>,
    /// The others that have been needed; none for one that the driver refused.
    others: Vec<(Variant, Option<Program>)>,
    /// The shaders that have this source, by id.
    users: HashMap<u64, Weak<Shader>>,
    /// This frame has used it. A material that is made anew in each frame keeps its program so.
    is_fresh: bool,
    /// It has been warmed up, so no frame may pause for it.
    is_warm: bool,
}

impl MaterialPrograms {
    fn is_in_use(&self) -> bool {
        self.is_fresh || self.users.values().any(|user| user.strong_count() > 0)
    }

    fn programs(&self) -> impl Iterator<Item = &Program> {
        self.lean.iter().chain(self.others.iter().filter_map(|(_, program)| program.as_ref()))
    }
}

#[derive(Default)]
pub(super) struct Programs {
    built_in: HashMap<Variant, Program>,
    materials: HashMap<Code, MaterialPrograms>,
    combined: Option<Combined>,
}

impl Programs {
    /// The number of programs, and of pipelines.
    pub fn usage(&self) -> (usize, usize) {
        let materials = self.materials.values().flat_map(MaterialPrograms::programs);
        let all = self.built_in.values().chain(materials);
        all.fold((0, 0), |(count, total), program| (count + 1, total + program.pipelines.len()))
    }

    /// The program that has `needs`, with the `code` of a prepared material. If that did not
    /// compile, it is a built-in one.
    #[inline]
    pub fn get(
        &mut self,
        gpu: &mut Device,
        needs: Features,
        code: Option<&Code>,
        stats: &mut Stats,
    ) -> Result<&mut Program> {
        if let Some(code) = code
            && let Some(MaterialPrograms { lean: Ok(lean), others, .. }) =
                self.materials.get_mut(code)
        {
            let variant = Variant::of(needs);
            if variant == Variant::LEAN_MATERIAL {
                return Ok(lean);
            }
            let index =
                others.iter().position(|(known, _)| *known == variant).unwrap_or_else(|| {
                    let compiled = Program::compile(gpu, variant, Some(code), stats);
                    others.push((variant, compiled.inspect_err(|log| warn_of_refusal(log)).ok()));
                    others.len() - 1
                });
            if let (_, Some(program)) = &mut others[index] {
                return Ok(program);
            }
        }
        let variant = Variant::of(needs.without(Features::MATERIAL));
        Ok(match self.built_in.entry(variant) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(
                Program::compile(gpu, variant, None, stats)
                    .map_err(|log| refusal("built-in shader", &log))?,
            ),
        })
    }

    /// Compiles the materials of a frame, and reports those that do not compile. Those with many
    /// [`breaks`](crate::batch::Plan::material_breaks) are combined for the frames to come.
    pub fn prepare(
        &mut self,
        gpu: &mut Device,
        materials: &FrameMaterials,
        breaks: &[u32],
        stats: &mut Stats,
    ) {
        for (shader, location) in materials.shaders() {
            if !self.admit(gpu, shader, stats) {
                stats.report_problem(ProblemKind::Shader, location);
            }
        }
        let costly = (materials.shaders().iter().zip(breaks))
            .filter(|(_, breaks)| **breaks >= BREAKS_WORTH_COMBINING)
            .map(|((shader, _), _)| &shader.code);
        let is_new = |code: &Code| !(self.materials[code].is_warm || self.members().contains(code));
        if costly.clone().any(|code| code.branches == 0 && is_new(code)) {
            self.combine(gpu, costly, stats);
        }
    }

    /// The combined program, unless the driver has refused it in any variant.
    pub fn combined(&self) -> Option<&Combined> {
        self.combined.as_ref().filter(|it| {
            let MaterialPrograms { lean, others, .. } = &self.materials[&it.shader.code];
            lean.is_ok() && others.iter().all(|(_, program)| program.is_some())
        })
    }

    /// Those of the combined program, refused or not.
    fn members(&self) -> &[Code] {
        self.combined.as_ref().map_or(&[], |it| &it.members)
    }

    /// Adds those of `codes` that fit to the combined program.
    #[cold]
    fn combine<'a>(
        &mut self,
        gpu: &mut Device,
        codes: impl Iterator<Item = &'a Code>,
        stats: &mut Stats,
    ) {
        let known = self.members();
        let new = codes.filter(|code| code.branches == 0 && self.materials[*code].lean.is_ok());
        let members = Combined::members_among(known.iter().cloned().chain(new.cloned()));
        if members.len() > known.len().max(1) {
            let combined = Combined::new(members.into_vec());
            self.admit(gpu, &combined.shader, stats);
            self.combined = Some(combined);
        }
    }

    pub fn warm_up(
        &mut self,
        gpu: &mut Device,
        materials: &[Material],
        stats: &mut Stats,
    ) -> Result<()> {
        for material in materials {
            if self.admit(gpu, &material.shader, stats) {
                let code = &material.shader.code;
                self.materials.get_mut(code).expect("it was admitted").is_warm = true;
                for variant in Variant::all_for(code) {
                    self.get(gpu, variant.features(), Some(code), stats)?;
                }
            }
        }
        let earlier = self.materials.iter().filter(|(_, it)| it.is_warm).map(|(code, _)| code);
        let warm: Vec<_> =
            materials.iter().map(|it| &it.shader.code).chain(earlier).cloned().collect();
        self.combine(gpu, warm.iter(), stats);
        if let Some(code) = self.combined().map(|it| it.shader.code.clone()) {
            let is_for_records =
                |it: &Variant| !it.features().has_any(Features::BULK | Features::MESH);
            for variant in Variant::all(true).filter(is_for_records) {
                self.get(gpu, variant.features(), Some(&code), stats)?;
            }
        }
        Variant::all(false).try_for_each(|variant| {
            let program = self.get(gpu, variant.features(), None, stats)?;
            program.pipeline(gpu, Blending::usual(variant.features())).map(drop)
        })
    }

    /// Makes `shader` a user of its source's program. False if that does not compile.
    fn admit(&mut self, gpu: &mut Device, shader: &Arc<Shader>, stats: &mut Stats) -> bool {
        let code = &shader.code;
        let is_new = !self.materials.contains_key(code);
        if is_new {
            let lean = Program::compile(gpu, Variant::LEAN_MATERIAL, Some(code), stats);
            let (lean, others, users) = (lean.map_err(Arc::from), Vec::new(), HashMap::default());
            let shared = MaterialPrograms { lean, others, users, is_fresh: true, is_warm: false };
            self.materials.insert(code.clone(), shared);
        }
        let shared = self.materials.get_mut(code).expect("it was just inserted");
        shared.is_fresh = true;
        shared.users.entry(shader.id).or_insert_with(|| Arc::downgrade(shader));
        let Err(log) = &shared.lean else { return true };
        shader.refusal.get_or_init(|| log.clone());
        if let Some(error) = (is_new && code.branches == 0).then(|| shader.error()).flatten() {
            warn_of_refusal(&error);
        }
        false
    }

    /// Frees the programs and pipelines that no material can use any more.
    pub fn sweep(&mut self, gpu: &mut Device) {
        let is_dead = |code: &Code| !self.materials.get(code).is_some_and(|it| it.is_in_use());
        self.combined.take_if(|it| it.members.iter().any(is_dead));
        self.materials.retain(|_, shared| {
            shared.users.retain(|_, user| user.strong_count() > 0);
            let keep = shared.is_in_use();
            shared.is_fresh = false;
            for program in shared.programs().filter(|_| !keep) {
                program.pipelines.iter().for_each(|(_, pipeline)| gpu.free_pipeline(*pipeline));
                gpu.free_program(program.shader);
            }
            keep
        });
    }
}

fn warn_of_refusal(reason: &dyn Display) {
    crate::log::warn(format_args!("a material does not compile, and is drawn plain: {reason}"));
}

impl Program {
    /// Fails with the driver's log.
    #[cold]
    fn compile(
        gpu: &mut Device,
        variant: Variant,
        code: Option<&Code>,
        stats: &mut Stats,
    ) -> Result<Self, String> {
        stats.compiled_shaders += 1;
        let shader = gpu.new_program(variant, code)?;
        let (images, rows) = (variant.images(code).len(), Rows::of(variant, code));
        let (pipelines, uniforms) = Default::default();
        let mut program = Self { shader, variant, rows, images, pipelines, uniforms };
        // Metal links a program only with its first pipeline, and a material may fail to link.
        if code.is_some() {
            program
                .add_pipeline(gpu, Blending::Mode(Blend::Normal))
                .inspect_err(|_| gpu.free_program(shader))?;
        }
        Ok(program)
    }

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

pub(super) fn refusal(what: &str, log: &str) -> Error {
    Error::new(ErrorKind::Graphics, format!("the graphics driver refused a {what}: {log}"))
}
