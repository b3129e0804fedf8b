//! Lets merged batches that follow each other under different materials share a draw call.
//!
//! Each instance names a branch of its program. Branch 0 of any material's program draws with no
//! material, and a [combined](crate::assets::material::Combined) program has a branch for each member.

use super::cost::Work;
use super::merged::MergedBatch;
use super::plan::MATERIAL_SLOTS;
use crate::stream::{Features, MaterialId, Stream};

/// Fewer batches than this cost too little to matter.
const FEWEST_BATCHES: usize = 64;

/// Marks the `batches` that share the previous one's draw call, and gives the first their common material.
/// For each shader of the frame, `breaks` counts the calls that combining it would have saved.
pub(super) fn share(stream: &Stream, batches: &mut [MergedBatch], breaks: &mut [u32]) {
    let materials = &stream.materials;
    if batches.len() < FEWEST_BATCHES || materials.shaders().is_empty() {
        return;
    }
    let branches = |id: Option<MaterialId>| id.map_or(0, |id| materials.branches(id));
    let cost_of = |batch: &MergedBatch| batch.load.under(branches(batch.pipeline.material));
    // The first batch of the draw call, which gathers the textures of all.
    let (mut first, mut cost) = (0, cost_of(&batches[0]));
    for index in 1..batches.len() {
        let (earlier, [next, ..]) = batches.split_at_mut(index) else { break };
        let (leader, last) = (&earlier[first], &earlier[index - 1]);
        let (own, other) =
            (leader.shared_material.or(leader.pipeline.material), next.pipeline.material);
        let new = next.sources.iter().filter(|it| !leader.sources.contains(it));
        let slots = leader.sources.len() + new.count();
        let is_possible = own.or(other).is_some()
            && slots <= MATERIAL_SLOTS
            && !(last.is_external || next.is_external)
            && last.pipeline.differs_only_in_material(stream, &next.pipeline);

        let material = materials.common(own, other);
        let together = is_possible.then(|| {
            let features = Features::MATERIAL.union_if(Features::CLIPS, last.clip != next.clip);
            let more = Work { features, slots: (1 << slots) - 1, ..Work::default() };
            cost.with(
                cost_of(next),
                more,
                material.map_or(branches(own) + 1, |_| branches(material)),
            )
        });
        match together.flatten() {
            Some(together) if material.is_some() => {
                let leader = &mut earlier[first];
                for source in &next.sources {
                    leader.sources.extend((!leader.sources.contains(source)).then_some(*source));
                }
                (leader.shared_material, next.follows, cost) = (material, true, together);
            }
            together => {
                for id in together.and(own.zip(other)).into_iter().flat_map(<[_; 2]>::from) {
                    breaks[materials[id].shader] += 1;
                }
                (first, cost) = (index, cost_of(next));
            }
        }
    }
}
