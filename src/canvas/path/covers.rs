//! Draws a path through the coverage pages: its edges go there, and covers paint what they find.

use bytemuck::Zeroable;
use glam::{Mat2, UVec2, Vec2, Vec4, Vec4Swizzles};

use super::PathCall;
use crate::canvas::Paint;
use crate::math::edges;
use crate::path::{Cell, Chain, FillRule, Group, Pen, Strips};
use crate::report::ProblemKind;
use crate::stream::{
    Band, Command, Corners, Cover, Edges, GradientCover, Joint, Kind, Meta, Narrow, PAGE_ROWS,
    PathMemory, RecordFeatures, StrokeEdges, Wide,
};

/// What a path's cells hold.
pub(super) struct Planes<'a> {
    /// That of an area. A stroke has none.
    pub rule: Option<FillRule>,
    /// The pen of a stroke, or of the deepest band of an area.
    pub pen: Option<&'a Pen<'a>>,
    /// The half width of the band on each plane of the page of strokes.
    pub radii: &'a [f32],
}

impl PathCall<'_> {
    /// Records the edges that the memory's strips have been given, and the covers that `paint` them.
    #[inline]
    pub fn cover(
        &mut self,
        memory: &mut PathMemory,
        planes: Planes,
        paint: Paint,
    ) -> Result<(), ProblemKind> {
        let PathMemory { flattener, strips, .. } = memory;
        strips.finish()?;
        let is_hollow = planes.rule.is_none() || paint.stroke.is_some();
        let parity = if planes.rule == Some(FillRule::EvenOdd) { 1 } else { -1 };
        let is_painted = |cell: &Cell| {
            edges::size(cell.rect).cmpgt(Vec2::ZERO).all()
                && (cell.has_edges || !is_hollow && cell.winding & parity != 0)
        };

        let (coverage, mut count) = (&mut self.stream.coverage, 0);
        for cell in strips.cells.iter_mut().filter(|cell| is_painted(cell)) {
            if cell.has_edges {
                let [_, _, width, height] = whole(cell.rect - cell.rect.xyxy()).to_array();
                let size = UVec2::new(
                    width * planes.radii.len().max(1) as u32,
                    height.div_ceil(PAGE_ROWS),
                );
                cell.texel = coverage.allocate(size).ok_or(ProblemKind::FrameFull)?;
            }
            count += 1;
        }
        for group in &strips.groups {
            let line = if group.is_stroke { &flattener.middle } else { &flattener.outline };
            let chain = line.chain(group.chain as usize);
            let Some((edges, cell)) = edges_of(group, &chain, strips) else { continue };
            match planes.pen.filter(|_| group.is_stroke) {
                None => coverage.areas.push(edges),
                Some(pen) => {
                    let record = stroke_of(edges, group, &chain, pen, planes.rule, cell);
                    let width = (cell.rect.z - cell.rect.x) as u16;
                    for (index, &radius) in (0..).zip(planes.radii).filter(|it| *it.1 > 0.0) {
                        let mut record = StrokeEdges { radius, plane: index * width, ..record };
                        record.edges.texels[0] += record.plane;
                        record.edges.texels[2] += record.plane;
                        coverage.strokes.push(record);
                    }
                }
            }
        }

        let gap = self.scope.meta(Kind::Cover);
        let meta = (gap.with_if(Meta::AREA, planes.rule.is_some()))
            .with_if(Meta::EVEN_ODD, parity == 1)
            .with_if(Meta::HOLLOW, is_hollow)
            .with_if(Meta::BORDERED, paint.border.is_some());
        let cells = strips.cells.iter().filter(|cell| is_painted(cell));
        self.paint(
            cells.map(|cell| (cell, if cell.has_edges { meta } else { gap })),
            count,
            meta,
            paint,
        );
        Ok(())
    }

    /// Records a cover for each of `count` cells, with its flags. Those with edges have `meta`.
    #[inline]
    fn paint<'c>(
        &mut self,
        cells: impl Iterator<Item = (&'c Cell, Meta)>,
        count: usize,
        meta: Meta,
        paint: Paint,
    ) {
        let (color, border_color) =
            (paint.color.to_rgba8(), paint.border.map_or([0; 4], |it| it.1.to_rgba8()));
        let Some(gradient) = paint.gradient else {
            if self.open(Command::Rect, RecordFeatures::of_cover(meta), None, count) {
                self.stream.arenas.narrows.extend(cells.map(
                    |(&Cell { rect, texel, winding, has_edges, .. }, meta)| {
                        let meta = meta.with_if((winding as u32) << Meta::WINDING_SHIFT, has_edges);
                        Narrow::from(Cover { rect: rect.into(), texel, border_color, color, meta })
                    },
                ));
            }
            return;
        };
        let to_local = self.scope.transform.affine.as_daffine2().inverse();
        let record = |points: [Vec2; 4], meta: Meta| {
            let places = points
                .map(|it| gradient.locate(to_local.transform_point2(it.as_dvec2()).as_vec2()));
            let corners = Corners::new(meta, points, color);
            let mut cover =
                GradientCover { corners, places, border_color, ..GradientCover::zeroed() };
            gradient.apply(&mut cover.corners, &mut cover.last_color);
            cover
        };
        let features = Wide::from(record([Vec2::ZERO; 4], meta)).features();
        if self.open(Command::WideRect, features, gradient.table(), count) {
            self.stream.arenas.wides.extend(cells.map(
                |(&Cell { rect, texel, winding, .. }, meta)| {
                    Wide::from(GradientCover {
                        texel,
                        winding: winding as f32,
                        ..record(edges::corners(rect), meta)
                    })
                },
            ));
        }
    }
}

