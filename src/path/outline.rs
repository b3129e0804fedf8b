//! The polygons whose non-zero fill is a stroke.

use glam::DVec2;

use super::contours::Contours;
use super::corner::Corner;
use super::dash::StrokePoint;
use super::{Fault, LineCap, LineJoin, Stroke, within_limit};

pub(super) fn trace(
    stretches: &Contours<StrokePoint>,
    stroke: &Stroke,
    tolerance: f64,
    polygons: &mut Contours<DVec2>,
) -> Result<(), Fault> {
    polygons.clear();
    let half = stroke.half_width();
    let mut tracer = Tracer { stroke, half, tolerance: tolerance / half, polygons };
    for (joints, is_closed) in stretches.iter() {
        let (first, last) = (joints[0], joints[joints.len() - 1]);
        let seam = is_closed.then(|| [joints[joints.len() - 2], last, joints[1]]);
        let corners = joints.windows(3).map(|three| [three[0], three[1], three[2]]).chain(seam);

        corners.clone().try_for_each(|three| tracer.join(three, false))?;
        match is_closed {
            true => tracer.polygons.finish(true),
            false => tracer.cap(last.at, last.heading),
        }
        corners.rev().try_for_each(|three| tracer.join(three, true))?;
        if !is_closed {
            tracer.cap(first.at, -first.heading);
        }
        tracer.polygons.finish(true);
        within_limit(tracer.polygons.points.len())?;
    }
    Ok(())
}

struct Tracer<'a> {
    stroke: &'a Stroke,
    half: f64,
    /// In half widths.
    tolerance: f64,
    polygons: &'a mut Contours<DVec2>,
}

impl Tracer<'_> {
    fn join(
        &mut self,
        [last, joint, next]: [StrokePoint; 3],
        is_backwards: bool,
    ) -> Result<(), Fault> {
        let corner = Corner { before: joint.heading, after: next.heading };
        let corner = if is_backwards { corner.reversed() } else { corner };
        let (from, to) = (corner.before.perp(), corner.after.perp());
        if corner.is_inner() {
            let shorter = joint.at.distance(last.at).min(joint.at.distance(next.at));
            match corner.fits(shorter * 0.5 / self.half) {
                true => self.add(joint.at, [corner.miter()]),
                // By way of the centre, each segment keeps the whole of its own rectangle.
                false => self.add(joint.at, [from, DVec2::ZERO, to]),
            }
        } else {
            match self.stroke.join_at(corner.flatness(), joint.is_smooth, self.tolerance) {
                LineJoin::Miter => self.add(joint.at, [corner.miter()]),
                LineJoin::Bevel => self.add(joint.at, [from, to]),
                LineJoin::Round => self.round(joint.at, corner),
            }
        }
        within_limit(self.polygons.points.len())
    }

    fn cap(&mut self, at: DVec2, outward: DVec2) {
        let side = outward.perp();
        match self.stroke.cap {
            LineCap::Butt => self.add(at, [side, -side]),
            LineCap::Square => self.add(at, [outward + side, outward - side]),
            LineCap::Round => self.round(at, Corner { before: outward, after: -outward }),
        }
    }

    fn round(&mut self, at: DVec2, corner: Corner) {
        self.add(at, [corner.before.perp()]);
        self.add(at, corner.arc(self.tolerance));
        self.add(at, [corner.after.perp()]);
    }

    fn add(&mut self, at: DVec2, offsets: impl IntoIterator<Item = DVec2>) {
        self.polygons.points.extend(offsets.into_iter().map(|offset| at + offset * self.half));
    }
}
