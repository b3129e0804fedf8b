//! Cutting lines and polygons down to a box.

use glam::DVec2;

use super::contours::sides;

/// An upright box.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    pub min: DVec2,
    pub max: DVec2,
}

impl Bounds {
    pub fn around(points: impl IntoIterator<Item = DVec2>) -> Self {
        let none = Self { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY };
        points.into_iter().fold(none, |b, p| Self { min: b.min.min(p), max: b.max.max(p) })
    }

    pub fn grown(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn meets(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    fn holds(self, point: DVec2) -> bool {
        self.min.cmple(point).all() && point.cmple(self.max).all()
    }

    fn walls(self) -> [ClipEdge; 4] {
        [(0, self.min.x, -1.0), (0, self.max.x, 1.0), (1, self.min.y, -1.0), (1, self.max.y, 1.0)]
            .map(|(axis, at, outward)| ClipEdge { axis, at, outward })
    }

    /// The part of a line that is inside. An end that is inside stays as it is, to the bit.
    #[inline]
    pub fn clip_line(self, mut a: DVec2, mut b: DVec2) -> Option<[DVec2; 2]> {
        if !(self.holds(a) && self.holds(b)) {
            for wall in self.walls() {
                match (wall.keeps(a), wall.keeps(b)) {
                    (true, true) => {}
                    (true, false) => b = wall.crossing(a, b),
                    (false, true) => a = wall.crossing(b, a),
                    (false, false) => return None,
                }
            }
        }
        Some([a, b])
    }

    /// Cuts off what is outside, leaving the winding of every point inside as it was.
    pub fn clip_polygon(self, points: &mut Vec<DVec2>, spare: &mut Vec<DVec2>) {
        for wall in self.walls() {
            if points.iter().all(|point| wall.keeps(*point)) {
                continue;
            }
            spare.clear();
            for [a, b] in sides(points) {
                match (wall.keeps(a), wall.keeps(b)) {
                    (true, true) => spare.push(b),
                    (true, false) => spare.push(wall.crossing(a, b)),
                    (false, true) => spare.extend([wall.crossing(b, a), b]),
                    (false, false) => {}
                }
            }
            points.clone_from(spare);
        }
    }
}

#[derive(Clone, Copy)]
struct ClipEdge {
    axis: usize,
    at: f64,
    outward: f64,
}

impl ClipEdge {
    fn keeps(self, point: DVec2) -> bool {
        (point[self.axis] - self.at) * self.outward <= 0.0
    }

    fn crossing(self, a: DVec2, b: DVec2) -> DVec2 {
        // Measured from the nearer end, since the other may be far enough to swamp the sum.
        let distance = |point: DVec2| (point[self.axis] - self.at).abs();
        let (near, far) = if distance(a) <= distance(b) { (a, b) } else { (b, a) };
        let along = far - near;
        let mut point = near + along * ((self.at - near[self.axis]) / along[self.axis]);
        point[self.axis] = self.at;
        point
    }
}
