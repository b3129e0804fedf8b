//! Cuts an area into upright boxes of whole pixels, each with the few sides that cross it.

use std::ops::Range;

use glam::{Vec2, Vec4, Vec4Swizzles};

use super::area::{Area, AreaLayer, Ring};
use super::{Fault, MAX_SHADING, within_limit};
use crate::math::edges;

/// The longest side of a cell whose points fit in twelve bits, and of one whose points fit in sixteen.
const LONGEST: [f32; 2] = [63.0, 1023.0];
/// A part of a cell that no side crosses becomes a cell of its own from this many pixels on. Fewer
/// spare the GPU more shading, and take longer to cut.
const LEAST_PLAIN: f32 = 512.0;
/// No cell is halved to less than this many pixels, which a GPU shades together anyway.
const SHORTEST: f32 = 4.0;

/// A box, and what of the area lies in it.
pub(crate) enum AreaCell {
    /// Covered wholly, by the border or else by the body.
    Covered { rect: Vec4, is_border: bool },
    Crossed {
        rect: Vec4,
        /// The outline of the whole and of the body, among [`AreaCells::points`]. Each is one
        /// polygon, which goes to any further rings and back.
        outlines: [Range<usize>; 2],
        /// The points count this many sixty-fourths to a pixel, if they are few enough for a
        /// record. Otherwise they count 64.
        fineness: Option<u8>,
    },
}

#[derive(Default)]
pub(crate) struct AreaCells {
    pub cells: Vec<AreaCell>,
    /// From the corner of their cell.
    pub points: Vec<[u16; 2]>,
    /// The area, and above it the parts that are being cut.
    pub(super) area: Area,
    clip: Vec4,
    has_border: bool,
    fits_records: bool,
    shading: f32,
}

/// What the rings in a box are like.
struct Survey {
    /// The box around the sides that do not lie on its walls, if there are any.
    crossed: Option<Vec4>,
    /// How far those go along each axis, in all.
    travel: Vec2,
    /// The points of each layer's outline.
    counts: [usize; 2],
}

impl AreaCells {
    /// A record holds this many groups of four points.
    const GROUPS: usize = 4;

    /// Cuts the area, as far as it lies in `clip`. Without `fits_records`, no record has room for
    /// points.
    #[inline]
    pub(super) fn cut(
        &mut self,
        clip: Vec4,
        has_border: bool,
        fits_records: bool,
    ) -> Result<(), Fault> {
        self.cells.clear();
        self.points.clear();
        (self.clip, self.has_border, self.fits_records, self.shading) =
            (clip, has_border, fits_records, 0.0);
        self.divide(0)
    }

    /// Makes cells of the rings from `first` on.
    fn divide(&mut self, first: usize) -> Result<(), Fault> {
        let Area { points, rings } = &self.area;
        let Some(start) = rings.get(first).map(|ring| ring.points.start) else { return Ok(()) };
        let rect = whole_pixels(edges::holding(&points[start..]));
        let size = edges::size(rect);
        if !edges::meet(rect, self.clip) || size.min_element() == 0.0 {
            return Ok(());
        }
        let counts = outline_lengths(&rings[first..]);
        let is_few = counts[0].div_ceil(4) + counts[1].div_ceil(4) <= Self::GROUPS;
        let is_small = is_few && size.max_element() <= LONGEST[0];
        // A whole shape has sides all round, so nothing is gained by looking for a plain part.
        if is_small && first == 0 {
            return self.add_crossed(first, rect, true);
        }

        let survey = self.survey(first, rect, counts);
        let Some(crossed) = survey.crossed else { return self.add_covered(first, rect) };
        let Some((axis, at)) = plain_part(rect, crossed)
            .or_else(|| (!is_small).then(|| survey.halves(rect, is_few))?)
        else {
            return self.add_crossed(first, rect, is_small);
        };
        let (rings, points) = (first..rings.len(), points.len());
        for side in [-1.0, 1.0] {
            rings.clone().for_each(|ring| self.add_part(ring, axis, at, side));
            self.divide(rings.end)?;
            self.area.rings.truncate(rings.end);
            self.area.points.truncate(points);
        }
        Ok(())
    }

    fn survey(&self, first: usize, rect: Vec4, counts: [usize; 2]) -> Survey {
        let (mut low, mut high, mut travel) = (Vec4::INFINITY, Vec4::NEG_INFINITY, Vec4::ZERO);
        for ring in &self.area.rings[first..] {
            let points = &self.area.points[ring.points.clone()];
            let twice = |point: &Vec2| edges::between(*point, *point);
            let mut last = twice(&points[points.len() - 1]);
            for next in points.iter().map(twice) {
                if !(last.cmpeq(rect) & next.cmpeq(rect)).any() {
                    (low, high) = (low.min(last.min(next)), high.max(last.max(next)));
                    travel += (next - last).abs();
                }
                last = next;
            }
        }
        let crossed = (low.x <= high.x).then(|| whole_pixels(edges::between(low.xy(), high.xy())));
        Survey { crossed, travel: travel.xy(), counts }
    }

