//! Finds the few boxes that a shape's edges touch, so that only those need a place on the coverage pages.
//!
//! The shape's box is cut into upright strips. In each, edges that lie close above each other share a
//! cell. Between two cells the winding is the same everywhere, so the gap is wholly in or out.

use glam::{Vec2, Vec4, Vec4Swizzles};

use super::{Chain, Fault, Line, Pen, within_limit};
use crate::math::{at_least, at_most, edges, integers, rounded};

/// How wide a strip is for a shape that travels as far down as across. Narrower ones shade fewer empty
/// pixels, and take more instances. A flatter shape leaves fewer empty, so its strips are wider.
const STRIP: f32 = 32.0;
const WIDEST_STRIP: f32 = 256.0;
/// A gap of fewer rows than this costs less to shade than the two instances that would part it.
const LEAST_GAP: f32 = 12.0;
/// Four sides share an instance if the box around them has no more pixels than this. Past that, it is
/// mostly empty.
const LARGEST_GROUP: f32 = 1024.0;
/// The most that one call may ask of the GPU: its pixels, each counted once for every side near it.
const MAX_SHADING: f32 = 4e9;

/// Multiplying a box by this negates its left and top. The union of such *reaches* is then their
/// maximum, and their intersection their minimum.
const OUTWARD: Vec4 = Vec4::new(-1.0, -1.0, 1.0, 1.0);
const NONE: u32 = u32::MAX;

/// Up to four sides in a row, as far as they lie in one strip.
#[derive(Clone, Copy)]
pub(crate) struct Group {
    reach: Vec4,
    /// How far a stroke's ink lies beyond that.
    margin: Vec2,
    span: u32,
    pub chain: u32,
    /// The first side in its chain.
    pub first: u32,
    pub count: u16,
    pub is_area: bool,
    pub is_stroke: bool,
}

/// Groups that follow each other in one strip, and lie close together.
#[derive(Clone, Copy)]
struct Span {
    reach: Vec4,
    /// What they add to the winding below them.
    winding: i32,
    /// The span that was begun before it in its strip.
    previous: u32,
    cell: u32,
}

/// A box of whole pixels.
#[derive(Clone, Copy)]
pub(crate) struct Cell {
    pub rect: Vec4,
    /// At its top.
    pub winding: i32,
    /// If not, it is a gap in which the winding is not 0.
    pub has_edges: bool,
    /// For the caller to fill in.
    pub texel: [u16; 2],
}

#[derive(Default)]
pub(crate) struct Strips {
    /// The reach of all the strips.
    view: Vec4,
    width: f32,
    per_pixel: f32,
    /// The last span of each strip.
    latest: Vec<u32>,
    spans: Vec<Span>,
    /// Those of one strip, each with its top.
    sorted: Vec<(f32, u32)>,
    /// Of each group of a chain, in half widths.
    margins: Vec<f32>,
    pub groups: Vec<Group>,
    pub cells: Vec<Cell>,
}

/// The reach of all the pixels that one touches by more than a thousandth.
#[inline(always)]
fn whole_pixels(reach: Vec4) -> Vec4 {
    rounded(reach + 0.499)
}

/// The whole pixels of `reach` that lie in `bounds`. If there are none, it is flat against their edge.
#[inline(always)]
fn within(reach: Vec4, bounds: Vec4) -> Vec4 {
    whole_pixels(reach.min(bounds).max(-bounds.zwxy()))
}

impl Strips {
    /// Begins a shape along `line` whose ink lies within `bounds`.
    #[inline(always)]
    pub fn begin(&mut self, line: &Line, bounds: Vec4, clip: Vec4) {
        self.view = whole_pixels((bounds * OUTWARD).min(clip * OUTWARD));
        let width = at_least(self.view.x + self.view.z, 1.0);
        let mut count = 1;
        self.width = width;
        if width > 1.5 * STRIP {
            let best =
                at_most(STRIP * at_least(line.travel.x / line.travel.y, 1.0).sqrt(), WIDEST_STRIP);
            count = ((width / best + 0.5) as i32).max(1);
            self.width = whole_pixels(Vec4::splat(width / count as f32)).x;
        }
        self.per_pixel = self.width.recip();
        self.latest.clear();
        self.latest.resize(count as usize, NONE);
        self.spans.clear();
        self.groups.clear();
        self.cells.clear();
    }

