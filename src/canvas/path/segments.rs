//! Draws a stroke straight to its surface, as one instance for each side.
//!
//! Neighbours are parted along their miter. That serves a stroke that cannot meet itself, and an opaque
//! one, whose sides may also overlap at a turn that is too sharp for them.

use glam::{BVec4A, Vec2, Vec4};

use super::PathCall;
use crate::math::{Blend, Color, at_least, edges};
use crate::path::{Chain, Pen, Turns};
use crate::stream::{
    Command, Corner, Cut, End, Kind, Meta, Narrow, PathMemory, RecordFeatures, Segment,
};

/// The fringe, and what rounding a [`Cut`] can take from it.
const FRINGE: f32 = 0.5 + 1.0 / Cut::STEPS_TO_A_PIXEL;

impl PathCall<'_> {
    /// Records the memory's stroke, whose ink lies within `bounds`. None if its sides would overlap where
    /// that shows.
    #[inline(always)]
    pub fn segments(
        &mut self,
        memory: &mut PathMemory,
        pen: &Pen,
        color: Color,
        bounds: Vec4,
    ) -> Option<()> {
        let (scope, color, chains) =
            (self.scope, color.to_rgba8(), memory.flattener.middle().chains());
        let is_opaque = color[3] == 255
            && scope.state.blend == Blend::Normal
            && scope.state.material.is_none()
            && !scope.is_faded;
        let reach = pen.radius + FRINGE * pen.stretch().map_or(1.0, |_| pen.extent.length());
        let stroker = Stroker { pen, reach, color, meta: scope.meta(Kind::Segment), is_opaque };
        (is_opaque || chains.len() == 1).then_some(())?;
        (reach * pen.extent.element_sum() <= Cut::MAX).then_some(())?;

        let (cuts, corners, mut is_round) = (&mut memory.cuts, &mut memory.corners, false);
        cuts.clear();
        corners.clear();
        for chain in chains.clone() {
            stroker.miters(&chain, cuts, corners)?;
            is_round |= pen.has_round_caps() && !chain.is_closed;
        }
        is_round |= corners.iter().any(|(_, [(end, _), _])| *end == End::Round);
        // A segment's round end is a circle, so it cannot serve a stretched pen.
        (!is_round || pen.stretch().is_none()).then_some(())?;

        let features = RecordFeatures::SOLID | RecordFeatures::BOX | RecordFeatures::SEGMENT;
        let count = cuts.len() - chains.len() + corners.len();
        if !self.open(
            Command::Rect,
            features.union_if(RecordFeatures::ROUND, is_round),
            None,
            count,
        ) {
            return Some(());
        }
        let out = &mut self.stream.arenas.narrows;
        let (start, mut first_cut, mut corners) = (out.len(), 0, &corners[..]);
        for chain in chains {
            let (first, end_cut) = (out.len(), first_cut + chain.sides() + 1);
            stroker.sides(&chain, &cuts[first_cut..end_cut], out);
            while let [(point, ends), rest @ ..] = corners
                && *point < end_cut
            {
                stroker.join(&chain, (point - first_cut, *ends), out, first);
                corners = rest;
            }
            first_cut = end_cut;
        }
        if !edges::holds(self.view.clip, bounds) {
            // The first record stays, as a run needs a record.
            let is_hidden = |it: &mut Narrow| {
                !scope.sees(edges::grow(edges::ordered(it.rect.into()), pen.reach))
            };
            out.extract_if(start + 1.., is_hidden).for_each(drop);
        }
        Some(())
    }
}

/// A stroke on its way into segments.
struct Stroker<'a> {
    pen: &'a Pen<'a>,
    /// How far from the line its fringe ends, in the pen's own space.
    reach: f32,
    color: [u8; 4],
    meta: Meta,
    /// Covering a pixel twice looks the same as covering it once.
    is_opaque: bool,
}

/// A side's direction and length, in the pen's own space.
#[derive(Clone, Copy)]
struct Leg(Vec2, f32);

