//! Lets merged batches that follow each other under different materials share a draw call.
//!
//! Each instance names a branch of its program. Branch 0 of any material's draws with no material,
//! and a [combined](crate::assets::material::Combined) program has a branch for each of several.

use smallvec::SmallVec;

use super::cost::{Work, is_worth_sharing};
use super::merge::MergedBatch;
use super::plan::{MATERIAL_SLOTS, SLOTS, Source};
use crate::stream::{Features, MaterialId, Stream};

/// Fewer batches than this cost too little to matter.
const FEWEST_BATCHES: usize = 64;

/// Batches that share a draw call.
struct Stretch {
    material: Option<MaterialId>,
    sources: SmallVec<[Source; SLOTS]>,
    work: Work,
}

impl Stretch {
    fn of(batch: &MergedBatch) -> Self {
        let (material, sources) = (batch.pipeline.material, batch.sources.clone());
        Self { material, sources, work: batch.load.work() }
    }
}

/// Marks the `batches` that follow the one before, and gives the first of them the material of all.
/// For each shader of the frame, `breaks` counts the calls that combining it would have saved.
pub(super) fn share(stream: &Stream, batches: &mut [MergedBatch], breaks: &mut [u32]) {
    let materials = &stream.materials;
    if batches.len() < FEWEST_BATCHES || materials.shaders().is_empty() {
        return;
    }
    let branches = |id: Option<MaterialId>| id.map_or(0, |id| materials.branches(id));
    let (mut first, mut stretch) = (0, Stretch::of(&batches[0]));
    for index in 1..batches.len() {
        let (last, next) = (&batches[index - 1], &batches[index]);
        let [own, other] = [stretch.material, next.pipeline.material];
        let mut sources = stretch.sources.clone();
        sources.extend(next.sources.iter().copied().filter(|it| !stretch.sources.contains(it)));
        let features = Features::MATERIAL.and_if(Features::CLIPS, last.clip != next.clip);
        let slots = (1 << sources.len().min(SLOTS)) - 1;
        let work =
            stretch.work.and(next.load.work()).and(Work { features, slots, ..Work::default() });
        let material = materials.common(own, other);

        let could_share = own.or(other).is_some()
            && sources.len() <= MATERIAL_SLOTS
            && !(last.is_external || next.is_external)
            && last.pipeline.differs_only_in_material(stream, &next.pipeline)
            && is_worth_sharing(
                [(stretch.work, branches(own)), (next.load.work(), branches(other))],
                (work, material.map_or(branches(own) + 1, |id| materials.branches(id))),
            );
        if could_share && material.is_some() {
            (batches[first].shared_material, batches[index].follows) = (material, true);
            stretch = Stretch { material, sources, work };
        } else {
            for id in [own, other].into_iter().flatten().filter(|_| could_share) {
                breaks[materials[id].shader] += 1;
            }
            (first, stretch) = (index, Stretch::of(next));
        }
    }
}
