//! Fills a chunk: the one place that gathers spans, resolves slots, and widens and trims records.

use bytemuck::Pod;

use super::plan::{Batch, Chunk, Layout, Plan, RecordSpan, Source};
use super::trim::{self, Trimmer};
use crate::math::at_most;
use crate::report::Stats;
use crate::stream::{
    Clipped, Features, FrameTexture, Narrow, RecordFeatures, SegmentId, State, Stream, Wide,
};

/// Memory for the chunk being uploaded. One is enough, and it stays in the cache.
#[derive(Default)]
pub(crate) struct Staging {
    words: Vec<u32>,
    pub(super) trimmer: Trimmer,
}

impl Staging {
    /// The bytes of `chunk`, borrowed straight from the arena if they need no change. Subtracts the
    /// pixels that trimming saves from the shaded pixels in `stats`.
    pub fn fill<'a>(
        &'a mut self,
        stream: &'a Stream,
        plan: &Plan,
        chunk: &Chunk,
        stats: &mut Stats,
    ) -> &'a [u8] {
        let all = &plan.batches[chunk.batches.clone()];
        let batches = all.iter().filter(|batch| batch.external.is_none());
        let spans = |batch: &Batch| &plan.spans[batch.spans.clone()];
        let is_trimmed = |span| trimmable(stream, span, &mut self.trimmer).is_some();
        if let Some(bytes) = in_arena(stream, plan, all)
            && !batches.clone().flat_map(spans).any(is_trimmed)
        {
            return bytes;
        }
        if self.words.len() < chunk.bytes / 4 {
            self.words.resize(chunk.bytes / 4, 0);
        }
        let bytes = bytemuck::cast_slice_mut(&mut self.words);
        for batch in batches {
            let (spans, out) = (spans(batch), &mut bytes[batch.bytes()]);
            if batch.features.has(Features::MATERIAL) {
                gather(stream, spans, batch, out, |span| stream.materials.tail(state(stream, span)))
            } else if batch.features.has(Features::LIT) {
                gather(stream, spans, batch, out, |span| state(stream, span).light_mask)
            } else {
                gather(stream, spans, batch, out, |_| ())
            }
            let saved = trim(stream, spans, batch, out, &mut self.trimmer) as usize;
            let saved = saved.min(stats.shaded_pixels);
            stats.shaded_pixels -= saved;
            stats.saved_pixels += saved;
        }
        &bytes[..chunk.bytes]
    }
}

/// The texture of `span`, if it may have sprites to trim.
#[inline(always)]
fn trimmable<'a>(
    stream: &'a Stream,
    span: &RecordSpan,
    trimmer: &mut Trimmer,
) -> Option<&'a FrameTexture> {
    let run = &stream.runs[span.run as usize];
    let texture = &stream.textures[run.texture?];
    let narrows = || &stream.arenas.narrows_in(span.segment)[span.records()];
    let is_cut = span.segment == SegmentId::OWN && span.first as usize >= trimmer.first_cut;
    let has_large =
        |trimmer: &Trimmer| narrows().iter().fold(false, |any, it| any | trimmer.is_large(it));
    let is_whole = !run.features.has(RecordFeatures::PART);
    let is_open =
        trim::has_transparent_texels(texture) && state(stream, span).ignores_clear_texels();
    (is_open
        && (run.command.is_wide()
            || !is_cut && (!is_whole || trimmer.has_margin(texture)) && has_large(trimmer)))
    .then_some(texture)
}

/// Trims the sprites that have been gathered in `out`, and says about how many pixels that saves.
pub(super) fn trim(
    stream: &Stream,
    spans: &[RecordSpan],
    batch: &Batch,
    out: &mut [u8],
    trimmer: &mut Trimmer,
) -> f32 {
    let has_transparent_texels = |source: &Source| match source {
        Source::Texture(id) => trim::has_transparent_texels(&stream.textures[*id]),
        Source::Page(_) => true,
    };
    if !batch.textures.iter().any(has_transparent_texels) {
        return 0.0;
    }
    let (stride, most) = (out.len() / batch.instances, batch.scissor.area() as f32);
    let (mut saved, mut rest) = (0.0, out);
    let is_narrow = batch.layout() != Layout::Wide;
    for span in spans {
        let out = rest.split_off_mut(..span.count as usize * stride).expect("it holds its spans");
        // For a lone record this is the quicker test.
        let head = || bytemuck::pod_read_unaligned(&out[..size_of::<Narrow>()]);
        if span.count == 1 && is_narrow && !trimmer.is_large(&head()) {
            continue;
        }
        let Some(texture) = trimmable(stream, span, trimmer) else { continue };
        let out = out.chunks_exact_mut(stride);
        if stream.runs[span.run as usize].command.is_wide() {
            for (whole, to) in stream.arenas.wides_in(span.segment)[span.records()].iter().zip(out)
            {
                let Some(part) = trimmer.wide(*whole, texture) else { continue };
                saved += (whole.shaded_pixels().min(most) - part.shaded_pixels()).max(0.0);
                let head = bytemuck::pod_read_unaligned::<Clipped>(&to[..size_of::<Clipped>()]);
                let part = part.with_head(|it| Clipped {
                    record: it.resolved(span.slot, span.origin),
                    ..head
                });
                to[..size_of::<Wide>()].copy_from_slice(bytemuck::bytes_of(&part));
            }
            continue;
        }
        let mut trimmed = trimmer.narrows(texture);
        for (whole, to) in stream.arenas.narrows_in(span.segment)[span.records()].iter().zip(out) {
            let Some(part) = trimmed(whole).map(Narrow::from) else { continue };
            saved += at_most(whole.area() - part.area(), most);
            let part = part.resolved(span.slot, span.origin);
            to[..size_of::<Narrow>()].copy_from_slice(bytemuck::bytes_of(&part));
        }
    }
    saved
}

