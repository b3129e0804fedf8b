//! The colours and gradients of fills.

use glam::{Affine2, Vec2, vec2};
use usvg::SpreadMethod;
use usvg::tiny_skia_path::Path;

use super::Notes;
use super::parse::CURRENT_COLOR;
use crate::math::Color;

/// A gradient that repeats is given as many copies of its stops as its shape needs, up to this.
const MOST_REPEATS: f32 = 256.0;
/// SVG mixes straight colours, where a [`Gradient`] mixes premultiplied ones. So the span between two stops
/// that differ in both colour and alpha is split into this many steps.
const FADING_STEPS: usize = 16;

pub(super) enum Brush {
    Color(Color),
    /// SVG's `currentColor`, with its alpha multiplied by this factor.
    Current(f32),
    Gradient(Box<Ramp>),
}

/// A gradient whose offset is a point's x, or its length if it is radial.
pub(super) struct Ramp {
    pub is_radial: bool,
    /// The stops, sorted by offset from 0 to 1. No stop's brush is a gradient.
    stops: Vec<(f32, Brush)>,
}

impl Brush {
    /// Converts `paint`, unless it is a pattern. Returns the brush, `path` in the brush's coordinates, and
    /// the transform from those back to the path's original coordinates.
    pub fn of(
        paint: &usvg::Paint,
        opacity: f32,
        path: Path,
        notes: &Notes,
    ) -> Option<(Self, Path, Affine2)> {
        let (gradient, origin, axis, inner): (&usvg::BaseGradient, _, _, _) = match paint {
            usvg::Paint::Color(color) => {
                return Some((Self::solid(*color, opacity), path, Affine2::IDENTITY));
            }
            usvg::Paint::LinearGradient(it) => {
                (it, vec2(it.x1(), it.y1()), vec2(it.x2() - it.x1(), it.y2() - it.y1()), None)
            }
            usvg::Paint::RadialGradient(it) => {
                let (center, radius) = (vec2(it.cx(), it.cy()), it.r().get());
                if center.distance(vec2(it.fx(), it.fy())) > 0.01 * radius {
                    notes.warn("a <radialGradient> with its focus off the centre is drawn centred");
                }
                if it.fr().get() >= radius {
                    notes
                        .warn("a <radialGradient> whose fr reaches its r is drawn as a sharp edge");
                }
                (it, center, vec2(radius, 0.0), Some((it.fr().get() / radius).min(0.999)))
            }
            usvg::Paint::Pattern(_) => return None,
        };
        if gradient.color_interpolation() == usvg::ColorInterpolation::LinearRGB {
            notes.warn("a gradient in linearRGB is mixed in sRGB");
        }
        let color_of =
            |stop: &usvg::Stop| Self::solid(stop.color(), opacity * stop.opacity().get());
        let placed = affine(gradient.transform()) * Affine2::from_cols(axis, axis.perp(), origin);
        let Some(own) = transformed(&path, placed.inverse()) else {
            return Some((color_of(gradient.stops().last()?), path, Affine2::IDENTITY));
        };

        // The range of offsets that the shape covers. A radial gradient's offsets begin at its inner radius.
        let (area, start) = (own.bounds(), inner.unwrap_or(0.0));
        let farthest = vec2(
            area.left().abs().max(area.right().abs()),
            area.top().abs().max(area.bottom().abs()),
        );
        let [low, high] =
            if inner.is_some() { [0.0, farthest.length()] } else { [area.left(), area.right()] };
        let [first, end] = match gradient.spread_method() {
            SpreadMethod::Pad => [0.0, 1.0],
            _ => [
                ((low - start) / (1.0 - start)).floor(),
                ((high - start) / (1.0 - start)).floor() + 1.0,
            ],
        };
        if end - first > MOST_REPEATS {
            notes.warn(format!("a gradient is repeated only {MOST_REPEATS} times"));
        }
        let count = (end - first).clamp(1.0, MOST_REPEATS);
        let radius_of = |offset: f32| start + offset * (1.0 - start);
        let (from, to) = (if inner.is_some() { 0.0 } else { first }, radius_of(first + count));
        let mut stops = Vec::new();
        for copy in (0..count as u32).map(|index| first + index as f32) {
            let is_mirrored =
                gradient.spread_method() == SpreadMethod::Reflect && copy % 2.0 != 0.0;
            let (first, own) = (stops.len(), gradient.stops());
            // The colour is constant from each end of the gradient to the nearest stop.
            let offsets =
                [0.0].into_iter().chain(own.iter().map(|it| it.offset().get())).chain([1.0]);
            let colors = own.first().into_iter().chain(own).chain(own.last());
            for (offset, stop) in offsets.zip(colors) {
                let offset = radius_of(copy + if is_mirrored { 1.0 - offset } else { offset });
                stops.push(((offset - from) / (to - from), color_of(stop)));
            }
            if is_mirrored {
                stops[first..].reverse();
            }
        }
        let stretch =
            Affine2::from_scale_angle_translation(Vec2::splat(to - from), 0.0, vec2(from, 0.0));
        let ramp = Ramp { is_radial: inner.is_some(), stops };
        Some((Self::Gradient(ramp.into()), transformed(&own, stretch.inverse())?, placed * stretch))
    }

