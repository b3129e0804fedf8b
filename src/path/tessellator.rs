//! Takes a fill or a stroke the quickest way that serves, in memory that is kept from call to call.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::quality::{FoldHasher, RandomState};
use glam::{BVec4A, Vec2, Vec4Swizzles};

use super::area::AreaLayer;
use super::cache::Cache;
use super::contours::Contours;
use super::dash::StrokePoint;
use super::exact::Stages;
use super::frame::PixelSpace;
use super::line::{Line, NEAREST};
use super::{
    AreaCells, Bands, Fault, MAX_PIECES, PathData, PathView, Pen, Segment, Stroke, StrokeCells,
    segments, simple,
};
use crate::math::{Color, edges};

/// Dashes that repeat within this many device pixels are drawn as an even tone.
const FINEST_PERIOD: f64 = 0.5;
/// Points within this many device pixels of the clip need no more than single precision, and no
/// cutting down to it.
const GUARD_BAND: f32 = 1024.0;
/// A stroke that is wider than this, in device pixels, is drawn as the area that it inks.
const WIDEST: f32 = 1024.0;

/// What a call is drawn as.
pub(crate) enum Pieces<'a> {
    None,
    Area(&'a AreaCells),
    Segments(&'a [Segment], Pen<'a>),
    Stroke(&'a StrokeCells, Pen<'a>),
}

#[derive(Default)]
pub(crate) struct Tessellator {
    /// The points of a polygon or a polyline in device pixels, and working memory for them.
    placed: [Vec<Vec2>; 2],
    stages: Stages,
    hasher: RandomState,
    /// Each layer of the areas that took the exact way.
    areas: Cache<Vec2, 2>,
    /// The strokes of curves, flattened and cut into dashes.
    stretches: Cache<StrokePoint, 1>,
    /// The same for a polyline, which is not worth keeping.
    dashes: Contours<StrokePoint>,
    line: Line,
    area_cells: AreaCells,
    segments: Vec<Segment>,
    stroke_cells: StrokeCells,
}

impl Tessellator {
    pub fn begin_frame(&mut self) {
        self.areas.begin_frame();
        self.stretches.begin_frame();
    }

    pub fn cache_bytes(&self) -> usize {
        self.areas.bytes() + self.stretches.bytes()
    }

    /// The `bands` of the area that `geometry` encloses. With `is_plain`, records have room for points.
    pub fn fill(
        &mut self,
        geometry: PathData,
        bands: Bands,
        is_plain: bool,
        view: &PathView,
    ) -> Result<Pieces<'_>, Fault> {
        let has_depths = bands.stroke.is_some() || bands.border > 0.0;
        let scale = view.transform.uniform_scale.or((!has_depths).then_some(1.0));
        if let (PathData::Points(points), Some(scale)) = (geometry, scale)
            && self.place(points, view)
        {
            let [polygon, spare] = &mut self.placed;
            let is_near = |a: &Vec2, b: &Vec2| a.distance_squared(*b) <= NEAREST * NEAREST;
            polygon.dedup_by(|a, b| is_near(a, b));
            while matches!(&polygon[..], [first, .., last] if is_near(first, last)) {
                polygon.pop();
            }
            let placed =
                Bands { stroke: bands.stroke.map(|it| it * scale), border: bands.border * scale };
            if simple::enclose(polygon, placed, &mut self.area_cells.area, spare) {
                self.area_cells.cut(view.clip, bands.border > 0.0, is_plain)?;
                return Ok(Pieces::Area(&self.area_cells));
            }
        }

