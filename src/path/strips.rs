//! Finds the few boxes that a shape's edges touch, so that only those need a place on the coverage pages.
//!
//! The shape's box is cut into vertical strips. In each, edges that lie close above each other share a cell.
//! Between two cells the winding is the same everywhere, so the gap is wholly in or out.

use glam::{Mat4, Vec2, Vec4, Vec4Swizzles};

use super::{Chain, Fault, Line, Pen, Turns, within_limit};
use crate::math::{at_least, at_most, edges, integers, rounded};

/// The width of a strip for a shape that travels as far down as across. Narrower strips shade fewer empty
/// pixels, but take more instances. A flatter shape leaves fewer pixels empty, so its strips are wider.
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
    /// How far a stroke extends beyond `reach` on each side.
    margin: Vec4,
    span: u32,
    /// The index to pass to [`Line::window`].
    pub window: u32,
    pub count: u16,
    /// A bit for each of the group's five points that has a cap, at the position of its joint in a record.
    pub caps: u16,
}

/// Groups that follow each other in one strip, and lie close together.
#[derive(Clone, Copy)]
struct Span {
    reach: Vec4,
    /// What the groups add to the winding number below them.
    winding: i32,
    /// The index of the previous span in the same strip.
    previous: u32,
    cell: u32,
}

/// A box of whole pixels.
#[derive(Clone, Copy)]
pub(crate) struct Cell {
    pub rect: Vec4,
    /// The winding number at the cell's top.
    pub winding: i32,
    /// Whether edges cross the cell. If not, it is a gap in which the winding is not 0.
    pub has_edges: bool,
    /// The cell's position on a coverage page, for the caller to fill in.
    pub texel: [u16; 2],
}

#[derive(Default)]
pub(crate) struct Strips {
    /// The reach of all the strips.
    view: Vec4,
    width: f32,
    /// The last span of each strip.
    latest: Vec<u32>,
    spans: Vec<Span>,
    /// The spans of one strip, each with its top.
    sorted: Vec<(f32, u32)>,
    /// The margin of each group of the current chain.
    margins: Vec<Vec4>,
    pub groups: Vec<Group>,
    pub cells: Vec<Cell>,
}

/// The reach of all the pixels of `bounds` that `reach` overlaps by more than a thousandth. If there are
/// none, the result is empty and lies on the edge of `bounds`.
#[inline(always)]
fn pixels_within(reach: Vec4, bounds: Vec4) -> Vec4 {
    rounded(reach.min(bounds).max(-bounds.zwxy()) + 0.499)
}

/// Whether too few rows lie between two reaches for a gap.
#[inline(always)]
fn are_close(a: Vec4, b: Vec4) -> bool {
    let shared = a.min(b);
    shared.y + shared.w > -LEAST_GAP
}

impl Strips {
    /// Begins a shape along `line` whose ink lies within `bounds`.
    #[inline(always)]
    pub fn begin(&mut self, line: &Line, bounds: Vec4, clip: Vec4) {
        self.view = pixels_within(bounds * OUTWARD, clip * OUTWARD);
        let (whole, mut count) = (at_least(self.view.x + self.view.z, 1.0), 1);
        self.width = whole;
        if whole > 1.5 * STRIP {
            let best = STRIP * at_least(line.travel.x / line.travel.y, 1.0).sqrt();
            count = ((whole / at_most(best, WIDEST_STRIP) + 0.5) as i32).max(1);
            self.width = ((whole as i32 + count - 1) / count) as f32;
        }
        self.latest.clear();
        self.latest.resize(count as usize, NONE);
        self.spans.clear();
        self.groups.clear();
        self.cells.clear();
    }

