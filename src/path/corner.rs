//! The shape of a join, in units of half the stroke's width.

use std::f64::consts::FRAC_PI_2;

use glam::DVec2;

/// A change of heading. Offsets are on the side that `perp` of a heading points to.
#[derive(Clone, Copy)]
pub(super) struct Corner {
    pub before: DVec2,
    pub after: DVec2,
}

impl Corner {
    /// The same corner, met from the other end, which puts its offsets on the other side.
    pub fn reversed(self) -> Self {
        Self { before: -self.after, after: -self.before }
    }

    pub fn is_inner(self) -> bool {
        self.before.perp_dot(self.after) > 0.0
    }

    /// The square of the cosine of half the turn: one over the square of the miter's length.
    pub fn flatness(self) -> f64 {
        (1.0 + self.before.dot(self.after)).max(0.0) * 0.5
    }

    /// Where the edges of the two segments meet.
    pub fn miter(self) -> DVec2 {
        (self.before + self.after).perp() / (2.0 * self.flatness())
    }

    /// Whether the miter lies at most `room` along each segment from the corner.
    pub fn fits(self, room: f64) -> bool {
        let flatness = self.flatness();
        flatness > 1e-9 && 1.0 - flatness <= room * room * flatness
    }

    /// The offsets of a round join that lie between those of the two segments. They stand a little
    /// outside the circle, so that their chords enclose its area.
    pub fn arc(self, tolerance: f64) -> impl Iterator<Item = DVec2> {
        let angle = self.before.perp_dot(self.after).abs().atan2(self.before.dot(self.after));
        let steps =
            (angle / (8.0 * tolerance).sqrt().min(FRAC_PI_2 / 2.0)).ceil().clamp(1.0, 4096.0);
        let step = angle / steps;
        let turn = DVec2::from_angle(-step);
        let mut offset = self.before.perp() * (1.0 + step * step / 12.0);
        (1..steps as usize).map(move |_| {
            offset = turn.rotate(offset);
            offset
        })
    }
}
