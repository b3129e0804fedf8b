//! Cuts contours into the stretches that a stroke inks: its dashes, as far as they are in view.

use glam::DVec2;

use super::clip::Bounds;
use super::contours::{Contours, sides};
use super::flatten::Node;
use super::{Fault, Stroke, within_limit};

/// A point of a stretch. A stretch has at least two, and a closed one ends where it begins.
#[derive(Clone, Copy, Debug)]
pub(super) struct StrokePoint {
    pub at: DVec2,
    /// The unit direction in which the line arrives here, or leaves the first point.
    pub heading: DVec2,
    pub is_smooth: bool,
}

pub(super) fn cut(
    nodes: &Contours<Node>,
    stroke: &Stroke,
    visible: Bounds,
    stretches: &mut Contours<StrokePoint>,
) -> Result<(), Fault> {
    stretches.clear();
    let mut cutter = DashCutter { stroke, period: stroke.period(), visible, stretches, dashes: 0 };
    nodes.iter().try_for_each(|(nodes, closes)| cutter.contour(nodes, closes || stroke.is_closed))
}

struct DashCutter<'a> {
    stroke: &'a Stroke,
    period: f64,
    visible: Bounds,
    stretches: &'a mut Contours<StrokePoint>,
    dashes: usize,
}

impl DashCutter<'_> {
    fn contour(&mut self, nodes: &[Node], is_closed: bool) -> Result<(), Fault> {
        let (origin, first) = (nodes[0].at, self.stretches.chains.len());
        if nodes.iter().all(|node| node.at == origin) {
            let dot = StrokePoint { at: origin, heading: DVec2::X, is_smooth: false };
            self.stretches
                .points
                .extend(self.visible.clip_line(origin, origin).iter().flat_map(|_| [dot; 2]));
            self.stretches.finish(false);
            return Ok(());
        }
        // A whole turn of an arc ends a rounding error from its start, which is no side.
        let gap = nodes[nodes.len() - 1].at.distance(origin);
        let is_shut = gap <= 1e-6 * self.stroke.half_width();
        let count = nodes.len() - usize::from(!is_closed || is_shut);
        let mut travelled = f64::from(self.stroke.dash_offset);
        for (index, [a, mut b]) in sides(nodes).take(count).enumerate() {
            let is_last = index + 1 == count;
            b.at = if is_last && is_closed { origin } else { b.at };
            let length = a.at.distance(b.at);
            if length == 0.0 {
                continue;
            }
            let end =
                StrokePoint { at: b.at, heading: (b.at - a.at) / length, is_smooth: b.is_smooth };
            match self.visible.clip_line(a.at, b.at) {
                Some([from, to]) if self.period > 0.0 => {
                    let phase = (travelled + a.at.distance(from)).rem_euclid(self.period);
                    self.dashed(from, StrokePoint { at: to, ..end }, phase, is_last && !is_closed)?;
                }
                Some([from, to]) => self.ink(from, StrokePoint { at: to, ..end }, from == a.at),
                None => self.stretches.finish(false),
            }
            travelled += length + b.detour;
        }
        match is_closed {
            true => self.close(first, origin),
            false => self.stretches.finish(false),
        }
        Ok(())
    }

    /// Inks the dashes of a line that begins `phase` into the pattern.
    fn dashed(
        &mut self,
        from: DVec2,
        end: StrokePoint,
        phase: f64,
        is_last: bool,
    ) -> Result<(), Fault> {
        let (length, stroke) = (from.distance(end.at), self.stroke);
        let point = |along: f64| if along < length { from + end.heading * along } else { end.at };
        let mut start = -phase;
        for [dash, gap] in stroke.pattern().cycle() {
            if start > length || start == length && !(is_last && dash == 0.0) {
                break;
            } else if start + dash > 0.0 || start == 0.0 {
                let to = StrokePoint { at: point(start + dash), ..end };
                self.ink(point(start.max(0.0)), to, start < 0.0);
            }
            start += dash + gap;
            self.dashes += 1;
            within_limit(self.dashes)?;
        }
        Ok(())
    }

    #[inline]
    fn ink(&mut self, from: DVec2, to: StrokePoint, may_continue: bool) {
        if !may_continue || self.stretches.unfinished().last().is_none_or(|last| last.at != from) {
            self.stretches.finish(false);
            self.stretches.points.push(StrokePoint { at: from, ..to });
        }
        self.stretches.points.push(to);
    }

    /// Joins the last stretch of a closed contour to its `first`, if both reach its `origin`.
    fn close(&mut self, first: usize, origin: DVec2) {
        let stretches = &mut *self.stretches;
        let is_at_origin =
            |joint: Option<&StrokePoint>| joint.is_some_and(|joint| joint.at == origin);
        let arrives = is_at_origin(stretches.unfinished().last());
        let Some((head, _)) = stretches.chains.get(first).cloned() else {
            let last = stretches.unfinished();
            return stretches.finish(arrives && last.len() > 2 && is_at_origin(last.first()));
        };
        if arrives && is_at_origin(stretches.points.get(head.start)) {
            stretches.points.extend_from_within(head.start + 1..head.end);
            stretches.chains.swap_remove(first);
        }
        stretches.finish(false);
    }
}