    /// Adds the sides of an area, or those of a stroke with a `pen`, or both.
    #[inline(always)]
    pub fn add(&mut self, line: &Line, is_area: bool, pen: Option<&Pen>) -> Result<(), Fault> {
        for chain in line.chains() {
            let sides = chain.sides();
            self.margins.clear();
            if let Some(pen) = pen {
                self.margins.extend((0..sides.div_ceil(4)).map(|it| margin(&chain, 4 * it, pen)));
            }
            for index in 0..sides.div_ceil(4) {
                let (first, count) = (4 * index, (sides - 4 * index).min(4));
                let window = chain.window(first);
                let point = |index: usize| window[1 + index.min(count)];
                let (start, end) = (window[1], point(4));
                let (a, b, c) = (
                    edges::between(start, window[2]),
                    edges::between(point(2), point(3)),
                    edges::between(end, end),
                );
                let (least, most) = (-a.min(b).min(c), a.max(b).max(c));
                let reach = edges::between(least.xy(), most.xy())
                    .max(edges::between(least.zw(), most.zw()));
                let group = Group {
                    reach,
                    margin: self.margins.get(index).copied().unwrap_or_default(),
                    span: NONE,
                    window: (chain.first + first) as u32,
                    count: count as u16,
                    caps: u16::from(!chain.is_closed)
                        * (u16::from(first == 0)
                            | u16::from(first + count == sides) << (2 * count)),
                };
                let size = reach + reach.zwxy();
                if (size.x * size.y <= LARGEST_GROUP) & (size.x <= 2.0 * self.width) {
                    self.spread(group, is_area, [start.x, end.x], |_| reach);
                } else {
                    self.add_sides(group, is_area, &window[1..=1 + count]);
                    within_limit(self.groups.len())?;
                }
            }
        }
        within_limit(self.groups.len())
    }

    /// Adds each side of a `group` alone, with only the rows that it has in each strip.
    #[inline(never)]
    fn add_sides(&mut self, group: Group, is_area: bool, points: &[Vec2]) {
        let (margin, width) = (group.margin.x.max(group.margin.z), self.width);
        for (index, side) in (0_u16..).zip(points.windows(2)) {
            let (a, b) = (side[0], side[1]);
            let (reach, slope) =
                (edges::ordered(edges::between(a, b)) * OUTWARD, (b.y - a.y) / (b.x - a.x));
            let side = Group {
                reach,
                window: group.window + u32::from(index),
                count: 1,
                caps: group.caps >> (2 * index) & 0b0101,
                ..group
            };
            self.spread(side, is_area, [a.x, b.x], |left| {
                let ys = (Vec2::new(-margin, width + margin) + (left - a.x)) * slope + a.y;
                let ys = edges::between(ys, ys).max(-reach.yyyy()).min(reach.wwww());
                let rows = (ys * OUTWARD).max(ys.yxwz() * OUTWARD);
                // Rounding could part a steeper side from its neighbours.
                if slope.abs() < 1e3 { Vec4::new(reach.x, rows.y, reach.z, rows.w) } else { reach }
            });
        }
    }