    fn solid(usvg::Color { red, green, blue }: usvg::Color, alpha: f32) -> Self {
        match [red, green, blue] {
            CURRENT_COLOR => Self::Current(alpha),
            _ => Self::Color(Color::rgba8(red, green, blue, 255).with_alpha(alpha)),
        }
    }

    pub fn has_current_color(&self) -> bool {
        match self {
            Self::Gradient(ramp) => ramp.stops.iter().any(|it| it.1.has_current_color()),
            _ => matches!(self, Self::Current(_)),
        }
    }

    /// A rough upper bound on the bytes that the brush takes in a picture.
    pub fn bytes(&self) -> usize {
        if let Self::Gradient(ramp) = self { 1024 + 160 * ramp.stops.len() } else { 0 }
    }

    /// The brush's solid colour, with `current` as `currentColor`. Transparent for a gradient.
    pub fn color(&self, current: Color) -> Color {
        match self {
            Self::Color(color) => *color,
            Self::Current(alpha) => current.with_alpha(current.a * alpha),
            Self::Gradient(_) => Color::TRANSPARENT,
        }
    }
}

impl Ramp {
    /// The stops, with extra ones inserted so that premultiplied interpolation matches SVG's straight alpha.
    pub fn stops(&self, current: Color) -> Vec<(f32, Color)> {
        let mut stops = Vec::<(f32, Color)>::new();
        for (offset, brush) in &self.stops {
            let (offset, color) = (*offset, brush.color(current));
            match stops.last().copied() {
                Some(last) if last == (offset, color) => continue,
                Some((from, last))
                    if last.a != color.a && last.with_alpha(0.0) != color.with_alpha(0.0) =>
                {
                    let shares = (1..FADING_STEPS).map(|step| step as f32 / FADING_STEPS as f32);
                    let mixed =
                        |share| last.to_vec4().lerp(color.to_vec4(), share).to_array().into();
                    stops
                        .extend(shares.map(|share| (from + (offset - from) * share, mixed(share))));
                }
                _ => {}
            }
            stops.push((offset, color));
        }
        stops
    }
}

fn transformed(path: &Path, transform: Affine2) -> Option<Path> {
    let [sx, ky, kx, sy, tx, ty] = transform.to_cols_array();
    path.clone()
        .transform(usvg::Transform::from_row(sx, ky, kx, sy, tx, ty))
        .filter(|_| transform.is_finite())
}

pub(super) fn affine(it: usvg::Transform) -> Affine2 {
    Affine2::from_cols_array(&[it.sx, it.ky, it.kx, it.sy, it.tx, it.ty])
}
