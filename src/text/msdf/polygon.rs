//! Flattens an outline into straight lines.

use glam::{DVec2, Vec2, vec2};
use skrifa::outline::OutlinePen;

/// How far a line may stray from its curve, in texels.
const TOLERANCE: f32 = 0.02;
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
    /// Where it crosses the height `y`, and what it adds to the winding number right of there.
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
    pub fn contains(&self, point: DVec2) -> bool {
        let crossings = self.lines.iter().filter_map(|line| line.crossing(point.y));
        crossings.filter(|(x, _)| *x < point.x).map(|(_, turn)| turn).sum::<i32>() != 0
    }
}

/// Takes an outline in ems, and closes any contour left open.
pub(super) struct PolygonPen {
    size: f32,
    start: Vec2,
    at: Vec2,
    at_joint: bool,
    lines: Vec<Line>,
    refused: bool,
}

impl PolygonPen {
    pub fn new(size: f32) -> Self {
        let lines = Vec::with_capacity(128);
        Self { size, start: Vec2::ZERO, at: Vec2::ZERO, at_joint: true, lines, refused: false }
    }

    /// `None` if the outline is past a limit.
    pub fn finish(mut self) -> Option<Polygon> {
        self.close();
        (!self.refused).then_some(Polygon { lines: self.lines })
    }

    /// `bend` is the greatest length of the curve's second derivative.
    fn curve(&mut self, bend: f32, to: Vec2, point: impl Fn(f32) -> Vec2) {
        if self.refused {
            return;
        }
        let steps = ((bend * self.size / (8.0 * TOLERANCE)).sqrt().ceil() as u32).min(128);
        for step in 1..steps {
            self.step(point(step as f32 / steps as f32), false);
        }
        self.step(to, true);
    }

    fn step(&mut self, point: Vec2, is_joint: bool) {
        let [from, to] = [self.at, point].map(|end| (end * self.size * GRID).round() / GRID);
        self.at = point;
        self.refused |= !to.abs().cmplt(Vec2::splat(MAX_COORDINATE)).all();
        self.refused |= self.lines.len() == MAX_LINES;
        if from != to && !self.refused {
            let joints = [self.at_joint, is_joint];
            self.lines.push(Line { from: from.as_dvec2(), to: to.as_dvec2(), joints });
            self.at_joint = false;
        }
        self.at_joint |= is_joint;
    }
}

impl OutlinePen for PolygonPen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.close();
        (self.start, self.at) = (vec2(x, y), vec2(x, y));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.step(vec2(x, y), true);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let (from, control, to) = (self.at, vec2(x1, y1), vec2(x, y));
        let bend = 2.0 * (from - 2.0 * control + to).length();
        self.curve(bend, to, |t| from.lerp(control, t).lerp(control.lerp(to, t), t));
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        let (from, a, b, to) = (self.at, vec2(x1, y1), vec2(x2, y2), vec2(x, y));
        let bend = 6.0 * (from - 2.0 * a + b).length().max((a - 2.0 * b + to).length());
        self.curve(bend, to, |t| {
            let middle = a.lerp(b, t);
            from.lerp(a, t).lerp(middle, t).lerp(middle.lerp(b.lerp(to, t), t), t)
        });
    }

    fn close(&mut self) {
        self.step(self.start, true);
    }
}
