//! The colour that a layer's paint has at a point.

use glam::{Vec2, Vec4, Vec4Swizzles, vec2};
use ttf_parser::colr::{GradientExtend, Paint};
use ttf_parser::{NormalizedCoordinate, RgbaColor};

pub(super) struct Brush {
    shape: Shape,
    /// Offsets and premultiplied colours, in order.
    stops: Vec<(f32, Vec4)>,
    extend: GradientExtend,
}

/// In font units with y up.
enum Shape {
    Solid(Vec4),
    /// The offset grows by 1 from `start` to `start + along`.
    Linear {
        start: Vec2,
        along: Vec2,
    },
    /// Circles whose centre moves by `travel`, and whose radius by `growth`, from offset 0 to 1.
    Radial {
        centre: Vec2,
        radius: f32,
        travel: Vec2,
        growth: f32,
    },
    /// In half turns, anticlockwise from the x axis.
    Sweep {
        centre: Vec2,
        start: f32,
        end: f32,
    },
}

impl Brush {
    pub fn new(paint: &Paint<'_>, axes: &[NormalizedCoordinate]) -> Self {
        let (shape, stops, extend) = match paint {
            Paint::Solid(color) => (Shape::Solid(premultiplied(*color)), None, GradientExtend::Pad),
            Paint::LinearGradient(it) => {
                // Lines of one colour run parallel to the way to the third point.
                let start = vec2(it.x0, it.y0);
                let (along, across) = (vec2(it.x1, it.y1) - start, vec2(it.x2, it.y2) - start);
                let along = if across == Vec2::ZERO { along } else { along.reject_from(across) };
                (Shape::Linear { start, along }, Some(it.stops(0, axes)), it.extend)
            }
            Paint::RadialGradient(it) => {
                let centre = vec2(it.x0, it.y0);
                let (travel, growth) = (vec2(it.x1, it.y1) - centre, it.r1 - it.r0);
                let shape = Shape::Radial { centre, radius: it.r0, travel, growth };
                (shape, Some(it.stops(0, axes)), it.extend)
            }
            Paint::SweepGradient(it) => {
                // The file holds each angle less half a turn.
                let (start, end) = (it.start_angle + 1.0, it.end_angle + 1.0);
                let shape = Shape::Sweep { centre: vec2(it.center_x, it.center_y), start, end };
                (shape, Some(it.stops(0, axes)), it.extend)
            }
        };
        let stops = stops.into_iter().flatten();
        let mut stops: Vec<_> =
            stops.map(|stop| (stop.stop_offset, premultiplied(stop.color))).collect();
        stops.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self { shape, stops, extend }
    }

    /// Premultiplied.
    pub fn at(&self, point: Vec2) -> Vec4 {
        let offset = match self.shape {
            Shape::Solid(color) => return color,
            Shape::Linear { start, along } => (point - start).dot(along) / along.length_squared(),
            Shape::Radial { centre, radius, travel, growth } => {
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
            Shape::Sweep { centre, start, end } => {
                let angle = ((point - centre).to_angle() / std::f32::consts::PI).rem_euclid(2.0);
                (angle - start) / (end - start)
            }
        };
        self.color(offset).unwrap_or(Vec4::ZERO)
    }

    fn color(&self, offset: f32) -> Option<Vec4> {
        let (first, last) = (self.stops.first()?, self.stops.last()?);
        let span = last.0 - first.0;
        let offset = match self.extend {
            GradientExtend::Repeat if span > 0.0 => first.0 + (offset - first.0).rem_euclid(span),
            GradientExtend::Reflect if span > 0.0 => {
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

fn premultiplied(RgbaColor { red, green, blue, alpha }: RgbaColor) -> Vec4 {
    let color = Vec4::from([red, green, blue, alpha].map(f32::from)) / 255.0;
    (color.xyz() * color.w).extend(color.w)
}
