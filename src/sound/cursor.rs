//! Reading a sound's samples at any speed.

use super::Frame;

/// The source of samples that a [`Cursor`] reads.
pub(super) trait Samples {
    /// The four samples from `first` on, if they are available without decoding.
    fn four(&self, first: usize) -> Option<[Frame; 4]>;
    fn one(&mut self, index: usize) -> Frame;
}

impl Samples for &[Frame] {
    #[inline]
    fn four(&self, first: usize) -> Option<[Frame; 4]> {
        self.get(first..)?.first_chunk().copied()
    }

    fn one(&mut self, index: usize) -> Frame {
        self[index]
    }
}

/// A place among a sound's samples, which may lie between two.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cursor {
    position: f64,
    /// Where the sound or its loop ends.
    len: usize,
    /// The sample that playback jumps to after the last, if the sound loops.
    loop_start: Option<usize>,
    has_looped: bool,
}

impl Cursor {
    pub fn new(len: usize, loop_start: Option<usize>) -> Self {
        Self { position: 0.0, len, loop_start, has_looped: false }
    }

    pub fn position(&self) -> f64 {
        self.position
    }

    pub fn is_at_end(&self) -> bool {
        self.position >= self.len as f64
    }

    /// The value here, on a Catmull-Rom spline through the samples. Then moves on by `step` samples.
    #[inline]
    pub fn read(&mut self, samples: &mut impl Samples, step: f64) -> Frame {
        let index = self.position as u32 as usize;
        let t = (self.position - f64::from(index as u32)) as f32;
        let [a, b, c, d] = match samples.four(index.wrapping_sub(1)) {
            Some(four) if self.loop_start != Some(index) && index + 2 < self.len => four,
            _ => self.neighbours_at_edge(samples, index),
        };
        self.position += step;
        if self.is_at_end() {
            self.wrap();
        }
        let spline = |a: f32, b: f32, c: f32, d: f32| {
            let (square, cube) = (2.0 * a - 5.0 * b + 4.0 * c - d, 3.0 * (b - c) + d - a);
            b + 0.5 * t * (c - a + t * (square + t * cube))
        };
        [spline(a[0], b[0], c[0], d[0]), spline(a[1], b[1], c[1], d[1])]
    }

    /// The samples from `index - 1` to `index + 2` in the order in which they are played.
    #[cold]
    fn neighbours_at_edge(&self, samples: &mut impl Samples, index: usize) -> [Frame; 4] {
        let is_at_seam = self.has_looped && self.loop_start == Some(index);
        let before = if is_at_seam { Some(self.len - 1) } else { index.checked_sub(1) };
        let wrapped = |index: usize| match self.loop_start {
            _ if index < self.len => Some(index),
            start => start.map(|start| start + (index - start) % (self.len - start)),
        };
        [before, Some(index), Some(index + 1), Some(index + 2)]
            .map(|index| index.and_then(wrapped).map_or([0.0; 2], |index| samples.one(index)))
    }

    #[cold]
    fn wrap(&mut self) {
        let end = self.len as f64;
        self.position = match self.loop_start.map(|start| start as f64) {
            Some(start) => start + (self.position - start) % (end - start),
            None => end,
        };
        self.has_looped = true;
    }
}
