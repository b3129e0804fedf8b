//! Rectangles, circles and lines: one instance each, anti-aliased in the shader.

use std::panic::Location;

use glam::{Affine2, Mat2, Vec2, Vec4, Vec4Swizzles, vec2};

use super::{Canvas, Paint};
use crate::math::{Alignment, Color, Rect, Transform, edges};
use crate::stream::{Angle, CallSite, Command, Kind, ProblemKind, Quad, Wide};

/// A stroke is never thinner than this on the GPU, where a width of zero means a fill.
const THINNEST: f32 = 1.0 / 4096.0;

impl Canvas {
    /// Draws a rectangle. One that lies on whole device pixels covers exactly those; otherwise
    /// its edges are anti-aliased. A negative side reaches left or up from the corner.
    #[inline(always)]
    #[track_caller]
    pub fn draw_rect<'a>(&mut self, rect: Rect, paint: impl Into<Paint<'a>>) {
        self.draw_box(rect.edges(), paint.into(), Location::caller());
    }

    /// Draws a circle, round at any size. A stroke lies inside `radius`.
    #[inline(always)]
    #[track_caller]
    pub fn draw_circle<'a>(&mut self, center: Vec2, radius: f32, paint: impl Into<Paint<'a>>) {
        let bounds = edges::grow(edges::between(center, center), radius);
        self.draw_box(bounds, paint.into().radius(radius), Location::caller());
    }

    /// Draws a line of `width` from `a` to `b`, with ends cut square at those points.
    #[inline]
    #[track_caller]
    pub fn draw_line(&mut self, a: Vec2, b: Vec2, width: f32, color: Color) {
        let site = Location::caller();
        if let Some(scale) = self.scope.transform.uniform_scale {
            let ends = edges::between(self.scope.transform.point(a), self.scope.transform.point(b));
            let (length, width) = (edges::size(ends).length_squared(), width * scale);
            let is_plain = (THINNEST..Angle::MAX_EXTENT * Angle::MAX_EXTENT).contains(&length)
                && (THINNEST..Angle::MAX_EXTENT).contains(&width);
            if is_plain && !color.is_nan() {
                if !self.scope.sees(edges::grow(edges::ordered(ends), width * 0.5 + 1.0)) {
                    return self.cull();
                }
                let (data, meta) = (Quad::lengths(width, 0.0), self.meta(Kind::Line));
                let quad = Quad { rect: ends.into(), data, color: color.to_rgba8(), meta };
                return self.push(None, quad, site);
            }
        }
        self.draw_any_line(a, b, width, color, site);
    }

    #[inline(always)]
    fn draw_box(&mut self, local: Vec4, paint: Paint, site: CallSite) {
        if let Some(zoom) = self.scope.transform.zoom {
            let rect = self.scope.transform.zoomed(zoom, local);
            let size = edges::size(rect);
            let lengths = edges::between(
                size,
                vec2(paint.radii.to_vec4().x, paint.stroke.unwrap_or(1.0)) * zoom,
            );
            // Anything empty, huge, negative or NaN fails this.
            let is_plain = lengths.cmpge(Vec4::new(THINNEST, THINNEST, 0.0, THINNEST))
                & lengths.cmplt(Vec4::splat(Quad::MAX_LENGTH))
                & !paint.color.to_vec4().is_nan_mask();
            if is_plain.all() {
                if !self.scope.sees(rect) {
                    return self.cull();
                }
                let data = box_lengths(size, paint, zoom);
                let (color, meta) = (paint.color.to_rgba8(), self.meta(Kind::Box));
                return self.push(None, Quad { rect: rect.into(), data, color, meta }, site);
            }
        }
        self.draw_any_box(&{ self.scope.transform }, local, Paint { ..paint }, site);
    }

    #[inline(never)]
    fn draw_any_box(&mut self, transform: &Transform, local: Vec4, paint: Paint, site: CallSite) {
        let stroke = paint.stroke.unwrap_or(1.0);
        let is_finite = local.is_finite() && transform.affine.is_finite() && stroke.is_finite();
        if !is_finite || paint.radii.to_vec4().x.is_nan() || paint.color.is_nan() {
            return self.skip(ProblemKind::NotFinite, site);
        } else if paint.radii.to_vec4().x < 0.0 || stroke < 0.0 {
            return self.skip(ProblemKind::Negative, site);
        }
        let local = edges::ordered(local);
        let shorter = edges::size(local).min_element();
        if shorter == 0.0 || stroke == 0.0 || transform.affine.matrix2.determinant() == 0.0 {
            return self.cull();
        }
        let paint = paint.radius(paint.radii.to_vec4().x.min(shorter * 0.5));

        // Edges far out of sight are brought near, so that those in sight keep their precision.
        let visible = self.scope.visible_under(transform, 2.0);
        let reach =
            edges::grow(visible, 2.0 * paint.radii.to_vec4().x + paint.stroke.unwrap_or(0.0));
        let is_huge =
            edges::size(local).max_element() * transform.largest_scale() > Angle::MAX_EXTENT;
        let local = match is_huge && reach.is_finite() {
            true => local.max(reach.xyxy()).min(reach.zwzw()),
            false => local,
        };
        let corners = transform.corners(local);
        let (size, bounds) = (edges::size(local), edges::around(corners));
        if size.min_element() == 0.0 || !self.scope.sees(bounds) {
            return self.reject(bounds.is_finite(), site);
        }

        let (color, meta) = (paint.color.to_rgba8(), self.meta(Kind::Box));
        let extent = edges::size(bounds).max_element();
        let is_upright = transform.alignment != Alignment::Oblique && extent < Quad::MAX_LENGTH;
        let (rect, data, angle) = match transform.uniform_scale {
            Some(scale) if is_upright => {
                (bounds, box_lengths(size * scale, paint, scale), Angle::ZERO)
            }
            Some(scale) if extent < Angle::MAX_EXTENT => {
                let (middle, reach) = (corners[0].midpoint(corners[2]), size * scale * 0.5);
                let rect = edges::between(middle - reach, middle + reach);
                (rect, box_lengths(size * scale, paint, scale), Angle::new(transform.angle))
            }
            None if is_upright && paint == Paint::fill(paint.color) => {
                (bounds, [0; 4], Angle::ZERO)
            }
            _ => {
                let (corners, params) = stretched_box(transform, local, paint);
                let wide = Wide { params, ..Wide::new(meta, corners, [color; 4]) };
                return self.push_wide(Command::WideRect, None, wide, site);
            }
        };
        self.push(
            None,
            Quad { rect: rect.into(), data, color, meta: meta.with_angle(angle) },
            site,
        );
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
        self.draw_any_box(&transform, local, color.into(), site);
    }
}

