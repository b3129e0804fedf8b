//! Plans a stream once, for a picture: the usual pass makes the batches, and their records are kept.

use std::sync::Arc;

use smallvec::SmallVec;

use super::atlas::TextureLocations;
use super::cut::Cutter;
use super::fill;
use super::grid::GridArea;
use super::merge::Merger;
use super::plan::{Batch, Plan, PlannedPass, SLOTS, Source};
use super::regions::{self, Footprint, Region};
use super::trim::Trimmer;
use crate::math::{PixelRect, edges};
use crate::stream::{
    Coverage, Features, Ink, PassId, RecordFeatures, RetainedRecords, Stream, TextureId,
};

/// One batch whose records stay on the GPU.
pub(crate) struct RetainedBatch {
    pub records: Arc<RetainedRecords>,
    /// The shader features that the records need, whatever state they are drawn in.
    pub features: Features,
    pub ink: Ink,
    /// The texture in each slot, by its id in the stream.
    pub textures: SmallVec<[TextureId; SLOTS]>,
    pub regions: Vec<Region>,
    /// The mean number of pixels that a record shades.
    pub pixels: f32,
    /// Sprites were trimmed, so the batch is valid only while its textures are unchanged.
    pub is_trimmed: bool,
}

/// The batches of a sealed `stream` that holds nothing but records, in one pass, layer and clip.
/// Small textures do not share pages here, because a page's contents change from frame to frame.
pub(crate) fn retain(stream: &mut Stream) -> Vec<RetainedBatch> {
    let (coverage, stream) = (Arc::new(std::mem::take(&mut stream.coverage)), &*stream);
    let area = match stream.passes[PassId::VIEW].area {
        PixelRect::UNBOUNDED => {
            let all =
                stream.runs.iter().filter_map(|run| stream.run_bounds(run)).reduce(edges::union);
            GridArea::of_any_scale(all.unwrap_or_default())
        }
        pixels => GridArea::of_pixels(pixels),
    };
    let mut plan = Plan::default();
    plan.passes.push(PlannedPass::new(PassId::VIEW, 0..stream.runs.len()));
    let mut cutter = Cutter::new(stream, &mut plan, usize::MAX);
    cutter.pass(0, |cutter, runs, _| {
        Merger::default().merge(stream, runs, area, TextureLocations::APART, cutter)
    });
    cutter.finish();
    let mut trimmer = Trimmer::default();
    trimmer.is_for_any_transform = stream.passes[PassId::VIEW].area == PixelRect::UNBOUNDED;
    let batches = plan.batches.iter();
    batches.map(|batch| retained(stream, &plan, batch, &coverage, &mut trimmer)).collect()
}

fn retained(
    stream: &Stream,
    plan: &Plan,
    batch: &Batch,
    coverage: &Arc<Coverage>,
    trimmer: &mut Trimmer,
) -> RetainedBatch {
    let (spans, words) = (&plan.spans[batch.spans.clone()], batch.layout().stride() / 4);
    let mut in_order = vec![0_u32; batch.instances * words];
    fill::gather(stream, spans, batch, bytemuck::cast_slice_mut(&mut in_order), |_| ());
    let saved = fill::trim(stream, spans, batch, bytemuck::cast_slice_mut(&mut in_order), trimmer);
    let pixels =
        spans.iter().map(|it| stream.shaded_pixels(&stream.runs[it.run as usize], it.records()));
    let pixels = (pixels.sum::<f32>() - saved).max(0.0) / batch.instances as f32;

    let footprints = spans.iter().flat_map(|span| {
        let run = &stream.runs[span.run as usize];
        let has_fringe = run.features.has(RecordFeatures::BOX);
        span.records()
            .map(move |record| Footprint { bounds: stream.bounds(run, record), has_fringe })
    });
    let (order, regions) = regions::arrange(&footprints.collect::<Vec<_>>());
    let mut sorted = Vec::with_capacity(in_order.len());
    order.iter().for_each(|index| sorted.extend_from_slice(&in_order[index * words..][..words]));

    let own = |source: &Source| if let Source::Texture(id) = source { Some(*id) } else { None };
    let coverage = batch.features.reads_coverage().then(|| coverage.clone());
    RetainedBatch {
        records: Arc::new(RetainedRecords { coverage, ..RetainedRecords::new(sorted) }),
        features: batch.features.without(Features::MATERIAL | Features::LIT),
        ink: batch.ink,
        textures: batch.textures.iter().filter_map(own).collect(),
        regions,
        pixels,
        is_trimmed: saved > 0.0,
    }
}
