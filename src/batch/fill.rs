//! Fills a chunk: the one place that gathers spans, resolves slots and widens records.

use bytemuck::Zeroable;

use super::plan::{Batch, Chunk, Layout, Plan, Span};
use crate::stream::{Clipped, Meta, Quad, Stream, Wide};

/// Memory for the chunk being uploaded. One is enough, and it stays in the cache.
#[derive(Default)]
pub(crate) struct Staging(Vec<u32>);

impl Staging {
    /// The bytes of `chunk`: straight from the arena, if they lie there as they are needed.
    pub fn fill<'a>(&'a mut self, stream: &'a Stream, plan: &Plan, chunk: &Chunk) -> &'a [u8] {
        let batches = &plan.batches[chunk.batches.clone()];
        if let Some(quads) = in_arena(stream, plan, batches) {
            return bytemuck::cast_slice(quads);
        }
        if self.0.len() < chunk.bytes / 4 {
            self.0.resize(chunk.bytes / 4, 0);
        }
        let bytes = bytemuck::cast_slice_mut(&mut self.0);
        for batch in batches {
            gather(stream, &plan.spans[batch.spans.clone()], batch, &mut bytes[batch.bytes()]);
        }
        &bytes[..chunk.bytes]
    }
}

fn in_arena<'a>(stream: &'a Stream, plan: &Plan, batches: &[Batch]) -> Option<&'a [Quad]> {
    let spans = &plan.spans[batches.first()?.spans.start..batches.last()?.spans.end];
    let is_as_recorded = spans.iter().all(|span| span.slot == 0 && span.origin == [0; 2])
        && spans.windows(2).all(|pair| pair[0].first + pair[0].count == pair[1].first)
        && batches.iter().all(|batch| batch.content.layout() == Layout::Quad);
    let records = spans.first()?.records().start..spans.last()?.records().end;
    is_as_recorded.then(|| &stream.quads[records])
}

fn gather(stream: &Stream, spans: &[Span], batch: &Batch, out: &mut [u8]) {
    let clip = |span: &Span| {
        let clip = stream.state(stream.runs[span.run as usize].state).clip.rect;
        [clip.x0, clip.y0, clip.x1, clip.y1].map(|edge| edge as u16)
    };
    let quads = |span: &Span| {
        let span = *span;
        stream.quads[span.records()].iter().map(move |quad| resolve(*quad, &span))
    };
    match batch.content.layout() {
        Layout::Quad => for_each_span(spans, out, |span, out| copy(quads(span), out)),
        Layout::Clipped => for_each_span(spans, out, |span, out| {
            let clip = clip(span);
            copy(quads(span).map(|quad| Clipped { quad, clip }), out);
        }),
        Layout::Wide => for_each_span(spans, out, |span, out| {
            let clip = clip(span);
            if stream.runs[span.run as usize].command.is_wide() {
                let head = |wide: &Wide| Clipped { quad: resolve(wide.head.quad, span), clip };
                let wides = stream.wides[span.records()].iter();
                copy(wides.map(|wide| Wide { head: head(wide), ..*wide }), out);
            } else {
                let widen = |quad| Wide { head: Clipped { quad, clip }, ..Wide::zeroed() };
                copy(quads(span).map(widen), out);
            }
        }),
    }
}

/// Calls `fill` with each span and the records of `out` that are its share.
#[inline(always)]
fn for_each_span<R: bytemuck::Pod>(
    spans: &[Span],
    out: &mut [u8],
    mut fill: impl FnMut(&Span, &mut [R]),
) {
    let mut rest = bytemuck::cast_slice_mut(out);
    for span in spans {
        let share;
        (share, rest) = rest.split_at_mut(span.count as usize);
        fill(span, share);
    }
}

#[inline(always)]
fn copy<R>(records: impl Iterator<Item = R>, out: &mut [R]) {
    for (to, record) in out.iter_mut().zip(records) {
        *to = record;
    }
}

/// Points a record at the slot that holds its texture, and at the texture's place in it.
#[inline(always)]
fn resolve(quad: Quad, span: &Span) -> Quad {
    let [x, y] = span.origin;
    // No lane can carry into the next, so one addition moves all four edges.
    let data = bytemuck::cast::<_, u64>(quad.data) + bytemuck::cast::<_, u64>([x, y, x, y]);
    let meta = quad.meta.with(u32::from(span.slot) << Meta::SLOT_SHIFT);
    Quad { data: bytemuck::cast(data), meta, ..quad }
}
