use glam::{Affine2, Vec2};

use crate::math::{PixelRect, Rect, edges};

/// An outline that casts shadows, for [`Canvas::add_occluder`](crate::Canvas::add_occluder). It
/// is not drawn.
///
/// ```
/// # use quadrille::prelude::*;
/// # fn frame(canvas: &mut Canvas) {
/// canvas.add_occluder(Occluder::rect(Rect::new(40.0, 40.0, 32.0, 32.0)));
/// canvas.add_occluder(Occluder::polyline(&[vec2(0.0, 90.0), vec2(50.0, 99.0), vec2(90.0, 90.0)]));
/// # }
/// # let mut screen = Headless::new(Config::new().size(256, 256))?;
/// # screen.render(frame)?;
/// # assert!(screen.stats().problems.is_empty());
/// # Ok::<(), quadrille::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Occluder<'a> {
    outline: OccluderShape<'a>,
    shadows_inside: bool,
}

#[derive(Clone, Copy, Debug)]
enum OccluderShape<'a> {
    Closed(&'a [Vec2]),
    Open(&'a [Vec2]),
    Corners([Vec2; 4]),
}

/// An edge that blocks light crossing from its right to its left, as seen on the screen.
#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub from: Vec2,
    pub to: Vec2,
    pub mask: u32,
    /// The edge blocks only the lights whose viewport overlaps this one.
    pub viewport: PixelRect,
}

impl<'a> Occluder<'a> {
    /// A closed polygon, wound either way. Its shadow begins where the light leaves it, so what
    /// is drawn in its place is lit.
    pub fn polygon(points: &'a [Vec2]) -> Self {
        Self { outline: OccluderShape::Closed(points), shadows_inside: false }
    }

    /// An open line through `points`, which blocks light from both sides.
    pub fn polyline(points: &'a [Vec2]) -> Self {
        Self { outline: OccluderShape::Open(points), shadows_inside: false }
    }

    /// A rectangular occluder, which behaves as a polygon does.
    pub fn rect(rect: Rect) -> Self {
        Self {
            outline: OccluderShape::Corners(edges::corners(rect.edges())),
            shadows_inside: false,
        }
    }

    /// Makes a polygon's shadow begin where the light enters it, so that its inside is dark too. A light
    /// inside the polygon does not shine out of it.
    #[must_use]
    pub fn shadows_inside(self, shadows_inside: bool) -> Self {
        Self { shadows_inside, ..self }
    }

    /// The same kind of occluder through other points.
    pub(crate) fn with_points<'b>(&self, points: &'b [Vec2]) -> Occluder<'b> {
        let outline = if matches!(self.outline, OccluderShape::Open(_)) {
            OccluderShape::Open(points)
        } else {
            OccluderShape::Closed(points)
        };
        Occluder { outline, shadows_inside: self.shadows_inside }
    }

    pub(crate) fn points(&self) -> &[Vec2] {
        match &self.outline {
            OccluderShape::Closed(points) | OccluderShape::Open(points) => points,
            OccluderShape::Corners(corners) => corners,
        }
    }

    pub(super) fn edge_count(&self) -> usize {
        self.points().len().saturating_sub(matches!(self.outline, OccluderShape::Open(_)).into())
    }

    /// Appends the occluder's edges, in device pixels. True if they enclose a body that is lit inside.
    pub(super) fn trace(
        &self,
        transform: Affine2,
        (mask, viewport): (u32, PixelRect),
        out: &mut Vec<Edge>,
    ) -> bool {
        let points = self.points().iter().map(|point| transform.transform_point2(*point));
        let Some(first) = points.clone().next() else { return false };
        let sides = points.clone().zip(points.cycle().skip(1)).take(self.edge_count());
        let sides = sides.filter(|(from, to)| from != to);
        let area: f32 = sides.clone().map(|(from, to)| (from - first).perp_dot(to - first)).sum();
        let is_body =
            !matches!(self.outline, OccluderShape::Open(_)) && area != 0.0 && !self.shadows_inside;
        for (from, to) in sides {
            if !is_body || area > 0.0 {
                out.push(Edge { from, to, mask, viewport });
            }
            if !is_body || area < 0.0 {
                out.push(Edge { from: to, to: from, mask, viewport });
            }
        }
        is_body
    }
}
