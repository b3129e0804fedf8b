//! Draws nodes on a canvas, and reads SVG's path data.

use std::sync::LazyLock;

use glam::Vec3;
use glam::{Affine2, Vec2, vec2};
use usvg::tiny_skia_path::{Path, PathSegment, Point};

use super::brush::Brush;
use super::nodes::{Group, Mask, Node};
use crate::assets::Material;
use crate::canvas::{Blur, Canvas, Gradient, Picture, Sprite};
use crate::error::{Error, ErrorKind, Result};
use crate::math::{Blend, Color};
use crate::path::BezierPath;

/// The share of red, green and blue in a colour's luminance.
pub(super) const LUMINANCE: Vec3 = Vec3::new(0.2125, 0.7154, 0.0721);

static LUMINANCE_AS_ALPHA: LazyLock<Material> = LazyLock::new(|| {
    let source = "uniform vec3 shares;
        vec4 fragment(Fragment f) { return vec4(1.0, 1.0, 1.0, dot(f.color.rgb, shares) * f.color.a); }";
    Material::new(source).expect("it is a material").uniform("shares", LUMINANCE)
});
static BLUR: LazyLock<Blur> = LazyLock::new(|| Blur::new().expect("its materials are built in"));

pub(super) fn draw(canvas: &mut Canvas, nodes: &[Node], current: Color) {
    for node in nodes {
        match node {
            Node::Fill { path, rule, brush, transform } => {
                let (canvas, mut path) = (canvas.transform(*transform), bezier(path));
                path.fill_rule(*rule);
                match brush {
                    Brush::Gradient(ramp) if ramp.is_radial => canvas
                        .draw_path(&path, &Gradient::radial(Vec2::ZERO, 1.0, ramp.stops(current))),
                    Brush::Gradient(ramp) => canvas.draw_path(
                        &path,
                        &Gradient::linear(Vec2::ZERO, Vec2::X, ramp.stops(current)),
                    ),
                    _ => canvas.draw_path(&path, brush.color(current)),
                }
            }
            Node::Image { texture, size, transform } => canvas
                .transform(*transform)
                .draw_sprite(texture, Sprite::top_left(Vec2::ZERO).size(*size)),
            Node::Group(group) => draw_group(canvas, group, current),
        }
    }
}

fn draw_group(mut canvas: &mut Canvas, group: &Group, current: Color) {
    if group.blend != Blend::Normal {
        canvas = canvas.blend(group.blend);
    }
    if group.transparency > 0.0
        || group.masks.is_empty() && (group.blur == 0.0 || group.blend != Blend::Normal)
    {
        canvas = canvas.group(1.0 - group.transparency);
    }
    for Mask { nodes, is_luminance } in &group.masks {
        canvas = canvas.mask(|mask| match is_luminance {
            true => draw(mask.material(&LUMINANCE_AS_ALPHA).group(1.0), nodes, current),
            false => draw(mask, nodes, current),
        });
    }
    if group.blur == 0.0 {
        return draw(canvas, &group.children, current);
    }
    // A blur's radius is in screen space, so the blur is deferred until the picture's transform is known.
    let (sharp, radius) =
        (Picture::record(|canvas| draw(canvas, &group.children, current)), group.blur);
    let blurred = Picture::deferred(Vec2::ZERO, Vec::new(), move |canvas, to_device, tint, _| {
        let radius = radius * to_device.matrix2.determinant().abs().sqrt() / canvas.scale();
        _ = BLUR
            .clone()
            .draw(canvas, radius.min(1000.0), |it| it.draw_picture(&sharp.tint(tint), to_device));
    });
    canvas.draw_picture(&blurred, Affine2::IDENTITY);
}

fn bezier(path: &Path) -> BezierPath {
    let (mut bezier, at) = (BezierPath::new(), |point: Point| vec2(point.x, point.y));
    for segment in path.segments() {
        match segment {
            PathSegment::MoveTo(a) => bezier.move_to(at(a)),
            PathSegment::LineTo(a) => bezier.line_to(at(a)),
            PathSegment::QuadTo(a, b) => bezier.quadratic_to(at(a), at(b)),
            PathSegment::CubicTo(a, b, c) => bezier.cubic_to(at(a), at(b), at(c)),
            PathSegment::Close => bezier.close(),
        };
    }
    bezier
}

impl BezierPath {
    /// The path that SVG's `d` attribute describes. Needs the feature `svg`.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// let drop = BezierPath::from_svg("M12 2 l7 10 a8 8 0 1 1 -14 0 z")?;
    /// # Ok::<(), quadrille::Error>(())
    /// ```
    pub fn from_svg(data: &str) -> Result<Self> {
        use svgtypes::PathSegment::*;
        let (mut path, mut at, mut start) = (Self::new(), Vec2::ZERO, Vec2::ZERO);
        // The last control points of a cubic and of a quadratic curve, if the step before was one.
        let mut controls = [None; 2];
        for step in svgtypes::PathParser::from(data) {
            let step = step.map_err(|cause| {
                Error::new(ErrorKind::InvalidInput, format!("the path data is broken: {cause}"))
            })?;
            let origin = if step.is_abs() { Vec2::ZERO } else { at };
            let point = |x: f64, y: f64| origin + vec2(x as f32, y as f32);
            let [cubic, quadratic] =
                std::mem::take(&mut controls).map(|it: Option<Vec2>| 2.0 * at - it.unwrap_or(at));
            at = match step {
                ClosePath { .. } => start,
                HorizontalLineTo { x, .. } => point(x, 0.0).with_y(at.y),
                VerticalLineTo { y, .. } => point(0.0, y).with_x(at.x),
                MoveTo { x, y, .. }
                | LineTo { x, y, .. }
                | CurveTo { x, y, .. }
                | SmoothCurveTo { x, y, .. }
                | Quadratic { x, y, .. }
                | SmoothQuadratic { x, y, .. }
                | EllipticalArc { x, y, .. } => point(x, y),
            };
            match step {
                MoveTo { .. } => {
                    start = at;
                    path.move_to(at)
                }
                ClosePath { .. } => path.close(),
                CurveTo { x1, y1, x2, y2, .. } => {
                    path.cubic_to(point(x1, y1), *controls[0].insert(point(x2, y2)), at)
                }
                SmoothCurveTo { x2, y2, .. } => {
                    path.cubic_to(cubic, *controls[0].insert(point(x2, y2)), at)
                }
                Quadratic { x1, y1, .. } => {
                    path.quadratic_to(*controls[1].insert(point(x1, y1)), at)
                }
                SmoothQuadratic { .. } => path.quadratic_to(*controls[1].insert(quadratic), at),
                EllipticalArc { rx, ry, x_axis_rotation, large_arc, sweep, .. } => path.arc_to(
                    vec2(rx as f32, ry as f32),
                    x_axis_rotation.to_radians() as f32,
                    large_arc,
                    sweep,
                    at,
                ),
                _ => path.line_to(at),
            };
        }
        Ok(path)
    }
}