impl Stroker<'_> {
    /// Adds the segments of a chain, with these `cuts` and its caps.
    #[inline(always)]
    fn sides(&self, chain: &Chain, cuts: &[Cut], out: &mut Vec<Narrow>) {
        let (first, color, meta) =
            (out.len(), self.color, Segment::with_half_width(self.meta, self.pen.radius));
        out.extend(chain.points().windows(2).zip(cuts.windows(2)).map(|(ends, cuts)| {
            Narrow::from(Segment {
                ends: [ends[0], ends[1]],
                cuts: [cuts[0], cuts[1]],
                color,
                meta,
            })
        }));
        if self.pen.stretch().is_some() {
            for (side, four) in (0..).step_by(4).zip(out[first..].chunks_mut(4)) {
                let widths =
                    self.half_widths(chain.four_sides(side + 1, self.pen), self.pen.radius);
                for (segment, width) in four.iter_mut().zip(widths.to_array()) {
                    segment.meta = Segment::with_half_width(self.meta, width);
                }
            }
        }
        if !chain.is_closed {
            for (point, side) in [(0, 0), (1, chain.sides() - 1)] {
                let (end, cut) = match self.pen.has_round_caps() {
                    true => (End::Round, Cut::new(Vec2::ZERO)),
                    false => (End::Butt, self.across(self.legs_at(chain, side)[1].0)),
                };
                out[first + side].get_mut::<Segment>().set_end(point, end, cut);
            }
        }
    }

    /// The screen half widths of four sides, whose x, y and `radius` are in the pen's own space.
    #[inline]
    fn half_widths(&self, [x, y]: [Vec4; 2], radius: f32) -> Vec4 {
        let [across, down] = self.pen.four_to_screen([x, y]);
        ((x * x + y * y) / (across * across + down * down)).sqrt() * radius
    }

    /// Adds the miter at each point to `cuts`, four at a time, and lists the `corners` at which one will not do.
    /// None if the stroke could be seen to meet itself.
    #[inline(always)]
    fn miters(&self, chain: &Chain, cuts: &mut Vec<Cut>, corners: &mut Vec<Corner>) -> Option<()> {
        let (pen, points) = (self.pen, chain.points());
        // Flatness is 1 plus the cosine of a turn. With less than this, a miter does not fit in a record.
        let held = 2.0 * (self.reach * pen.extent.max_element() / Cut::MAX).powi(2);
        let flatness = |is_smooth| Vec4::splat(at_least(1.0 + pen.sharpest_miter(is_smooth), held));
        let [at_corner, in_curve] = [flatness(false), flatness(true)];
        let mut course = Course::new(pen.to_own(points[points.len() - 1] - points[0]));
        let way = pen.to_own(chain.padded[1] - chain.padded[0]);
        let mut last = [way.x, way.y, way.length()].map(Vec4::splat);
        // The first point of an open chain has a cap.
        let mut joints = !u32::from(!chain.is_closed);
        let start = cuts.len();
        for first in (0..chain.sides()).step_by(4) {
            let [x, y] = chain.four_sides(first + 1, pen);
            let length = (x * x + y * y).sqrt();
            let shifted = |last: Vec4, next: Vec4| Vec4::new(last.w, next.x, next.y, next.z);
            let (last_x, last_y, last_length) =
                (shifted(last[0], x), shifted(last[1], y), shifted(last[2], length));
            last = [x, y, length];

            let Turns { lengths, flatness, sine, miter } =
                Turns::new([last_x, last_y, last_length], [x, y, length]);
            let factor = self.reach / flatness;
            let [across, down] = pen.four_to_screen([miter[0] * factor, miter[1] * factor]);
            cuts.extend_from_slice(&Cut::four(across, down));

            let least = match chain.has_curves {
                true => Vec4::select(chain.four_are_smooth(first), in_curve, at_corner),
                false => at_corner,
            };
            // A miter may take up to half of each side.
            let fits = flatness.cmpge(least * lengths)
                & (sine.abs() * factor * 2.0).cmple(length.min(last_length));
            let is_side = chain.four_are_sides(first);
            let mut others = (is_side & !fits).bitmask() & std::mem::replace(&mut joints, !0);
            while others != 0 {
                let point = first + others.trailing_zeros() as usize;
                corners.push((start + point, self.ends_at(chain, point)?));
                others &= others - 1;
            }
            if !self.is_opaque {
                match chain.is_closed {
                    true => course.add_turns(is_side, sine / lengths, [last_y, y]),
                    false => course.add_sides(is_side, [x, y], length),
                }
            }
        }
        cuts.truncate(start + chain.sides());
        cuts.push(cuts[start]);
        (self.is_opaque || course.stays_apart(chain.is_closed)).then_some(())
    }

    #[inline(always)]
    fn leg(&self, from: Vec2, to: Vec2) -> Leg {
        let way = self.pen.to_own(to - from);
        Leg(way * way.length_recip(), way.length())
    }

    /// The cut straight across a side with this `heading`.
    #[inline]
    fn across(&self, heading: Vec2) -> Cut {
        Cut::new(self.pen.to_screen(heading.perp() * self.reach))
    }

    /// How the side before a `point` ends, and how the side after it begins.
    #[inline(never)]
    fn ends_at(&self, chain: &Chain, point: usize) -> Option<[(End, Cut); 2]> {
        let (pen, [before, after]) = (self.pen, self.legs_at(chain, point));
        let (cosine, sine) = (before.0.dot(after.0), before.0.perp_dot(after.0).abs());
        let miter = pen.to_screen((before.0 + after.0).perp() * (self.reach / (1.0 + cosine)));
        let is_held = miter.abs().cmple(Vec2::splat(Cut::MAX)).all();
        // A cap takes nothing from its side, so the miter may have all of that.
        let (is_open, is_smooth) = (!chain.is_closed, chain.is_smooth(point));
        let room = |leg: Leg, has_cap: bool| if has_cap { leg.1 } else { 0.5 * leg.1 };
        let room = room(before, is_open && point == 1)
            .min(room(after, is_open && point + 1 == chain.sides()));
        let fits = is_held && sine * self.reach <= room * (1.0 + cosine);
        let (is_miter, is_round) = (cosine >= pen.sharpest_miter(is_smooth), pen.rounds(is_smooth));
        if fits && (is_miter || is_round) {
            let end = if is_miter {
                (End::Joined, Cut::new(miter))
            } else {
                (End::Round, Cut::new(miter))
            };
            return Some([end; 2]);
        }

        // Each side must hide the inner corner of the other, or lead on into a curve that does.
        let depth = pen.radius * if cosine > 0.0 { sine } else { 1.0 };
        let hides = |leg: Leg, far: usize| leg.1 >= depth || chain.is_smooth(far);
        let previous = point.checked_sub(1).unwrap_or(chain.sides() - 1);
        (self.is_opaque && hides(before, previous) && hides(after, point + 1)).then_some(())?;
        let (last, next) = ((End::Butt, self.across(before.0)), (End::Butt, self.across(after.0)));
        match (is_miter, is_round) {
            (true, _) => is_held.then(|| [(End::Overlap, Cut::new(miter)); 2]),
            // A round end doubles the fringe of the next side, which is short only within a curve.
            (false, true) => is_smooth.then(|| [(End::Round, Cut::new(Vec2::ZERO)), next]),
            (false, false) => Some([last, next]),
        }
    }

    #[inline(always)]
    fn legs_at(&self, chain: &Chain, point: usize) -> [Leg; 2] {
        let &[before, at, after, ..] = chain.window(point);
        [self.leg(before, at), self.leg(at, after)]
    }

    /// Makes a join in a chain whose segments begin at `first`.
    #[inline]
    fn join(&self, chain: &Chain, corner: Corner, out: &mut Vec<Narrow>, first: usize) {
        let (point, [(end, cut), (start, next_cut)]) = corner;
        out[first + point.checked_sub(1).unwrap_or(chain.sides() - 1)]
            .get_mut::<Segment>()
            .set_end(1, end, cut);
        out[first + point].get_mut::<Segment>().set_end(0, start, next_cut);
        if end != End::Butt {
            return;
        }

        // The corners of the two straight ends are those of a rectangle, which fills the bevel.
        let ([before, after], at) = (self.legs_at(chain, point), chain.points()[point]);
        let (along, radius) = ((before.0 + after.0) * 0.5, self.pen.radius);
        if let Some(heading) = along.try_normalize() {
            let (half_length, half_width) =
                (radius * before.0.perp_dot(heading).abs(), radius * along.length());
            let way = self.pen.to_screen(heading * half_length);
            let cut =
                Cut::new(self.pen.to_screen(heading.perp() * (half_width + self.reach - radius)));
            let half_width = self.half_widths(heading.to_array().map(Vec4::splat), half_width).x;
            let (ends, meta) =
                ([at - way, at + way], Segment::with_half_width(self.meta, half_width));
            let bevel = Segment { ends, cuts: [cut; 2], color: self.color, meta };
            out.extend((ends[0] != ends[1]).then_some(Narrow::from(bevel)));
        }
    }
}

