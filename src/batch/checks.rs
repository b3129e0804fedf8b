//! The batch rules: what ends a batch between two runs.

use crate::stream::{Clip, Reason, Reasons, Run, Stream};

/// Every check that `next` fails against `last`. With none, the two can share a draw call.
/// Position, transform, colour, source and the width of the record never end a batch.
#[inline]
pub(super) fn differences(stream: &Stream, last: &Run, next: &Run) -> Reasons {
    let (was, is) = (stream.state(last.state), stream.state(next.state));
    Reasons::default()
        // For each item.
        .and_if(Reason::Clip, !same_clip(stream, was.clip, is.clip))
        .and_if(Reason::Material, was.blend != is.blend)
        // For each command.
        .and_if(Reason::CommandType, last.command.family() != next.command.family())
        .and_if(Reason::Texture, last.texture != next.texture)
}

#[inline]
fn same_clip(stream: &Stream, a: Clip, b: Clip) -> bool {
    a == b || a.rect == b.rect && stream.slabs(a.slabs) == stream.slabs(b.slabs)
}
