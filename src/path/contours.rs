use std::ops::Range;

/// Several chains of points in one buffer.
pub(super) struct Contours<P> {
    pub points: Vec<P>,
    /// The points of each finished chain, and whether it is closed.
    pub chains: Vec<(Range<usize>, bool)>,
    /// Where the unfinished chain begins.
    start: usize,
}

impl<P> Default for Contours<P> {
    fn default() -> Self {
        Self { points: Vec::new(), chains: Vec::new(), start: 0 }
    }
}

impl<P> Contours<P> {
    pub fn clear(&mut self) {
        self.points.clear();
        self.chains.clear();
        self.start = 0;
    }

    pub fn heap_bytes(&self) -> usize {
        self.points.capacity() * size_of::<P>()
            + self.chains.capacity() * size_of::<(Range<usize>, bool)>()
    }

    pub fn unfinished(&self) -> &[P] {
        &self.points[self.start..]
    }

    /// Makes a chain of the points pushed since the last one, if there are any.
    pub fn finish(&mut self, is_closed: bool) {
        if self.start < self.points.len() {
            self.chains.push((self.start..self.points.len(), is_closed));
            self.start = self.points.len();
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&[P], bool)> {
        self.chains.iter().map(|(range, is_closed)| (&self.points[range.clone()], *is_closed))
    }
}

/// Each side of a polygon.
pub(super) fn sides<P: Copy>(points: &[P]) -> impl Iterator<Item = [P; 2]> {
    let closing = points.last().zip(points.first()).map(|(last, first)| [*last, *first]);
    points.windows(2).map(|pair| [pair[0], pair[1]]).chain(closing)
}
