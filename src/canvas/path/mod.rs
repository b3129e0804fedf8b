//! The calls that draw polylines, polygons and paths.

mod cells;

use std::panic::Location;

use glam::{Vec2, Vec4};

use super::picture::Deferred;
use super::{Canvas, Gradient, Paint, reclaim};
use crate::math::{Blend, edges};
use crate::path::{Bands, BezierPath, Fault, PathData, PathView, Pieces, Stroke, Tessellator};
use crate::report::{CallSite, ProblemKind};
use cells::PathCall;

/// How far from the origin the tessellator works, in device pixels. It needs a bound for its whole
/// numbers, and the clip has none while a picture is measured.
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
    /// The same stroke with the colours of `gradient` in place of its own.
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
        self.stroke_path(PathData::Points(points), stroke.into(), Location::caller());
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
        self.stroke_path(PathData::Path(path), stroke.into(), Location::caller());
    }

    fn stroke_path(&mut self, geometry: PathData, paint: StrokePaint, site: CallSite) {
        let StrokePaint { mut stroke, gradient } = paint;
        if let Some(Err(problem)) = gradient.map(Gradient::checked) {
            return self.skip(problem, site);
        }
        let keep = || {
            let gradient = gradient.cloned();
            let (kept, bounds) =
                (geometry.kept(), edges::grow(geometry.bounds(), stroke.reach() as f32));
            Deferred::fitted(bounds, kept.heap_bytes(), move |canvas| {
                canvas.stroke_path(
                    kept.get(),
                    StrokePaint { stroke, gradient: gradient.as_ref() },
                    site,
                )
            })
        };
        if self.defers(site, keep) {
            return;
        }
        self.trace(site, |paths, view, record| {
            let (pieces, color) = paths.stroke(geometry, &mut stroke, gradient.is_none(), view)?;
            record(pieces, gradient.map_or(color.into(), Paint::gradient));
            Ok(())
        });
    }

    fn fill_path(&mut self, geometry: PathData, paint: Paint, site: CallSite) {
        let is_rounded = paint.radii.to_vec4() != Vec4::ZERO;
        if let Some(problem) = paint.problem().or(is_rounded.then_some(ProblemKind::UnsuitedPaint))
        {
            return self.skip(problem, site);
        }
        let keep = || {
            let (kept, paint) = (geometry.kept(), paint.kept());
            Deferred::fitted(geometry.bounds(), kept.heap_bytes(), move |canvas| {
                canvas.fill_path(kept.get(), paint.get(), site)
            })
        };
        if self.defers(site, keep) {
            return;
        }
        let bands =
            Bands { stroke: paint.stroke, border: paint.border.map_or(0.0, |(width, _)| width) };
        self.trace(site, |paths, view, record| {
            record(paths.fill(geometry, bands, paint.gradient.is_none(), view)?, paint);
            Ok(())
        });
    }

    /// Makes one call of the pieces that `draw` finds, and hands to its last argument.
    #[inline]
    fn trace(
        &mut self,
        site: CallSite,
        draw: impl FnOnce(
            &mut Tessellator,
            &PathView,
            &mut dyn FnMut(Pieces, Paint),
        ) -> Result<(), Fault>,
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
        let hides_overlap =
            state.blend == Blend::Normal && state.material.is_none() && !scope.is_faded;

        let mut memory = stream.paths.take().unwrap_or_default();
        let (paths, pages) = &mut *memory;
        let mut call = PathCall { stream, scope, site, has_records: false, is_full: false };
        let view = PathView { transform, clip, hides_overlap };
        let outcome = draw(paths, &view, &mut |pieces, paint| call.record(pieces, paint, pages));
        let PathCall { has_records, is_full, .. } = call;
        stream.paths = Some(memory);

        if has_records {
            stream.end_call();
        }
        match outcome {
            Err(fault) => self.skip(fault.into(), site),
            Ok(()) if !has_records && !is_full => self.cull(),
            Ok(()) => {}
        }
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
