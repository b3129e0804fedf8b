use std::panic::Location;

use glam::Vec2;

use super::Canvas;
use super::picture::Deferred;
use crate::assets::{Texture, Vertex};
use crate::math::edges;
use crate::report::{CallSite, ProblemKind};
use crate::stream::{Command, Kind, Meta, Quadrilateral};

impl Canvas {
    /// Draws a point, a line, a triangle or a quad, from one to four `vertices`. Four go round the
    /// edge, in either direction. Colours and texture are blended between them.
    ///
    /// Edges are hard, so primitives that share one leave no seam. Points and lines are one
    /// logical pixel thick under any transform.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// # fn frame(canvas: &mut Canvas) {
    /// let triangle = [
    ///     Vertex::new(vec2(50.0, 10.0), Color::RED),
    ///     Vertex::new(vec2(90.0, 80.0), Color::GREEN),
    ///     Vertex::new(vec2(10.0, 80.0), Color::BLUE),
    /// ];
    /// canvas.draw_primitive(&triangle, None);
    /// # }
    /// ```
    #[track_caller]
    pub fn draw_primitive(&mut self, vertices: &[Vertex], texture: Option<&Texture>) {
        self.draw_primitive_from(vertices, texture, Location::caller());
    }

    fn draw_primitive_from(&mut self, given: &[Vertex], texture: Option<&Texture>, site: CallSite) {
        let (command, mut vertices) = match *given {
            [a] => (Command::Point, [a; 4]),
            [a, b] => (Command::Line, [a, b, b, a]),
            [a, b, c] => (Command::Triangle, [a, b, c, c]),
            [a, b, c, d] => (Command::Quad, [a, b, c, d]),
            _ => return self.skip(ProblemKind::PointCount, site),
        };
        if vertices.iter().any(|vertex| vertex.color.is_nan() || !vertex.uv.is_finite()) {
            return self.skip(ProblemKind::NotFinite, site);
        }

        let keep = || {
            let (bounds, given, texture) =
                (edges::around(vertices.map(|it| it.position)), given.to_vec(), texture.cloned());
            Deferred::fitted(bounds, size_of_val(&given[..]), move |canvas| {
                canvas.draw_primitive_from(&given, texture.as_ref(), site)
            })
        };
        // The thickness of a point or a line is in device pixels.
        if given.len() <= 2 && self.defers(site, keep) {
            return;
        }

        let mut corners = vertices.map(|vertex| self.scope.transform.point(vertex.position));
        let thickness = self.scope.scale.round().max(1.0);
        match command {
            Command::Point => corners = point(corners[0], thickness),
            Command::Line => corners = hairline(corners[0], corners[1], thickness),
            Command::Quad if !is_diagonal_inside(corners) => {
                corners.rotate_left(1);
                vertices.rotate_left(1);
            }
            _ => {}
        }

        let colors = vertices.map(|vertex| vertex.color.to_rgba8());
        let wide = match texture {
            Some(texture) => {
                let meta = self.scope.meta(Kind::Sprite).with(Meta::SURFACE).with_sampler(texture);
                let texels = vertices.map(|vertex| vertex.uv * texture.size());
                Quadrilateral::new(meta, corners, colors).textured(texture.bounds(), texels)
            }
            None => Quadrilateral::new(self.scope.meta(Kind::Solid), corners, colors),
        };
        self.push_wide(command, texture, wide, site);
    }
}

/// Whether the GPU's cut from the first corner to the third stays inside the quad.
pub(super) fn is_diagonal_inside([a, b, c, d]: [Vec2; 4]) -> bool {
    (c - a).perp_dot(b - a) * (c - a).perp_dot(d - a) <= 0.0
}

/// The square of whole pixels that holds `at`.
fn point(at: Vec2, thickness: f32) -> [Vec2; 4] {
    let corner = (at - (thickness - 1.0) * 0.5).floor();
    edges::corners(edges::between(corner, corner + thickness))
}

/// A band that covers `thickness` pixels of each column, or of each row if it is steep.
fn hairline(a: Vec2, b: Vec2, thickness: f32) -> [Vec2; 4] {
    let across = if (b.x - a.x).abs() >= (b.y - a.y).abs() { Vec2::Y } else { Vec2::X };
    // A line along the border between two pixels lights the one below it or to its right.
    let (near, far) =
        (across * (1.0 / 64.0 - thickness * 0.5), across * (1.0 / 64.0 + thickness * 0.5));
    [a + near, b + near, b + far, a + far]
}
