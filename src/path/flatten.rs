//! From curves to straight pieces, as fine as the view needs and only where it looks.

use std::f64::consts::TAU;

use glam::{DVec2, Vec2};

use super::bezier::PathVerb;
use super::clip::Bounds;
use super::contours::Contours;
use super::{Fault, within_limit};

/// A point of a flattened contour.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub at: DVec2,
    /// It lies within a curve, so it is no corner.
    pub is_smooth: bool,
    /// How much longer than the straight line from the last node the way here is.
    pub detour: f64,
}

impl Node {
    pub fn corner(at: DVec2) -> Self {
        Self { at, is_smooth: false, detour: 0.0 }
    }
}

/// All lengths are in the path's own units.
pub(super) struct Flattener<'a> {
    pub nodes: &'a mut Contours<Node>,
    /// Nothing outside this can be seen.
    pub visible: Bounds,
    pub tolerance: f64,
    /// Of the stroke; zero for a fill.
    pub half_width: f64,
}

/// A curve from `t` = 0 to 1, and a bound on the length of its second derivative.
struct Curve<F> {
    at: F,
    bend: f64,
}

impl Flattener<'_> {
    pub fn points(&mut self, points: &[Vec2]) -> Result<(), Fault> {
        self.nodes.clear();
        for point in points {
            self.line_to(finite(*point)?)?;
        }
        self.nodes.finish(false);
        Ok(())
    }

    pub fn steps(&mut self, steps: &[PathVerb]) -> Result<(), Fault> {
        self.nodes.clear();
        // Where the contour begins, and whether a move has put it there.
        let (mut origin, mut has_moved) = (None, false);
        for step in steps {
            match *step {
                PathVerb::Move(point) => {
                    self.nodes.finish(false);
                    origin = Some(finite(point)?);
                }
                PathVerb::Line(end) => {
                    self.pen(origin, finite(end)?);
                    self.line_to(end.as_dvec2())?;
                }
                PathVerb::Quadratic([b, c]) => {
                    let [b, c] = [finite(b)?, finite(c)?];
                    let a = self.pen(origin, b);
                    self.cubic([a, a.lerp(b, 2.0 / 3.0), c.lerp(b, 2.0 / 3.0), c])?;
                }
                PathVerb::Cubic([b, c, d]) => {
                    let [b, c, d] = [finite(b)?, finite(c)?, finite(d)?];
                    let a = self.pen(origin, b);
                    self.cubic([a, b, c, d])?;
                }
                PathVerb::Arc { center, radius, start, sweep } => {
                    if let Some(origin) = origin.filter(|_| has_moved) {
                        self.line_to(origin)?;
                    }
                    self.arc(finite(center)?, radius.into(), finite(Vec2::new(start, sweep))?)?;
                }
                PathVerb::Close => {
                    origin = self.nodes.unfinished().first().map(|node| node.at).or(origin);
                    self.nodes.finish(true);
                }
            }
            has_moved = matches!(step, PathVerb::Move(_));
        }
        self.nodes.finish(false);
        Ok(())
    }

    /// The end of the open contour, which is begun if need be.
    fn pen(&mut self, origin: Option<DVec2>, otherwise: DVec2) -> DVec2 {
        self.nodes.unfinished().last().map(|node| node.at).unwrap_or_else(|| {
            let at = origin.unwrap_or(otherwise);
            self.nodes.points.push(Node::corner(at));
            at
        })
    }

    /// Leaves out a point too near the last to be told from it.
    #[inline]
    fn line_to(&mut self, at: DVec2) -> Result<(), Fault> {
        let is_apart = |last: &Node| last.at.distance_squared(at) > self.tolerance * self.tolerance;
        if self.nodes.unfinished().last().is_none_or(is_apart) {
            self.nodes.points.push(Node::corner(at));
        }
        within_limit(self.nodes.points.len())
    }

    fn cubic(&mut self, [a, b, c, d]: [DVec2; 4]) -> Result<(), Fault> {
        let bend = 6.0 * (a - 2.0 * b + c).length().max((b - 2.0 * c + d).length());
        let at = |t: f64| {
            let s = 1.0 - t;
            a * (s * s * s) + (b * s + c * t) * (3.0 * s * t) + d * (t * t * t)
        };
        self.divide(&Curve { at, bend }, [0.0, 1.0], [a, d])
    }

    fn arc(&mut self, center: DVec2, radius: f64, angles: DVec2) -> Result<(), Fault> {
        if !radius.is_finite() {
            return Err(Fault::NotFinite);
        } else if radius < 0.0 {
            return Err(Fault::Negative);
        }
        let sweep = angles.y.clamp(-TAU, TAU);
        let at = |t: f64| center + DVec2::from_angle(angles.x + sweep * t) * radius;
        self.line_to(at(0.0))?;
        self.divide(&Curve { at, bend: radius * sweep * sweep }, [0.0, 1.0], [at(0.0), at(1.0)])
    }

    /// Adds the part of `curve` between two values of `t`, which lie at `a` and `b`.
    fn divide(
        &mut self,
        curve: &Curve<impl Fn(f64) -> DVec2>,
        [from, to]: [f64; 2],
        [a, b]: [DVec2; 2],
    ) -> Result<(), Fault> {
        let error = curve.bend * (to - from) * (to - from) / 8.0;
        // A cap or a join takes its angle from the last piece, and the width magnifies its error.
        let is_askew = (from == 0.0 || to == 1.0)
            && to - from > 1e-3
            && error * self.half_width > self.tolerance * a.distance(b);
        let is_rough = (error > self.tolerance || is_askew) && to - from > 1e-12;
        if is_rough && Bounds::around([a, b]).grown(error).meets(self.visible) {
            let half = from.midpoint(to);
            let middle = (curve.at)(half);
            self.divide(curve, [from, half], [a, middle])?;
            return self.divide(curve, [half, to], [middle, b]);
        }
        let is_measured = is_rough && self.half_width > 0.0;
        let detour = if is_measured { length(curve, from, to) - a.distance(b) } else { 0.0 };
        self.nodes.points.push(Node { at: b, is_smooth: to < 1.0, detour });
        within_limit(self.nodes.points.len())
    }
}

/// Extrapolated from the lengths of 16 and of 32 chords.
fn length(curve: &Curve<impl Fn(f64) -> DVec2>, from: f64, to: f64) -> f64 {
    let points: [_; 33] = std::array::from_fn(|i| (curve.at)(from + (to - from) * i as f64 / 32.0));
    let chords = |step: usize| -> f64 {
        (0..32).step_by(step).map(|i| points[i].distance(points[i + step])).sum()
    };
    (4.0 * chords(1) - chords(2)) / 3.0
}

#[inline]
fn finite(point: Vec2) -> Result<DVec2, Fault> {
    point.is_finite().then(|| point.as_dvec2()).ok_or(Fault::NotFinite)
}
