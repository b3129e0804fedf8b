//! Edge colouring: assigns red, green and blue so that the two sides of a corner share one channel.

use super::segment::OutlineSegment;

const PAIRS: [[bool; 3]; 3] = [[true, true, false], [false, true, true], [true, false, true]];
/// The cosine of the least turn that is a corner, about 11 degrees.
const STRAIGHT: f32 = 0.98;

/// A chain with no corner keeps all three channels.
pub(super) fn assign(chain: &mut [OutlineSegment]) {
    let count = chain.len();
    let is_corner = |index: &usize| {
        let (before, after) = (&chain[(index + count - 1) % count], &chain[*index]);
        let turns = before.direction.dot(after.direction) < STRAIGHT;
        before.to != after.from || turns && (before.joints[1] || after.joints[0])
    };
    let mut starts: Vec<usize> = (0..count).filter(is_corner).collect();
    if let [only] = starts[..] {
        // Both sides of this corner are the same edge, so it must change channels on the way.
        starts.extend([only + count / 3, only + count * 2 / 3]);
    }
    for (edge, &start) in starts.iter().enumerate() {
        let end = starts.get(edge + 1).copied().unwrap_or(starts[0] + count);
        // The last edge also meets the first.
        let pair = if edge + 1 == starts.len() && edge % 3 == 0 { 1 } else { edge % 3 };
        for index in start..end {
            chain[index % count].channels = PAIRS[pair];
        }
    }
}
