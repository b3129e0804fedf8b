//! The programs that have been compiled: the built-in ones, and those of materials.

mod ahead;
mod family;
mod materials;
#[cfg(test)]
mod tests;

use self::ahead::Queue;
pub(super) use self::family::Program;
use self::family::{Family, Request};
use self::materials::Materials;
use super::blending::Blending;
use super::device::Device;
use crate::assets::material::{self, Code};
use crate::batch::Variant;
use crate::error::{Error, ErrorKind, Result};
use crate::report::Stats;
use crate::stream::{Features, FrameMaterials};

#[derive(Default)]
pub(super) struct Programs {
    built_in: Family,
    materials: Materials,
    queue: Queue,
    /// A general program may draw while the lean one is compiled. The last bit of a pixel then depends on
    /// the compiler's speed.
    pub may_substitute: bool,
}

impl Programs {
    /// The number of programs, and of pipelines.
    pub fn usage(&self) -> [usize; 2] {
        let materials = self.materials.by_code.values().map(|it| it.family.usage());
        materials.fold(self.built_in.usage(), |sum, it| [sum[0] + it[0], sum[1] + it[1]])
    }

    /// A program that has `needs`, with the `code` of a prepared material, to shade about so many `pixels`
    /// with `blending`. If that code did not compile, it is a built-in one.
    #[inline]
    pub fn get(
        &mut self,
        gpu: &mut Device,
        (needs, code): (Features, Option<&Code>),
        (pixels, blending): (f32, Blending),
        stats: &mut Stats,
    ) -> Result<&mut Program> {
        let (substitutes, request) =
            (self.substitutes(), |variant| Request { variant, blending, pixels });
        if let Some(code) = code
            && let Some(own) =
                self.materials.by_code.get_mut(code).filter(|it| it.refusal(code).is_none())
            && let Ok(program) =
                own.family.get(gpu, request(Variant::for_code(needs, code)), substitutes, stats)
        {
            return Ok(program);
        }
        let variant = Variant::of(needs.without(Features::MATERIAL));
        let program = self.built_in.get(gpu, request(variant), substitutes, stats);
        program.map_err(|log| refusal("built-in shader", log))
    }

    /// The materials' programs; none if no material was ever made, so the linker can drop their code.
    #[inline(always)]
    fn materials(&mut self) -> Option<&mut Materials> {
        material::any_was_made().then_some(&mut self.materials)
    }

    /// Gives a frame's materials the combined program, before the frame is planned.
    pub fn offer_combined(&mut self, frame: &mut FrameMaterials) {
        if let Some(materials) = self.materials() {
            frame.combine(materials.combined());
        }
    }

    /// Compiles the materials of a frame that has been planned.
    pub fn prepare(
        &mut self,
        gpu: &mut Device,
        frame: &FrameMaterials,
        breaks: &[u32],
        stats: &mut Stats,
    ) {
        let substitution = [self.may_substitute, self.substitutes()];
        if let Some(materials) = self.materials() {
            materials.prepare(gpu, frame, breaks, substitution, stats);
        }
    }

    /// Ends a frame.
    pub fn sweep(&mut self, gpu: &mut Device) {
        self.built_in.waste = 0.0;
        if let Some(materials) = self.materials() {
            materials.sweep(gpu);
        }
    }

    /// Whether substitutes may be used. Not in the first frame, which compiles the exact programs.
    fn substitutes(&self) -> bool {
        self.queue.has_looked_ahead
    }
}

pub(super) fn refusal(what: &str, log: &str) -> Error {
    Error::new(ErrorKind::Graphics, format!("the graphics driver refused a {what}: {log}"))
}
