use std::ops::Range;

use glam::Vec2;

/// Chains of points in device pixels, in one buffer. A closed one ends where it begins.
#[derive(Default)]
pub(super) struct Contours {
    pub points: Vec<Vec2>,
    /// For each point, whether it lies within a curve, and so is no corner. It ends with the last
    /// that does.
    pub smooth: Vec<bool>,
    /// The points of each finished chain, and whether it is closed.
    pub chains: Vec<(Range<usize>, bool)>,
    /// For a dashed stroke, each side that stands for something far out of view: the point that it
    /// ends at, and the true length, as the pen measures it.
    pub hidden: Vec<(usize, f64)>,
    /// Where the unfinished chain begins.
    pub start: usize,
}

impl Contours {
    #[inline]
    pub fn clear(&mut self) {
        self.points.clear();
        self.smooth.clear();
        self.chains.clear();
        self.hidden.clear();
        self.start = 0;
    }

    #[inline]
    pub fn unfinished(&self) -> &[Vec2] {
        &self.points[self.start..]
    }

    #[inline]
    pub fn is_smooth(&self, point: usize) -> bool {
        self.smooth.get(point) == Some(&true)
    }

    #[inline]
    pub fn push(&mut self, point: Vec2, is_smooth: bool) {
        self.points.push(point);
        if is_smooth {
            self.mark_smooth(self.points.len() - 1..self.points.len());
        }
    }

    /// `points` must come after all that are smooth already.
    #[inline]
    pub fn mark_smooth(&mut self, points: Range<usize>) {
        self.smooth.resize(points.start, false);
        self.smooth.resize(points.end, true);
    }

    #[inline]
    pub fn truncate(&mut self, length: usize) {
        self.points.truncate(length);
        self.smooth.truncate(length);
    }

    /// Makes a chain of the points pushed since the last one, if there are any.
    #[inline]
    pub fn finish(&mut self, is_closed: bool) {
        if self.start < self.points.len() {
            self.chains.push((self.start..self.points.len(), is_closed));
            self.start = self.points.len();
        }
    }
}
