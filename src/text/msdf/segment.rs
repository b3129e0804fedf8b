//! A straight piece of a glyph's boundary, and distances to it.

use glam::Vec2;

/// The ink is on the side that `direction.perp()` points to. Lengths are in texels.
#[derive(Clone, Copy, Debug)]
pub(super) struct OutlineSegment {
    pub from: Vec2,
    pub to: Vec2,
    pub direction: Vec2,
    pub length: f32,
    /// Whether each end may be a corner, which a point in the middle of a curve may not.
    pub joints: [bool; 2],
    /// Which of red, green and blue hold the distance to this segment.
    pub channels: [bool; 3],
}

impl OutlineSegment {
    /// The ends must differ.
    pub fn new(from: Vec2, to: Vec2, joints: [bool; 2]) -> Self {
        let (direction, length) = (to - from).normalize_and_length();
        Self { from, to, direction, length, joints, channels: [true; 3] }
    }

    /// The corners of the box that holds every point within `reach`.
    pub fn bounds(&self, reach: f32) -> [Vec2; 2] {
        [self.from.min(self.to) - reach, self.from.max(self.to) + reach]
    }

    /// How far `point` is past the nearer end, and how far on the ink's side of the line.
    #[inline]
    fn locate(&self, point: Vec2) -> (f32, f32) {
        let offset = point - self.from;
        let half = self.length * 0.5;
        let past = (self.direction.dot(offset) - half).abs() - half;
        (if past > 0.0 { past } else { 0.0 }, self.direction.perp_dot(offset))
    }

    #[inline]
    pub fn distance_squared(&self, point: Vec2) -> f32 {
        let (past, across) = self.locate(point);
        past * past + across * across
    }

    #[inline]
    pub fn pseudo_distance(&self, point: Vec2) -> PseudoDistance {
        let (past, across) = self.locate(point);
        // Beyond a shared end two segments are equally near. The one that faces the point more
        // squarely has the right sign, so it gets a slight advantage.
        PseudoDistance { rank: past * past + across * across * 0.999, value: across }
    }
}

/// The signed distance to a segment's infinite line. Its isolines are mitred at corners.
#[derive(Clone, Copy)]
pub(super) struct PseudoDistance {
    /// About the square of the distance to the segment itself.
    pub rank: f32,
    pub value: f32,
}

impl PseudoDistance {
    /// A default `value`, which any segment within `reach` replaces.
    pub fn fallback(reach: f32, value: f32) -> Self {
        Self { rank: reach * reach, value }
    }

    #[inline]
    pub fn nearer(self, other: Self) -> Self {
        if other.rank < self.rank { other } else { self }
    }
}
