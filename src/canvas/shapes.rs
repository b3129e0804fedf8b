//! Rectangles, circles, ellipses and lines, anti-aliased in the shader.

use std::panic::Location;

use glam::{Affine2, Mat2, Vec2, Vec4, Vec4Swizzles, vec2};

use super::figure::{Outline, deferred};
use super::{Canvas, Paint};
use crate::math::{Alignment, Color, Rect, Transform, at_most, edges};
use crate::report::{CallSite, ProblemKind};
use crate::stream::{Angle, Bordered, Fixed, Kind, Line, Narrow, RecordFeatures, Shape};

/// A stroke is never thinner than this on the GPU, where a width of zero means a fill.
pub(super) const THINNEST: f32 = 1.0 / 4096.0;

impl Canvas {
    /// Draws a rectangle. If it lies on whole device pixels, it covers exactly those; otherwise its
    /// edges are anti-aliased. At a fractional scale, whole logical pixels count as whole device
    /// pixels. A negative side reaches left or up from the corner.
    #[inline(always)]
    #[track_caller]
    pub fn draw_rect<'a>(&mut self, rect: Rect, paint: impl Into<Paint<'a>>) {
        self.draw_shape(rect.edges(), Outline::Box, paint.into(), Location::caller());
    }

    /// Draws a circle, round at any size. A stroke lies inside `radius`.
    #[inline(always)]
    #[track_caller]
    pub fn draw_circle<'a>(&mut self, center: Vec2, radius: f32, paint: impl Into<Paint<'a>>) {
        let bounds = edges::grow(edges::between(center, center), radius);
        self.draw_shape(bounds, Outline::Box, paint.into().radius(radius), Location::caller());
    }

    /// Draws an ellipse that reaches `radii.x` to each side of `center`, and `radii.y` up and down.
    /// A stroke lies inside it, and is equally wide all the way round.
    #[inline]
    #[track_caller]
    pub fn draw_ellipse<'a>(&mut self, center: Vec2, radii: Vec2, paint: impl Into<Paint<'a>>) {
        let (paint, site) = (paint.into().radius(radii.min_element()), Location::caller());
        self.draw_shape(
            edges::between(center - radii, center + radii),
            Outline::Ellipse,
            paint,
            site,
        );
    }

    /// Draws a line of `width` from `a` to `b`, with ends cut square at those points.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[track_caller]
    pub fn draw_line(&mut self, a: Vec2, b: Vec2, width: f32, color: Color) {
        self.draw_line_from([a, b], width, color, Location::caller());
    }

    #[inline(always)]
    pub(super) fn draw_line_from(
        &mut self,
        [a, b]: [Vec2; 2],
        width: f32,
        color: Color,
        site: CallSite,
    ) {
        if self.scope.fits_boxes
            && (a.x == b.x) != (a.y == b.y)
            && width > 0.0
            && self.scope.box_zoom().is_some()
        {
            let side = if a.x == b.x { Vec2::X } else { Vec2::Y } * (width * 0.5);
            return self.draw_fitted_box(edges::between(a - side, b + side), color.into(), site);
        } else if let Some(scale) = self.scope.transform.uniform_scale {
            let ends = edges::between(self.scope.transform.point(a), self.scope.transform.point(b));
            let (length, width) = (edges::size(ends).length_squared(), width * scale);
            let sizes = Vec4::new(length, width, length, width);
            let most =
                Vec4::new(Angle::MAX_EXTENT, 1.0, Angle::MAX_EXTENT, 1.0) * Angle::MAX_EXTENT;
            let is_plain = sizes.cmpge(Vec4::splat(THINNEST))
                & sizes.cmplt(most)
                & !color.to_vec4().is_nan_mask();
            if is_plain.all() {
                if !self.scope.sees(edges::grow(edges::ordered(ends), width * 0.5 + 1.0)) {
                    return self.cull();
                }
                let line = Line::new(ends, width, color.to_rgba8(), self.scope.meta(Kind::Line));
                return self.push(RecordFeatures::BOX, None, line, site);
            }
        }
        self.draw_any_line(a, b, width, Color { ..color }, site);
    }

    // Not inlined in a debug build, as `draw_sprite` is not.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn draw_shape(
        &mut self,
        local: Vec4,
        outline: Outline,
        paint: Paint,
        site: CallSite,
    ) {
        if matches!(outline, Outline::Box) && self.scope.fits_boxes {
            return self.draw_fitted_box(local, Paint { ..paint }, site);
        }
        self.draw_unfitted_shape(local, outline, paint, site);
    }

    #[inline(never)]
    fn draw_fitted_box(&mut self, local: Vec4, paint: Paint, site: CallSite) {
        let (local, paint) = self.fit_to_grid(local, paint);
        self.draw_unfitted_shape(local, Outline::Box, paint, site);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn draw_unfitted_shape(&mut self, local: Vec4, outline: Outline, paint: Paint, site: CallSite) {
        // Only the record of a plain box is precise enough to be enlarged, as a picture's may be.
        let is_plain = matches!(outline, Outline::Box) && paint.border.is_none();
        if !is_plain && self.defers(site, || deferred(local, outline, Paint { ..paint }, site)) {
            return;
        } else if let Some(zoom) = self.scope.transform.zoom {
            let rect = self.scope.transform.zoomed(local);
            if let Some(form) = self.narrow_if_valid(edges::size(rect), outline, paint, zoom) {
                return match self.scope.sees(rect) {
                    true => self.push_narrow(rect, form, paint.color, Angle::ZERO, site),
                    false => self.cull(),
                };
            }
        }
        self.draw_unusual_shape(local, outline, Paint { ..paint }, site);
    }

    /// The slow path for shapes: mostly arcs, or plain shapes under a rotated camera.
    #[inline(never)]
    fn draw_unusual_shape(&mut self, local: Vec4, outline: Outline, paint: Paint, site: CallSite) {
        if let Outline::Arc { middle, half_sweep } = outline {
            return self.draw_any_arc(local, [middle, half_sweep], paint, site);
        }
        let (transform, half) = (&self.scope.transform, edges::size(local) * 0.5);
        let (middle, extent) =
            (transform.point(local.xy() + half), transform.affine.matrix2.abs() * half);
        if let (Alignment::Oblique, Some(scale)) = (transform.alignment, transform.uniform_scale)
            && extent.cmplt(Vec2::splat(Angle::MAX_EXTENT * 0.5)).all()
            && self.scope.sees(edges::between(middle - extent, middle + extent))
            && let Some(form) = self.narrow_if_valid(half * (2.0 * scale), outline, paint, scale)
        {
            let rect = edges::between(middle - half * scale, middle + half * scale);
            return self.push_narrow(rect, form, paint.color, Angle::new(transform.angle), site);
        }
        self.draw_any_shape(&{ self.scope.transform }, local, outline, paint, site);
    }

    /// [`Self::narrow`] for arguments that have not been checked.
    #[inline(always)]
    fn narrow_if_valid(
        &self,
        size: Vec2,
        outline: Outline,
        paint: Paint,
        scale: f32,
    ) -> Option<Form> {
        let lengths =
            edges::between(size, vec2(paint.plain_radius()?, paint.stroke.unwrap_or(1.0)) * scale);
        // Anything empty, huge, negative or NaN fails this.
        let is_valid = lengths.cmpge(Vec4::new(THINNEST, THINNEST, 0.0, THINNEST))
            & lengths.cmplt(Vec4::splat(Fixed::MAX))
            & !paint.color.to_vec4().is_nan_mask();
        if is_valid.all() { self.narrow(size, outline, paint, scale) } else { None }
    }

    #[inline(never)]
    fn draw_any_shape(
        &mut self,
        transform: &Transform,
        local: Vec4,
        outline: Outline,
        paint: Paint,
        site: CallSite,
    ) {
        let Some((local, paint)) = self.fit(transform, local, outline, paint, site) else {
            return;
        };
        let corners = transform.corners(local);
        let (size, bounds) = (edges::size(local), edges::around(corners));
        let extent = edges::size(bounds).max_element();
        let is_upright = transform.alignment != Alignment::Oblique && extent < Fixed::MAX;
        let is_square = matches!(outline, Outline::Box) && paint.plain_radius() == Some(0.0);
        let has_no_lengths = is_square && paint.stroke.is_none() && paint.border.is_none();
        let placed = match transform.uniform_scale {
            Some(scale) if is_upright => Some((bounds, scale, Angle::ZERO)),
            Some(scale) if extent < Angle::MAX_EXTENT => {
                let (middle, reach) = (corners[0].midpoint(corners[2]), size * scale * 0.5);
                Some((
                    edges::between(middle - reach, middle + reach),
                    scale,
                    Angle::new(transform.angle),
                ))
            }
            None if is_upright && has_no_lengths => Some((bounds, 1.0, Angle::ZERO)),
            _ => None,
        };
        let form = placed
            .and_then(|(rect, scale, _)| self.narrow(edges::size(rect), outline, paint, scale));
        match placed.zip(form) {
            None => self.push_figure(transform, local, outline, paint, site),
            Some(_) if !self.scope.sees(bounds) => self.reject(bounds.is_finite(), site),
            Some(((rect, _, angle), form)) => {
                self.push_narrow(rect, form, paint.color, angle, site)
            }
        }
    }

    /// How a narrow record holds a shape of `size` device pixels, if it can. `scale` of them make one
    /// unit of the paint.
    #[inline(always)]
    fn narrow(&self, size: Vec2, outline: Outline, paint: Paint, scale: f32) -> Option<Form> {
        let half = size.min_element() * 0.5;
        let radius = at_most(paint.plain_radius()? * scale, half);
        let (ring, border) = match (paint.stroke, paint.border) {
            (None, None) => (None, None),
            (Some(width), None) => {
                (Some((width * scale).max(THINNEST)).filter(|it| *it < half), None)
            }
            (None, Some((width, color))) => (Some(width * scale), Some(color)),
            (Some(_), Some(_)) => return None,
        };
        let width = ring.unwrap_or(0.0);
        let (is_oval, radius) = match outline {
            Outline::Box => (false, radius),
            // The tips of the ellipse and its ring need a radius of curvature of at least one pixel.
            Outline::Ellipse if half * half >= (1.0 + width) * size.max_element() * 0.5 => {
                (true, 0.0)
            }
            _ => return None,
        };
        let fits = |length: f32| (0.0..Bordered::MAX_LENGTH).contains(&length);
        let (rect, color) = ([0.0; 4], [0; 4]);
        let record = match border {
            None => {
                let meta = self.scope.meta(if is_oval { Kind::Oval } else { Kind::Box });
                let (radius, stroke) = (Fixed::new(radius), Fixed::new(width));
                Shape { rect, radius, stroke, color, meta }.into()
            }
            Some(border_color) if fits(radius) && fits(width) && !border_color.is_nan() => {
                let kind = if is_oval { Kind::BorderedOval } else { Kind::BorderedBox };
                let [radius, border] = [radius, width].map(Bordered::length);
                let (border_color, meta) = (border_color.to_rgba8(), self.scope.meta(kind));
                Bordered { rect, radius, border, border_color, color, meta }.into()
            }
            Some(_) => return None,
        };
        let features = (RecordFeatures::BOX
            .union_if(RecordFeatures::ROUND, !is_oval && paint.plain_radius() != Some(0.0)))
        .union_if(RecordFeatures::RING, ring.is_some())
        .union_if(RecordFeatures::OVAL, is_oval);
        Some(Form { features, record, is_hollow: ring.is_some() && border.is_none() })
    }

    #[inline(always)]
    fn push_narrow(&mut self, rect: Vec4, form: Form, color: Color, angle: Angle, site: CallSite) {
        let Form { features, mut record, is_hollow } = form;
        (record.rect, record.meta) = (rect.into(), record.meta.with_angle(angle));
        record.color = color.to_rgba8();
        if !(is_hollow && self.push_rim(features, record.get(), site)) {
            self.push(features, None, record, site);
        }
    }

    /// Draws a line as a rectangle along its own axes.
    #[inline(never)]
    fn draw_any_line(&mut self, a: Vec2, b: Vec2, width: f32, color: Color, site: CallSite) {
        if width < 0.0 {
            return self.skip(ProblemKind::Negative, site);
        } else if a == b && a.is_finite() && width.is_finite() {
            return self.cull();
        }
        // The origin goes where the line passes the view, in double precision: its ends may be
        // so far away that single precision would miss the view by pixels.
        let visible = self.scope.visible_under(&self.scope.transform, 0.0);
        let view = Some(visible.xy().midpoint(visible.zw())).filter(|view| view.is_finite());
        let [a, b, view] = [a, b, view.unwrap_or(a)].map(|point| point.as_dvec2());
        let along = (b - a).normalize();
        let start = (a - view).dot(along);
        let (origin, axis) = ((a - along * start).as_vec2(), along.as_vec2());
        let frame = Affine2::from_mat2_translation(Mat2::from_cols(axis, axis.perp()), origin);
        let local =
            Vec4::new(start as f32, width * -0.5, (b - view).dot(along) as f32, width * 0.5);
        let transform = Transform::new(self.scope.transform.affine * frame);
        self.draw_any_shape(&transform, local, Outline::Box, color.into(), site);
    }
}

/// The narrow record of a shape, without its place and colour.
#[derive(Clone, Copy)]
struct Form {
    features: RecordFeatures,
    record: Narrow,
    is_hollow: bool,
}
