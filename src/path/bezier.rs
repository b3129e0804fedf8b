//! A path as the user builds it.

use std::ops::Range;

use glam::Vec2;

use super::data::Extent;

/// Which points a path encloses, where its contours nest or cross.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FillRule {
    /// Those that it winds round. A hole must run the other way from the contour around it.
    #[default]
    NonZero,
    /// Those inside an odd number of contours. A hole may run either way.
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
    /// Around all the points that its steps were given.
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
