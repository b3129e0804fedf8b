//! Draws nodes into an image, on the CPU.

use glam::{Affine2, Vec2, Vec4};
use glam::{UVec2, Vec4Swizzles};
use skrifa::outline::OutlinePen;
use usvg::tiny_skia_path::{Path, PathSegment};

use super::Document;
use super::brush::Brush;
use super::nodes::Node;
use super::paths::LUMINANCE;
use crate::assets::Image;
use crate::math::{Color, integers};
use crate::path::FillRule;
use crate::text::{Coverage, Outline};

/// Where the picture's corner lies in a smoothed image, in texels.
pub(super) const MARGIN: Vec2 = Vec2::splat(2.5);

/// Rasterises `document` at `density` texels per unit. If it `is_smoothed`, for drawing at about half its
/// size, each texel is the mean of four, and the image has a [`MARGIN`].
pub(super) fn draw(document: &Document, density: Vec2, current: Color, is_smoothed: bool) -> Image {
    let size = (document.size * density - 1e-3).ceil().as_uvec2().max(UVec2::ONE);
    // Supersampling keeps the overlaps of a stroke's outline from being counted twice in the coverage.
    let fineness = if is_smoothed {
        1
    } else if size.max_element() > 48 {
        2
    } else {
        4
    };
    let texels = Raster { size, to_texels: Affine2::from_scale(density), current, fineness }
        .layer(&document.nodes);
    let at = |x: u32, y: u32| {
        if x < size.x && y < size.y { texels[(y * size.x + x) as usize] } else { Vec4::ZERO }
    };
    let whole = size + if is_smoothed { 5 } else { 0 };
    let mut rgba = Vec::with_capacity(whole.element_product() as usize);
    for (x, y) in (0..whole.y).flat_map(|y| (0..whole.x).map(move |x| (x, y))) {
        let back = |left, up| at(x.wrapping_sub(left), y.wrapping_sub(up));
        let color = if is_smoothed {
            (back(2, 2) + back(3, 2) + back(2, 3) + back(3, 3)) / 4.0
        } else {
            at(x, y)
        };
        let straight = color / Vec4::splat(color.w.max(1e-6)).with_w(1.0);
        rgba.push(integers(straight.min(Vec4::ONE) * 255.0).to_array().map(|it| it as u8));
    }
    Image::from_rgba(whole.x, whole.y, rgba.into_flattened()).expect("a raster is small")
}

struct Raster {
    size: UVec2,
    to_texels: Affine2,
    current: Color,
    fineness: u32,
}

impl Raster {
    /// Rasterises `nodes` to premultiplied texels, row by row.
    fn layer(&self, nodes: &[Node]) -> Vec<Vec4> {
        let mut texels = vec![Vec4::ZERO; self.size.element_product() as usize];
        for node in nodes {
            match node {
                Node::Fill { path, rule, brush, transform } => {
                    self.fill(&mut texels, path, *rule, brush, self.to_texels * *transform)
                }
                Node::Group(group) => {
                    let mut above = self.layer(&group.children);
                    for mask in &group.masks {
                        for (texel, mask_texel) in above.iter_mut().zip(self.layer(&mask.nodes)) {
                            *texel *= if mask.is_luminance {
                                mask_texel.xyz().dot(LUMINANCE)
                            } else {
                                mask_texel.w
                            };
                        }
                    }
                    texels
                        .iter_mut()
                        .zip(above)
                        .for_each(|(below, it)| cover(below, it * (1.0 - group.transparency)));
                }
                Node::Image { .. } => unreachable!("a document with an image has no raster"),
            }
        }
        texels
    }

    fn fill(
        &self,
        texels: &mut [Vec4],
        path: &Path,
        rule: FillRule,
        brush: &Brush,
        transform: Affine2,
    ) {
        let polygons = outline(path).transformed(transform).flattened();
        let Some(parts) =
            Coverage::within(&polygons, self.size, self.fineness, rule == FillRule::EvenOdd)
        else {
            return;
        };
        let premultiplied = |color: Color| color.with_alpha(1.0).to_vec4() * color.a;
        let mut put = |texel: UVec2, color| {
            cover(&mut texels[(texel.y * self.size.x + texel.x) as usize], color)
        };
        let Brush::Gradient(ramp) = brush else {
            let color = premultiplied(brush.color(self.current));
            return parts.for_each(|(texel, part)| put(texel, color * part));
        };
        let (stops, to_brush) = (ramp.stops(self.current), transform.inverse());
        for (texel, part) in parts {
            let point = to_brush.transform_point2(texel.as_vec2() + 0.5);
            let offset = if ramp.is_radial { point.length() } else { point.x };
            let next = stops.partition_point(|it| it.0 <= offset);
            let (from, to) = (stops[next.max(1) - 1], stops[next.min(stops.len() - 1)]);
            let share = if to.0 > from.0 { (offset - from.0) / (to.0 - from.0) } else { 0.0 };
            put(texel, premultiplied(from.1).lerp(premultiplied(to.1), share) * part);
        }
    }
}

fn cover(below: &mut Vec4, color: Vec4) {
    *below = color + *below * (1.0 - color.w);
}

fn outline(path: &Path) -> Outline {
    let mut outline = Outline::default();
    for segment in path.segments() {
        match segment {
            PathSegment::MoveTo(a) => outline.move_to(a.x, a.y),
            PathSegment::LineTo(a) => outline.line_to(a.x, a.y),
            PathSegment::QuadTo(a, b) => outline.quad_to(a.x, a.y, b.x, b.y),
            PathSegment::CubicTo(a, b, c) => outline.curve_to(a.x, a.y, b.x, b.y, c.x, c.y),
            PathSegment::Close => {}
        }
    }
    outline
}
