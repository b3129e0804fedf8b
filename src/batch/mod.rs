//! The frame-end pass: a stream goes in, and a plan of draw calls comes out. No GPU is involved.

mod checks;
mod cut;
mod fill;
mod plan;
mod settings;

use cut::Cutter;
pub(crate) use fill::Staging;
pub(crate) use plan::{Batch, Content, Layout, Pass, Plan, SLOTS, Source};
pub use settings::Batching;
pub(crate) use settings::Settings;

use crate::stream::{ProblemKind, Reason, Stream, TextureId};
use plan::Home;

/// Plans frames. It keeps its memory from one to the next.
pub(crate) struct Batcher {
    /// The longest side that the GPU allows a texture.
    max_texture_side: u32,
    plan: Plan,
}

impl Batcher {
    pub fn new(max_texture_side: u32) -> Self {
        Self { max_texture_side, plan: Plan::default() }
    }

    /// The plan of the last frame.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// Plans the frame in `stream`, which must be sealed.
    pub fn run(&mut self, stream: &mut Stream, settings: Settings) {
        self.skip_oversized(stream);

        self.plan.clear();
        let mut cutter = Cutter::new(stream, &mut self.plan, settings.chunk_size);
        in_order(stream, settings.batching, &mut cutter);
        cutter.finish();

        let batches = 0..self.plan.batches.len();
        self.plan.passes.push(Pass {
            pixels: stream.pixels,
            background: stream.background,
            batches,
        });
    }

    /// Drops the runs whose texture the GPU cannot hold.
    fn skip_oversized(&self, stream: &mut Stream) {
        let Stream { runs, textures, tally, .. } = stream;
        let fits =
            |id| textures[id].snapshot.size().iter().all(|&side| side <= self.max_texture_side);
        if (0..textures.len() as u32).map(TextureId).all(fits) {
            return;
        }
        runs.retain(|run| {
            let keep = run.texture.is_none_or(fits);
            // Only sprites and primitives can have such a texture, and each is one record.
            for _ in run.records().filter(|_| !keep) {
                tally.commands = tally.commands.saturating_sub(1);
                tally.skip(ProblemKind::TextureTooLarge, run.site);
            }
            keep
        });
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
        let home = run.texture.map(|id| Home { source: Source::Texture(id), origin: [0; 2] });
        cutter.add(index, run.records(), home);
    }
}

#[cfg(test)]
mod tests;