/// Whole numbers from 0 to 2^23, as integers.
#[inline(always)]
fn whole(numbers: Vec4) -> glam::UVec4 {
    // Adding 2^23 leaves the integer in the low bits.
    bytemuck::cast::<_, glam::UVec4>(numbers + 8_388_608.0) & 0x7f_ffff
}

/// The record of `group`, and its cell. None if it has no pixels.
#[inline(always)]
fn edges_of<'a>(group: &Group, chain: &Chain, strips: &'a Strips) -> Option<(Edges, &'a Cell)> {
    let (rect, cell) = strips.place(group);
    let [left, top, right, bottom] = whole(rect - cell.rect.xyxy()).to_array();
    let ([x, y], first_row) = (cell.texel.map(u32::from), top / PAGE_ROWS);
    let edges = Edges {
        points: *chain.padded[group.first as usize + 1..].first_chunk()?,
        origin: Vec2::new(rect.x, cell.rect.y + (first_row * PAGE_ROWS) as i32 as f32),
        texels: [x + left, y + first_row, x + right, y + bottom.div_ceil(PAGE_ROWS)]
            .map(|it| it as u16),
        count: group.count,
        joints: 0,
    };
    (left < right && top < bottom).then_some((edges, cell))
}

/// Adds to the `edges` of `group` what a stroke needs, but for its plane.
#[inline(always)]
fn stroke_of(
    mut edges: Edges,
    group: &Group,
    chain: &Chain,
    pen: &Pen,
    rule: Option<FillRule>,
    cell: &Cell,
) -> StrokeEdges {
    let (first, count) = (group.first as usize, usize::from(group.count));
    let is_last = first + count == chain.sides();
    let after = if is_last { chain.after() } else { chain.padded[first + count + 2] };
    if let Some(point) = edges.points.get_mut(count + 1) {
        *point = after;
    }

    edges.joints =
        0b01_0101_0101 * if pen.rounds(false) { Joint::Round } else { Joint::Miter } as u16;
    let mut set = |point: usize, joint: Joint| {
        edges.joints = edges.joints & !(0b11 << (2 * point)) | (joint as u16) << (2 * point);
    };
    if chain.has_curves() {
        (0..=count).filter(|it| chain.is_smooth(first + it)).for_each(|it| set(it, Joint::Round));
    }
    let cap = if pen.has_round_caps() { Joint::Round } else { Joint::ButtCap };
    for (point, _) in
        [(0, first == 0), (count, is_last)].into_iter().filter(|it| it.1 && !chain.is_closed)
    {
        set(point, cap);
    }

    let [xx, xy, _, yy] = pen.stretch.unwrap_or(Mat2::IDENTITY).to_cols_array();
    let band = match rule {
        None => Band::Stroke,
        Some(FillRule::NonZero) => Band::NonZero,
        Some(FillRule::EvenOdd) => Band::EvenOdd,
    };
    StrokeEdges {
        edges,
        neighbors: [chain.padded[first], after],
        stretch: [xx, xy, yy],
        radius: pen.radius,
        sharpest_miter: pen.sharpest_miter(false),
        winding: cell.winding as f32,
        band: band as u16,
        plane: 0,
    }
}
