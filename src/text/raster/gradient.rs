//! The colour that a layer's paint has at a point.

use glam::{Vec2, Vec4, Vec4Swizzles, vec2};
use skrifa::color::{Brush, Extend};
use skrifa::raw::types::Point;

pub(super) struct Fill {
    shape: FillShape,
    /// Offsets and premultiplied colours, in order.
    stops: Vec<(f32, Vec4)>,
    extend: Extend,
}

/// In font units with y up.
enum FillShape {
    Solid(Vec4),
    /// The offset grows by 1 from `start` to `start + along`.
    Linear {
        start: Vec2,
        along: Vec2,
    },
    /// Circles whose centre moves by `travel`, and whose radius grows by `growth`, from offset 0 to 1.
    Radial {
        centre: Vec2,
        radius: f32,
        travel: Vec2,
        growth: f32,
    },
    /// In degrees, clockwise from the x axis.
    Sweep {
        centre: Vec2,
        start: f32,
        end: f32,
    },
}

impl Fill {
    /// `palette` maps a palette index to its colour, with straight alpha.
    pub fn new(brush: &Brush, palette: impl Fn(u16) -> Vec4) -> Self {
        let color = |index: u16, alpha: f32| {
            palette(index).xyz().extend(1.0) * (palette(index).w * alpha.clamp(0.0, 1.0))
        };
        let point = |point: Point<f32>| vec2(point.x, point.y);
        let (shape, stops, extend) = match *brush {
            Brush::Solid { palette_index, alpha } => {
                (FillShape::Solid(color(palette_index, alpha)), &[][..], Extend::Pad)
            }
            Brush::LinearGradient { p0, p1, color_stops, extend } => {
                (FillShape::Linear { start: point(p0), along: point(p1 - p0) }, color_stops, extend)
            }
            Brush::RadialGradient { c0, r0, c1, r1, color_stops, extend } => (
                FillShape::Radial {
                    centre: point(c0),
                    radius: r0,
                    travel: point(c1 - c0),
                    growth: r1 - r0,
                },
                color_stops,
                extend,
            ),
            Brush::SweepGradient {
                c0,
                start_angle: start,
                end_angle: end,
                color_stops,
                extend,
            } => (FillShape::Sweep { centre: point(c0), start, end }, color_stops, extend),
        };
        let stops =
            stops.iter().map(|stop| (stop.offset, color(stop.palette_index, stop.alpha))).collect();
        Self { shape, stops, extend }
    }

    /// The premultiplied colour at `point`.
    pub fn at(&self, point: Vec2) -> Vec4 {
        let offset = match self.shape {
            FillShape::Solid(color) => return color,
            FillShape::Linear { start, along } => {
                (point - start).dot(along) / along.length_squared()
            }
            FillShape::Radial { centre, radius, travel, growth } => {
                // The last circle that passes through the point and has no negative radius.
                let point = point - centre;
                let a = travel.length_squared() - growth * growth;
                let b = point.dot(travel) + radius * growth;
                let c = point.length_squared() - radius * radius;
                // This form stays exact as `a` nears 0.
                let q = b + (b * b - a * c).sqrt().copysign(b);
                let roots = [q / a, c / q].into_iter();
                let roots = roots.filter(|t| t.is_finite() && radius + t * growth >= 0.0);
                roots.fold(f32::NAN, f32::max)
            }
            FillShape::Sweep { centre, start, end } => {
                let angle = (-(point - centre).to_angle().to_degrees()).rem_euclid(360.0);
                (angle - start) / (end - start)
            }
        };
        self.color(offset).unwrap_or(Vec4::ZERO)
    }

    fn color(&self, offset: f32) -> Option<Vec4> {
        let (first, last) = (self.stops.first()?, self.stops.last()?);
        let span = last.0 - first.0;
        let offset = match self.extend {
            Extend::Repeat if span > 0.0 => first.0 + (offset - first.0).rem_euclid(span),
            Extend::Reflect if span > 0.0 => {
                last.0 - ((offset - first.0).rem_euclid(2.0 * span) - span).abs()
            }
            _ => offset,
        };
        (!offset.is_nan()).then_some(())?;
        let next = self.stops.partition_point(|stop| stop.0 <= offset);
        Some(match self.stops.get(next.wrapping_sub(1)).zip(self.stops.get(next)) {
            Some((from, to)) => from.1.lerp(to.1, (offset - from.0) / (to.0 - from.0)),
            None if next == 0 => first.1,
            None => last.1,
        })
    }
}
