//! The wide record of a shape: any outline, with any paint, under any transform.

use glam::Vec2Swizzles;
use glam::{Vec2, Vec4, Vec4Swizzles, vec2};

use super::picture::Deferred;
use super::rim::Hollow;
use super::{Canvas, Gradient, Paint};
use crate::math::{Transform, edges};
use crate::report::{CallSite, ProblemKind};
use crate::stream::{Angle, Arenas, Command, Corners, Figure, Kind, Meta, Piece, Wide};

/// How many standard deviations a shadow reaches. `shaders/figure.glsl` has the same two numbers.
const SHADOW_REACH: f32 = 3.0;
/// The least standard deviation in device pixels, which anti-aliases a sharp shadow.
const SHARPEST: f32 = 0.3;

/// The shape that fills a figure's box.
#[derive(Clone, Copy, Debug)]
pub(super) enum Outline {
    /// The box itself, with the paint's radii.
    Box,
    /// The box, blurred with this standard deviation.
    Shadow(f32),
    Ellipse,
    /// The part of a circle within `half_sweep` radians of the angle `middle`.
    Arc {
        middle: f32,
        half_sweep: f32,
    },
}

impl Canvas {
    /// Draws `outline` in the box `local`.
    pub(super) fn draw_figure(
        &mut self,
        local: Vec4,
        outline: Outline,
        paint: Paint,
        site: CallSite,
    ) {
        let transform = self.scope.transform;
        if let Some((local, paint)) = self.fit(&transform, local, outline, paint, site) {
            self.push_figure(&transform, local, outline, paint, site);
        }
    }

    /// Records a figure that has been through [`Self::fit`].
    #[inline(never)]
    pub(super) fn push_figure(
        &mut self,
        transform: &Transform,
        local: Vec4,
        outline: Outline,
        paint: Paint,
        site: CallSite,
    ) {
        let keep = || deferred(local, outline, paint, site);
        if self.defers_under(transform, site, keep) {
            return;
        }
        let figure = record(self.scope.meta(Kind::Box), transform, local, outline, paint);
        let (Figure { form, aspect, band, border, .. }, whole) = (figure, Wide::from(figure));
        // The shader squares lengths.
        let is_finite = edges::size(whole.bounds()).length_squared().is_finite()
            && [form, [aspect, band, border, figure.gradient_start]]
                .map(Vec4::from)
                .iter()
                .all(|it| it.is_finite())
            && figure.gradient_way.is_finite();
        if !is_finite || !self.scope.sees(whole.bounds()) {
            return self.reject(is_finite, site);
        }
        let hollow = Hollow::of(transform, local, outline, paint);
        let table = paint.gradient.and_then(Gradient::table);
        let Some(pieces) = hollow.and_then(|it| it.pieces(&self.scope.state)) else {
            let push = |arenas: &mut Arenas| arenas.wides.push(whole);
            return self.push_many(Command::WideRect, whole.features(), table, 1, site, push);
        };
        self.push_many(Command::WideRect, whole.features(), table, pieces.len(), site, |arenas| {
            arenas.wides.extend(pieces.map(|piece| Wide::from(Figure { piece, ..figure })))
        });
    }

    /// Orders the box's edges and fits the paint to it. None if the call was skipped or culled.
    #[inline]
    pub(super) fn fit<'a>(
        &mut self,
        transform: &Transform,
        local: Vec4,
        outline: Outline,
        paint: Paint<'a>,
        site: CallSite,
    ) -> Option<(Vec4, Paint<'a>)> {
        let is_finite = local.is_finite() && transform.affine.is_finite();
        if let Some(problem) = (!is_finite).then_some(ProblemKind::NotFinite).or(paint.problem()) {
            self.skip(problem, site);
            return None;
        }
        let local = edges::ordered(local);
        let size = edges::size(local);
        let radii = paint.radii.fitted(size);

        // Edges far out of sight are brought near, so that those in sight keep their precision.
        let mut near = local;
        let blur = match outline {
            Outline::Box => Some(0.0),
            Outline::Shadow(deviation) => Some(deviation * SHADOW_REACH),
            Outline::Ellipse | Outline::Arc { .. } => None,
        };
        if let Some(blur) = blur
            && size.max_element() * transform.largest_scale() > Angle::MAX_EXTENT
        {
            let bands = paint.stroke.unwrap_or(0.0) + paint.border.map_or(0.0, |(width, _)| width);
            let margin = 2.0 * (radii.to_vec4().max_element() + bands) + blur;
            let reach = edges::grow(self.scope.visible_under(transform, 2.0), margin);
            if reach.is_finite() {
                near = local.max(reach.xyxy()).min(reach.zwzw());
            }
        }

        if transform.is_flat()
            || edges::size(near).min_element() == 0.0
            || paint.stroke == Some(0.0)
        {
            self.cull();
            return None;
        }
        Some((near, Paint { radii, ..paint }))
    }
}

