//! Pens that take a glyph's outline.

use glam::{Affine2, Vec2, Vec4, vec2};
use skrifa::outline::OutlinePen;

/// How far, in pixels, a flattened curve may stray from the true one.
const TOLERANCE: f32 = 0.01;
const MAX_CURVE_STEPS: f32 = 128.0;
/// In one outline: twice the points that TrueType allows.
const MAX_SEGMENTS: usize = 1 << 17;

/// An outline in pixels, flattened to closed polygons.
pub(crate) struct GlyphContours {
    from_ems: Affine2,
    points: Vec<Vec2>,
    starts: Vec<usize>,
}

impl GlyphContours {
    pub fn new(from_ems: Affine2) -> Self {
        Self { from_ems, points: Vec::new(), starts: Vec::new() }
    }

    pub fn polygons(&self) -> impl Iterator<Item = &[Vec2]> {
        let ends = self.starts.iter().copied().skip(1).chain([self.points.len()]);
        self.starts.iter().zip(ends).map(|(start, end)| &self.points[*start..end])
    }

    /// Left, top, right and bottom. None if it has no area.
    pub fn bounds(&self) -> Option<Vec4> {
        let mut extent = Extent::default();
        self.points.iter().for_each(|point| extent.add(*point));
        extent.area()
    }

    fn at(&self, x: f32, y: f32) -> Vec2 {
        self.from_ems.transform_point2(vec2(x, y))
    }

    fn last(&self) -> Vec2 {
        self.points.last().copied().unwrap_or_default()
    }

    fn cubic(&mut self, [a, b, c, d]: [Vec2; 4]) {
        // Wang's bound on the number of equal steps.
        let bend = (a - 2.0 * b + c).length().max((b - 2.0 * c + d).length());
        let steps = (0.75 * bend / TOLERANCE).sqrt().ceil().min(MAX_CURVE_STEPS);
        self.points.extend((1..steps as u32).map(|step| {
            let t = step as f32 / steps;
            let s = 1.0 - t;
            a * (s * s * s) + b * (3.0 * s * s * t) + c * (3.0 * s * t * t) + d * (t * t * t)
        }));
        self.points.push(d);
    }
}

impl OutlinePen for GlyphContours {
    fn move_to(&mut self, x: f32, y: f32) {
        self.starts.push(self.points.len());
        self.line_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.points.push(self.at(x, y));
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let (from, via, to) = (self.last(), self.at(x1, y1), self.at(x, y));
        self.cubic([from, via.lerp(from, 1.0 / 3.0), via.lerp(to, 1.0 / 3.0), to]);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.cubic([self.last(), self.at(x1, y1), self.at(x2, y2), self.at(x, y)]);
    }

    fn close(&mut self) {}
}

/// The box around the points that it is given, control points included.
pub(super) struct Extent {
    min: Vec2,
    max: Vec2,
}

impl Default for Extent {
    fn default() -> Self {
        Self { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY }
    }
}

impl Extent {
    pub fn add(&mut self, point: Vec2) {
        (self.min, self.max) = (self.min.min(point), self.max.max(point));
    }

    /// Left, top, right and bottom. None if it has no area.
    pub fn area(&self) -> Option<Vec4> {
        let area = Vec4::from((self.min, self.max));
        (self.min.cmplt(self.max).all() && area.is_finite()).then_some(area)
    }
}

impl OutlinePen for Extent {
    fn move_to(&mut self, x: f32, y: f32) {
        self.add(vec2(x, y));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.add(vec2(x, y));
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.add(vec2(x1, y1));
        self.add(vec2(x, y));
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.add(vec2(x1, y1));
        self.quad_to(x2, y2, x, y);
    }

    fn close(&mut self) {}
}

/// Turns font units with y up into ems with y down, and ends an outline of too many segments.
pub(super) struct InEms<'a, P> {
    pen: &'a mut P,
    scale: f32,
    segments: usize,
}

impl<'a, P> InEms<'a, P> {
    pub fn new(pen: &'a mut P, units_per_em: f32) -> Self {
        Self { pen, scale: units_per_em.recip(), segments: 0 }
    }

    /// How many it was given, unless that is too many.
    pub fn segments(&self) -> Option<usize> {
        Some(self.segments).filter(|count| *count <= MAX_SEGMENTS)
    }

    /// The pen and the scale, if there is room for another segment.
    fn next(&mut self) -> Option<(&mut P, f32)> {
        self.segments += 1;
        self.segments().map(|_| (&mut *self.pen, self.scale))
    }
}

impl<P: OutlinePen> OutlinePen for InEms<'_, P> {
    fn move_to(&mut self, x: f32, y: f32) {
        let Some((pen, s)) = self.next() else { return };
        pen.move_to(x * s, -y * s);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let Some((pen, s)) = self.next() else { return };
        pen.line_to(x * s, -y * s);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let Some((pen, s)) = self.next() else { return };
        pen.quad_to(x1 * s, -y1 * s, x * s, -y * s);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        let Some((pen, s)) = self.next() else { return };
        pen.curve_to(x1 * s, -y1 * s, x2 * s, -y2 * s, x * s, -y * s);
    }

    fn close(&mut self) {
        self.pen.close();
    }
}

/// Draws a frame whose stroke lies inside the two corners. It winds as a TrueType glyph does.
pub(super) fn hollow_box(min: Vec2, max: Vec2, stroke: f32, pen: &mut impl OutlinePen) {
    let (near, far) = (min + stroke, max - stroke);
    let outer = [min, vec2(max.x, min.y), max, vec2(min.x, max.y)];
    let inner = [near, vec2(near.x, far.y), far, vec2(far.x, near.y)];
    for [first, second, third, fourth] in [outer, inner] {
        pen.move_to(first.x, first.y);
        [second, third, fourth, first].iter().for_each(|corner| pen.line_to(corner.x, corner.y));
        pen.close();
    }
}