fn in_arena<'a>(stream: &'a Stream, plan: &Plan, batches: &[Batch]) -> Option<&'a [u8]> {
    let spans = &plan.spans[batches.first()?.spans.start..batches.last()?.spans.end];
    let is_wide = |span: &RecordSpan| stream.runs[span.run as usize].command.is_wide();
    let (segment, are_wide) = (spans.first()?.segment, is_wide(spans.first()?));
    let stride = if are_wide { size_of::<Wide>() } else { size_of::<Narrow>() };
    let is_plain = |it: &Batch| it.stride() == stride && !it.features.has(Features::CLIPS);
    let is_as_recorded = batches.iter().all(|batch| batch.external.is_some() || is_plain(batch))
        && spans.iter().all(|span| span.is_as_recorded() && span.segment == segment)
        && spans.windows(2).all(|pair| pair[0].first + pair[0].count == pair[1].first)
        && (!are_wide || spans.iter().all(is_wide));
    let records = spans.first()?.records().start..spans.last()?.records().end;
    is_as_recorded.then(|| match are_wide {
        true => bytemuck::cast_slice(&stream.arenas.wides_in(segment)[records]),
        false => bytemuck::cast_slice(&stream.arenas.narrows_in(segment)[records]),
    })
}

fn state<'a>(stream: &'a Stream, span: &RecordSpan) -> &'a State {
    stream.state(stream.runs[span.run as usize].state)
}

/// Writes each record, and after it the `tail` of its span.
pub(super) fn gather<T: Pod>(
    stream: &Stream,
    spans: &[RecordSpan],
    batch: &Batch,
    mut out: &mut [u8],
    tail: impl Fn(&RecordSpan) -> T,
) {
    let clip = |span: &RecordSpan| {
        let clip = state(stream, span).clip.rect;
        [clip.x0, clip.y0, clip.x1, clip.y1].map(|edge| edge as u16)
    };
    let narrows = |span: &RecordSpan| {
        let span = *span;
        stream.arenas.narrows_in(span.segment)[span.records()]
            .iter()
            .map(move |record| record.resolved(span.slot, span.origin))
    };
    let out = &mut out;
    match batch.layout() {
        Layout::Narrow => spans.iter().for_each(|span| match span.count {
            // Alternating textures make many one-record spans, for which a loop is too slow to set up.
            1 => {
                let record = stream.arenas.narrows_in(span.segment)[span.first as usize];
                write(std::iter::once(record.resolved(span.slot, span.origin)), tail(span), out)
            }
            _ if size_of::<T>() == 0 && span.is_as_recorded() => {
                let bytes =
                    bytemuck::cast_slice(&stream.arenas.narrows_in(span.segment)[span.records()]);
                out.split_off_mut(..bytes.len())
                    .expect("a batch holds its spans")
                    .copy_from_slice(bytes);
            }
            _ => write(narrows(span), tail(span), out),
        }),
        Layout::Clipped => spans.iter().for_each(|span| {
            let clip = clip(span);
            write(narrows(span).map(|record| Clipped { record, clip }), tail(span), out);
        }),
        Layout::Wide => spans.iter().for_each(|span| {
            let clip = clip(span);
            if stream.runs[span.run as usize].command.is_wide() {
                let head =
                    |it: Narrow| Clipped { record: it.resolved(span.slot, span.origin), clip };
                let wides = stream.arenas.wides_in(span.segment)[span.records()].iter();
                write(wides.map(|wide| wide.with_head(head)), tail(span), out);
            } else {
                let widen = |record| Wide::of_narrow(Clipped { record, clip });
                write(narrows(span).map(widen), tail(span), out);
            }
        }),
    }
}

/// Writes `records` to the start of `out`, and leaves the rest in `out`.
#[inline(always)]
fn write<R: Pod, T: Pod>(records: impl ExactSizeIterator<Item = R>, tail: T, out: &mut &mut [u8]) {
    let stride = size_of::<R>() + size_of::<T>();
    let share;
    (share, *out) = std::mem::take(out).split_at_mut(records.len() * stride);
    for (to, record) in share.chunks_exact_mut(stride).zip(records) {
        to[..size_of::<R>()].copy_from_slice(bytemuck::bytes_of(&record));
        to[size_of::<R>()..].copy_from_slice(bytemuck::bytes_of(&tail));
    }
}
