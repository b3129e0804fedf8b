//! From points and curves to straight sides in device pixels.
//!
//! Geometry near the view is computed in single precision. Anything else takes double precision, and is
//! clamped to the walls of a guard box around the view. That changes no winding number inside the box.

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::{DAffine2, DVec2, Vec2, Vec4, Vec4Swizzles};

use super::bezier::{Extent, PathVerb};
use super::line::marked;
use super::{Fault, Flattener, Line, PathData, PathView, Pen, TOLERANCE, within_limit};
use crate::math::{Transform, at_least, at_most, edges};

/// How far the guard box extends past all that can be seen, in device pixels. Inside it, a shape flattens to
/// the same points under any clip.
const GUARD_BAND: f32 = 1024.0;
/// How far a curve may bulge from a chord. The points lie outside the curve by two thirds of that, so
/// that the chords enclose its area.
const SAGITTA: f32 = 1.5 * TOLERANCE;
/// A curve that would take more even steps than this is halved, as one half may need far fewer.
const MOST_EVEN_STEPS: f32 = 20.0;
/// How far the corner of a cap or a join may be moved by taking its angle from a chord.
const CORNER_TOLERANCE: f32 = 0.25;

#[derive(Clone, Copy)]
pub(super) struct FlattenOptions<'a> {
    /// How far from the geometry the ink can lie.
    pub reach: f32,
    /// Every contour is closed.
    pub closes: bool,
    /// The pen, for a stroke.
    pub pen: Option<&'a Pen<'a>>,
}

impl FlattenOptions<'_> {
    #[inline]
    fn is_dashed(&self) -> bool {
        self.pen.is_some_and(|pen| pen.stroke.is_dashed())
    }

    /// Ends the unfinished chain of `line`. A chain that is yet to be dashed is kept as it is, unthinned.
    #[inline(always)]
    fn finish(&self, line: &mut Line, is_closed: bool) {
        match self.is_dashed() {
            true if !line.unfinished().is_empty() => line.cut(is_closed),
            _ => line.finish(is_closed, self.pen),
        }
    }
}

/// A side of a dashed stroke that replaces a part of the path far out of view.
#[derive(Clone, Copy)]
pub(super) struct Hidden {
    /// The index of the point that the side ends at.
    pub end: usize,
    /// The true length of the replaced part, in the pen's own space.
    pub length: f64,
}

impl Flattener {
    /// Flattens `geometry` into `outline`, and returns its bounding box unless it is out of view.
    #[inline(always)]
    pub(super) fn flatten(
        &mut self,
        geometry: PathData,
        PathView { transform, clip }: PathView,
        manner: FlattenOptions,
    ) -> Result<Option<Vec4>, Fault> {
        let Self { outline: out, hidden, .. } = self;
        out.clear();
        hidden.clear();
        let bounds = match geometry {
            PathData::Points([]) => return Ok(None),
            PathData::Points(points) => place(points, transform, &mut out.points),
            PathData::Path(path) => {
                let [a, b, c, d] = transform.corners(path.extent.edges());
                Extent::EMPTY
                    .with_pair(edges::between(a, b))
                    .with_pair(edges::between(c, d))
                    .edges()
            }
        };
        self.point_count = out.points.len();
        let visible = edges::grow(clip, manner.reach);
        let guard = edges::grow(visible, GUARD_BAND);
        let is_near = edges::holds(guard, bounds);
        // Single precision is far finer than the guard band.
        if bounds.is_finite() && !edges::meet(bounds, if is_near { visible } else { guard }) {
            return Ok(None);
        } else if is_near && let PathData::Points(_) = geometry {
            if manner.closes {
                out.points.push(out.points[1]);
            }
            manner.finish(out, manner.closes);
            return Ok(Some(bounds));
        }

        out.clear();
        let (to_screen, at) = (transform.affine.as_daffine2(), DVec2::ZERO);
        let walls = [guard.xy().as_dvec2(), guard.zw().as_dvec2()];
        Tracer { out, hidden, to_screen, walls, is_near, manner, at, origin: None }
            .trace(geometry)?;
        self.point_count = self.point_count.max(out.points.len());
        let bounds = if is_near { bounds } else { PathData::Points(&out.points[1..]).bounds() };
        // The points of a curve lie a little outside it.
        Ok(Some(edges::grow(bounds, TOLERANCE)).filter(|bounds| edges::meet(*bounds, visible)))
    }
}

