//! The straight lines of an outline.

use glam::{DVec2, Vec2};

use crate::text::font::outline::{Polygons, sides};

/// Points lie on a grid of this many steps to a texel, so that `f64` cross products are exact.
const GRID: f32 = 512.0;
const MAX_COORDINATE: f32 = 4096.0;
const MAX_LINES: usize = 8192;

#[derive(Clone, Copy)]
pub(super) struct Line {
    pub from: DVec2,
    pub to: DVec2,
    /// Whether each end is also the end of a curve or line of the outline.
    pub joints: [bool; 2],
}

impl Line {
    /// The x where the line crosses `y`, and what it adds to the winding number right of there.
    #[inline]
    pub fn crossing(&self, y: f64) -> Option<(f64, i32)> {
        let Self { from, to, .. } = *self;
        ((from.y <= y) != (to.y <= y)).then(|| {
            let x = from.x + (y - from.y) / (to.y - from.y) * (to.x - from.x);
            (x, if to.y > from.y { 1 } else { -1 })
        })
    }
}

/// Closed contours in texels, filled by the non-zero rule.
pub(super) struct Polygon {
    pub lines: Vec<Line>,
}

impl Polygon {
    /// `None` if the outline is past a limit.
    pub fn new(polygons: &Polygons) -> Option<Self> {
        let mut lines = Vec::new();
        for ((from, starts), (to, ends)) in polygons.iter().flat_map(|polygon| sides(polygon)) {
            (lines.len() < MAX_LINES && to.abs().cmplt(Vec2::splat(MAX_COORDINATE)).all())
                .then_some(())?;
            let [from, to] = [from, to].map(|end| ((end * GRID).round() / GRID).as_dvec2());
            match lines.last_mut() {
                _ if from != to => lines.push(Line { from, to, joints: [starts, ends] }),
                Some(last) => last.joints[1] |= ends,
                None => {}
            }
        }
        Some(Self { lines })
    }

    pub fn contains(&self, point: DVec2) -> bool {
        let crossings = self.lines.iter().filter_map(|line| line.crossing(point.y));
        crossings.filter(|(x, _)| *x < point.x).map(|(_, turn)| turn).sum::<i32>() != 0
    }
}
