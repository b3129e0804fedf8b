//! Finds the few boxes that a shape's edges touch, so that only those need a place on the coverage pages.
//!
//! The shape's box is cut into upright strips. In each, edges that lie close above each other share a
//! cell. Between two cells the winding is the same everywhere, so the gap is wholly in or out.

use glam::{Vec2, Vec4, Vec4Swizzles};

use super::{Chain, Fault, Line, Pen, within_limit};
use crate::math::edges;

/// About how wide a strip is. Narrower ones shade fewer empty pixels, and take more instances.
const STRIP: f32 = 32.0;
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
    span: u32,
    pub chain: u32,
    /// The first side in its chain.
    pub first: u32,
    pub count: u16,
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
    pub groups: Vec<Group>,
    pub cells: Vec<Cell>,
}

/// The reach of all the pixels that one touches by more than a thousandth.
#[inline(always)]
fn whole_pixels(reach: Vec4) -> Vec4 {
    /// Adding this rounds to a whole number.
    const ROUNDER: f32 = 12_582_912.0;
    reach + 0.499 + ROUNDER - ROUNDER
}

impl Strips {
    /// Begins a shape whose ink lies within `bounds`.
    #[inline]
    pub fn begin(&mut self, bounds: Vec4, clip: Vec4) {
        self.view = whole_pixels((bounds * OUTWARD).min(clip * OUTWARD));
        let width = (self.view.x + self.view.z).max(1.0);
        let count = ((width / STRIP + 0.5) as i32).max(1);
        self.width = whole_pixels(Vec4::splat(width / count as f32)).x;
        self.per_pixel = self.width.recip();
        self.latest.clear();
        self.latest.resize(count as usize, NONE);
        self.spans.clear();
        self.groups.clear();
        self.cells.clear();
    }

    /// Adds the sides of an area, or with a `pen` those of a stroke.
    #[inline(always)]
    pub fn add(&mut self, line: &Line, pen: Option<&Pen>) -> Result<(), Fault> {
        for index in 0..line.chain_count() {
            let chain = line.chain(index);
            let sharpest = pen.map_or(1.0, |pen| pen.sharpest_miter(false));
            for first in (0..chain.sides()).step_by(4) {
                let &[a, b, c, d, e] =
                    chain.padded[first + 1..].first_chunk().expect("it is padded");
                let pairs = [edges::between(a, b), edges::between(c, d), edges::between(d, e)];
                let least = pairs[0].min(pairs[1]).min(pairs[2]);
                let most = pairs[0].max(pairs[1]).max(pairs[2]);
                let reach =
                    edges::between((-least.min(least.zwzw())).xy(), most.max(most.zwzw()).xy());
                let margin = pen.map_or(Vec4::ZERO, |pen| margin(&chain, first, pen, sharpest));

                let (size, count) = (reach.xy() + reach.zw(), (chain.sides() - first).min(4));
                let (span, chain, is_stroke) = (NONE, index as u32, pen.is_some());
                let group = Group {
                    reach: reach + margin,
                    span,
                    chain,
                    first: first as u32,
                    count: count as u16,
                    is_stroke,
                };
                if size.x * size.y <= LARGEST_GROUP && size.x <= 2.0 * STRIP {
                    self.spread(group, [a.x, e.x], |_| Vec4::INFINITY);
                } else {
                    self.add_sides(group, &[a, b, c, d, e][..=count], margin);
                    within_limit(self.groups.len())?;
                }
            }
        }
        within_limit(self.groups.len())
    }

