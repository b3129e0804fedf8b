//! A path as the user builds it.

use std::f32::consts::{FRAC_PI_4, TAU};
use std::ops::Range;

use glam::{Affine2, Vec2, Vec4, Vec4Swizzles};

use crate::math::edges;

/// Which points a path encloses, where its contours nest or cross.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FillRule {
    /// The points with a nonzero winding number. A hole must run the other way from the contour around it.
    #[default]
    NonZero,
    /// The points inside an odd number of contours. A hole may run either way.
    EvenOdd,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum PathVerb {
    Move(Vec2),
    Line(Vec2),
    Quadratic([Vec2; 2]),
    Cubic([Vec2; 3]),
    Arc { center: Vec2, radius: f32, start: f32, sweep: f32 },
    Close,
}

/// Contours of lines, Bézier curves and arcs, to fill or to stroke.
///
/// A path with no [`move_to`](Self::move_to) begins at the first point that it is given.
///
/// ```
/// # use quadrille::prelude::*;
/// # fn frame(canvas: &mut Canvas) {
/// let mut leaf = BezierPath::new();
/// leaf.move_to(vec2(10.0, 90.0))
///     .quadratic_to(vec2(10.0, 10.0), vec2(90.0, 10.0))
///     .quadratic_to(vec2(90.0, 90.0), vec2(10.0, 90.0))
///     .close();
/// canvas.draw_path(&leaf, Color::GREEN);
/// canvas.draw_path_stroke(&leaf, Stroke::new(2.0, Color::WHITE));
/// # }
/// # let mut screen = Headless::new(Config::new().size(256, 256))?;
/// # screen.render(frame)?;
/// # assert!(screen.stats().problems.is_empty());
/// # Ok::<(), quadrille::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BezierPath {
    pub(super) steps: Vec<PathVerb>,
    pub(super) fill_rule: FillRule,
    /// The bounding box of all the points of the steps, control points included.
    pub(super) extent: Extent,
}

impl BezierPath {
    /// An empty path, filled by [`FillRule::NonZero`].
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets which points a fill covers.
    pub fn fill_rule(&mut self, rule: FillRule) -> &mut Self {
        self.fill_rule = rule;
        self
    }

    /// Begins a new contour at `point`.
    #[inline]
    pub fn move_to(&mut self, point: Vec2) -> &mut Self {
        self.then(PathVerb::Move(point), [point])
    }

    /// Adds a straight line.
    #[inline]
    pub fn line_to(&mut self, end: Vec2) -> &mut Self {
        self.then(PathVerb::Line(end), [end])
    }

    /// Adds a quadratic Bézier curve.
    #[inline]
    pub fn quadratic_to(&mut self, control: Vec2, end: Vec2) -> &mut Self {
        self.then(PathVerb::Quadratic([control, end]), [control, end])
    }

    /// Adds a cubic Bézier curve.
    #[inline]
    pub fn cubic_to(&mut self, first_control: Vec2, second_control: Vec2, end: Vec2) -> &mut Self {
        let points = [first_control, second_control, end];
        self.then(PathVerb::Cubic(points), points)
    }

    /// Adds the part of a circle between two `angles`, as in
    /// [`Canvas::draw_arc`](crate::Canvas::draw_arc): at most a whole turn, and anticlockwise if the
    /// range runs backwards. A line joins it to the contour, if one is open.
    pub fn arc(&mut self, center: Vec2, radius: f32, angles: Range<f32>) -> &mut Self {
        let (start, sweep) = (angles.start, angles.end - angles.start);
        // An impossible radius or angle gives NaN.
        let reach = radius + (radius.sqrt() + start + sweep) * 0.0;
        self.then(PathVerb::Arc { center, radius, start, sweep }, [center - reach, center + reach])
    }

    /// Adds part of an ellipse with these `radii`, whose axes are turned by `rotation`, otherwise as
    /// [`arc`](Self::arc). The angles are those of the circle that the ellipse is stretched from.
    pub fn elliptical_arc(
        &mut self,
        center: Vec2,
        radii: Vec2,
        rotation: f32,
        angles: Range<f32>,
    ) -> &mut Self {
        // A negative radius gives NaN, as in a circle.
        let ellipse = Affine2::from_scale_angle_translation(
            radii + radii.map(f32::sqrt) * 0.0,
            rotation,
            center,
        );
        let start = ellipse.transform_point2(Vec2::from_angle(angles.start));
        match self.steps.last() {
            None | Some(PathVerb::Close) => self.move_to(start),
            _ => self.line_to(start),
        };
        self.follow(ellipse, angles.start, (angles.end - angles.start).clamp(-TAU, TAU), None)
    }

