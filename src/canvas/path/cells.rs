//! The records of the pieces of a path.
//!
//! A cell's `rect` is its box, and its third colour the border's. The rest holds one of these:
//!
//! | cell | fields |
//! |---|---|
//! | of a plain area with few points | `far`, `params`, `extra` and `data` are 16 points, each `x + 4096 * y`. The fourth colour counts their groups and steps |
//! | of any other area | `far` is the addresses on its page of the whole, the body and the end, then whether there is a border. `params` and `data` are a gradient's |
//! | of a stroke | `far` is the same. `params` is where the pen starts, half the width, and the miter limit, which is negative for round caps. With a gradient, the rest of it is where the first corner lies in that and the way across the cell, and `far` has the way down in its second and fourth place |
//!
//! In a paged cell `extra` is a hash of the page's words, so that it differs whenever they do.

use std::hash::BuildHasher;
use std::ops::Range;

use bytemuck::Zeroable;
use foldhash::fast::FixedState;
use glam::{Vec2, Vec4};

use crate::assets::Texture;
use crate::canvas::{Gradient, Paint, Scope};
use crate::math::{Color, PixelRect, edges};
use crate::path::{AreaCell, AreaCells, Pen, Pieces, PointPages, Segment, StrokeCells};
use crate::report::CallSite;
use crate::stream::{Command, Kind, Meta, Quad, RecordFeatures, RunKey, Stream, Wide};

/// One call that draws a path.
pub(super) struct PathCall<'a> {
    pub stream: &'a mut Stream,
    pub scope: &'a Scope,
    pub site: CallSite,
    pub has_records: bool,
    /// The stream has refused some records, and reported that.
    pub is_full: bool,
}

