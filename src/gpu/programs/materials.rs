//! The programs of materials, and the one that combines several.

use std::sync::{Arc, Weak};

use foldhash::HashMap;

use super::family::{Family, Request};
use crate::assets::material::{Code, Combined, Shader};
use crate::batch::Variant;
use crate::gpu::device::{Compiler, Device};
use crate::report::{ProblemKind, Stats};
use crate::stream::FrameMaterials;

/// A material joins the combined program once that would save so many draw calls in a frame.
const BREAKS_WORTH_COMBINING: u32 = 256;

/// The combined program is built again only once no more have asked to join it for so many frames.
const JOINING_FRAMES: u32 = 30;

/// The programs compiled from one material source, and their status.
pub(super) struct MaterialPrograms {
    pub family: Family,
    /// The shaders that have this source, by id.
    users: HashMap<u64, Weak<Shader>>,
    /// This frame has used the source. That keeps the programs of a material that is remade in each frame.
    is_fresh: bool,
    /// The source has been warmed up, so no frame may stall on compiling it.
    pub is_warm: bool,
    /// The source has broken enough batches to be combined with others.
    is_costly: bool,
    /// A compile error of the source has been printed.
    is_printed: bool,
}

impl MaterialPrograms {
    fn is_in_use(&self) -> bool {
        self.is_fresh || self.users.values().any(|user| user.strong_count() > 0)
    }

    /// Why the source does not compile at all, as far as is known.
    pub fn refusal(&self, code: &Code) -> Option<&Arc<str>> {
        let leanest = Variant::leanest_for(code);
        self.family.refusals().find_map(|(variant, log)| (variant == leanest).then_some(log))
    }

    /// Tells the source's shaders if it does not compile, and prints its first compile error.
    fn report(&mut self, code: &Code) {
        let Some((_, first)) = self.family.refusals().next() else { return };
        let mut reason = first.to_string();
        if let Some(log) = self.refusal(code) {
            for user in self.users.values().filter_map(Weak::upgrade) {
                user.refusal.get_or_init(|| log.clone());
                reason = user.error().map_or(reason, |error| error.to_string());
            }
        }
        if !std::mem::replace(&mut self.is_printed, true) && code.branches == 0 {
            crate::platform::log::warn(format_args!(
                "a material does not compile, and is drawn plain: {reason}"
            ));
        }
    }
}

#[derive(Default)]
pub(super) struct Materials {
    pub by_code: HashMap<Code, MaterialPrograms>,
    combined: Option<Combined>,
    /// The program that replaces `combined` once it is compiled.
    next_combined: Option<Combined>,
    /// The frames left until the costly materials are combined; 0 if they have been.
    joining_frames: u32,
}

impl Materials {
    /// Compiles the materials of a frame, and reports those that do not compile. Those with many
    /// [`breaks`](crate::batch::Plan::material_breaks) are combined for the frames to come.
    pub fn prepare(
        &mut self,
        gpu: &mut Device,
        materials: &FrameMaterials,
        breaks: &[u32],
        [may_substitute, substitutes]: [bool; 2],
        stats: &mut Stats,
    ) {
        let has_combined = self.combined.is_some();
        for (index, (shader, location)) in materials.shaders().iter().enumerate() {
            let (code, own) = (&shader.code, self.admit(shader));
            let leanest = Variant::leanest_for(code);
            let is_valid = own.family.get(gpu, Request::of(leanest), substitutes, stats).is_ok();
            own.report(code);
            let is_costly = breaks.get(index).is_some_and(|it| *it >= BREAKS_WORTH_COMBINING);
            if !is_valid {
                stats.report_problem(ProblemKind::Shader, location);
            } else if is_costly && !own.is_warm && !std::mem::replace(&mut own.is_costly, true) {
                self.joining_frames = if has_combined { JOINING_FRAMES } else { 1 };
            }
        }
        if self.joining_frames == 1 {
            self.combine(materials.shaders().iter().map(|(shader, _)| &shader.code));
        }
        self.joining_frames = self.joining_frames.saturating_sub(1);
        self.adopt_combined(gpu, may_substitute, stats);
    }

