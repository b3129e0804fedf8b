//! The calls that draw polylines, polygons and paths.

mod covers;
mod sectors;
mod segments;

use std::panic::Location;

use glam::{Vec2, Vec3, Vec4};

use super::picture::Deferred;
use super::{Canvas, Gradient, Paint, Scope, reclaim};
use crate::assets::Texture;
use crate::math::{Color, edges};
use crate::path::{BezierPath, Fault, PathData, PathView, Pen, Stroke};
use crate::report::{CallSite, ProblemKind};
use crate::stream::{Command, PathMemory, RecordFeatures, RunKey, Stream};
use covers::Planes;

/// Dashes that repeat within this many device pixels are drawn as an even tone.
const FINEST_PERIOD: f64 = 0.5;
/// How far from the origin a path is drawn, in device pixels. Its strips need a bound, and the
/// clip has none while a picture is measured.
const FARTHEST: f32 = 65_536.0;

/// A [`Stroke`], in its own colour or in a gradient. A stroke converts into one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StrokePaint<'a> {
    stroke: Stroke,
    gradient: Option<&'a Gradient>,
}

impl From<Stroke> for StrokePaint<'_> {
    fn from(stroke: Stroke) -> Self {
        Self { stroke, gradient: None }
    }
}

impl Stroke {
    /// Paints this stroke with `gradient` in place of its own colour.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// # fn frame(canvas: &mut Canvas, chart: &[Vec2]) {
    /// let heat = Gradient::linear(vec2(0.0, 100.0), Vec2::ZERO, [Color::BLUE, Color::RED]);
    /// canvas.draw_polyline(chart, Stroke::new(3.0, Color::WHITE).gradient(&heat));
    /// # }
    /// ```
    pub const fn gradient(self, gradient: &Gradient) -> StrokePaint<'_> {
        StrokePaint { stroke: self, gradient: Some(gradient) }
    }
}

