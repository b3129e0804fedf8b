//! Strips along points, for lasers and trails.

use std::panic::Location;

use glam::{Vec2, Vec4Swizzles, vec2};

use super::patches::Patches;
use crate::assets::{Texture, Wrap};
use crate::canvas::Canvas;
use crate::canvas::primitive::is_diagonal_inside;
use crate::math::{Color, edges};
use crate::report::ProblemKind;
use crate::stream::{Command, Meta, PlacedVertex};

/// The cosine of the sharpest bend whose outside is left pointed. The point is then less than 2%
/// farther out than the edges.
const GENTLE: f32 = 0.93;
/// The angle, in radians, of each triangle that rounds the outside of a sharper bend.
const ROUND_STEP: f32 = 0.3;
/// Points nearer than this share of the width give no direction worth following.
const NEAREST: f32 = 1e-3;

/// A point on the middle line of a ribbon.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct RibbonPoint {
    /// The point's position on the canvas.
    pub position: Vec2,
    /// The ribbon's width at this point, from edge to edge.
    pub width: f32,
    /// The ribbon's colour at this point. It tints the texture, if there is one.
    pub color: Color,
}

impl RibbonPoint {
    /// A ribbon point at `position`, with this width and colour.
    #[inline]
    pub const fn new(position: Vec2, width: f32, color: Color) -> Self {
        Self { position, width, color }
    }
}

/// How a texture lies on a ribbon. Its x runs along the ribbon and its y across, so that it is
/// upright on one that runs to the right.
#[derive(Clone, Copy, Debug)]
pub struct Ribbon<'a> {
    texture: Option<&'a Texture>,
    period: Option<f32>,
    scroll: f32,
}

impl<'a> Ribbon<'a> {
    /// An untextured ribbon, in the colours of its points.
    pub const fn plain() -> Self {
        Self { texture: None, period: None, scroll: 0.0 }
    }

    /// A ribbon with `texture` stretched once over it, from the first point to the last.
    pub const fn stretched(texture: &'a Texture) -> Self {
        Self { texture: Some(texture), ..Self::plain() }
    }

    /// A ribbon that repeats `texture` every `length`, which must be above zero. The texture is
    /// mirrored each time if its wrap is [`Wrap::Mirror`].
    pub const fn repeated(texture: &'a Texture, length: f32) -> Self {
        Self { period: Some(length), ..Self::stretched(texture) }
    }

    /// Scrolls the texture towards the ribbon's last point, by `scroll` texture lengths.
    #[must_use]
    pub const fn scroll(self, scroll: f32) -> Self {
        Self { scroll, ..self }
    }
}