    /// The combined program, unless the driver has refused it in any variant.
    pub fn combined(&self) -> Option<&Combined> {
        let is_valid = |code| self.by_code[code].family.refusals().next().is_none();
        self.combined.as_ref().filter(|it| is_valid(&it.shader.code))
    }

    /// Begins a combined program of the costly and the warm materials, if more of them fit than do now.
    /// The current members come first, and then those `preferred`.
    #[cold]
    pub fn combine<'a>(&mut self, preferred: impl Iterator<Item = &'a Code>) {
        let known = self.next_combined.as_ref().or(self.combined.as_ref());
        let known = known.map_or(&[][..], |it| &it.members);
        let suits = |code: &Code| {
            let own = self.by_code.get(code).filter(|_| code.branches == 0 && !code.is_effect);
            own.is_some_and(|it| (it.is_costly || it.is_warm) && it.refusal(code).is_none())
        };
        let others = preferred.cloned().chain(self.by_code.keys().cloned()).filter(suits);
        let members = Combined::members_among(known.iter().cloned().chain(others));
        if members.len() > known.len().max(1) {
            let combined = Combined::new(members.into_vec());
            self.admit(&combined.shader);
            self.next_combined = Some(combined);
        }
    }

    /// Puts the next combined program to use, once no frame would have to wait for it.
    pub fn adopt_combined(&mut self, gpu: &mut Device, may_substitute: bool, stats: &mut Stats) {
        let Some(code) = self.next_combined.as_ref().map(|it| &it.shader.code) else { return };
        let family = &mut self.by_code.get_mut(code).expect("it was admitted").family;
        let leanest = Variant::leanest_for(code);
        if may_substitute && gpu.capabilities().compiler == Compiler::Background {
            if !family.build(gpu, leanest.most_general(), false) {
                return;
            }
        } else {
            stats.compiled_shaders += 1;
            family.build(gpu, leanest, true);
        }
        self.combined = self.next_combined.take();
    }

    /// Makes `shader` a user of its source's programs.
    pub fn admit(&mut self, shader: &Arc<Shader>) -> &mut MaterialPrograms {
        if !self.by_code.contains_key(&shader.code) {
            let (users, is_fresh, is_warm, is_costly, is_printed) = Default::default();
            let family = Family::of(&shader.code);
            let new = MaterialPrograms { family, users, is_fresh, is_warm, is_costly, is_printed };
            self.by_code.insert(shader.code.clone(), new);
        }
        let own = self.by_code.get_mut(&shader.code).expect("it was just inserted");
        own.is_fresh = true;
        own.users.entry(shader.id).or_insert_with(|| Arc::downgrade(shader));
        own
    }

    /// Ends a frame, and frees the programs and pipelines that no material can use any more.
    pub fn sweep(&mut self, gpu: &mut Device) {
        let is_dead = |code: &Code| !self.by_code.get(code).is_some_and(|it| it.is_in_use());
        for combined in [&mut self.combined, &mut self.next_combined] {
            if combined.take_if(|it| it.members.iter().any(is_dead)).is_some() {
                self.joining_frames = JOINING_FRAMES;
            }
        }
        self.by_code.retain(|_, own| {
            own.users.retain(|_, user| user.strong_count() > 0);
            let keep = own.is_in_use();
            (own.is_fresh, own.family.waste) = (false, 0.0);
            if !keep {
                own.family.free(gpu);
            }
            keep
        });
    }

    /// Compiles a variant of `code`, or of the combined program for `None`. False while still compiling.
    pub fn settle(
        &mut self,
        gpu: &mut Device,
        code: Option<Code>,
        variant: Variant,
        waits: bool,
    ) -> bool {
        let code = code.or_else(|| {
            self.combine([].into_iter());
            let combined = self.next_combined.as_ref().or(self.combined.as_ref());
            combined.map(|it| it.shader.code.clone())
        });
        let own = code.as_ref().and_then(|code| Some((code, self.by_code.get_mut(code)?)));
        own.filter(|(code, own)| own.refusal(code).is_none()).is_none_or(|(code, own)| {
            let is_settled = own.family.build(gpu, variant, waits);
            // A material that is compiled speculatively may never be drawn, so it is not reported.
            if own.is_warm {
                own.report(code);
            }
            is_settled
        })
    }
}
