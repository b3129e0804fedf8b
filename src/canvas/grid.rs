//! Fits upright boxes to the device's pixels where the scale is no whole number.
//!
//! Each whole logical coordinate goes to the nearest whole device pixel, as the edge of a sprite or a
//! clip does, and those in between are interpolated. So boxes that meet leave no seam, and one that
//! moves stays anti-aliased and never steps back.

use glam::{BVec2, Vec2, Vec2Swizzles, Vec4, Vec4Swizzles};

use super::{Canvas, Paint, Scope};
use crate::math::{Alignment, edges};

/// A *rule* is at most this many logical pixels thick, and at least [`RULE_LENGTH`] long. It gets the
/// same thickness wherever it lies, though its far edge may then be a pixel off.
const RULE_THICKNESS: f32 = 2.001;
const RULE_LENGTH: f32 = 4.0;
/// Edges that are nearer than this many logical pixels meet.
const TOUCH: f32 = 1.0 / 2048.0;

/// From logical to device pixels.
#[inline]
fn to_device(logical: Vec4, scale: f32) -> Vec4 {
    let whole = logical.floor();
    let [before, after] = [whole, whole + 1.0].map(|it| (it * scale - 0.5).ceil());
    before + (after - before) * (logical - whole)
}

/// Whether a rounded box is a circle. Circles are not fitted, as that would distort them.
pub(super) fn is_circle(size: Vec2, radius: f32) -> bool {
    2.001 * radius >= size.abs().max_element()
}

impl Scope {
    /// The logical pixels to a unit along each of the transform's axes, if boxes are fitted here. They
    /// are whole numbers: under any other transform, whole coordinates lie between logical pixels anyway.
    #[inline]
    pub(super) fn box_zoom(&self) -> Option<Vec2> {
        let matrix = self.transform.affine.matrix2;
        let zoom =
            Vec2::new(matrix.x_axis.element_sum(), matrix.y_axis.element_sum()).abs() / self.scale;
        let is_whole = (zoom - zoom.round()).abs().max_element() < 1e-5 && zoom.min_element() > 0.5;
        (self.fits_boxes && is_whole && self.transform.alignment != Alignment::Oblique)
            .then_some(zoom)
    }
}

impl Canvas {
    /// The box `local` and its `paint`, moved and resized by less than a device pixel.
    #[inline]
    pub(super) fn fit_to_grid<'a>(
        &mut self,
        local: Vec4,
        mut paint: Paint<'a>,
    ) -> (Vec4, Paint<'a>) {
        let Scope { transform, scale, .. } = self.scope;
        let is_circle = paint.plain_radius().is_some_and(|it| is_circle(edges::size(local), it));
        let Some(zoom) = self.scope.box_zoom().filter(|_| !is_circle && local.is_finite()) else {
            return (local, paint);
        };
        let given = edges::ordered(transform.pair(local)) / scale;
        let last = &mut self.stream().last_box;
        let drawn = fitted(given, *last, scale);
        *last = [given, drawn];

        if zoom.x == zoom.y {
            let fit =
                |width: f32| to_device(Vec4::splat(width * zoom.x), scale).x / (scale * zoom.x);
            let fit = |width: f32| if width > 0.0 && width < 1e6 { fit(width) } else { width };
            paint.stroke = paint.stroke.map(fit);
            paint.border = paint.border.map(|(width, color)| (fit(width), color));
        }
        let (inverse, origin) = (transform.affine.matrix2.inverse(), transform.affine.translation);
        let fitted =
            edges::between(inverse * (drawn.xy() - origin), inverse * (drawn.zw() - origin));
        (if fitted.is_finite() { edges::ordered(fitted) } else { local }, paint)
    }
}

/// Fits the box `given`, in logical pixels, to device pixels. The previous box was given as `last` and
/// drawn as `last_drawn`.
fn fitted(given: Vec4, [last, last_drawn]: [Vec4; 2], scale: f32) -> Vec4 {
    let (size, tiled) = (edges::size(given), to_device(given, scale));
    let is_rule = |size: Vec2| {
        size.cmple(Vec2::splat(RULE_THICKNESS)) & size.yx().cmpge(Vec2::splat(RULE_LENGTH))
    };
    let is_thin = |size: Vec2| size.cmple(Vec2::splat(RULE_THICKNESS));
    let (own, other) = (is_thin(size), is_thin(edges::size(last)));
    if !(own | other).any() {
        return tiled;
    }
    // Thin strips in a row, as of a waveform, are no rules: each begins where the last was drawn to end.
    let touches = BVec2::splat(edges::meet(edges::grow(given, TOUCH), last));
    let meets =
        |a: Vec2, b: Vec2| (a - b).abs().cmplt(Vec2::splat(TOUCH)) & other & (own | touches);
    let (follows, precedes) = (meets(given.xy(), last.zw()), meets(given.zw(), last.xy()));
    let is_same = meets(given.xy(), last.xy()) & meets(given.zw(), last.zw());

    let thickness = to_device(size.xyxy(), scale).xy();
    // A rule along the far edge of the last box keeps to that edge.
    let is_flush = (given.zw() - last.zw()).abs().cmplt(Vec2::splat(TOUCH)) & touches & !other;
    let low = Vec2::select(is_flush & is_rule(size), tiled.zw() - thickness, tiled.xy());
    let low = Vec2::select(follows, last_drawn.zw(), low);
    let high = Vec2::select(is_rule(size) & !follows, low + thickness, tiled.zw());
    let high = Vec2::select(precedes, last_drawn.xy(), high);
    let [low, high] = [(last_drawn.xy(), low), (last_drawn.zw(), high.max(low))]
        .map(|(last, own)| Vec2::select(is_same, last, own));
    edges::between(low, high)
}
