//! Draws a small convex polygon straight to its surface, as a fan of sectors with two sides each.

use bytemuck::{Zeroable, cast};
use glam::{Vec2, Vec4};

use super::PathCall;
use crate::canvas::Paint;
use crate::math::edges;
use crate::path::{Chain, Pen};
use crate::stream::{Command, Corners, Fixed, Kind, Meta, Sector, Wide};

/// How far a pixel's centre can lie from an edge that crosses it.
const FRINGE: f32 = 0.75;
/// A sector's pixels and sides each cost more than a cover's, but it needs no pass over the coverage
/// pages. These estimate the extra cost of a side and the cost of each plane of the pages, in pixels.
const SIDE_PIXELS: f32 = 100.0;
const PLANE_PIXELS: f32 = 3000.0;

impl PathCall<'_> {
    /// Records the area of a `chain` within `bounds`, perhaps with the `pen` of a stroke or a border. None
    /// if it is not convex, or costs less on the coverage pages.
    #[inline]
    pub fn fan(
        &mut self,
        chain: Chain,
        bounds: Vec4,
        pen: Option<&Pen>,
        paint: &Paint,
    ) -> Option<()> {
        let (sides, planes) = (chain.sides(), 1.0 + f32::from(pen.is_some()));
        let is_plain = paint.gradient.is_none()
            && (paint.stroke.is_none() || paint.border.is_none())
            && pen.is_none_or(|pen| pen.stretch().is_none());
        let extra = edges::size(bounds).element_product() + sides as i32 as f32 * SIDE_PIXELS;
        (is_plain && extra <= planes * PLANE_PIXELS).then_some(())?;

        let depth = pen.map_or(0.0, |pen| pen.radius);
        let center = chain.points()[1..].iter().sum::<Vec2>() / sides as i32 as f32;
        let growth = 1.0 + FRINGE / clearance(&chain, center, depth + FRINGE)?;
        let meta = (self.scope.meta(Kind::Cover).with(Meta::SECTOR))
            .with_if(Meta::HOLLOW, paint.stroke.is_some())
            .with_if(Meta::BORDERED, paint.border.is_some());
        let alike = Wide::from(Sector {
            corners: Corners::new(meta, [center; 4], paint.color.to_rgba8()),
            border_color: paint.border.map_or([0; 4], |(_, color)| color.to_rgba8()),
            depth: Fixed::new(depth),
            ..Sector::zeroed()
        });
        if !self.open(Command::WideRect, alike.features(), None, sides.div_ceil(2)) {
            return Some(());
        }
        let (out, centers) = (&mut self.stream.arenas.wides, edges::between(center, center));
        let start = out.len();
        out.resize(start + sides.div_ceil(2), alike);
        for (first, record) in (0..).step_by(2).zip(&mut out[start..]) {
            let &[before, a, b, c, after, ..] = chain.window(first);
            // The last of an odd number of sides is a sector of its own.
            let [last, after] = if first + 1 < sides { [c, after] } else { [b, c] };
            let ways = |from, to| edges::between(from, to) - centers;
            let sector = record.get_mut::<Sector>();
            let corners = [ways(b, last), ways(center, a)].map(|it| centers + it * growth);
            sector.corners.set_points(cast(corners));
            (sector.points, sector.after) = (cast([ways(before, a), ways(b, c)]), after - center);
        }
        Some(())
    }
}

/// How near any side of a `chain` comes to `center`. None unless the chain goes once round a convex
/// polygon, in which only a sector's own sides and their neighbours come within `depth` of its pixels.
#[inline]
fn clearance(chain: &Chain, center: Vec2, depth: f32) -> Option<f32> {
    let [mut nearest, mut shortest, mut leftmost] = [Vec4::INFINITY; 3];
    let ([mut farthest, mut rightmost], mut reversals) = ([Vec4::NEG_INFINITY; 2], 0);
    for first in (0..chain.sides()).step_by(4) {
        let ([last_x, last_y], [x, y], [next_x, next_y]) =
            (chain.four_points(first), chain.four_points(first + 1), chain.four_points(first + 2));
        let (across, down, last_down) = (next_x - x, next_y - y, y - last_y);
        let turn = (x - last_x) * down - last_down * across;
        let (x, y, length) = (x - center.x, y - center.y, across * across + down * down);
        let (area, is_side) = (x * down - y * across, chain.four_are_sides(first));
        let least = |all: Vec4, values: Vec4| Vec4::select(is_side, all.min(values), all);
        let most = |all: Vec4, values: Vec4| Vec4::select(is_side, all.max(values), all);
        (nearest, farthest) = (least(nearest, area * area / length), most(farthest, x * x + y * y));
        (leftmost, rightmost) = (least(leftmost, turn), most(rightmost, turn));
        shortest = least(shortest, length);
        reversals += (is_side & (down.cmplt(Vec4::ZERO) ^ last_down.cmplt(Vec4::ZERO)))
            .bitmask()
            .count_ones();
    }
    let is_convex =
        reversals == 2 && (leftmost.min_element() > 0.0 || rightmost.max_element() < 0.0);
    // All of these are squares. Along a side, the band's inner corners and the sector's edges lie no
    // farther from its ends than the depth times the farthest over the nearest.
    let (nearest, depth) = (nearest.min_element(), depth * depth);
    let fits = depth <= nearest
        && 4.0 * depth * farthest.max_element() <= nearest * shortest.min_element();
    (is_convex && fits).then(|| nearest.sqrt())
}