/// The radius and stroke width of a box of `size` device pixels, as a narrow record holds them.
#[inline(always)]
fn box_lengths(size: Vec2, paint: Paint, scale: f32) -> [u16; 4] {
    let half = size.min_element() * 0.5;
    let stroke = paint.stroke.map(|width| (width * scale).max(THINNEST));
    let radius =
        if paint.radii.to_vec4().x * scale < half { paint.radii.to_vec4().x * scale } else { half };
    Quad::lengths(radius, stroke.filter(|width| *width < half).unwrap_or(0.0))
}

/// The corners, fringe included, and the parameters of a box in a wide record.
pub(super) fn stretched_box(
    transform: &Transform,
    local: Vec4,
    paint: Paint,
) -> ([Vec2; 4], [f32; 8]) {
    let matrix = transform.affine.matrix2;
    let lengths = vec2(matrix.x_axis.length(), matrix.y_axis.length());
    // Device pixels to a unit, measured at right angles to the left edge and to the top edge.
    let density = matrix.determinant().abs() / vec2(lengths.y, lengths.x);
    let skew = -matrix.x_axis.dot(matrix.y_axis) / (lengths.x * lengths.y);
    let fringe = 0.5 / density;
    let [size, radius, stroke] = [
        edges::size(local),
        Vec2::splat(paint.radii.to_vec4().x),
        Vec2::splat(paint.stroke.unwrap_or(0.0)),
    ];
    let params = [size * density, vec2(skew, 0.0), radius * density, stroke * density];
    (transform.corners(local + edges::between(-fringe, fringe)), bytemuck::cast(params))
}
