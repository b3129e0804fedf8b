//! A stroke as a solid core between two fringes, segment by segment. The patches overlap at sharp
//! corners and crossings, which only an opaque colour hides.

use std::f64::consts::FRAC_PI_4;

use glam::DVec2;

use super::corner::Corner;
use super::dash::Joint;
use super::{Fault, LineCap, LineJoin, Patch, Stroke, TOLERANCE, within_limit};

/// All lengths are in device pixels.
pub(super) struct Ribbon<'a> {
    stroke: &'a Stroke,
    half: f64,
    /// How far from the centre the core ends and the fringe, a pixel wide, begins.
    core: f64,
    patches: &'a mut Vec<Patch>,
}

/// A cut across the ribbon.
#[derive(Clone, Copy)]
struct Section {
    at: DVec2,
    side: DVec2,
    coverage: f32,
}

impl<'a> Ribbon<'a> {
    /// In a wider stroke, the hard ends of short segments would show inside sharp corners.
    pub const MAX_WIDTH: f64 = 8.0;

    pub fn new(stroke: &'a Stroke, half: f64, patches: &'a mut Vec<Patch>) -> Self {
        Self { stroke, half, core: (half - 0.5).max(0.0), patches }
    }

    pub fn stretch(&mut self, mut joints: &[Joint], is_closed: bool) -> Result<(), Fault> {
        let (first, last) = (joints[0], joints[joints.len() - 1]);
        let mut coverage = (self.half * 2.0).min(1.0) as f32;
        let [end, mut section] = if is_closed {
            self.join([joints[joints.len() - 2], last, joints[1]], coverage)
        } else {
            // A cap needs the last half pixel to fade in, so gentle bends there are passed over.
            let is_by = |joint: &Joint, end: Joint, heading: DVec2| {
                joint.at.distance_squared(end.at) < 1.0 && heading.dot(end.heading) > 0.9
            };
            while matches!(joints, [_, joint, next, ..] if is_by(joint, first, next.heading)) {
                joints = &joints[1..];
            }
            while matches!(joints, [.., _, joint, _] if is_by(joint, last, joint.heading)) {
                joints = &joints[..joints.len() - 1];
            }
            let mut inset = 0.5;
            if let (2, Some(extension)) = (joints.len(), self.extension()) {
                // Like a thin stroke, a short one fades.
                let length = (first.at.distance(last.at) + 2.0 * extension).min(1.0);
                (coverage, inset) = (coverage * length as f32, length * 0.5);
            }
            let start = self.cap(first.at, -first.heading, inset, coverage);
            [
                self.cap(last.at, last.heading, inset, coverage),
                Section { side: -start.side, ..start },
            ]
        };
        for three in joints.windows(3) {
            let [arrival, departure] = self.join([three[0], three[1], three[2]], coverage);
            self.strip(section, arrival);
            section = departure;
            within_limit(self.patches.len())?;
        }
        self.strip(section, end);
        within_limit(self.patches.len())
    }

    /// How far a straight cap lies past the end point. A tiny round one is straight, of equal area.
    fn extension(&self) -> Option<f64> {
        match self.stroke.cap {
            LineCap::Butt => Some(0.0),
            LineCap::Square => Some(self.half),
            LineCap::Round => (self.half < 1.0).then_some(self.half * FRAC_PI_4),
        }
    }

    /// Draws a cap, and gives the section at which the line meets it.
    fn cap(&mut self, at: DVec2, outward: DVec2, inset: f64, coverage: f32) -> Section {
        let section = Section { at, side: outward.perp(), coverage };
        let Some(extension) = self.extension() else {
            self.wedge(section, Corner { before: outward, after: -outward }, LineJoin::Round);
            return section;
        };
        let section = Section { at: at + outward * (extension - inset), ..section };
        self.strip(section, Section { at: section.at + outward, coverage: 0.0, ..section });
        section
    }

    /// Draws a join, and gives the sections at which the line arrives and departs.
    #[inline]
    fn join(&mut self, [last, joint, next]: [Joint; 3], coverage: f32) -> [Section; 2] {
        let corner = Corner { before: joint.heading, after: next.heading };
        let section = |side| Section { at: joint.at, side, coverage };
        let join = corner.join(self.stroke, joint.is_smooth, TOLERANCE / self.half);
        let shorter = joint.at.distance_squared(last.at).min(joint.at.distance_squared(next.at));
        if join == LineJoin::Miter && corner.fits(shorter.sqrt() * 0.5 / (self.core + 1.0)) {
            return [section(corner.miter()); 2];
        }
        let outer = if corner.is_inner() { corner.reversed() } else { corner };
        self.wedge(section(outer.before.perp()), outer, join);
        [section(corner.before.perp()), section(corner.after.perp())]
    }

    /// Fills the outside of `corner`, from the section at which the line arrives.
    fn wedge(&mut self, Section { at, side, coverage }: Section, corner: Corner, join: LineJoin) {
        let (core, end) = (self.core, corner.after.perp());
        let rim = |offset: DVec2| [at + offset * core, at + offset * (core + 1.0)];
        // The fan turns about a corner of the core, not the centre, so that it shares whole edges
        // with the segments and leaves no crack.
        let pivot = at - side * core;
        let mut last = rim(side);
        let mut fan = |next: [DVec2; 2], back: DVec2| {
            self.patch([last[0], last[1], next[1], next[0]], [coverage, 0.0, 0.0, coverage]);
            if core > 0.0 {
                self.patch([pivot, last[0], next[0], back], [coverage; 4]);
            }
            last = next;
        };
        match join {
            LineJoin::Miter => fan(rim(corner.miter()), pivot),
            LineJoin::Round => {
                corner.arc(TOLERANCE / (core + 0.5)).for_each(|o| fan(rim(o), pivot))
            }
            // The sharper the bevel, the narrower its fringe would be without a point of its own.
            LineJoin::Bevel if corner.flatness() < 0.25 => {
                let middle = at + (side + end) * (0.5 * core);
                fan([middle, middle + (corner.before - corner.after).normalize() * 0.75], pivot);
            }
            LineJoin::Bevel => {}
        }
        fan(rim(end), at - end * core);
    }

    #[inline]
    fn strip(&mut self, a: Section, b: Section) {
        let (core, rim) = (self.core, self.core + 1.0);
        let mut band = |from: f64, to: f64, share: f32| {
            let corners = [
                a.at + a.side * from,
                a.at + a.side * to,
                b.at + b.side * to,
                b.at + b.side * from,
            ];
            self.patch(corners, [a.coverage, a.coverage * share, b.coverage * share, b.coverage]);
        };
        band(core, rim, 0.0);
        band(-core, -rim, 0.0);
        if core > 0.0 {
            band(-core, core, 1.0);
        }
    }

    #[inline]
    fn patch(&mut self, corners: [DVec2; 4], coverage: [f32; 4]) {
        self.patches.push(Patch { corners: corners.map(|corner| corner.as_vec2()), coverage });
    }
}