/// What is known of the headings of a chain's sides.
struct Course {
    /// From the first point to the last.
    chord: Vec2,
    /// The least and the greatest turn. In an open chain that is each side's from the chord, as 1 less its
    /// cosine, with its sign. In a closed one it is the sine of each side's from the last.
    turns: [Vec4; 2],
    /// How often a closed chain has changed between going up and going down.
    reversals: u32,
}

impl Course {
    #[inline]
    fn new(chord: Vec2) -> Self {
        Self { chord: chord.normalize_or(Vec2::X), turns: [Vec4::ZERO; 2], reversals: 0 }
    }

    #[inline(always)]
    fn add(&mut self, is_side: BVec4A, turns: Vec4) {
        let turns = Vec4::select(is_side, turns, Vec4::ZERO);
        self.turns = [self.turns[0].min(turns), self.turns[1].max(turns)];
    }

    /// Adds four sides of an open chain.
    #[inline(always)]
    fn add_sides(&mut self, is_side: BVec4A, [x, y]: [Vec4; 2], lengths: Vec4) {
        let Vec2 { x: cos, y: sin } = self.chord;
        self.add(is_side, (1.0 - (x * cos + y * sin) / lengths).copysign(y * cos - x * sin));
    }

    /// Adds four turns of a closed chain, with the y extent of the sides before and after each.
    #[inline(always)]
    fn add_turns(&mut self, is_side: BVec4A, sines: Vec4, [before, after]: [Vec4; 2]) {
        self.add(is_side, sines);
        let reverses = before.cmplt(Vec4::ZERO) ^ after.cmplt(Vec4::ZERO);
        self.reversals += (is_side & reverses).bitmask().count_ones();
    }

    /// Whether a chain whose miters all fit never meets itself: its headings span less than half a turn,
    /// or it goes once round a convex polygon.
    #[inline]
    fn stays_apart(&self, is_closed: bool) -> bool {
        let [least, most] = [self.turns[0].min_element(), self.turns[1].max_element()];
        match is_closed {
            true => self.reversals == 2 && (least > -1e-4 || most < 1e-4),
            false => most - least < 2.0,
        }
    }
}