/// # Paths
///
/// These need the feature `paths`. A call that is too intricate to draw in good time is skipped
/// as [`ProblemKind::TooComplex`], which gives the limits.
impl Canvas {
    /// Draws a line through `points`. A translucent one is no darker where it meets itself.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// # fn frame(canvas: &mut Canvas) {
    /// let chart = [vec2(0.0, 60.0), vec2(30.0, 20.0), vec2(60.0, 45.0), vec2(90.0, 10.0)];
    /// canvas.draw_polyline(&chart, Stroke::new(2.0, Color::GREEN).join(LineJoin::Round));
    /// # }
    /// ```
    #[track_caller]
    pub fn draw_polyline<'a>(&mut self, points: &[Vec2], stroke: impl Into<StrokePaint<'a>>) {
        self.stroke_path(PathData::Points(points), &stroke.into(), Location::caller());
    }

    /// Draws the polygon with these corners, which may be concave or cross itself: it covers
    /// every point that it winds round. For holes, use a [`BezierPath`].
    ///
    /// As on any shape, the stroke or border of a [`Paint`] lies inside the edge. A paint with a
    /// corner radius is reported and skipped.
    #[track_caller]
    pub fn draw_polygon<'a>(&mut self, points: &[Vec2], paint: impl Into<Paint<'a>>) {
        self.fill_path(PathData::Points(points), paint.into(), Location::caller());
    }

    /// Draws the area that `path` encloses, taking each contour as closed. `paint` applies as in
    /// [`draw_polygon`](Self::draw_polygon).
    #[track_caller]
    pub fn draw_path<'a>(&mut self, path: &BezierPath, paint: impl Into<Paint<'a>>) {
        self.fill_path(PathData::Path(path), paint.into(), Location::caller());
    }

    /// Draws a line along each contour of `path`, as [`draw_polyline`](Self::draw_polyline) does.
    #[track_caller]
    pub fn draw_path_stroke<'a>(&mut self, path: &BezierPath, stroke: impl Into<StrokePaint<'a>>) {
        self.stroke_path(PathData::Path(path), &stroke.into(), Location::caller());
    }

    fn stroke_path(&mut self, geometry: PathData, paint: &StrokePaint, site: CallSite) {
        let StrokePaint { ref stroke, gradient } = *paint;
        let problem = gradient.and_then(|it| it.checked().err());
        if let Some(problem) = problem.or(stroke.check().err().map(Into::into)) {
            return self.skip(problem, site);
        }
        let keep = || {
            let (stroke, gradient) = (*stroke, gradient.cloned());
            let (kept, bounds) = (geometry.kept(), edges::grow(geometry.bounds(), stroke.reach()));
            Deferred::fitted(bounds, kept.heap_bytes(), move |canvas| {
                canvas.stroke_path(
                    kept.get(),
                    &StrokePaint { stroke, gradient: gradient.as_ref() },
                    site,
                )
            })
        };
        if self.defers(site, keep) {
            return;
        }
        let color = if gradient.is_some() { Color::WHITE } else { stroke.color };
        let mut paint = Paint { gradient, ..Paint::fill(color) };
        let (mut stroke, mut dashed) = (stroke, None);
        if stroke.is_dashed() {
            let dashed = dashed.insert(*stroke);
            let finest = FINEST_PERIOD / f64::from(self.scope.transform.largest_scale());
            paint.color.a = paint.color.a.min(1.0) * dashed.blur_dashes(finest);
            stroke = dashed;
        }
        self.trace(site, |call, memory| call.stroke(geometry, stroke, &paint, memory));
    }

    /// Validates the paint and fills the path. It is inlined so that most of the checks fold away.
    #[inline(always)]
    fn fill_path(&mut self, geometry: PathData, paint: Paint, site: CallSite) {
        let is_rounded = paint.radii.any(|it| it != 0.0);
        match paint.problem().or(is_rounded.then_some(ProblemKind::UnsuitedPaint)) {
            Some(problem) => self.skip(problem, site),
            None => {
                let border = paint.border.filter(|(width, _)| *width > 0.0);
                self.fill_checked(geometry, &Paint { border, ..paint }, site)
            }
        }
    }

    fn fill_checked(&mut self, geometry: PathData, paint: &Paint, site: CallSite) {
        let keep = || {
            let (kept, paint) = (geometry.kept(), paint.kept());
            Deferred::fitted(geometry.bounds(), kept.heap_bytes(), move |canvas| {
                canvas.fill_checked(kept.get(), &paint.get(), site)
            })
        };
        if self.defers(site, keep) {
            return;
        }
        self.trace(site, |call, memory| call.fill(geometry, paint, memory));
    }

    /// Makes one call of what `draw` records.
    #[inline]
    fn trace(
        &mut self,
        site: CallSite,
        draw: impl FnOnce(&mut PathCall, &mut PathMemory) -> Result<(), ProblemKind>,
    ) {
        let stream = self.stream.get_or_insert_with(|| reclaim(&mut self.child, &self.scope));
        let uncut = self.scope.depends_on_ink_out_of_view().then(|| self.scope.uncut());
        let scope = uncut.as_ref().unwrap_or(&self.scope);
        let (transform, state) = (&scope.transform, &scope.state);
        if stream.is_full() {
            return self.skip(ProblemKind::FrameFull, site);
        } else if !transform.affine.is_finite() {
            return self.skip(ProblemKind::NotFinite, site);
        } else if transform.affine.as_daffine2().matrix2.determinant() == 0.0
            || state.clip.rect.is_empty()
        {
            return self.cull();
        }
        let clip = scope.reach().clamp(Vec4::splat(-FARTHEST), Vec4::splat(FARTHEST));
        let view = PathView { transform, clip };
        let mut memory = stream.paths.take().unwrap_or_default();
        let mut call = PathCall { stream, scope, view, site, has_room: None };
        let outcome = draw(&mut call, &mut memory);
        let has_room = call.has_room;
        memory.note_use();
        stream.paths = Some(memory);
        match (outcome, has_room) {
            (Err(problem), _) => self.skip(problem, site),
            (Ok(()), None) => self.cull(),
            (Ok(()), Some(true)) => stream.end_call(),
            (Ok(()), Some(false)) => {}
        }
    }
}

