//! Compiles programs before a frame needs them: all in a warm-up, and some speculatively.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use super::{Programs, refusal};
use crate::assets::material::{self, Code, Shader};
use crate::batch::Variant;
use crate::error::Result;
use crate::gpu::device::{Compiler, Device};
use crate::platform::Stopwatch;
use crate::report::Stats;
use crate::stream::Features;

/// A frame begins no more work on programs after this long.
const TIME_OF_A_FRAME: Duration = Duration::from_millis(4);
/// The most programs that compile at once. More would delay a program that a frame needs.
const MOST_AT_ONCE: usize = 4;
/// The most materials that the first frame compiles speculatively, without having drawn them.
const MOST_MATERIALS_UNASKED: usize = 8;

#[derive(Clone, PartialEq)]
enum Source {
    BuiltIn,
    Material(Code),
    /// The combined program of the warmed-up materials, chosen once it is known which of them compile.
    Combined,
}

#[derive(Default)]
pub(super) struct Queue {
    left: VecDeque<(Source, Variant)>,
    /// How many programs have been compiled since a warm-up began, until it ends.
    done: Option<usize>,
    pub has_looked_ahead: bool,
    /// The id of the latest material that the queue has seen.
    latest: u64,
}

impl Programs {
    /// Queues all the built-in programs, and those of `shaders`.
    pub fn warm_up(&mut self, shaders: &[Arc<Shader>]) {
        let of = |it: &Shader, variant| (Source::Material(it.code.clone()), variant);
        let mut all = Vec::new();
        for shader in shaders {
            self.materials.admit(shader).is_warm = true;
            all.push(of(shader, Variant::leanest_for(&shader.code)));
        }
        all.extend(Variant::all(false).map(|variant| (Source::BuiltIn, variant)));
        for it in shaders {
            all.extend(Variant::all_for(&it.code).map(|variant| of(it, variant)));
        }
        if shaders.iter().any(|it| !it.code.is_effect) {
            let placed = Features::BULK | Features::MESH;
            let for_records = Variant::all(true).filter(|it| !it.features().has_any(placed));
            all.extend(for_records.map(|variant| (Source::Combined, variant)));
        }
        let Queue { left, done, .. } = &mut self.queue;
        // A program that asks in every frame must not add to the queue each time.
        all.retain(|it| !left.contains(it));
        left.extend(all);
        done.get_or_insert(0);
    }

    /// Compiles the leanest program of `shader`, and fails if the driver rejects it.
    #[cfg(all(feature = "live-reload", not(target_arch = "wasm32")))]
    pub fn check(&mut self, gpu: &mut Device, shader: &Arc<Shader>) -> Result<()> {
        let own = self.materials.admit(shader);
        own.family.build(gpu, Variant::leanest_for(&shader.code), true);
        own.refusal(&shader.code).map(|log| shader.refusal.set(log.clone()));
        shader.error().map_or(Ok(()), Err)
    }

    /// The share of the warm-up that is done; 1 if there is none.
    pub fn progress(&self) -> f32 {
        let Queue { left, done, .. } = &self.queue;
        done.map_or(1.0, |done| done as f32 / (done + left.len()) as f32)
    }

    /// Queues the programs that can stand in for others, and those of every material that has been made.
    /// With `all`, the most general ones are among them.
    fn look_ahead(&mut self, all: bool) {
        if !std::mem::replace(&mut self.queue.has_looked_ahead, true) {
            let general = Variant::all(false).filter(|it| all && *it == it.most_general());
            let variants = [Variant::COMMON].into_iter().chain(general);
            self.queue.left.extend(variants.map(|variant| (Source::BuiltIn, variant)));
        }
        let made = material::made_since(&mut self.queue.latest);
        for shader in made.iter().take(if all { made.len() } else { MOST_MATERIALS_UNASKED }) {
            let (code, leanest) = (&shader.code, Variant::leanest_for(&shader.code));
            if !self.materials.by_code.contains_key(code) {
                let general = (all && !code.is_effect).then(|| leanest.most_general());
                let both = [leanest].into_iter().chain(general);
                self.queue.left.extend(both.map(|it| (Source::Material(code.clone()), it)));
            }
            self.materials.admit(shader);
        }
    }

    /// Finishes all that is queued.
    pub fn compile_all(&mut self, gpu: &mut Device) -> Result<()> {
        if gpu.capabilities().compiler >= Compiler::Parallel {
            self.work(gpu, false, |_| true)?;
        }
        self.work(gpu, true, |_| true)
    }

    /// Does a frame's share of what is queued.
    pub fn compile_some(&mut self, gpu: &mut Device) -> Result<()> {
        match gpu.capabilities().compiler {
            _ if !self.may_substitute => {}
            Compiler::Background => self.look_ahead(true),
            // Compiled in the first frame, as a later one would stall. A warm-up, if any, does it instead.
            Compiler::Lazy | Compiler::Parallel if !self.queue.has_looked_ahead => {
                let is_warming_up = self.queue.done.is_some();
                self.look_ahead(false);
                if !is_warming_up {
                    self.compile_all(gpu)?;
                }
            }
            _ => {}
        }
        if self.queue.left.is_empty() {
            return Ok(());
        }
        let clock = Stopwatch::start();
        self.work(gpu, false, |busy| busy < MOST_AT_ONCE && clock.elapsed() < TIME_OF_A_FRAME)
    }

    /// Works through the queue while `goes_on`, which gets the number of programs left compiling. Fails
    /// if the driver rejects a built-in program.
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
        let may_substitute = self.may_substitute;
        if self.queue.left.is_empty()
            && self.queue.done.take().is_some()
            && let Some(materials) = self.materials()
        {
            materials.adopt_combined(gpu, may_substitute, &mut Stats::default());
        }
        let refused = self.built_in.refusals().next();
        refused.map_or(Ok(()), |(_, log)| Err(refusal("built-in shader", log)))
    }

    /// Works on one queued program. Returns true unless it is still being compiled.
    fn settle(&mut self, gpu: &mut Device, source: Source, variant: Variant, waits: bool) -> bool {
        match (source, self.materials()) {
            (Source::Material(code), Some(all)) => all.settle(gpu, Some(code), variant, waits),
            (Source::Combined, Some(all)) => all.settle(gpu, None, variant, waits),
            _ => self.built_in.build(gpu, variant, waits),
        }
    }
}