impl Canvas {
    /// Draws a strip along `points`, blending their widths and colours.
    ///
    /// Sharp bends are rounded on the outside. The strip has no gaps, and covers a pixel twice only
    /// where it crosses itself or its points lie too close for the inside of a bend. Edges are
    /// hard: give the texture a clear top and bottom to soften them.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// # fn frame(canvas: &mut Canvas, glow: &Texture) {
    /// let trail = [
    ///     RibbonPoint::new(vec2(10.0, 60.0), 0.0, Color::TRANSPARENT),
    ///     RibbonPoint::new(vec2(50.0, 30.0), 8.0, Color::RED),
    ///     RibbonPoint::new(vec2(90.0, 40.0), 14.0, Color::WHITE),
    /// ];
    /// canvas.blend(Blend::Add).draw_ribbon(&trail, Ribbon::stretched(glow));
    /// # }
    /// ```
    #[track_caller]
    pub fn draw_ribbon(&mut self, points: &[RibbonPoint], ribbon: Ribbon) {
        let (site, transform) = (Location::caller(), self.scope.transform.affine);
        let is_finite = |it: &RibbonPoint| {
            it.position.is_finite() && it.width.is_finite() && !it.color.is_nan()
        };
        if !points.iter().all(is_finite) {
            return self.skip(ProblemKind::NotFinite, site);
        } else if points.iter().any(|it| it.width < 0.0) || ribbon.period.is_some_and(|it| it < 0.0)
        {
            return self.skip(ProblemKind::Negative, site);
        }
        let length: f32 = segments(points).map(|segment| segment.length).sum();
        if length == 0.0 {
            return self.cull();
        }
        let size = ribbon.texture.map_or(Vec2::ONE, Texture::size);
        let density = size.x / ribbon.period.unwrap_or(length);
        let reach =
            |it: &RibbonPoint| edges::grow(edges::between(it.position, it.position), it.width);
        let bounds = edges::mapped(
            points.iter().map(reach).reduce(edges::union).unwrap_or_default(),
            transform,
        );
        let is_finite =
            bounds.is_finite() && (length * density + ribbon.scroll * size.x).is_finite();
        if !is_finite || !self.scope.sees(bounds) {
            return self.reject(is_finite, site);
        }

        let is_clamped = |texture: &&Texture| texture.sampler().wrap == Wrap::Clamp;
        let repeating = ribbon.period.and(ribbon.texture).filter(is_clamped);
        let repeating = repeating.map(|texture| texture.wrap(Wrap::Repeat));
        let texture = repeating.as_ref().or(ribbon.texture);
        // Dropping whole periods keeps the texels precise.
        let wraps = texture.is_some_and(|texture| !is_clamped(&texture));
        let mut along = -size.x * if wraps { ribbon.scroll % 2.0 } else { ribbon.scroll };
        let mut patches = Patches::new(self, Command::Quad, texture, 2 * points.len(), site);
        patches.meta = patches.meta.with_if(Meta::STRIP, wraps);
        patches.center = bounds.xy().midpoint(bounds.zw());

        let mut segments = segments(points).peekable();
        let mut starts = None;
        while let Some(segment) = segments.next() {
            let corner =
                |point: &RibbonPoint, along: f32, side: f32, offset: Vec2| -> PlacedVertex {
                    let at =
                        transform.transform_point2(point.position + offset * point.width * 0.5);
                    (at, point.color.to_rgba8(), vec2(along, (0.5 + 0.5 * side) * size.y))
                };
            let (from, to) = (along, along + segment.length * density);
            let start = |side, offset| corner(segment.from, from, side, offset);
            let end = |side, offset| corner(segment.to, to, side, offset);
            let (near, far) = (start(0.0, Vec2::ZERO), end(0.0, Vec2::ZERO));
            let offsets = starts.get_or_insert(SIDES.map(|side| segment.normal(side)));
            // Splitting the ribbon along its middle keeps the texture straight there as the width changes.
            for (side, offset) in SIDES.into_iter().zip(offsets) {
                let joint = Joint::new(&segment, segments.peek(), side);
                let mut half = [near, far, end(side, joint.arrives), start(side, *offset)];
                if !is_diagonal_inside(half.map(|corner| corner.0)) {
                    half.rotate_left(1);
                }
                patches.push(half);
                for [a, b, c] in joint.fan() {
                    patches.push([far, end(side, a), end(side, b), end(side, c)]);
                }
                *offset = joint.leaves;
            }
            along = to;
        }
        patches.finish();
    }
}

/// Left and right.
const SIDES: [f32; 2] = [-1.0, 1.0];

struct RibbonSegment<'a> {
    from: &'a RibbonPoint,
    to: &'a RibbonPoint,
    direction: Vec2,
    length: f32,
}

impl RibbonSegment<'_> {
    fn normal(&self, side: f32) -> Vec2 {
        self.direction.perp() * side
    }
}

/// The segments between `points`, leaving out points that repeat the one before.
fn segments(points: &[RibbonPoint]) -> impl Iterator<Item = RibbonSegment<'_>> {
    let mut last = points.first();
    points.iter().skip(1).filter_map(move |to| {
        let from = last?;
        let step = to.position - from.position;
        let length = step.length();
        (length > NEAREST * from.width.max(to.width)).then(|| {
            last = Some(to);
            RibbonSegment { from, to, direction: step / length, length }
        })
    })
}

/// One edge of the ribbon at the end of a segment, in half widths from the middle.
struct Joint {
    arrives: Vec2,
    leaves: Vec2,
    /// The angle between the two that is to be filled.
    gap: f32,
}

impl Joint {
    fn new(segment: &RibbonSegment, next: Option<&RibbonSegment>, side: f32) -> Self {
        let (arrives, next) = (segment.normal(side), next.unwrap_or(segment));
        let leaves = next.normal(side);
        let (cos, sin) = (arrives.dot(leaves), arrives.perp_dot(leaves));
        let is_outside = (sin >= 0.0) == (side < 0.0);
        // The two edges meet tan(angle / 2) half widths before the point.
        let fits = segment.to.width * sin.abs() < segment.length.min(next.length) * (1.0 + cos);
        if cos >= GENTLE || !is_outside && fits && cos > -0.999 {
            let miter = (arrives + leaves) / (1.0 + cos);
            return Self { arrives: miter, leaves: miter, gap: 0.0 };
        }
        Self { arrives, leaves, gap: if is_outside { -side * sin.abs().atan2(cos) } else { 0.0 } }
    }

    /// The outer corners of each pair of triangles that fills the gap.
    fn fan(&self) -> impl Iterator<Item = [Vec2; 3]> {
        let pairs = (self.gap.abs() / (2.0 * ROUND_STEP)).ceil() as u32;
        let spoke = move |step: u32| match step == 2 * pairs {
            true => self.leaves,
            false => {
                Vec2::from_angle(self.gap * step as f32 / (2 * pairs) as f32).rotate(self.arrives)
            }
        };
        (0..pairs).map(move |pair| [0, 1, 2].map(|step| spoke(2 * pair + step)))
    }
}