/// Adds `points` to `out` in device pixels, two at a time, and gives the box around them.
#[inline(always)]
fn place(points: &[Vec2], transform: &Transform, out: &mut Vec<Vec2>) -> Vec4 {
    let (first, last) = (out.len(), transform.point(points[points.len() - 1]));
    out.resize(first + points.len(), last);
    let mut extent = Extent::EMPTY.with(last);
    for (to, [a, b]) in out[first..].as_chunks_mut::<2>().0.iter_mut().zip(points.as_chunks().0) {
        let placed = transform.pair(edges::between(*a, *b));
        (*to, extent) = (bytemuck::cast(placed), extent.with_pair(placed));
    }
    extent.edges()
}

/// Follows the steps of a path. Its points are device pixels.
struct Tracer<'a> {
    out: &'a mut Line,
    hidden: &'a mut Vec<Hidden>,
    to_screen: DAffine2,
    /// The corners of the guard box.
    walls: [DVec2; 2],
    /// Whether all of the path lies in the guard box.
    is_near: bool,
    manner: FlattenOptions<'a>,
    /// Where the unfinished contour ends, before it is clamped to the guard box.
    at: DVec2,
    /// Where the unfinished contour begins, or where the next one will.
    origin: Option<DVec2>,
}

impl Tracer<'_> {
    fn trace(&mut self, geometry: PathData) -> Result<(), Fault> {
        match geometry {
            PathData::Points(points) => {
                points.iter().try_for_each(|it| self.step(PathVerb::Line(*it), false))?
            }
            PathData::Path(path) => {
                let mut has_moved = false;
                for step in &path.steps {
                    self.step(*step, has_moved)?;
                    has_moved = matches!(step, PathVerb::Move(_));
                    within_limit(self.out.point_count().saturating_sub(path.steps.len()))?;
                }
            }
        }
        self.finish(self.manner.closes);
        Ok(())
    }

    #[inline(always)]
    fn step(&mut self, step: PathVerb, has_moved: bool) -> Result<(), Fault> {
        match step {
            PathVerb::Move(point) => {
                self.finish(self.manner.closes);
                self.origin = Some(self.placed(point)?);
            }
            PathVerb::Line(end) => {
                let end = self.placed(end)?;
                if self.begin(end) {
                    self.line(end);
                }
            }
            PathVerb::Quadratic([b, c]) => {
                let [b, c] = [self.placed(b)?, self.placed(c)?];
                self.begin(b);
                self.cubic(
                    [self.at, self.at.lerp(b, 2.0 / 3.0), c.lerp(b, 2.0 / 3.0), c],
                    [true; 2],
                );
            }
            PathVerb::Cubic([b, c, d]) => {
                let [b, c, d] = [self.placed(b)?, self.placed(c)?, self.placed(d)?];
                self.begin(b);
                self.cubic([self.at, b, c, d], [true; 2]);
            }
            PathVerb::Arc { center, radius, start, sweep } => {
                // After a close, an arc begins a contour of its own.
                self.origin =
                    self.origin.filter(|_| has_moved || !self.out.unfinished().is_empty());
                self.arc(self.placed(center)?, radius.into(), [start, sweep].map(f64::from))?;
            }
            PathVerb::Close => self.finish(true),
        }
        Ok(())
    }

    #[inline(always)]
    fn placed(&self, point: Vec2) -> Result<DVec2, Fault> {
        let is_finite = self.is_near || point.is_finite();
        is_finite.then(|| self.to_screen.transform_point2(point.as_dvec2())).ok_or(Fault::NotFinite)
    }

    /// Begins a contour at the origin, unless one is open. With no origin it uses `point`, and returns false.
    #[inline(always)]
    fn begin(&mut self, point: DVec2) -> bool {
        let has_origin = self.origin.is_some();
        if self.out.unfinished().is_empty() {
            self.at = *self.origin.get_or_insert(point);
            self.out.points.push(self.pressed(self.at));
        }
        has_origin
    }

    #[inline(never)]
    fn finish(&mut self, closes: bool) {
        let is_open = closes && !self.out.unfinished().is_empty();
        if let Some(origin) = self.origin.filter(|origin| is_open && *origin != self.at) {
            self.line(origin);
        }
        self.manner.finish(self.out, closes);
    }

    #[inline(always)]
    fn pressed(&self, point: DVec2) -> Vec2 {
        marked(point.max(self.walls[0]).min(self.walls[1]).as_vec2(), false)
    }

    /// A bit for each wall that `point` lies beyond, and a bit for each that it lies inside of.
    #[inline(always)]
    fn sides(&self, point: DVec2) -> [u32; 2] {
        let [low, high] = self.walls;
        [
            point.cmplt(low).bitmask() | point.cmpgt(high).bitmask() << 2,
            point.cmpgt(low).bitmask() | point.cmplt(high).bitmask() << 2,
        ]
    }

    #[inline(always)]
    fn line(&mut self, end: DVec2) {
        if self.is_near || self.sides(self.at)[0] | self.sides(end)[0] == 0 {
            self.out.points.push(marked(end.as_vec2(), false));
            self.at = end;
        } else {
            self.far_line(end);
        }
    }

    /// Adds a line that is not wholly in the guard box, splitting it at the walls.
    fn far_line(&mut self, end: DVec2) {
        let (start, [a, b]) = (self.at, [self.at, end].map(|point| self.sides(point)));
        let crossed = a[0] & b[1] | a[1] & b[0];
        if crossed == 0 {
            return self.hide(end, |pen| pen.measure(end - start));
        }
        let (axis, side) = (crossed.trailing_zeros() as usize % 2, crossed.trailing_zeros() / 2);
        let wall = self.walls[side as usize][axis];
        // Measured from the nearer end, since the other may be far enough to swamp the sum.
        let is_start_nearer = (start[axis] - wall).abs() <= (end[axis] - wall).abs();
        let (near, way) = (if is_start_nearer { start } else { end }, end - start);
        let mut crossing = near + way * ((wall - near[axis]) / way[axis]);
        crossing[axis] = wall;
        self.line(crossing.clamp(start.min(end), start.max(end)));
        self.line(end);
    }

    /// Goes to `end` in place of a part of the path that lies beyond one wall and has this `length`.
    #[inline(always)]
    fn hide(&mut self, end: DVec2, length: impl Fn(&Pen) -> f64) {
        let point = self.pressed(end);
        if let Some(pen) = self.manner.pen.filter(|pen| pen.stroke.is_dashed()) {
            self.hidden.push(Hidden { end: self.out.points.len(), length: length(pen) });
        } else if let [.., before, last] = *self.out.unfinished() {
            // Of three points on one wall, the second makes no difference.
            let is_on = |wall: DVec2| {
                let wall = marked(wall.as_vec2(), false);
                (before.cmpeq(wall) & last.cmpeq(wall) & point.cmpeq(wall)).any()
            };
            if self.walls.into_iter().any(is_on) {
                self.out.points.pop();
            }
        }
        self.out.points.push(point);
        self.at = end;
    }

    /// Adds a circle's arc as cubics, which stray from it by a fifth of the tolerance at most.
    fn arc(&mut self, center: DVec2, radius: f64, [start, sweep]: [f64; 2]) -> Result<(), Fault> {
        if !(radius + start + sweep).is_finite() {
            return Err(Fault::NotFinite);
        } else if radius < 0.0 {
            return Err(Fault::Negative);
        }
        let (matrix, sweep) = (self.to_screen.matrix2 * radius, sweep.clamp(-TAU, TAU));
        // A cubic's error for a quarter turn. The error falls with the sixth power of the angle.
        let error = 2.8e-4 * matrix.x_axis.length().hypot(matrix.y_axis.length());
        let fineness = (error * 5.0 / f64::from(TOLERANCE)).sqrt().cbrt().clamp(1.0, 256.0);
        let count = (sweep.abs() / FRAC_PI_2 * fineness - 1e-3) as usize + 1;
        let step = sweep / count as f64;
        let (handle, turn) = ((step / 4.0).tan() * 4.0 / 3.0, DVec2::from_angle(step));
        let mut from = DVec2::from_angle(start);
        if self.begin(center + matrix * from) {
            self.line(center + matrix * from);
        }
        for index in 0..count {
            let to = from.rotate(turn);
            let points = [from, from + from.perp() * handle, to - to.perp() * handle, to];
            self.cubic(points.map(|it| center + matrix * it), [index == 0, index + 1 == count]);
            from = to;
        }
        Ok(())
    }

    /// Adds a cubic. `corners` says which of its two ends are not within a longer curve.
    #[inline(always)]
    fn cubic(&mut self, points: [DVec2; 4], corners: [bool; 2]) {
        match self.is_near {
            true => self.chords(points, corners),
            false => self.far_cubic(points, corners, 0),
        }
    }

    /// Halves a cubic until each part lies in the box or beyond one wall.
    fn far_cubic(
        &mut self,
        points @ [a, b, c, d]: [DVec2; 4],
        [first, last]: [bool; 2],
        depth: u32,
    ) {
        let beyond = points.map(|point| self.sides(point)[0]);
        if beyond == [0; 4] {
            self.chords(points, [first, last]);
        } else if beyond.into_iter().fold(!0, |all, it| all & it) != 0 {
            self.hide(d, |pen| length(points, pen));
        } else if a.distance(b) + b.distance(c) + c.distance(d) <= 1.0 || depth == 64 {
            self.line(d);
        } else {
            let [left, right] = halves(points);
            self.far_cubic(left, [first, false], depth + 1);
            self.far_cubic(right, [false, last], depth + 1);
        }
    }

    /// Adds a cubic that lies in the box, in even steps of its parameter.
    fn chords(&mut self, points @ [a, b, c, d]: [DVec2; 4], corners: [bool; 2]) {
        let legs = [(b - a).as_vec2(), (c - b).as_vec2(), (d - c).as_vec2()];
        let (a, d) = (a.as_vec2(), d.as_vec2());
        let (bend, last_bend) = (legs[1] - legs[0], legs[2] - legs[1]);
        let steps = (bulge(legs, [bend, last_bend]).sqrt() * (0.75 / SAGITTA)).sqrt();
        if steps > MOST_EVEN_STEPS && steps < 1e4 {
            let [left, right] = halves(points);
            self.chords(left, [corners[0], false]);
            return self.chords(right, [false, corners[1]]);
        }
        (self.at, self.out.has_curves) = (points[3], true);
        let count = at_most(steps, 1e4) as i32 + 1;
        let step = (count as f32).recip();
        // The coefficients of the cubic as a polynomial in its parameter.
        let [p, q, r, s] = [a, legs[0] * 3.0, bend * 3.0, last_bend - bend];
        let point = |t: f32| marked(((s * t + r) * t + q) * t + p, true);
        // Points are moved outwards by subtracting the second derivative times a twelfth of the step squared.
        let outward = step * step * (1.0 / 6.0);
        let both = |it: Vec2| edges::between(it, it);
        let [p2, q2, r2, s2] =
            [both(p - r * outward), both(q - s * (3.0 * outward)), both(r), both(s)];
        let pair = |t: Vec4| {
            let bits: glam::UVec4 = bytemuck::cast(((s2 * t + r2) * t + q2) * t + p2);
            bits | glam::UVec4::new(0, 1, 0, 1)
        };

        let (first, points) = (self.out.points.len(), &mut self.out.points);
        let (end, mut index) = (first + count as usize - 1, Vec4::new(1.0, 1.0, 2.0, 2.0));
        while points.len() < end {
            let four: [Vec2; 4] = bytemuck::cast([pair(index * step), pair((index + 2.0) * step)]);
            points.extend_from_slice(&four);
            index += 4.0;
        }
        points.truncate(end);
        points.push(marked(d, !corners[1]));

        // Unless the curve is only a few pixels large, a chord is at most an eighth of a radian askew.
        let radius = self.manner.pen.map_or(0.0, |pen| pen.radius * pen.extent.max_element());
        if radius <= 8.0 * CORNER_TOLERANCE {
            return;
        }
        let (second, penultimate) = (points[first], points[end - 1]);
        if corners[1]
            && let Some(share) = lead(penultimate - d, point(1.0 - step / 8.0) - d, radius)
        {
            points.insert(end, point(1.0 - step * share));
        }
        if corners[0]
            && let Some(share) = lead(second - a, point(step / 8.0) - a, radius)
        {
            points.insert(first, point(step * share));
        }
    }
}

