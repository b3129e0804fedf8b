//! Compiles programs before a frame needs them: all in a warm-up, and the general ones unasked where
//! that happens in the background.

use std::collections::VecDeque;
use std::time::Duration;

use super::{Programs, refusal};
use crate::Result;
use crate::assets::material::{self, Code, Material};
use crate::batch::Variant;
use crate::gpu::device::Device;
use crate::report::{Stats, Stopwatch};
use crate::stream::Features;

/// A frame begins no more work on programs after this long.
const TIME_OF_A_FRAME: Duration = Duration::from_millis(4);
/// More would keep waiting one that a frame needs.
const MOST_AT_ONCE: usize = 4;

#[derive(Clone, PartialEq)]
enum Source {
    BuiltIn,
    Material(Code),
    /// That of the warm materials, which is chosen once it is known which of them compile.
    Combined,
}

#[derive(Default)]
pub(super) struct Queue {
    left: VecDeque<(Source, Variant)>,
    /// How many have been done since a warm-up began, until it ends.
    done: Option<usize>,
    /// The id of the latest material that it knows of.
    latest: u64,
    /// Keeps the programs of blurs and glows that are yet to be made.
    effects: Vec<Material>,
}

impl Programs {
    /// Queues all the built-in programs, and those of `materials`.
    pub fn warm_up(&mut self, materials: &[Material]) {
        let of = |it: &Material, variant| (Source::Material(it.shader.code.clone()), variant);
        let mut all = Vec::new();
        for material in materials {
            self.admit(&material.shader).is_warm = true;
            all.push(of(material, Variant::leanest_for(&material.shader.code)));
        }
        all.extend(Variant::all(false).map(|variant| (Source::BuiltIn, variant)));
        for it in materials {
            all.extend(Variant::all_for(&it.shader.code).map(|variant| of(it, variant)));
        }
        if materials.iter().any(|it| !it.shader.code.is_effect) {
            let placed = Features::BULK | Features::MESH;
            let for_records = Variant::all(true).filter(|it| !it.features().has_any(placed));
            all.extend(for_records.map(|variant| (Source::Combined, variant)));
        }
        let Queue { left, done, effects, .. } = &mut self.queue;
        if effects.is_empty() {
            effects.extend(materials.iter().filter(|it| it.shader.code.is_effect).cloned());
        }
        // A program that asks in every frame must not add to the queue each time.
        all.retain(|it| !left.contains(it));
        left.extend(all);
        done.get_or_insert(0);
    }

    /// The share of the warm-up that is done; 1 if there is none.
    pub fn progress(&self) -> f32 {
        let Queue { left, done, .. } = &self.queue;
        done.map_or(1.0, |done| done as f32 / (done + left.len()) as f32)
    }

    /// If the driver compiles in the background, queues what can stand in for any other program: the
    /// general ones, and those of every material that has been made. True if this is the first time.
    pub fn look_ahead(&mut self, gpu: &mut Device) -> bool {
        if !gpu.capabilities().compiles_in_background {
            return false;
        }
        let is_first = !std::mem::replace(&mut self.may_substitute, true);
        if is_first {
            let general = Variant::all(false).filter(|it| *it == it.most_general());
            self.queue.left.extend(general.map(|variant| (Source::BuiltIn, variant)));
        }
        for shader in material::made_since(&mut self.queue.latest) {
            let (code, leanest) = (&shader.code, Variant::leanest_for(&shader.code));
            if !self.materials.contains_key(code) {
                let general = (!code.is_effect).then(|| leanest.most_general());
                let both = [leanest].into_iter().chain(general);
                self.queue.left.extend(both.map(|it| (Source::Material(code.clone()), it)));
            }
            self.admit(&shader);
        }
        is_first
    }

    /// Begins all that is queued, and if it `waits`, finishes it.
    pub fn compile_all(&mut self, gpu: &mut Device, waits: bool) -> Result<()> {
        if gpu.capabilities().compiles_in_background {
            self.work(gpu, false, |_| true)?;
        }
        self.work(gpu, true, |_| waits)
    }

    /// Does a frame's share of what is queued.
    pub fn compile_some(&mut self, gpu: &mut Device) -> Result<()> {
        if self.queue.left.is_empty() {
            return Ok(());
        }
        let clock = Stopwatch::start();
        self.work(gpu, false, |busy| busy < MOST_AT_ONCE && clock.elapsed() < TIME_OF_A_FRAME)
    }

    /// Takes the queue in order while it `goes_on`, given how many it has left compiling. Fails if the
    /// driver refuses a built-in program.
    fn work(
        &mut self,
        gpu: &mut Device,
        waits: bool,
        goes_on: impl Fn(usize) -> bool,
    ) -> Result<()> {
        let mut busy = 0;
        while let Some((source, variant)) = self.queue.left.get(busy).filter(|_| goes_on(busy)) {
            if self.settle(gpu, source.clone(), *variant, waits) {
                self.queue.left.remove(busy);
                self.queue.done = self.queue.done.map(|done| done + 1);
            } else {
                busy += 1;
            }
        }
        if self.queue.left.is_empty()
            && self.queue.done.take().is_some()
            && material::any_was_made()
        {
            self.adopt_combined(gpu, &mut Stats::default());
        }
        let refused = self.built_in.refusals().next();
        refused.map_or(Ok(()), |(_, log)| Err(refusal("built-in shader", log)))
    }

    /// True unless it is still being compiled.
    fn settle(&mut self, gpu: &mut Device, source: Source, variant: Variant, waits: bool) -> bool {
        let code = match source {
            Source::Material(code) if material::any_was_made() => Some(code),
            Source::Combined if material::any_was_made() => {
                self.combine([].into_iter());
                let combined = self.next_combined.as_ref().or(self.combined.as_ref());
                combined.map(|it| it.shader.code.clone())
            }
            _ => return self.built_in.settle(gpu, variant, waits),
        };
        let own = code.as_ref().and_then(|code| Some((code, self.materials.get_mut(code)?)));
        own.filter(|(code, own)| own.refusal(code).is_none()).is_none_or(|(code, own)| {
            let is_settled = own.family.settle(gpu, variant, waits);
            own.report(code);
            is_settled
        })
    }
}
