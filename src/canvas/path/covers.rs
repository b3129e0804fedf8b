//! Draws a path through the coverage pages: its edges go there, and covers paint what they find.

use bytemuck::{Zeroable, cast};
use glam::{Mat2, UVec2, Vec2, Vec4, Vec4Swizzles};

use super::PathCall;
use crate::canvas::Paint;
use crate::math::{edges, integers, rounded};
use crate::path::{Cell, FillRule, Group, Line, Pen, Strips, is_marked};
use crate::report::ProblemKind;
use crate::stream::{
    Command, Corners, Cover, Edges, GradientCover, Joint, Kind, Meta, Narrow, PAGE_ROWS,
    PathMemory, RecordFeatures, StrokeEdges, Wide,
};

/// What a path's cells hold.
pub(super) struct Planes<'a> {
    /// The fill rule of an area. A stroke has none.
    pub rule: Option<FillRule>,
    /// The pen of a stroke, or of the deepest band of an area.
    pub pen: Option<&'a Pen<'a>>,
    /// The half width of the band on each plane of the page of strokes.
    pub radii: &'a [f32],
    /// Where the groups of the area end, and where those of the pen begin. The two may be the same ones.
    pub groups: [usize; 2],
}

impl PathCall<'_> {
    /// Records the edges that the memory's strips have been given, and the covers that `paint` them.
    #[inline]
    pub fn cover(
        &mut self,
        memory: &mut PathMemory,
        planes: Planes,
        paint: &Paint,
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
                let [_, _, width, height] =
                    integers(cell.rect - cell.rect.xyxy()).as_uvec4().to_array();
                let size = UVec2::new(
                    width * planes.radii.len().max(1) as u32,
                    height.div_ceil(PAGE_ROWS),
                );
                cell.texel = coverage.allocate(size).ok_or(ProblemKind::FrameFull)?;
            }
            count += 1;
        }
        let (areas, strokes) =
            (&strips.groups[..planes.groups[0]], &strips.groups[planes.groups[1]..]);
        coverage.areas.reserve(areas.len());
        for group in areas {
            if let Some((rect, cell)) = strips.place(group, false) {
                coverage.areas.push(edges_of(group, &flattener.outline, rect, cell, 0));
            }
        }
        if let Some(pen) = planes.pen {
            let out =
                if planes.rule.is_some() { &mut coverage.borders } else { &mut coverage.strokes };
            add_strokes(strokes, strips, flattener.middle(), pen, &planes, out);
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
        paint: &Paint,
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
            // The tone of dashes that are too fine to show.
            for alpha in [&mut cover.corners.color[3], &mut cover.last_color[3]] {
                *alpha = (f32::from(*alpha) * paint.color.a + 0.5) as u8;
            }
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

/// The edges record of a `group` along `line`, shaded in `rect` of its `cell`. `plane` is the x offset
/// of its plane, in texels.
#[inline(always)]
fn edges_of(group: &Group, line: &Line, rect: Vec4, cell: &Cell, plane: u16) -> Edges {
    // Rows are rounded outwards to whole texels.
    let texel = Vec4::new(1.0, PAGE_ROWS as f32, 1.0, PAGE_ROWS as f32);
    let texels = rounded((rect - cell.rect.xyxy()) / texel + Vec4::new(0.0, -0.4, 0.0, 0.4));
    let origin = (texels * texel + cell.rect).xy();
    // No lane can carry into the next, so one addition moves all four edges.
    let ([x, y], [left, top, right, bottom]) = (cell.texel, integers(texels).to_array());
    let texels = cast::<_, u64>([left as u16, top as u16, right as u16, bottom as u16])
        + cast::<_, u64>([x + plane, y, x + plane, y]);
    let [_, points @ .., _] = *line.window(group.window);
    Edges { points, origin, texels: cast(texels), count: group.count, joints: 0 }
}

/// Adds the records of the `groups` that `pen` draws along `line`, for each of the `planes`.
#[inline]
fn add_strokes(
    groups: &[Group],
    strips: &Strips,
    line: &Line,
    pen: &Pen,
    planes: &Planes,
    out: &mut Vec<StrokeEdges>,
) {
    let [xx, xy, _, yy] = pen.stretch().unwrap_or(Mat2::IDENTITY).to_cols_array();
    let (stretch, sharpest_miter) = ([xx, xy, yy], pen.sharpest_miter(false));
    let is_even_odd = (planes.rule == Some(FillRule::EvenOdd)).into();
    let joins = 0b01_0101_0101 * if pen.rounds(false) { Joint::Round } else { Joint::Miter } as u16;
    let cap = if pen.has_round_caps() { Joint::RoundCap } else { Joint::ButtCap } as u16;
    for (index, &radius) in (0..).zip(planes.radii).filter(|it| *it.1 > 0.0) {
        out.reserve(groups.len());
        for group in groups {
            let Some((rect, cell)) = strips.place(group, true) else { continue };
            let (window, mut joints) = (line.window(group.window), joins);
            if line.has_curves {
                for (at, point) in window[1..6].iter().enumerate() {
                    joints |= (u16::from(is_marked(*point)) * Joint::Round as u16) << (2 * at);
                }
            }
            let joints = joints & !(0b11 * group.caps) | (cap * group.caps);
            let plane = if index > 0 { index * (cell.rect.z - cell.rect.x) as u16 } else { 0 };
            let edges = Edges { joints, ..edges_of(group, line, rect, cell, plane) };
            let (neighbors, winding) = ([window[0], window[6]], cell.winding as f32);
            out.push(StrokeEdges {
                edges,
                neighbors,
                stretch,
                radius,
                sharpest_miter,
                winding,
                is_even_odd,
                plane,
            });
        }
    }
}
