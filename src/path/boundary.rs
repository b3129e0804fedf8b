//! The true boundary of an area: contours that neither cross nor overlap.

use glam::{DVec2, IVec2};
use i_overlay::core::fill_rule::FillRule as Rule;
use i_overlay::core::overlay::{Overlay, ShapeType};
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;
use i_overlay::i_shape::flat::buffer::FlatContoursBuffer;

use super::contours::{Contours, sides};
use super::{Fault, FillRule};

/// Points are whole numbers of steps, this many to a pixel.
pub(super) const STEPS: f64 = 4096.0;

const MAX_SIDES: usize = 1 << 18;
const MAX_CROSSINGS: usize = 1 << 18;
/// Of the pieces that crossings cut the sides into, with the pieces near them.
const MAX_COMPARISONS: u64 = 1 << 26;

pub(super) enum Keep {
    Inside,
    Outside,
}

pub(super) struct Resolver {
    overlay: Overlay<i32>,
    result: FlatContoursBuffer<i32>,
    sides: Vec<[IVec2; 2]>,
}

impl Default for Resolver {
    fn default() -> Self {
        let result = FlatContoursBuffer::with_capacity(0);
        Self { overlay: Overlay::new(0), result, sides: Vec::new() }
    }
}

impl Resolver {
    /// Replaces `area` with its boundary, in which holes run against the contours around them.
    pub fn resolve(&mut self, area: &mut Contours<IVec2>, rule: FillRule) -> Result<(), Fault> {
        self.survey(area)?;
        if area.chains.len() > 1 || !is_small_and_simple(&self.sides) {
            self.overlay.clear();
            self.add(area, ShapeType::Subject);
            self.extract(OverlayRule::Subject, rule, area);
        }
        Ok(())
    }

    /// Cuts the resolved `area` down to its part inside or outside the non-zero `mask`.
    pub fn combine(
        &mut self,
        area: &mut Contours<IVec2>,
        keep: Keep,
        mask: &Contours<IVec2>,
    ) -> Result<(), Fault> {
        self.survey(mask)?;
        self.overlay.clear();
        self.add(area, ShapeType::Subject);
        self.add(mask, ShapeType::Clip);
        let operation = match keep {
            Keep::Inside => OverlayRule::Intersect,
            Keep::Outside => OverlayRule::Difference,
        };
        self.extract(operation, FillRule::NonZero, area);
        Ok(())
    }

    /// Refuses an area that would take seconds to resolve.
    fn survey(&mut self, area: &Contours<IVec2>) -> Result<(), Fault> {
        self.sides.clear();
        self.sides.extend(area.iter().flat_map(|(points, _)| sides(points)).take(MAX_SIDES + 1));
        match self.sides.len() > MAX_SIDES || is_tangled(&self.sides) {
            true => Err(Fault::TooComplex),
            false => Ok(()),
        }
    }

    fn add(&mut self, area: &Contours<IVec2>, role: ShapeType) {
        for (points, _) in area.iter() {
            self.overlay.add_path_iter(points.iter().map(|p| IntPoint::new(p.x, p.y)), role);
        }
    }

    fn extract(&mut self, operation: OverlayRule, rule: FillRule, area: &mut Contours<IVec2>) {
        let rule = match rule {
            FillRule::NonZero => Rule::NonZero,
            FillRule::EvenOdd => Rule::EvenOdd,
        };
        self.result.clear_and_reserve(0, 0);
        self.overlay.overlay_into(operation, rule, &mut self.result);
        area.clear();
        for range in &self.result.ranges {
            area.points
                .extend(self.result.points[range.clone()].iter().map(|p| IVec2::new(p.x, p.y)));
            area.finish(true);
        }
    }
}

pub(super) fn to_pixels(point: IVec2) -> DVec2 {
    point.as_dvec2() / STEPS
}

/// Whether one contour is its own boundary, if that is quick to tell.
fn is_small_and_simple(sides: &[[IVec2; 2]]) -> bool {
    let count = sides.len();
    let later = |i: usize| sides[..count - usize::from(i == 0)].iter().skip(i + 2);
    count <= 64 && (0..count).all(|i| later(i).all(|other| !touch(sides[i], *other)))
}

/// Whether the sides cross too often, or too many lie close together, judged from an even sample of
/// their pairs.
fn is_tangled(sides: &[[IVec2; 2]]) -> bool {
    /// One pair in this many is tried.
    const SPARSENESS: u64 = 4096;
    let count = sides.len() as u64;
    // Multiples of these two irrational fractions of 2^32 spread evenly over a square.
    let pick = |n: u64, step: u64| ((((n * step) & 0xffff_ffff) * count) >> 32) as usize;
    let (mut neighbours, mut crossings) = (0, 0);
    (0..count * count / 2 / SPARSENESS)
        .map(|n| (pick(n, 0xc13f_a9a9), pick(n, 0x91e1_0da5)))
        .filter(|&(i, j)| i.abs_diff(j) > 1 && are_near(sides[i], sides[j]))
        .any(|(i, j)| {
            neighbours += SPARSENESS;
            crossings += if touch(sides[i], sides[j]) { SPARSENESS } else { 0 };
            crossings > MAX_CROSSINGS as u64
                || (count + 2 * crossings) * neighbours / count > MAX_COMPARISONS
        })
}

/// Whether their boxes meet.
fn are_near([a, b]: [IVec2; 2], [c, d]: [IVec2; 2]) -> bool {
    a.min(b).cmple(c.max(d)).all() && c.min(d).cmple(a.max(b)).all()
}

fn touch([a, b]: [IVec2; 2], [c, d]: [IVec2; 2]) -> bool {
    let turn = |a: IVec2, b: IVec2, p: IVec2| (b - a).as_dvec2().perp_dot((p - a).as_dvec2());
    are_near([a, b], [c, d])
        && turn(a, b, c) * turn(a, b, d) <= 0.0
        && turn(c, d, a) * turn(c, d, b) <= 0.0
}
