//! The frame-end pass: a stream goes in, and a plan of draw calls comes out. No GPU is involved.

mod atlas;
mod checks;
mod cut;
mod fill;
mod grid;
mod inspection;
mod lcd;
mod merge;
mod order;
mod plan;
mod report;
mod settings;

use atlas::Homes;
pub(crate) use atlas::{Atlas, PAGE_SIDE};
use cut::Cutter;
pub(crate) use fill::Staging;
pub(crate) use inspection::Inspection;
use merge::Merger;
use order::Sorter;
pub(crate) use plan::{Batch, Layout, MATERIAL_SLOTS, Pass, Patch, Plan, SLOTS, Source};
pub use settings::Batching;
pub(crate) use settings::Settings;

use crate::stream::{FrameTextures, ProblemKind, Reason, Stats, Stream, TextureId};

/// Plans frames. It keeps its memory from one to the next.
#[derive(Default)]
pub(crate) struct Batcher {
    /// The longest side that the GPU allows a texture.
    max_texture_side: u32,
    sorter: Sorter,
    merger: Merger,
    pub atlas: Atlas,
    plan: Plan,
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
        self.sorter.sort(stream);

        self.plan.clear();
        let homes = (settings.batching == Batching::Merged)
            .then(|| self.atlas.house(&stream.textures, &mut self.plan.patches));
        let mut cutter = Cutter::new(stream, &mut self.plan, settings.chunk_size);
        match homes {
            Some(homes) => self.merger.merge(stream, homes, &mut cutter),
            None => in_order(stream, settings.batching, &mut cutter),
        }
        cutter.finish();

        let batches = 0..self.plan.batches.len();
        self.plan.passes.push(Pass {
            pixels: stream.pixels,
            background: stream.background,
            batches,
        });
    }

    /// Fills in the figures that follow from `stream` and its plan.
    pub fn describe(&self, stream: &Stream, stats: &mut Stats) {
        report::describe(stream, &self.plan, stats);
    }

    /// Drops the runs whose texture the GPU cannot hold.
    fn skip_oversized(&self, stream: &mut Stream) {
        let fits = |textures: &FrameTextures, id| {
            textures[id].snapshot.size().iter().all(|&side| side <= self.max_texture_side)
        };
        if (0..stream.textures.len() as u32).all(|id| fits(&stream.textures, TextureId(id))) {
            return;
        }
        let mut runs = std::mem::take(&mut stream.runs);
        runs.retain(|run| {
            let material = stream.state(run.state).material.map(|id| stream.materials[id].textures);
            let mut all = material.into_iter().flatten().chain([run.texture]).flatten();
            let (keep, tally) = (all.all(|id| fits(&stream.textures, id)), &mut stream.tally);
            // Each record counts as a call, which is exact for all but text.
            for _ in run.records().filter(|_| !keep) {
                tally.commands = tally.commands.saturating_sub(1);
                tally.skip(ProblemKind::TextureTooLarge, run.site);
            }
            keep
        });
        stream.runs = runs;
    }
}

/// Keeps the runs in their order, and ends a batch wherever a check fails.
fn in_order(stream: &Stream, batching: Batching, cutter: &mut Cutter) {
    for (index, run) in stream.runs.iter().enumerate() {
        if let Some(last) = stream.runs[..index].last() {
            let reasons = checks::differences(stream, last, run)
                .and_if(Reason::BatchingOff, batching == Batching::Off);
            if !reasons.is_empty() {
                cutter.end_batch(reasons);
            }
        }
        cutter.add(index, run.records(), Homes::APART.of(stream, run));
    }
}

#[cfg(test)]
mod tests;