impl PathCall<'_> {
    #[inline]
    pub fn record(&mut self, pieces: Pieces, paint: Paint, pages: &mut PointPages) {
        match pieces {
            Pieces::None => {}
            Pieces::Segments(segments, pen) => self.segments(segments, &pen, paint.color),
            Pieces::Stroke(cells, pen) => self.stroke(cells, &pen, paint, pages),
            Pieces::Area(area) => {
                if paint.gradient.is_none() {
                    self.plain_area(area, paint);
                }
                let is_paged = |cell: &&AreaCell| {
                    paint.gradient.is_some()
                        || matches!(cell, AreaCell::Crossed { fineness: None, .. })
                };
                if area.cells.iter().any(|cell| is_paged(&cell)) {
                    self.paged_area(area, area.cells.iter().filter(is_paged), paint, pages);
                }
            }
        }
    }

    /// Makes room for `count` records, of which the caller must push at least one.
    #[inline]
    fn open(
        &mut self,
        command: Command,
        features: RecordFeatures,
        page: Option<&Texture>,
        count: usize,
    ) -> bool {
        let key = RunKey::new(self.scope.state_id, command, features | RecordFeatures::SOLID, page);
        self.is_full = self.is_full || !self.stream.make_room(key, page, count, self.site);
        self.has_records |= !self.is_full;
        !self.is_full
    }

    fn segments(&mut self, segments: &[Segment], pen: &Pen, color: Color) {
        let width = ((pen.half_width * 512.0 + 0.5) as u32) << Meta::ANGLE_SHIFT;
        let (scope, color, meta) =
            (self.scope, color.to_rgba8(), self.scope.meta(Kind::Segment).with(width));
        let records =
            segments.iter().filter_map(|&Segment { points: [a, b], ends: [first, last] }| {
                let (rect, miters) = (edges::between(a, b), edges::between(first.1, last.1));
                let reach = pen.reach() * miters.abs().max_element().max(1.5);
                // Adding 2^23 rounds, and leaves the integer in the low bits.
                let data = (miters * Quad::MITER_STEPS + (32_768.0 + 8_388_608.0))
                    .to_array()
                    .map(|it| it.to_bits() as u16);
                let meta = meta.with((first.0 as u32 | (last.0 as u32) << 2) << Meta::ENDS_SHIFT);
                scope.sees(edges::grow(edges::ordered(rect), reach)).then_some(Quad {
                    rect: rect.into(),
                    data,
                    color,
                    meta,
                })
            });
        let mut records = records.peekable();
        if records.peek().is_some()
            && self.open(
                Command::Rect,
                RecordFeatures::BOX | RecordFeatures::SEGMENT,
                None,
                segments.len(),
            )
        {
            self.stream.arenas.quads.extend(records);
        }
    }

    fn stroke(&mut self, stroke: &StrokeCells, pen: &Pen, paint: Paint, pages: &mut PointPages) {
        if stroke.cells.is_empty() {
            return;
        }
        let Some((address, mut record)) = self.paged(&stroke.words, paint, pages) else { return };
        let corners_in_gradient = self.corners_in(paint.gradient);
        record.head.quad.meta = record.head.quad.meta.with(Meta::STROKE);
        let limit = if pen.has_round_caps() { -pen.miter_limit() } else { pen.miter_limit() };
        if self.open(Command::WideRect, record.features(), pages.latest(), stroke.cells.len()) {
            self.stream.arenas.wides.extend(stroke.cells.iter().map(|cell| {
                let [start, end] =
                    [cell.words.start, cell.words.end].map(|it| (address as u32 + it) as f32);
                let params =
                    [cell.start.x, cell.start.y, pen.half_width, limit, 0.0, 0.0, 0.0, 0.0];
                let mut wide = Wide { far: [start, end, end, 0.0], params, ..record };
                wide.head.quad.rect = cell.rect.into();
                if let Some([first, right, _, below]) = corners_in_gradient(cell.rect) {
                    wide.params[4..]
                        .copy_from_slice(&edges::between(first, right - first).to_array());
                    [wide.far[1], wide.far[3]] = (below - first).into();
                }
                wide
            }));
        }
    }

    /// The cells that need no page, if the paint has no gradient.
    #[inline]
    fn plain_area(&mut self, area: &AreaCells, paint: Paint) {
        let blank = self.blank(paint);
        let (color, border, meta) =
            (blank.head.quad.color, blank.colors[1], self.scope.meta(Kind::Cell));
        for (index, cell) in area.cells.iter().enumerate() {
            if let &AreaCell::Covered { rect, is_border } = cell
                && self.open(Command::Rect, RecordFeatures::NONE, None, area.cells.len() - index)
            {
                let color = if is_border { border } else { color };
                self.stream.arenas.quads.push(Quad {
                    rect: rect.into(),
                    data: [0; 4],
                    color,
                    meta,
                });
            }
        }
        for (index, cell) in area.cells.iter().enumerate() {
            let AreaCell::Crossed { rect, outlines, fineness: Some(fineness) } = cell else {
                continue;
            };
            if !self.open(
                Command::WideRect,
                RecordFeatures::WIDE | RecordFeatures::AREA,
                None,
                area.cells.len() - index,
            ) {
                return;
            }
            // An outline repeats its last point to fill its groups.
            let (mut points, mut count, mut groups) = ([[0u16; 2]; 16], 0, [0; 2]);
            for (outline, groups) in outlines.iter().zip(&mut groups) {
                let outline = &area.points[outline.clone()];
                for (index, point) in
                    points[count..count + outline.len().next_multiple_of(4)].iter_mut().enumerate()
                {
                    *point = outline[index.min(outline.len() - 1)];
                }
                count += outline.len().next_multiple_of(4);
                *groups = count as u8 / 4;
            }
            let packed = points.map(|[x, y]| (i32::from(x) | i32::from(y) << 12) as f32);
            let mut wide = Wide {
                far: std::array::from_fn(|index| packed[index]),
                params: std::array::from_fn(|index| packed[4 + index]),
                extra: [packed[12], packed[13]],
                ..blank
            };
            (wide.head.quad.rect, wide.head.quad.data) =
                ((*rect).into(), bytemuck::cast([points[14], points[15]]));
            wide.colors[2] = [groups[0], groups[1], *fineness, has_border(paint).into()];
            self.stream.arenas.wides.push(wide);
        }
    }

    #[inline(never)]
    fn paged_area<'a>(
        &mut self,
        area: &AreaCells,
        cells: impl Iterator<Item = &'a AreaCell> + Clone,
        paint: Paint,
        pages: &mut PointPages,
    ) {
        let mut words = std::mem::take(&mut pages.spare_words);
        words.clear();
        let closed_length =
            |outline: &Range<usize>| outline.len() + usize::from(!outline.is_empty());
        for cell in cells.clone() {
            let AreaCell::Crossed { outlines, .. } = cell else { continue };
            for outline in outlines.iter().map(|outline| &area.points[outline.clone()]) {
                words.extend(
                    outline
                        .iter()
                        .chain(outline.first())
                        .map(|&[x, y]| u32::from(x) | u32::from(y) << 16),
                );
            }
        }
        let paged = self.paged(&words, paint, pages);
        pages.spare_words = words;
        let Some((mut at, record)) = paged else { return };
        if !self.open(Command::WideRect, record.features(), pages.latest(), cells.clone().count()) {
            return;
        }

        let corners_in_gradient = self.corners_in(paint.gradient);
        for cell in cells {
            let (rect, lengths, is_border) = match cell {
                AreaCell::Covered { rect, is_border } => (*rect, [0; 2], *is_border),
                AreaCell::Crossed { rect, outlines, .. } => {
                    (*rect, outlines.each_ref().map(closed_length), false)
                }
            };
            let end = at + lengths[0] + lengths[1];
            let has_border = has_border(paint) && (at < end || is_border);
            let mut wide = Wide {
                far: [at, at + lengths[0], end, has_border.into()].map(|it| it as f32),
                ..record
            };
            wide.head.quad.rect = rect.into();
            if let Some(corners) = corners_in_gradient(rect) {
                wide.params = bytemuck::cast(corners);
            }
            self.stream.arenas.wides.push(wide);
            at = end;
        }
    }

    /// Finds where the corners of a cell lie in `gradient`.
    #[inline]
    fn corners_in<'g>(
        &self,
        gradient: Option<&'g Gradient>,
    ) -> impl Fn(Vec4) -> Option<[Vec2; 4]> + use<'g> {
        let placed = gradient.map(|it| (it, self.scope.transform.affine.as_daffine2().inverse()));
        move |rect| {
            let (gradient, inverse) = placed?;
            let locate =
                |at: Vec2| gradient.locate(inverse.transform_point2(at.as_dvec2()).as_vec2());
            Some(edges::corners(rect).map(locate))
        }
    }

    /// A cell with nothing but the colours of `paint`.
    #[inline]
    fn blank(&self, paint: Paint) -> Wide {
        let mut wide = Wide::zeroed();
        (wide.head.quad.meta, wide.head.quad.color) =
            (self.scope.meta(Kind::Cell).with(Meta::WIDE), paint.color.to_rgba8());
        wide.colors[1] = paint.border.map_or([0; 4], |(_, color)| color.to_rgba8());
        wide
    }

    /// Puts `words` on a page, and gives their address and the start of the record of their cells.
    #[inline]
    fn paged(
        &mut self,
        words: &[u32],
        paint: Paint,
        pages: &mut PointPages,
    ) -> Option<(usize, Wide)> {
        // A record has one texture, so a gradient's table goes on the page too.
        let (mut all, table) =
            (std::mem::take(&mut pages.spare_table), paint.gradient.and_then(Gradient::table));
        all.clear();
        table.into_iter().for_each(|table| copy_rows(table, &mut all, &mut pages.spare_bytes));
        let first = all.len();
        all.extend(table.map(|_| words).unwrap_or_default());
        let written = self.write(if table.is_some() { &all } else { words }, first, paint, pages);
        pages.spare_table = all;
        let (address, mut record) = written?;
        paint.gradient.into_iter().for_each(|gradient| gradient.apply(&mut record));
        if table.is_some() {
            let [x, y] =
                [address % PointPages::WIDTH, address / PointPages::WIDTH].map(|it| it as u16);
            let [_, _, width, height] = record.head.quad.data;
            record.head.quad.data = [x, y, x + width, y + height];
        }
        Some((address + first, record))
    }

    /// Puts `words` on a page, as [`PointPages::write`] does, and begins the record of their cells.
    fn write(
        &mut self,
        words: &[u32],
        unbroken: usize,
        paint: Paint,
        pages: &mut PointPages,
    ) -> Option<(usize, Wide)> {
        if words.len() > PointPages::MAX_WORDS {
            self.stream.tally.skip(crate::ProblemKind::TooComplex, self.site);
        }
        // A page may be twice as large as what it holds, and the GPU has a copy.
        self.is_full = self.is_full
            || words.len() > PointPages::MAX_WORDS
            || !self.stream.charge(4 * size_of_val(words), self.site);
        (!self.is_full).then(|| {
            let (hash, mut record) = (FixedState::default().hash_one(words), self.blank(paint));
            record.head.quad.meta = record.head.quad.meta.with(Meta::PAGED);
            record.extra = [hash, hash >> 32].map(|bits| (bits & 0xff_ffff) as f32);
            (pages.write(words, unbroken), record)
        })
    }
}

fn has_border(paint: Paint) -> bool {
    paint.border.is_some_and(|(width, _)| width > 0.0)
}

/// Adds the texels of `table`, with its rows as far apart as a page's.
fn copy_rows(table: &Texture, words: &mut Vec<u32>, bytes: &mut Vec<u8>) {
    let snapshot = table.snapshot();
    snapshot.read(PixelRect::of_size(snapshot.size()), bytes);
    for (index, row) in bytes.as_chunks().0.chunks(table.width() as usize).enumerate() {
        words.resize(index * PointPages::WIDTH, 0);
        words.extend(row.iter().map(|texel| u32::from_le_bytes(*texel)));
    }
}
