//! A glyph's outline, and the polygons that it is flattened to.

use glam::{Affine2, Vec2, Vec4, Vec4Swizzles, vec2};
use skrifa::outline::OutlinePen;

use crate::math::edges;

/// How far, in pixels, a flattened curve may stray from the true one.
const TOLERANCE: f32 = 0.01;
const MAX_CURVE_STEPS: f32 = 128.0;

/// A list of closed contours.
#[derive(Default)]
pub(crate) struct Outline {
    points: Vec<Vec2>,
    /// How many points each segment takes; 0 for the move that begins a contour, which takes one.
    segments: Vec<u8>,
}

/// A flattened outline: points, each with whether a curve or a line of the outline ends there.
pub(crate) type Polygons = Vec<Vec<(Vec2, bool)>>;

impl Outline {
    /// Twice the number of points that TrueType allows in a glyph.
    pub const MAX_SEGMENTS: usize = 1 << 17;

    pub fn of_polygons(polygons: &[[Vec2; 4]]) -> Self {
        Self { points: polygons.concat(), segments: [0, 1, 1, 1].repeat(polygons.len()) }
    }

    /// From units with y up to ems with y down. None if it has too many segments.
    pub(super) fn in_ems(self, units_per_em: f32) -> Option<Self> {
        let scale = Affine2::from_scale(vec2(1.0, -1.0) * units_per_em.recip());
        (self.segments.len() <= Self::MAX_SEGMENTS).then(|| self.transformed(scale))
    }

    pub fn transformed(mut self, transform: Affine2) -> Self {
        self.points.iter_mut().for_each(|point| *point = transform.transform_point2(*point));
        self
    }

    /// The bounding box, control points included. None if it has no area.
    pub fn bounds(&self) -> Option<Vec4> {
        around(self.points.iter().copied())
    }

    /// Each segment's point count, with the index of its first point.
    fn segments(&self) -> impl Iterator<Item = (u8, usize)> {
        let place = |next: &mut usize, count: &u8| {
            Some((*count, std::mem::replace(next, *next + usize::from(*count).max(1))))
        };
        self.segments.iter().scan(0, place)
    }

    pub fn flattened(&self) -> Polygons {
        let mut polygons = Polygons::new();
        for (count, at) in self.segments() {
            polygons.extend((count == 0).then(|| Vec::with_capacity(64)));
            let Some(polygon) = polygons.last_mut() else { continue };
            let [a, b, c, d] = match self.points
                [at - usize::from(count > 0)..at + usize::from(count).max(1)]
            {
                [from, via, to] => [from, via.lerp(from, 1.0 / 3.0), via.lerp(to, 1.0 / 3.0), to],
                [a, b, c, d] => [a, b, c, d],
                _ => [self.points[at]; 4],
            };
            // Wang's bound on the number of equal steps.
            let bend = (a - 2.0 * b + c).length().max((b - 2.0 * c + d).length());
            let steps = (0.75 * bend / TOLERANCE).sqrt().ceil().min(MAX_CURVE_STEPS);
            polygon.extend((1..steps as u32).map(|step| {
                let (t, s) = (step as f32 / steps, 1.0 - step as f32 / steps);
                (
                    a * (s * s * s)
                        + b * (3.0 * s * s * t)
                        + c * (3.0 * s * t * t)
                        + d * (t * t * t),
                    false,
                )
            }));
            polygon.push((d, true));
        }
        polygons
    }

    /// Synthetic bold: moves the sides of each contour outwards by `distance`, along x only.
    pub(super) fn embolden(&mut self, distance: f32) {
        let starts = self.segments().filter(|(count, _)| *count == 0).map(|(_, at)| at);
        let starts: Vec<_> = starts.chain([self.points.len()]).collect();
        let (own, contours) = (self.points.clone(), starts.windows(2).map(|pair| pair[0]..pair[1]));
        let area = |points| sides(points).map(|(a, b): (Vec2, Vec2)| a.perp_dot(b)).sum::<f32>();
        let sense = contours.clone().map(|range| area(&own[range])).sum::<f32>().signum();
        for range in contours {
            let points = &own[range.clone()];
            for (index, moved) in self.points[range].iter_mut().enumerate() {
                // Points may coincide, though never many in a real font.
                let towards = |step: usize| {
                    let others = (1..=4).map(|count| points[(index + step * count) % points.len()]);
                    others.filter_map(|other| (other - points[index]).try_normalize()).next()
                };
                if let Some((back, ahead)) = towards(points.len() - 1).zip(towards(1)) {
                    moved.x +=
                        sense * distance * (ahead.y - back.y) / (1.0 - back.dot(ahead)).max(0.5);
                }
            }
        }
    }

    fn add(&mut self, count: u8, points: &[Vec2]) {
        if self.segments.len() <= Self::MAX_SEGMENTS {
            self.points.extend_from_slice(points);
            self.segments.push(count);
        }
    }
}

impl OutlinePen for Outline {
    fn move_to(&mut self, x: f32, y: f32) {
        self.add(0, &[vec2(x, y)]);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.add(1, &[vec2(x, y)]);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.add(2, &[vec2(x1, y1), vec2(x, y)]);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.add(3, &[vec2(x1, y1), vec2(x2, y2), vec2(x, y)]);
    }

    fn close(&mut self) {}
}

/// Each point of a closed contour, with the next.
pub(crate) fn sides<T: Copy>(points: &[T]) -> impl Iterator<Item = (T, T)> {
    points.iter().copied().zip(points.iter().copied().cycle().skip(1))
}

/// The bounding box of `polygons`. None if it has no area.
pub(crate) fn bounds(polygons: &Polygons) -> Option<Vec4> {
    around(polygons.iter().flatten().map(|(point, _)| *point))
}

fn around(points: impl Iterator<Item = Vec2>) -> Option<Vec4> {
    let area = points.map(|point| edges::between(point, point)).reduce(edges::union)?;
    (area.xy().cmplt(area.zw()).all() && area.is_finite()).then_some(area)
}