    /// Adds what of a ring lies on one `side`, 1 or -1, of a line across `axis`.
    fn add_part(&mut self, ring: usize, axis: usize, at: f32, side: f32) {
        let Ring { points: range, layer } = self.area.rings[ring].clone();
        let points = &mut self.area.points;
        let (start, mut last) = (points.len(), points[range.end - 1]);
        let are_in_line = |a: Vec2, b: Vec2, c: Vec2| (a.cmpeq(b) & b.cmpeq(c)).any();
        let push = |points: &mut Vec<Vec2>, point: Vec2| match &mut points[start..] {
            [.., a, b] if are_in_line(*a, *b, point) => *b = point,
            _ => points.push(point),
        };
        let mut was = (last[axis] - at) * side;
        for index in range {
            let next = points[index];
            let is = (next[axis] - at) * side;
            if was * is < 0.0 {
                let mut crossing = last + (next - last) * (was / (was - is));
                crossing[axis] = at;
                push(points, crossing);
            }
            if is >= 0.0 {
                push(points, next);
            }
            (last, was) = (next, is);
        }
        // The same where the ring closes.
        loop {
            match points[start..] {
                [first, .., a, b] if are_in_line(a, b, first) => _ = points.pop(),
                [first, second, .., b] if are_in_line(b, first, second) => {
                    _ = points.swap_remove(start)
                }
                _ => return self.area.finish(start, layer),
            }
        }
    }

    /// No side crosses `rect`, so each layer covers all of it or none.
    fn add_covered(&mut self, first: usize, rect: Vec4) -> Result<(), Fault> {
        let mut areas = [0.0; 2];
        for Ring { points, layer } in &self.area.rings[first..] {
            let sides = super::contours::sides(&self.area.points[points.clone()]);
            areas[*layer as usize] +=
                sides.map(|[a, b]| (a.x.midpoint(b.x) - rect.x) * (b.y - a.y)).sum::<f32>();
        }
        let [is_covered, is_body] =
            areas.map(|area| area.abs() > edges::size(rect).element_product() * 0.5);
        if is_covered {
            self.cells.push(AreaCell::Covered { rect, is_border: self.has_border && !is_body });
        }
        within_limit(self.cells.len())
    }

    #[inline]
    fn add_crossed(&mut self, first: usize, rect: Vec4, is_small: bool) -> Result<(), Fault> {
        let size = edges::size(rect);
        let finest =
            [8, 4, 2, 1].into_iter().find(|it| size.max_element() * f32::from(*it) <= LONGEST[0]);
        let fineness = finest.filter(|_| is_small && self.fits_records);
        let steps = 64.0 * f32::from(fineness.unwrap_or(1));
        // Adding 2^23 rounds, and leaves the integer in the low bits.
        let rounded = |point: &Vec2| {
            ((*point - rect.xy()) * steps + 8_388_608.0).to_array().map(|it| it.to_bits() as u16)
        };

        let mut rings = self.area.rings[first..].iter().peekable();
        let outlines = AreaLayer::BOTH.map(|layer| {
            let start = self.points.len();
            while let Some(ring) = rings.next_if(|ring| ring.layer == layer) {
                let (points, origin) =
                    (&self.area.points[ring.points.clone()], self.points.get(start).copied());
                self.points.extend(origin);
                self.points.extend(points.iter().map(rounded));
                self.points.extend(origin.map(|_| rounded(&points[0])));
            }
            start..self.points.len()
        });
        self.shading += size.element_product() * (outlines[1].end - outlines[0].start) as f32;
        self.cells.push(AreaCell::Crossed { rect, outlines, fineness });
        if self.shading > MAX_SHADING {
            return Err(Fault::TooComplex);
        }
        within_limit(self.cells.len().max(self.points.len() / 6))
    }
}

impl Survey {
    /// The axis and the place at which to halve `rect`, unless it is best left as it is.
    fn halves(&self, rect: Vec4, is_few: bool) -> Option<(usize, f32)> {
        let crossed = self.crossed?;
        let (size, reach) = (edges::size(rect), edges::size(crossed));
        if is_few || size.max_element() > LONGEST[1] {
            let axis = size.max_position();
            return Some((axis, (rect[axis] + size[axis] * 0.5).floor()));
        }
        // About how many sides a cut across each axis would divide.
        let divided = self.travel / reach.max(Vec2::ONE);
        let pays = |axis: &usize| {
            let is_worth = divided[*axis] * 2.0 <= self.counts.iter().sum::<usize>() as f32;
            reach[*axis] >= 2.0 * SHORTEST && (is_worth || reach.min_element() >= 4.0 * SHORTEST)
        };
        let best = ((divided + 2.0) / reach).min_position();
        let axis = [best, 1 - best].into_iter().find(pays)?;
        Some((axis, (crossed[axis] + reach[axis] * 0.5).floor()))
    }
}

/// The axis and the place of a cut that takes from `rect` a large part outside `crossed`.
fn plain_part(rect: Vec4, crossed: Vec4) -> Option<(usize, f32)> {
    let size = edges::size(rect);
    let areas = (crossed - rect).abs() * size.extend(size.x).extend(size.y).yxyx();
    let wall = areas.max_position();
    (areas[wall] >= LEAST_PLAIN).then(|| (wall % 2, crossed[wall]))
}

/// How many points the outline of each layer takes.
#[inline]
fn outline_lengths(rings: &[Ring]) -> [usize; 2] {
    rings.iter().fold([0; 2], |mut counts, Ring { points, layer }| {
        let count = &mut counts[*layer as usize];
        *count += points.len() + if *count > 0 { 2 } else { 0 };
        counts
    })
}

#[inline]
fn whole_pixels(bounds: Vec4) -> Vec4 {
    let outwards = Vec4::new(1.0, 1.0, -1.0, -1.0);
    (bounds * outwards).floor() * outwards
}