/// The record of `outline` in the box `local`. The box and the paint must be valid, and fit.
pub(super) fn record(
    meta: Meta,
    transform: &Transform,
    local: Vec4,
    outline: Outline,
    paint: Paint,
) -> Figure {
    let matrix = transform.affine.matrix2;
    // Device pixels to a unit, measured at right angles to the left edge and to the top edge.
    let density = matrix.determinant().abs() / vec2(matrix.y_axis.length(), matrix.x_axis.length());
    let half = edges::size(local).min_element() * 0.5;
    let mut band = paint.stroke.filter(|width| *width < half).unwrap_or(0.0);
    let mut fringe = Vec2::splat(0.5);
    let radii = paint.radii.to_vec4() * density.x;
    let (kind, form) = match outline {
        Outline::Box => (Kind::Box, radii),
        Outline::Shadow(deviation) => {
            band = deviation;
            fringe += (deviation * density).max(Vec2::splat(SHARPEST)) * SHADOW_REACH;
            (Kind::Shadow, radii)
        }
        Outline::Ellipse => (Kind::Oval, Vec4::ZERO),
        Outline::Arc { middle, half_sweep } => {
            let form = edges::between(Vec2::from_angle(middle), Vec2::from_angle(half_sweep));
            match paint.stroke.filter(|_| paint.has_round_ends) {
                Some(width) => {
                    band = width.min(half);
                    (Kind::RoundArc, form)
                }
                None => (Kind::Arc, form),
            }
        }
    };

    let outer = local + edges::between(-fringe / density, fringe / density);
    let (border, border_color) = paint.border.unwrap_or((0.0, paint.color));
    let [band, border] = [band, border.min(2.0 * half)].map(|width| width * density.x);
    let mut figure = Figure {
        corners: Corners::new(
            meta.with_kind(kind),
            transform.corners(outer),
            paint.color.to_rgba8(),
        ),
        form: form.into(),
        aspect: density.y / density.x,
        band,
        border,
        gradient_start: 0.0,
        last_color: [0; 4],
        border_color: border_color.to_rgba8(),
        piece: Piece::WHOLE,
        gradient_way: Vec2::ZERO,
    };
    if let Some(gradient) = paint.gradient {
        let [start, right, _, below] = edges::corners(outer).map(|corner| gradient.locate(corner));
        figure.gradient_start = start.x;
        figure.gradient_way = match gradient.is_radial() {
            true => vec2(start.y, right.x - start.x),
            false => vec2(right.x, below.x) - start.x,
        };
        gradient.apply(&mut figure.corners, &mut figure.last_color);
    }
    figure
}

impl Hollow {
    /// A stroked figure as a hollow shape. None for a fill, a shadow, or corners too round to cut into pieces.
    fn of(transform: &Transform, local: Vec4, outline: Outline, paint: Paint) -> Option<Self> {
        let (stroke, size) = (paint.stroke?, edges::size(local));
        let (radius, sweep) = match outline {
            Outline::Box => {
                let greatest = paint.radii.to_vec4().max_element();
                (Some(greatest).filter(|it| 2.0 * it <= size.min_element())?, None)
            }
            Outline::Shadow(_) => return None,
            Outline::Ellipse => (size.max_element() * 0.5, None),
            Outline::Arc { middle, half_sweep } => (size.x * 0.5, Some([middle, half_sweep])),
        };
        let matrix = transform.affine.matrix2;
        let scales = vec2(matrix.x_axis.length(), matrix.y_axis.length());
        let (size, scale) = (size * matrix.determinant().abs() / scales.yx(), scales.max_element());
        Some(Self {
            size,
            radius: radius * scale,
            stroke: stroke * scale,
            sweep,
            whole: size.x * size.y,
        })
    }
}

/// The call that a picture keeps for `outline` in the box `local`.
#[cold]
pub(super) fn deferred(local: Vec4, outline: Outline, paint: Paint, site: CallSite) -> Deferred {
    let reach =
        if let Outline::Shadow(deviation) = outline { deviation * SHADOW_REACH } else { 0.0 };
    let (bounds, paint) = (edges::grow(edges::ordered(local), reach), paint.kept());
    Deferred::fitted(bounds, 0, move |canvas| canvas.draw_shape(local, outline, paint.get(), site))
        .of_box(matches!(outline, Outline::Box))
}