    /// Adds `group`, which runs between two `xs`, to each strip that it touches. `part` gives its reach in
    /// the strip that begins at an x.
    #[inline(always)]
    fn spread(&mut self, group: Group, is_area: bool, xs: [f32; 2], part: impl Fn(f32) -> Vec4) {
        let (view, margin) = (self.view, group.margin);
        let outer = group.reach + margin;
        // One more than the strip of each x, so that all that lie to the left are in strip 0.
        let places =
            (Vec4::new(-outer.x, outer.z, xs[0], xs[1]) + view.x) * self.width.recip() + 0.5;
        let [first, last, from, to] =
            integers(places.max(Vec4::ZERO).min(Vec4::splat(1e6))).to_array();
        for index in first.max(1)..last.min(self.latest.len() as i32) + 1 {
            let inner = part((index - 1) as f32 * self.width - view.x);
            let reach = inner + margin;
            // What lies above the view still adds to the winding in it.
            if (reach.y + view.w <= 0.0) | !is_area & (reach.w + view.y <= 0.0) {
                continue;
            }
            let winding =
                if is_area { i32::from(to >= index) - i32::from(from >= index) } else { 0 };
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
        let mut strip = view.with_z(*width - view.x);
        for mut next in latest.iter().copied() {
            let bounds = strip.min(*view);
            strip += Vec4::new(-*width, 0.0, *width, 0.0);
            sorted.clear();
            while let Some(span) = spans.get(next as usize) {
                sorted.push((-span.reach.y, std::mem::replace(&mut next, span.previous)));
            }
            match &mut sorted[..] {
                [] | [_] => {}
                [a, b] => [*a, *b] = if a.0 < b.0 { [*a, *b] } else { [*b, *a] },
                more => more.sort_unstable_by(|a, b| a.0.total_cmp(&b.0)),
            }

            let (mut rest, mut winding, mut top) = (&sorted[..], 0, 0.0);
            loop {
                let (mut reach, above) = (Vec4::NEG_INFINITY, winding);
                let first = cells.len() + usize::from(above != 0);
                while let [(_, next), later @ ..] = rest
                    && (reach.w == f32::NEG_INFINITY
                        || are_close(reach, spans[*next as usize].reach))
                {
                    let span = &mut spans[*next as usize];
                    (reach, winding, rest) = (reach.max(span.reach), winding + span.winding, later);
                    span.cell = first as u32;
                }
                let (mut rect, whole) = (pixels_within(reach, bounds) * OUTWARD, bounds * OUTWARD);
                if above != 0 {
                    let gap = whole.with_y(top).with_w(rect.y);
                    cells.push(Cell { rect: gap, winding: above, has_edges: false, texel: [0; 2] });
                    // Beside its edges, a cell has the winding that it has above them.
                    rect = whole.with_y(rect.y).with_w(rect.w);
                }
                if reach.w == f32::NEG_INFINITY {
                    break;
                }
                cells.push(Cell { rect, winding: above, has_edges: true, texel: [0; 2] });
                top = rect.w;
                if rest.is_empty() && winding == 0 {
                    break;
                }
            }
        }
        let most = 4.0 * self.width * (self.view.y + self.view.w) * self.groups.len() as f32;
        let shading = |it: &Group| {
            let (rect, _) = self.place(it, it.margin.x > 0.0)?;
            Some(edges::size(rect).element_product() * f32::from(it.count))
        };
        match most <= MAX_SHADING
            || self.groups.iter().filter_map(shading).sum::<f32>() <= MAX_SHADING
        {
            true => Ok(()),
            false => Err(Fault::TooComplex),
        }
    }

    /// The pixels that the fill or the stroke of `group` must be shaded in, and its cell. A fill's sides
    /// affect all the pixels below them in the cell. None if there are no such pixels.
    #[inline(always)]
    pub fn place(&self, group: &Group, is_stroke: bool) -> Option<(Vec4, &Cell)> {
        let cell = &self.cells[self.spans[group.span as usize].cell as usize];
        let margin = if is_stroke { group.margin } else { Vec4::new(0.0, 0.0, 0.0, f32::INFINITY) };
        let rect = pixels_within(group.reach + margin, cell.rect * OUTWARD) * OUTWARD;
        (rect.cmplt(rect.zwxy()).bitmask() == 0b11).then_some((rect, cell))
    }

    pub fn capacity_bytes(&self) -> usize {
        self.groups.capacity() * size_of::<Group>() + self.spans.capacity() * size_of::<Span>()
    }
}

/// How far left, up, right and down the ink of four sides lies from their points, with the miter at the
/// start of each.
#[inline(always)]
fn margin(chain: &Chain, first: usize, pen: &Pen) -> Vec4 {
    let sides = |first| {
        let [x, y] = chain.four_sides(first, pen);
        [x, y, (x * x + y * y).sqrt()]
    };
    let Turns { lengths, flatness, sine, miter } = Turns::new(sides(first), sides(first + 1));
    let extent = edges::between(pen.extent, pen.extent);
    if pen.is_band {
        let squares = (lengths * 2.0 / flatness).abs().min(Vec4::splat(2.0));
        return (extent * pen.radius + 0.5) * squares.max_element().sqrt();
    }
    // The margin of 0.5% is there because the GPU may compute a turn as slightly less sharp.
    let is_mitered = (flatness * 1.005).cmpgt(lengths * (1.0 + pen.sharpest_miter(false)));
    let outward = -Vec4::select(is_mitered, flatness.recip(), Vec4::ZERO).copysign(sine);
    let [x, y] = pen.four_to_screen([miter[0] * outward, miter[1] * outward]);
    let [a, b, c, d]: [Vec4; 4] = bytemuck::cast(Mat4::from_cols(-x, -y, x, y).transpose());
    a.max(b).max(c.max(d)).max(extent) * (pen.radius + 0.5 / extent)
}