    /// Adds an elliptical arc to `end`, as SVG's `A` does: the longer or the shorter way round, and clockwise
    /// or not. Radii that are too small grow in proportion, and a zero radius gives a line.
    pub fn arc_to(
        &mut self,
        radii: Vec2,
        rotation: f32,
        is_longer: bool,
        is_clockwise: bool,
        end: Vec2,
    ) -> &mut Self {
        let Some(start) =
            self.last_point().filter(|it| *it != end && radii.x != 0.0 && radii.y != 0.0)
        else {
            return self.line_to(end);
        };
        // Seen as a circle of radius 1, with the middle of the chord at the origin.
        let half = Vec2::from_angle(-rotation).rotate(end - start) / (2.0 * radii.abs());
        let growth = half.length().max(1.0);
        let (radii, half) = (radii.abs() * growth, half / growth);
        let depth =
            if half.length() > 1.0 - 1e-6 { 0.0 } else { (1.0 - half.length_squared()).sqrt() };
        let center =
            half.perp().normalize() * if is_longer == is_clockwise { -depth } else { depth };
        let shorter = 2.0 * half.length().atan2(depth);
        let sweep = if is_longer { TAU - shorter } else { shorter };
        let ellipse = Affine2::from_scale_angle_translation(radii, rotation, start.midpoint(end));
        let first = (-half - center).to_angle();
        self.follow(
            ellipse * Affine2::from_translation(center),
            first,
            if is_clockwise { sweep } else { -sweep },
            Some(end),
        )
    }

    /// Adds cubic curves along a unit circle under the transform `ellipse`, ending exactly at `end` if that
    /// is given. Their error is 4 millionths of the radius.
    fn follow(&mut self, ellipse: Affine2, start: f32, sweep: f32, end: Option<Vec2>) -> &mut Self {
        let count = (sweep.abs() / FRAC_PI_4).ceil().max(1.0);
        let (step, at) = (sweep / count, |point| ellipse.transform_point2(point));
        let reach = 4.0 / 3.0 * (step / 4.0).tan();
        for index in 1..=count as u32 {
            let [from, to] =
                [index - 1, index].map(|it| Vec2::from_angle(start + step * it as f32));
            let end = end.filter(|_| index == count as u32).unwrap_or(at(to));
            self.cubic_to(at(from + from.perp() * reach), at(to - to.perp() * reach), end);
        }
        self
    }

    /// Where the next step begins.
    fn last_point(&self) -> Option<Vec2> {
        let ends = |step: &PathVerb| match *step {
            PathVerb::Move(point) | PathVerb::Line(point) => Some([point; 2]),
            PathVerb::Quadratic([first, last]) | PathVerb::Cubic([first, _, last]) => {
                Some([first, last])
            }
            PathVerb::Arc { center, radius, start, sweep } => Some(
                [start, start + sweep.clamp(-TAU, TAU)]
                    .map(|it| center + Vec2::from_angle(it) * radius),
            ),
            PathVerb::Close => None,
        };
        if let Some([_, last]) = ends(self.steps.last()?) {
            return Some(last);
        }
        // After a close, the next step begins at the start of the closed contour.
        let begins = |pair: &[PathVerb]| {
            matches!(pair, [_, PathVerb::Move(_)] | [PathVerb::Close, PathVerb::Arc { .. }])
        };
        Some(ends(&self.steps[self.steps.windows(2).rposition(begins).map_or(0, |at| at + 1)])?[0])
    }

    /// Ends the contour with a line back to its first point. A line or curve that follows begins
    /// a new contour there.
    #[inline]
    pub fn close(&mut self) -> &mut Self {
        self.then(PathVerb::Close, [])
    }

    /// Adds a closed contour through `points`.
    pub fn polygon(&mut self, points: &[Vec2]) -> &mut Self {
        let Some((first, rest)) = points.split_first() else { return self };
        rest.iter().fold(self.move_to(*first), |path, point| path.line_to(*point)).close()
    }

    /// Removes every contour. The path keeps its fill rule and its memory.
    #[inline]
    pub fn clear(&mut self) -> &mut Self {
        self.steps.clear();
        self.extent = Extent::EMPTY;
        self
    }

    /// Adds a step that lies within the box around `points`.
    #[inline]
    fn then<const N: usize>(&mut self, step: PathVerb, points: [Vec2; N]) -> &mut Self {
        self.extent = points.into_iter().fold(self.extent, Extent::with);
        self.steps.push(step);
        self
    }
}

/// The box around some points, which remembers whether all were finite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Extent {
    /// The minima and maxima, each held as two points so that two can be added at once.
    least: Vec4,
    most: Vec4,
    /// Zero while all points are finite, and NaN otherwise.
    nan_check: Vec4,
}

impl Extent {
    pub const EMPTY: Self =
        Self { least: Vec4::INFINITY, most: Vec4::NEG_INFINITY, nan_check: Vec4::ZERO };

    #[inline]
    pub fn with(self, point: Vec2) -> Self {
        self.with_pair(edges::between(point, point))
    }

    #[inline]
    pub fn with_pair(self, points: Vec4) -> Self {
        let (least, most) = (self.least.min(points), self.most.max(points));
        Self { least, most, nan_check: self.nan_check + points * 0.0 }
    }

    #[inline]
    pub fn edges(self) -> Vec4 {
        let Self { least, most, nan_check } = self;
        edges::between(least.min(least.zwxy()).xy(), most.max(most.zwxy()).xy())
            + nan_check
            + nan_check.zwxy()
    }
}

impl Default for Extent {
    fn default() -> Self {
        Self::EMPTY
    }
}
