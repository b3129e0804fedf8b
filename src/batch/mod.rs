//! The frame-end pass: a stream goes in, and a plan of draw calls comes out. No GPU is involved.

mod atlas;
mod checks;
mod cost;
mod cut;
mod damage;
mod fill;
mod fingerprint;
mod grid;
mod ink_boxes;
mod inspection;
mod merge;
mod merged;
mod occlusion;
mod pages;
mod plan;
mod regions;
mod report;
mod retain;
mod schedule;
mod settings;
mod share;
mod trim;
mod variant;

use std::ops::Range;

pub(crate) use atlas::TextureAtlas;
use atlas::TextureLocations;
use cut::Cutter;
use damage::Damage;
pub(crate) use fill::Staging;
pub(crate) use inspection::Inspection;
use merge::Merger;
use occlusion::Occlusion;
use pages::GroupPages;
pub(crate) use plan::{Batch, Layout, Patch, Plan, PlannedPass, SLOTS, Source};
pub(crate) use retain::{RetainedBatch, retain};
use schedule::Scheduler;
pub(crate) use schedule::extent;
pub use settings::Batching;
pub(crate) use settings::Settings;
pub(crate) use variant::Variant;

use crate::report::{ProblemKind, Reason, Stats};
use crate::stream::{Command, Coverage, FrameTexture, PassId, Stream};
use grid::GridArea;

/// Plans frames. It keeps its memory from one to the next.
#[derive(Default)]
pub(crate) struct Batcher {
    /// The longest side that the GPU allows a texture.
    max_texture_side: u32,
    scheduler: Scheduler,
    pages: GroupPages,
    occlusion: Occlusion,
    merger: Merger,
    /// The damage tracker, present only while frames are drawn on demand, over the last one.
    damage: Option<Damage>,
    pub atlas: TextureAtlas,
    plan: Plan,
    staging: Staging,
}

impl Batcher {
    pub fn new(max_texture_side: u32) -> Self {
        Self { max_texture_side, ..Self::default() }
    }

    /// The plan of the last frame.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// Plans the frame in `stream`, which must be sealed.
    pub fn run(&mut self, stream: &mut Stream, settings: Settings) {
        self.skip_oversized(stream);
        self.plan.clear();
        self.scheduler.arrange(stream, &mut self.plan, self.max_texture_side);

        self.plan.redrawn_pixels = stream.passes[PassId::VIEW].area.area();
        match settings.on_demand {
            true => self.damage.get_or_insert_default().trim(stream, &mut self.plan),
            false => self.damage = None,
        }

        self.pages.pack(stream, &mut self.plan);
        self.staging.trimmer.first_cut = stream.arenas.narrows.len();
        let locations = (settings.batching == Batching::Merged).then(|| {
            // Occluded textures get atlas cells too, so that uncovering one never causes a sudden upload.
            let locations =
                self.atlas.locate(stream, self.max_texture_side, &mut self.plan.patches);
            self.occlusion.cull(stream, &mut self.plan, &mut self.staging.trimmer);
            locations
        });
        if settings.batching != Batching::Merged {
            self.occlusion.end_rest();
        }
        self.scheduler.find_last_reads(stream, &mut self.plan);
        let steps = self.plan.passes.len();
        let mut cutter = Cutter::new(stream, &mut self.plan, settings.chunk_size);
        for step in 0..steps {
            cutter.pass(step, |cutter, runs, extent| match locations {
                Some(locations) => {
                    self.merger.merge(stream, runs, GridArea::of_pixels(extent), locations, cutter)
                }
                None => in_order(stream, runs, settings.batching, cutter),
            });
        }
        cutter.finish();
    }

    /// Forgets the plan, and frees the memory that planning keeps.
    pub fn release(&mut self) {
        (self.scheduler, self.pages, self.occlusion, self.merger) = Default::default();
        (self.plan, self.staging) = Default::default();
    }

    /// The plan, and memory to fill its chunks in.
    pub fn plan_and_staging(&mut self) -> (&Plan, &mut Staging) {
        (&self.plan, &mut self.staging)
    }

    /// Fills in the statistics that follow from `stream` and its plan.
    pub fn describe(&self, stream: &Stream, stats: &mut Stats) {
        report::describe(stream, &self.plan, stats);
    }

    /// Empties the runs whose texture or coverage pages the GPU cannot hold.
    fn skip_oversized(&self, stream: &mut Stream) {
        let is_oversized = |texture: &FrameTexture| {
            texture
                .snapshot()
                .is_some_and(|it| it.size().iter().any(|&side| side > self.max_texture_side))
        };
        let is_too_large =
            |coverage: &Coverage| coverage.cells.size.max_element() > self.max_texture_side;
        if !stream.textures.iter().any(is_oversized) && !stream.coverages().any(is_too_large) {
            return;
        }
        for index in 0..stream.runs.len() {
            let run = stream.runs[index];
            let material = stream.state(run.state).material.map(|id| stream.materials[id].textures);
            let normal_map = stream.state(run.state).shading.in_effect().normal_map;
            let slots = match run.command {
                Command::External => &stream.externals[run.first as usize].textures[..],
                _ => &[],
            };
            let all = material.into_iter().flatten().chain([run.texture, normal_map]).flatten();
            let mut all = all.chain(slots.iter().copied());
            if all.any(|id| is_oversized(&stream.textures[id]))
                || stream.coverage_of(&run).is_some_and(is_too_large)
            {
                // Each record counts as a call, which is exact for all but text.
                for _ in 0..std::mem::take(&mut stream.runs[index].count) {
                    stream.tally.commands = stream.tally.commands.saturating_sub(1);
                    stream.tally.skip(ProblemKind::TextureTooLarge, run.site);
                }
            }
        }
        // With several passes, runs are referred to by index, so the scheduler drops the empty ones.
        stream.runs.retain(|run| run.count > 0 || stream.passes.len() > 1);
    }
}

/// Keeps the runs in their order, and ends a batch wherever a check fails.
fn in_order(stream: &Stream, runs: Range<usize>, batching: Batching, cutter: &mut Cutter) {
    for (index, run) in runs.clone().zip(&stream.runs[runs.clone()]) {
        if let Some(last) = stream.runs[runs.start..index].last() {
            let reasons = checks::differences(stream, last, run)
                .union_if(Reason::BatchingOff, batching == Batching::Off);
            if !reasons.is_empty() {
                cutter.end_batch(reasons);
            }
        }
        cutter.add(index, run.records(), TextureLocations::APART.of(stream, run));
        cutter.add_pixels(stream.shaded_pixels(run, run.records()));
    }
}

#[cfg(test)]
mod tests;