    /// Adds the sides of an `area`, or those of a stroke with a `pen`, or both.
    #[inline(always)]
    pub fn add(&mut self, line: &Line, is_area: bool, pen: Option<&Pen>) -> Result<(), Fault> {
        for index in 0..line.chain_count() {
            let chain = line.chain(index);
            self.margins.clear();
            if let Some(pen) = pen {
                self.margins.extend(
                    (0..chain.sides().div_ceil(4)).map(|it| longest_miter(&chain, 4 * it, pen)),
                );
            }
            let extent = pen.map_or(Vec4::ZERO, |pen| {
                edges::between(pen.extent, pen.extent) * pen.radius + 0.5
            });
            for first in (0..chain.sides()).step_by(4) {
                let (window, count) = (chain.window(first), (chain.sides() - first).min(4));
                let point = |index: usize| window[1 + index.min(count)];
                let (a, e) = (window[1], point(4));
                let pairs = [
                    edges::between(a, window[2]),
                    edges::between(point(2), point(3)),
                    edges::between(e, e),
                ];
                let least = pairs[0].min(pairs[1]).min(pairs[2]);
                let most = pairs[0].max(pairs[1]).max(pairs[2]);
                let reach =
                    edges::between((-least.min(least.zwzw())).xy(), most.max(most.zwzw()).xy());
                let margin =
                    self.margins.get(first / 4).map_or(Vec4::ZERO, |miter| extent * *miter);

                let (size, is_stroke) = (reach + reach.zwxy(), pen.is_some());
                let (chain, first, count) = (index as u32, first as u32, count as u16);
                let group = Group {
                    reach,
                    margin: margin.xy(),
                    span: NONE,
                    chain,
                    first,
                    count,
                    is_area,
                    is_stroke,
                };
                if (size.x * size.y <= LARGEST_GROUP) & (size.x <= 2.0 * self.width) {
                    self.spread(group, [a.x, e.x], |_| Vec4::INFINITY);
                } else {
                    self.add_sides(group, &window[1..=1 + usize::from(count)]);
                    within_limit(self.groups.len())?;
                }
            }
        }
        within_limit(self.groups.len())
    }

    /// Adds each side of a `group` alone, with only the rows that it has in each strip.
    #[inline(never)]
    fn add_sides(&mut self, group: Group, points: &[Vec2]) {
        for (first, side) in (group.first..).zip(points.windows(2)) {
            let (a, b, margin) = (side[0], side[1], group.margin);
            let reach = edges::ordered(edges::between(a, b)) * OUTWARD;
            let slope = (b.y - a.y) / (b.x - a.x);
            self.spread(Group { reach, first, count: 1, ..group }, [a.x, b.x], |strip| {
                let ys = (strip.xxzz() + margin.x) * OUTWARD * slope + (a.y - a.x * slope);
                let rows = (ys * OUTWARD).max(ys.zwxy() * OUTWARD);
                match slope.abs() < 1e3 {
                    true => Vec4::new(f32::INFINITY, rows.y, f32::INFINITY, rows.w),
                    false => Vec4::INFINITY,
                }
            });
        }
    }

    /// Adds `group` to each strip that it touches. It runs between two `xs`, and has no more than the
    /// `part` of each strip.
    #[inline(always)]
    fn spread(&mut self, group: Group, xs: [f32; 2], part: impl Fn(Vec4) -> Vec4) {
        let (view, count) = (self.view, self.latest.len() as i32);
        let margin = edges::between(group.margin, group.margin);
        // One more than the strip of each x, so that all that lie to the left are in strip 0.
        let outer = group.reach + margin;
        let places = (Vec4::new(-outer.x, outer.z, xs[0], xs[1]) + view.x) * self.per_pixel + 0.5;
        let [first, last, from, to] =
            integers(places.max(Vec4::ZERO).min(Vec4::splat(1e6))).to_array();
        for index in first.max(1)..last.min(count) + 1 {
            let right = index as f32 * self.width - view.x;
            let strip = Vec4::new(self.width - right, view.y, right, view.w).min(view);
            let inner = group.reach.min(part(strip));
            let outer = inner + margin;
            // What lies above the view still adds to the winding in it.
            if (outer.y + view.w <= 0.0) | !group.is_area & (outer.w + view.y <= 0.0) {
                continue;
            }
            // Rounding can turn the rows of a steep side inside out.
            let reach = within(outer.max(-outer.zwxy()), strip);
            let winding =
                if group.is_area { i32::from(to >= index) - i32::from(from >= index) } else { 0 };
            let latest = &mut self.latest[index as usize - 1];
            match self.spans.get_mut(*latest as usize).filter(|span| are_close(span.reach, reach)) {
                Some(span) => {
                    (span.reach, span.winding) = (span.reach.max(reach), span.winding + winding)
                }
                None => {
                    let previous = std::mem::replace(latest, self.spans.len() as u32);
                    self.spans.push(Span { reach, winding, previous, cell: NONE });
                }
            }
            self.groups.push(Group { reach: inner, span: *latest, ..group });
        }
    }