    /// Adds each side of a `group` alone, with only the rows that it has in each strip.
    fn add_sides(&mut self, group: Group, points: &[Vec2], margin: Vec4) {
        for (first, side) in (group.first..).zip(points.windows(2)) {
            let (a, b) = (side[0], side[1]);
            let reach = edges::ordered(edges::between(a, b)) * OUTWARD + margin;
            let slope = (b.y - a.y) / (b.x - a.x);
            self.spread(Group { reach, first, count: 1, ..group }, [a.x, b.x], |strip| {
                let ys = (Vec2::new(-strip.x - margin.x, strip.z + margin.x) - a.x) * slope + a.y;
                let rows = Vec2::new(-ys.min_element(), ys.max_element()) + margin.y;
                match slope.abs() < 1e6 {
                    true => Vec4::new(f32::INFINITY, rows.x, f32::INFINITY, rows.y),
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
        // One more than the strip of each x, so that all that lie to the left are in strip 0.
        let places =
            (Vec4::new(-group.reach.x, group.reach.z, xs[0], xs[1]) + view.x) * self.per_pixel;
        let places = (places + 1.0).max(Vec4::ZERO).min(Vec4::splat(count as f32 + 1.0));
        let [first, last, from, to] = places.to_array().map(|it| it as i32);
        for index in first.max(1)..last.min(count) + 1 {
            let right = index as f32 * self.width - view.x;
            let strip = Vec4::new(self.width - right, view.y, right, view.w).min(view);
            let reach = group.reach.min(part(strip));
            // What lies above the view still adds to the winding in it.
            if reach.y + view.w <= 0.0 || group.is_stroke && reach.w + view.y <= 0.0 {
                continue;
            }
            // Rounding can turn the rows of a steep side inside out.
            let reach = whole_pixels(reach.max(-reach.zwxy()).min(strip).max(-strip.zwxy()));
            let winding =
                if group.is_stroke { 0 } else { i32::from(to >= index) - i32::from(from >= index) };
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
            self.groups.push(Group { reach, span: *latest, ..group });
        }
    }

    /// Finds the [`cells`](Self::cells).
    #[inline]
    pub fn finish(&mut self) -> Result<(), Fault> {
        let Self { view, width, latest, spans, sorted, cells, .. } = self;
        for (index, latest) in latest.iter().enumerate() {
            let left = index as f32 * *width - view.x;
            let right = (left + *width).min(view.z);
            sorted.clear();
            let mut next = *latest;
            while let Some(span) = spans.get(next as usize) {
                sorted.push((-span.reach.y, std::mem::replace(&mut next, span.previous)));
            }
            sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));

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
        let is_light =
            self.groups.len() as f32 * 8.0 * STRIP * (self.view.y + self.view.w) < MAX_SHADING;
        let shading =
            |it: &Group| edges::size(self.place(it).0).element_product() * f32::from(it.count);
        match is_light || self.groups.iter().map(shading).sum::<f32>() <= MAX_SHADING {
            true => Ok(()),
            false => Err(Fault::TooComplex),
        }
    }

    /// The pixels that `group` must be shaded in, and its cell. An area's sides count for all below them.
    #[inline(always)]
    pub fn place(&self, group: &Group) -> (Vec4, &Cell) {
        let cell = &self.cells[self.spans[group.span as usize].cell as usize];
        let rect = group.reach * OUTWARD;
        (if group.is_stroke { rect } else { rect.with_w(cell.rect.w) }, cell)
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

/// How far the ink of four sides reaches past them. That includes the miter at the start of each, if
/// its turn has a cosine of at least `sharpest`.
#[inline(always)]
fn margin(chain: &Chain, first: usize, pen: &Pen, sharpest: f32) -> Vec4 {
    let [[x, y], [last_x, last_y]] = chain.four_sides(first, pen);
    let lengths = (x * x + y * y) * (last_x * last_x + last_y * last_y);
    let cosines = (x * last_x + y * last_y) / Vec4::from(lengths.to_array().map(f32::sqrt));
    // The GPU may find a cosine a little greater.
    let mitered = Vec4::select(cosines.cmpgt(Vec4::splat(sharpest - 1e-5)), cosines, Vec4::ONE);
    let miter = (2.0 / (1.0 + mitered.min_element().max(sharpest))).sqrt();
    (edges::between(pen.extent, pen.extent) * pen.radius + 0.5) * miter
}