fn halves([a, b, c, d]: [DVec2; 4]) -> [[DVec2; 4]; 2] {
    let [ab, bc, cd] = [a.midpoint(b), b.midpoint(c), c.midpoint(d)];
    let [left, right] = [ab.midpoint(bc), bc.midpoint(cd)];
    [[a, ab, left, left.midpoint(right)], [left.midpoint(right), right, cd, d]]
}

/// The square of the largest bend of a cubic with these control `legs` and second differences, `bends`. If it
/// turns by less than about 45°, only the part of a bend across the curve counts.
#[inline(always)]
fn bulge([a, b, c]: [Vec2; 3], bends: [Vec2; 2]) -> f32 {
    let (x, y) = (Vec4::new(a.x, b.x, c.x, a.x), Vec4::new(a.y, b.y, c.y, a.y));
    let squares = x * x + y * y;
    let dots = x * x.yzwy() + y * y.yzwy();
    if !(dots * dots.abs() * 2.0).cmpgt(squares * squares.yzwy()).all() {
        return at_least(bends[0].length_squared(), bends[1].length_squared());
    }
    let aside = |bend: Vec2| (x * bend.y - y * bend.x).abs();
    let most = aside(bends[0]).max(aside(bends[1]));
    (most * most / squares).max_element()
}

/// A cap or a join takes its angle from the `chord` beside it. If that is too far from the curve's own
/// `heading` for a pen of this `radius`, this is the share of the chord at which to add a point.
#[inline]
fn lead(chord: Vec2, heading: Vec2, radius: f32) -> Option<f32> {
    let error = (chord.perp_dot(heading) * radius / CORNER_TOLERANCE).powi(2);
    let allowed = chord.length_squared() * heading.length_squared();
    // A cap fades over half a pixel, which must lie in one side.
    (error > allowed).then(|| (allowed / error).sqrt().max(0.6 / chord.length()).min(0.45))
}

/// The length of a cubic, extrapolated from the lengths of 16 and of 32 chords.
fn length([a, b, c, d]: [DVec2; 4], pen: &Pen) -> f64 {
    let points: [_; 33] = std::array::from_fn(|index| {
        let (t, s) = (index as f64 / 32.0, 1.0 - index as f64 / 32.0);
        a * (s * s * s) + (b * s + c * t) * (3.0 * s * t) + d * (t * t * t)
    });
    let chords = |step: usize| -> f64 {
        (0..32).step_by(step).map(|at| pen.measure(points[at + step] - points[at])).sum()
    };
    (4.0 * chords(1) - chords(2)) / 3.0
}
