//! Arcs and pie slices.

use std::f32::consts::TAU;
use std::ops::Range;
use std::panic::Location;

use glam::{Vec2, Vec4, Vec4Swizzles};

use super::figure::{Outline, deferred};
use super::rim::Hollow;
use super::shapes::THINNEST;
use super::{Canvas, Paint};
use crate::math::edges;
use crate::report::{CallSite, ProblemKind};
use crate::stream::{Angle, Arc, Kind, RecordFeatures};

/// A turn, less what rounding can take from `start + TAU - start`.
const FULL_TURN: f32 = TAU - 1e-4;

impl Canvas {
    /// Draws the part of a circle between two `angles`: a pie slice if the paint is a fill, and an
    /// arc inside `radius` if it is a stroke.
    ///
    /// Angles are radians, clockwise from the right. The range may run backwards, and a full turn
    /// or more gives the whole disc or ring.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// # fn frame(canvas: &mut Canvas, progress: f32) {
    /// use std::f32::consts::TAU;
    ///
    /// let (top, paint) = (-TAU / 4.0, Paint::stroke(6.0, Color::GREEN).round_ends(true));
    /// canvas.draw_arc(vec2(50.0, 50.0), 40.0, top..top + progress * TAU, paint);
    /// # }
    /// ```
    #[track_caller]
    pub fn draw_arc<'a>(
        &mut self,
        center: Vec2,
        radius: f32,
        angles: Range<f32>,
        paint: impl Into<Paint<'a>>,
    ) {
        let (paint, site) = (paint.into().radius(radius), Location::caller());
        let local = edges::between(center - radius, center + radius);
        let sweep = angles.end - angles.start;
        if !sweep.is_finite() {
            self.skip(ProblemKind::NotFinite, site);
        } else if sweep == 0.0 {
            self.reject(local.is_finite(), site);
        } else if sweep.abs() >= FULL_TURN {
            self.draw_shape(local, Outline::Box, paint, site);
        } else {
            let (middle, half_sweep) = (angles.start + sweep * 0.5, sweep.abs() * 0.5);
            if !self
                .defers(site, || deferred(local, Outline::Arc { middle, half_sweep }, paint, site))
            {
                self.draw_any_arc(local, [middle, half_sweep], paint, site);
            }
        }
    }

    /// Draws [`Outline::Arc`] in the box `local`: in narrow records if it is round and of one colour.
    #[inline]
    pub(super) fn draw_any_arc(
        &mut self,
        local: Vec4,
        [middle, half_sweep]: [f32; 2],
        paint: Paint,
        site: CallSite,
    ) {
        let transform = &self.scope.transform;
        let scale = transform.uniform_scale.unwrap_or(f32::NAN);
        let [radius, stroke] = [paint.plain_radius().unwrap_or(0.0), paint.stroke.unwrap_or(1.0)]
            .map(|length| length * scale);
        // A material sees the shape's own axes, which a narrow record turns. A NaN fails these too.
        if !((1.0..Angle::MAX_EXTENT * 0.5).contains(&radius)
            && (THINNEST..f32::INFINITY).contains(&stroke)
            && middle.abs() < 1e6
            && paint.border.is_none()
            && self.scope.state.material.is_none()
            && !paint.color.is_nan())
        {
            return self.draw_figure(local, Outline::Arc { middle, half_sweep }, paint, site);
        }
        let center = transform.point(local.xy().midpoint(local.zw()));
        let rect = edges::grow(edges::between(center, center), radius);
        if !self.scope.sees(rect) {
            return self.reject(rect.is_finite(), site);
        }

        let has_round_ends = paint.has_round_ends && paint.stroke.is_some();
        let is_hollow = has_round_ends || paint.stroke.is_some() && stroke < radius;
        let stroke = if is_hollow { stroke.min(radius) } else { 0.0 };
        let angle = transform.angle + if transform.is_mirrored() { -middle } else { middle };
        let meta = self.scope.meta(if has_round_ends { Kind::RoundArc } else { Kind::Arc });
        let meta = meta.with_angle(Angle::new(angle));
        let arc = Arc::new(rect, half_sweep, stroke, paint.color.to_rgba8(), meta);

        // Drawn in one piece, the arc shades its whole bounding box.
        let (size, sweep) = (Vec2::splat(2.0 * radius), Some([0.0, half_sweep]));
        let depth = (stroke + radius * 0.5 * half_sweep * half_sweep).min(size.x);
        let whole = depth * size.y * half_sweep.min(1.0);
        let hollow = Hollow { size, radius, stroke, sweep, whole };
        let features = RecordFeatures::SOLID | RecordFeatures::ARC;
        match hollow.pieces(&self.scope.state) {
            Some(pieces) => self.push_pieces(features, pieces.map(|it| arc.with_piece(it)), site),
            None => self.push(features, None, arc, site),
        }
    }
}