    /// Finds the [`cells`](Self::cells).
    #[inline]
    pub fn finish(&mut self) -> Result<(), Fault> {
        let Self { view, width, latest, spans, sorted, cells, .. } = self;
        for (index, latest) in latest.iter().enumerate() {
            let left = index as i32 as f32 * *width - view.x;
            let right = at_most(left + *width, view.z);
            sorted.clear();
            let mut next = *latest;
            while let Some(span) = spans.get(next as usize) {
                sorted.push((-span.reach.y, std::mem::replace(&mut next, span.previous)));
            }
            match &mut sorted[..] {
                [] | [_] => {}
                [a, b] => [*a, *b] = if a.0 < b.0 { [*a, *b] } else { [*b, *a] },
                more => more.sort_unstable_by_key(|it| it.0 as i32),
            }

            let (mut rest, mut winding) = (&sorted[..], 0);
            while let [(_, first), ..] = *rest {
                let (mut reach, above) = (spans[first as usize].reach, winding);
                while let [(_, next), later @ ..] = rest
                    && are_close(reach, spans[*next as usize].reach)
                {
                    let span = &mut spans[*next as usize];
                    (reach, winding, rest) = (reach.max(span.reach), winding + span.winding, later);
                    span.cell = cells.len() as u32;
                }
                // Beside its edges, a cell has the winding that it has above them.
                let rect = reach * OUTWARD;
                let rect = if above == 0 { rect } else { Vec4::new(left, rect.y, right, rect.w) };
                cells.push(Cell { rect, winding: above, has_edges: true, texel: [0; 2] });
                if winding != 0 {
                    let rect =
                        Vec4::new(left, rect.w, right, rest.first().map_or(view.w, |it| it.0));
                    cells.push(Cell { rect, winding, has_edges: false, texel: [0; 2] });
                }
            }
        }
        // No shape comes near the limit with so few groups, since each keeps to a strip.
        let is_light = self.groups.len() as f32 * 4.0 * WIDEST_STRIP * (self.view.y + self.view.w)
            < MAX_SHADING;
        let shading = |it: &Group| {
            edges::size(self.place(it, !it.is_area).0).element_product() * f32::from(it.count)
        };
        match is_light || self.groups.iter().map(shading).sum::<f32>() <= MAX_SHADING {
            true => Ok(()),
            false => Err(Fault::TooComplex),
        }
    }

    /// The pixels that the area or the stroke of `group` must be shaded in, and its cell. An area's sides
    /// count for all below them.
    #[inline(always)]
    pub fn place(&self, group: &Group, is_stroke: bool) -> (Vec4, &Cell) {
        let cell = &self.cells[self.spans[group.span as usize].cell as usize];
        let reach = match is_stroke {
            true => group.reach + edges::between(group.margin, group.margin),
            false => group.reach.with_w(f32::INFINITY),
        };
        (within(reach, cell.rect * OUTWARD) * OUTWARD, cell)
    }

    pub fn capacity_bytes(&self) -> usize {
        self.groups.capacity() * size_of::<Group>() + self.spans.capacity() * size_of::<Span>()
    }
}

/// Whether too few rows lie between two reaches for a gap.
#[inline(always)]
fn are_close(a: Vec4, b: Vec4) -> bool {
    let shared = a.min(b);
    shared.y + shared.w > -LEAST_GAP
}

/// That at the start of any of four sides, in half widths.
#[inline(always)]
fn longest_miter(chain: &Chain, first: usize, pen: &Pen) -> f32 {
    let ([last_x, last_y], [x, y]) =
        (chain.four_sides(first, pen), chain.four_sides(first + 1, pen));
    let lengths = ((x * x + y * y) * (last_x * last_x + last_y * last_y)).sqrt();
    let squares = lengths * 2.0 / (lengths + x * last_x + y * last_y);
    // The GPU may find a turn a little slighter.
    let is_mitered = (squares * (1.0 + pen.sharpest_miter(false))).cmplt(Vec4::splat(2.01));
    Vec4::select(is_mitered, squares, Vec4::ONE).max(Vec4::ONE).max_element().sqrt()
}