/// One call that draws a path.
struct PathCall<'a> {
    stream: &'a mut Stream,
    scope: &'a Scope,
    view: PathView<'a>,
    site: CallSite,
    /// Whether the stream had room for the call's records; none if there are no records.
    has_room: Option<bool>,
}

impl PathCall<'_> {
    /// Makes room for `count` records, if there are any. If true, the caller must push some.
    #[inline]
    fn open(
        &mut self,
        command: Command,
        features: RecordFeatures,
        table: Option<&Texture>,
        count: usize,
    ) -> bool {
        let key = RunKey::new(self.scope.state_id, command, features, table);
        count > 0 && *self.has_room.insert(self.stream.make_room(key, table, count, self.site))
    }

    #[inline]
    fn stroke(
        &mut self,
        geometry: PathData,
        stroke: &Stroke,
        paint: &Paint,
        memory: &mut PathMemory,
    ) -> Result<(), ProblemKind> {
        let pen = Pen::new(stroke, self.view.transform);
        let bounds = memory.flattener.stroke(geometry, &pen, self.view)?;
        let Some(bounds) = bounds.filter(|_| pen.radius > 0.0) else { return Ok(()) };
        let bounds = edges::grow(bounds, pen.reach);
        if paint.gradient.is_none() && self.segments(memory, &pen, paint.color, bounds).is_some() {
            return Ok(());
        }
        let (strips, middle) = (&mut memory.strips, memory.flattener.middle());
        strips.begin(middle, bounds, self.view.clip);
        strips.add(middle, false, Some(&pen))?;
        self.cover(
            memory,
            Planes { rule: None, pen: Some(&pen), radii: &[pen.radius], groups: [0; 2] },
            paint,
        )
    }

    #[inline]
    fn fill(
        &mut self,
        geometry: PathData,
        paint: &Paint,
        memory: &mut PathMemory,
    ) -> Result<(), ProblemKind> {
        // An inner band is the intersection of the area with a stroke of twice the band's width.
        let (depths, count) = match (paint.stroke, paint.border) {
            (None, None) => ([0.0; 3], 0),
            (Some(depth), None) | (None, Some((depth, _))) => ([depth; 3], 1),
            (Some(depth), Some((border, _))) => ([depth, depth - border, border.min(depth)], 3),
        };
        let stroke = Stroke::new(2.0 * depths[0], Color::WHITE);
        let pen = (count > 0).then(|| Pen::band(&stroke, self.view.transform));
        let (pen, PathMemory { flattener, strips, .. }) = (pen.as_ref(), &mut *memory);
        let bounds = flattener.fill(geometry, pen, self.view)?;
        let Some(bounds) = bounds.filter(|_| paint.stroke != Some(0.0)) else { return Ok(()) };
        let outline = &flattener.outline;
        let only = outline.chains().next().filter(|_| outline.chains().len() == 1);
        if only.and_then(|it| self.fan(it, bounds, pen, paint)).is_some() {
            return Ok(());
        }

        strips.begin(outline, bounds, self.view.clip);
        let is_shared = std::ptr::eq(flattener.middle(), outline);
        strips.add(outline, true, pen.filter(|_| is_shared))?;
        let groups = [strips.groups.len(), if is_shared { 0 } else { strips.groups.len() }];
        if !is_shared {
            strips.add(flattener.middle(), false, pen)?;
        }
        let radii =
            pen.map_or([0.0; 3], |pen| (Vec3::from(depths) * (pen.radius / depths[0])).into());
        self.cover(
            memory,
            Planes { rule: Some(geometry.fill_rule()), pen, radii: &radii[..count], groups },
            paint,
        )
    }
}

impl From<Fault> for ProblemKind {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::NotFinite => Self::NotFinite,
            Fault::Negative => Self::Negative,
            Fault::TooComplex => Self::TooComplex,
        }
    }
}
