//! Describes a plan for the user.

use super::plan::{Batch, Plan, Source};
use crate::math::PixelRect;
use crate::report::{BatchClip, BatchReport, BatchSurface, BatchTexture, Stats};
use crate::stream::{Destination, Features, FrameTexture, Options, PassId, Pixels, Stream};

/// Fills in the statistics that follow from the stream and its plan.
pub(super) fn describe(stream: &Stream, plan: &Plan, stats: &mut Stats) {
    let tally = &stream.tally;
    (stats.commands, stats.culled, stats.skipped) = (tally.commands, tally.culled, tally.skipped);
    stats.font_bytes = tally.font_bytes;
    stats.cache_bytes = tally.cache_bytes + tally.glyph_atlas.bytes;
    stats.problems.extend(&tally.problems);
    stats.record_time = tally.record_time;
    stats.glyph_atlas = tally.glyph_atlas;
    stats.redrawn_pixels = plan.redrawn_pixels;
    stats.shaded_pixels = plan.batches.iter().map(|batch| batch.pixels).sum::<f32>() as usize;
    (stats.saved_pixels, stats.hidden) = (plan.saved_pixels, plan.hidden_records);
    stats.view_pixels = stream.passes[PassId::VIEW].area.area();
    stats.batches = plan.batches.len();
    for step in &plan.passes {
        let pass = &stream.passes[step.pass];
        let surface = match pass.destination {
            Destination::View => BatchSurface::View,
            Destination::Group(_) => BatchSurface::Group,
            Destination::Target { .. } | Destination::Readback(_) => BatchSurface::Target,
        };
        for batch in &plan.batches[step.batches.clone()] {
            stats.breaks.add(batch.reasons);
            stats.report.batches.push(BatchReport {
                reasons: batch.reasons,
                location: batch.site,
                surface,
                instances: batch.instances,
                record_bytes: batch.stride(),
                material: batch.material.map(|material| material.index),
                blend: batch.blend,
                is_lcd: batch.ink.is_lcd_blended(),
                is_msdf: batch.features.has(Features::FIELD),
                clip: clip(batch, PixelRect::of_size(pass.pixels)),
                textures: batch.textures.iter().map(|source| texture(stream, *source)).collect(),
            });
        }
    }
}

fn clip(batch: &Batch, view: PixelRect) -> BatchClip {
    if batch.options.has(Options::ROUND_CLIPS) {
        BatchClip::Rounded
    } else if batch.slabs.count > 0 {
        BatchClip::Rotated
    } else if batch.features.has(Features::CLIPS) {
        BatchClip::EachInstance
    } else if batch.scissor != view {
        BatchClip::Rect(batch.scissor.to_rect())
    } else {
        BatchClip::None
    }
}

fn texture(stream: &Stream, source: Source) -> BatchTexture {
    let id = match source {
        Source::Texture(id) => id,
        Source::Page(page) => return BatchTexture::AtlasPage(page),
    };
    let FrameTexture { pixels, sampler } = &stream.textures[id];
    let snapshot = match pixels {
        Pixels::Drawn(pass) => {
            return BatchTexture::Surface(stream.passes[*pass].size().map(|side| side as u16));
        }
        Pixels::Uploaded(snapshot) if snapshot.is_page() && !sampler.apart => {
            return BatchTexture::GlyphPage;
        }
        Pixels::Uploaded(snapshot) => snapshot,
    };
    let size = snapshot.size().map(|side| side as u16);
    BatchTexture::Texture {
        number: id.index() as u32,
        size,
        filter: sampler.filter,
        wrap: sampler.wrap,
    }
}