        let mut hasher = self.hasher.build_hasher();
        (bands.stroke.map(f32::to_bits), bands.border.to_bits()).hash(&mut hasher);
        let make = |stages: &mut Stages, frame: &PixelSpace, layers: &mut [Contours<Vec2>; 2]| {
            AreaLayer::BOTH.into_iter().zip(layers).try_for_each(|(layer, out)| {
                bands
                    .depths(layer)
                    .map_or(Ok(()), |depths| stages.fill(geometry, depths, frame, out))
            })
        };
        self.resolved(geometry, (hasher, 0.0), (bands.border > 0.0, is_plain), view, make)
    }

    /// The pieces of `stroke`, whose colour may change. Unless it `is_plain`, they are cells with room
    /// for a gradient.
    pub fn stroke<'a>(
        &'a mut self,
        geometry: PathData,
        stroke: &'a mut Stroke,
        is_plain: bool,
        view: &PathView,
    ) -> Result<(Pieces<'a>, Color), Fault> {
        stroke.check()?;
        let period = stroke.period();
        if is_plain && period > 0.0 && period * PixelSpace::of(view).scale < FINEST_PERIOD {
            stroke.color.a = stroke.color.a.min(1.0) * stroke.duty() as f32;
            *stroke = stroke.dashes(&[]);
        }
        Ok((self.pieces(geometry, stroke, is_plain, view)?, stroke.color))
    }

    fn pieces<'a>(
        &'a mut self,
        geometry: PathData,
        stroke: &'a Stroke,
        is_plain: bool,
        view: &PathView,
    ) -> Result<Pieces<'a>, Fault> {
        let hasher = |this: &Self| {
            let mut hasher = this.hasher.build_hasher();
            stroke.hash_shape(&mut hasher);
            (hasher, stroke.reach())
        };
        let Some(scale) = view
            .transform
            .uniform_scale
            .filter(|it| stroke.width > 0.0 && stroke.width * it <= WIDEST)
        else {
            let make =
                |stages: &mut Stages, frame: &PixelSpace, [whole, _]: &mut [Contours<Vec2>; 2]| {
                    stages.stroke(geometry, stroke, frame, whole)
                };
            return self.resolved(geometry, hasher(self), (false, is_plain), view, make);
        };

        let pen = Pen::new(stroke, scale);
        match geometry {
            PathData::Points(points) if stroke.period() == 0.0 && self.place(points, view) => {
                self.line.through(&self.placed[0], &pen);
            }
            PathData::Points(_) => {
                let device = PixelSpace::of(view);
                self.stages.stretches(geometry, stroke, &device, &mut self.dashes)?;
                self.line.along(&self.dashes, device.to_pixels, &pen);
            }
            PathData::Path(_) => {
                let Some((key, frame)) = choose_frame(geometry, hasher(self), view) else {
                    return Ok(Pieces::None);
                };
                let [stretches] = self.stretches.get_or_make(key, |[out]| {
                    self.stages.stretches(geometry, stroke, &frame, out)
                })?;
                self.line.along(stretches, view.transform.affine.as_daffine2(), &pen);
            }
        }
        let is_opaque = view.hides_overlap && stroke.color.a >= 1.0;
        if is_plain && segments::trace(&self.line, &pen, is_opaque, &mut self.segments) {
            return Ok(Pieces::Segments(&self.segments, pen));
        }
        self.stroke_cells.cut(&mut self.line, &pen, view.clip)?;
        Ok(Pieces::Stroke(&self.stroke_cells, pen))
    }

    /// Brings `points` to device pixels. False unless all of them lie near the clip.
    #[inline]
    fn place(&mut self, points: &[Vec2], view: &PathView) -> bool {
        let (placed, near) = (&mut self.placed[0], edges::grow(view.clip, GUARD_BAND));
        if points.len() >= MAX_PIECES {
            return false;
        }
        placed.clear();
        placed.extend_from_slice(points);
        placed.extend(points.last().filter(|_| points.len() % 2 == 1));
        let mut are_near = BVec4A::TRUE;
        for pair in bytemuck::cast_slice_mut::<_, [f32; 4]>(placed) {
            let both = view.transform.pair((*pair).into());
            are_near &= both.cmpgt(near.xyxy()) & both.cmplt(near.zwzw());
            *pair = both.into();
        }
        placed.truncate(points.len());
        are_near.all()
    }

    /// The cells of the area that `make` finds, in a frame of its own choice, or found earlier.
    fn resolved(
        &mut self,
        geometry: PathData,
        manner: (FoldHasher<'static>, f64),
        (has_border, is_plain): (bool, bool),
        view: &PathView,
        make: impl FnOnce(&mut Stages, &PixelSpace, &mut [Contours<Vec2>; 2]) -> Result<(), Fault>,
    ) -> Result<Pieces<'_>, Fault> {
        let Some((key, frame)) = choose_frame(geometry, manner, view) else {
            return Ok(Pieces::None);
        };
        let layers =
            self.areas.get_or_make(key, |layers| make(&mut self.stages, &frame, layers))?;
        let device = view.transform.affine.as_daffine2();
        let to_device = if frame.to_pixels == device {
            Default::default()
        } else {
            (device * frame.to_pixels.inverse()).as_affine2()
        };
        self.area_cells.area.clear();
        for (layer, contours) in AreaLayer::BOTH.into_iter().zip(layers) {
            for (points, _) in contours.iter() {
                self.area_cells
                    .area
                    .add(points.iter().map(|it| to_device.transform_point2(*it)), layer);
            }
        }
        self.area_cells.cut(view.clip, has_border, is_plain)?;
        Ok(Pieces::Area(&self.area_cells))
    }
}

/// The frame to work `geometry` out in, and a key for the result. None if it is out of view. The
/// `hasher` has taken in how it is drawn, and its ink lies within `reach` of it.
fn choose_frame(
    geometry: PathData,
    (mut hasher, reach): (FoldHasher, f64),
    view: &PathView,
) -> Option<(u64, PixelSpace)> {
    let (device, bounds) = (PixelSpace::of(view), geometry.survey(&mut hasher));
    if bounds.is_some_and(|bounds| !bounds.meets(device.visible(reach))) {
        return None;
    }
    let frame = bounds.and_then(|bounds| device.own(bounds.grown(reach))).unwrap_or(device);
    frame.hash(&mut hasher);
    Some((hasher.finish(), frame))
}

#[cfg(test)]
mod tests {
    use glam::{Affine2, Vec4, vec2};

    use super::*;
    use crate::BezierPath;
    use crate::math::Transform;

    #[test]
    fn a_shape_that_moves_turns_or_changes_colour_is_worked_out_once() {
        let (mut paths, mut knot) = (Tessellator::default(), BezierPath::new());
        knot.move_to(Vec2::ZERO).cubic_to(vec2(60.0, 30.0), vec2(-30.0, 30.0), vec2(30.0, 0.0));
        for step in 0..20 {
            let step = step as f32;
            let affine = Affine2::from_scale_angle_translation(
                Vec2::splat(1.1 + step * 0.01),
                step,
                vec2(70.3, 60.0) + step * 0.7,
            );
            let view = PathView {
                transform: &Transform::new(affine),
                clip: Vec4::new(0.0, 0.0, 200.0, 200.0),
                hides_overlap: true,
            };
            let bands = Bands { stroke: None, border: 2.0 };
            assert!(matches!(
                paths.fill(PathData::Path(&knot), bands, true, &view),
                Ok(Pieces::Area(_))
            ));
            let mut stroke = Stroke::new(3.0, Color::hsv(step, 1.0, 1.0).with_alpha(0.5));
            assert!(matches!(
                paths.stroke(PathData::Path(&knot), &mut stroke, true, &view),
                Ok((Pieces::Stroke(..), _))
            ));
        }
        assert_eq!((paths.areas.len(), paths.stretches.len()), (1, 1));
    }
}
