//! Placing the graphemes of a line, and its bands.

use std::ops::Range;

use super::caret_boxes::{CaretBox, CaretBoxes};
use super::grapheme::{Grapheme, GraphemeKind};
use super::source::Source;
use super::widths::Widths;
use super::wrap::{Ruler, extents, share, trimmed_len};
use super::{Band, BandKind, Glyph, GlyphRun, Layout, Line};
use crate::text::{Align, Underline};

/// What a line takes from its paragraph.
pub(super) struct LineFrame {
    pub bytes: Range<usize>,
    /// The span that gives an empty line its height.
    pub span: u32,
    pub is_rtl: bool,
    /// The indent at the start of the line.
    pub indent: f32,
    pub end: LineEnd,
}

/// What follows the graphemes of a line.
#[derive(PartialEq)]
pub(super) enum LineEnd {
    /// The end of the paragraph.
    Stops,
    /// Another line of the same paragraph.
    Wraps,
    /// Another part of the same line.
    GoesOn,
}

/// Adds lines to a layout, from the top down.
pub(super) struct LineWriter<'a> {
    pub source: Source<'a>,
    pub out: &'a mut Layout,
    /// If given, it is filled in place of the layout's glyphs and bands.
    pub boxes: Option<&'a mut CaretBoxes>,
    /// If given, it is filled in place of the whole layout.
    pub widths: Option<&'a mut Widths>,
    pub bottom: f64,
    /// The parts placed so far of the current line, if it is long enough to be placed in parts.
    pub parts: Vec<LinePart>,
}

impl LineWriter<'_> {
    /// Starts a line that holds these spans, with no runs or bands yet.
    #[inline]
    pub fn open_line(&mut self, frame: &LineFrame, spans: impl Iterator<Item = u32>) -> Line {
        let [ascent, descent, above, below] = extents(&self.source, spans);
        let (top, runs, bands) = (self.bottom, self.out.runs.len(), self.out.bands.len());
        self.bottom += (above + below).max(0.0);
        Line {
            top: top as f32,
            baseline: (top + above) as f32,
            runs: runs as u32..runs as u32,
            bands: bands as u32..bands as u32,
            bytes: frame.bytes.start as u32..frame.bytes.end as u32,
            bottom: self.bottom as f32,
            ascent: ascent as f32,
            descent: descent as f32,
            // `left` holds the indent until the lines are aligned.
            left: frame.indent,
            width: 0.0,
            is_rtl: frame.is_rtl,
        }
    }

    #[inline]
    pub fn close_line(&mut self, mut line: Line) {
        (line.runs.end, line.bands.end) = (self.out.runs.len() as u32, self.out.bands.len() as u32);
        self.out.size.x = self.out.size.x.max(line.left + line.width);
        self.out.size.y = line.bottom;
        self.out.lines.push(line);
    }

    /// Adds a line, or the last part of one. `order` is working memory.
    pub fn add_line(
        &mut self,
        frame: &LineFrame,
        shaped: (&mut [Grapheme], &[Glyph]),
        ruler: &Ruler,
        order: &mut Vec<u32>,
    ) {
        let spans = shaped.0.chunk_by(|a, b| a.span == b.span).map(|same| same[0].span);
        let line = self.open_part(frame, spans.chain([frame.span]));
        let last = self.place(line, frame, shaped, ruler, order);
        let line = self.join(last);
        if let Some(boxes) = &mut self.boxes {
            boxes.end_line();
        }
        self.close_line(line);
    }

    /// As `open_line`, but if the current line already has parts, starts its next part.
    pub fn open_part(&mut self, frame: &LineFrame, spans: impl Iterator<Item = u32>) -> Line {
        let Some(LinePart { line, .. }) = self.parts.last() else {
            return self.open_line(frame, spans);
        };
        let (runs, bands) = (line.runs.end..line.runs.end, line.bands.end..line.bands.end);
        Line { runs, bands, bytes: line.bytes.end..frame.bytes.end as u32, ..line.clone() }
    }

    /// Fills a line or a part of one that has just been opened.
    pub fn place(
        &mut self,
        mut line: Line,
        frame: &LineFrame,
        (graphemes, glyphs): (&mut [Grapheme], &[Glyph]),
        ruler: &Ruler,
        order: &mut Vec<u32>,
    ) -> LinePart {
        let start = self.parts.last().map_or(0.0, |part| part.end);
        let (trimmed, mut inked, mut full, mut pen) = (trimmed_len(graphemes), 0.0, 0.0, 0.0);
        for (index, grapheme) in graphemes.iter_mut().enumerate() {
            grapheme.advance = ruler.advance(grapheme, start + pen);
            pen += grapheme.advance;
            if grapheme.kind != GraphemeKind::Hidden {
                full = (pen - ruler.gap(grapheme)).max(0.0);
            }
            if index < trimmed {
                inked = full;
            }
        }
        // Trailing whitespace at the end of a paragraph counts towards the width, as far as it fits.
        let wrap = f64::from(self.source.setting().wrap - frame.indent);
        let (advance, full) = (pen, if frame.end == LineEnd::GoesOn { pen } else { full });
        let width = if frame.end == LineEnd::Wraps { inked } else { full.min(wrap).max(inked) };
        line.width = width as f32;

        visual_order(graphemes, frame.is_rtl, order);
        let is_reversed = frame.is_rtl && !order.is_empty();
        let mut pen = if is_reversed { width - full } else { 0.0 };
        let mut visual = (0..graphemes.len())
            .map(|index| &graphemes[order.get(index).map_or(index, |&index| index as usize)])
            .peekable();
        let mut open_bands = [None; 3];
        while let Some(&first) = visual.peek() {
            let (left, first_glyph) = (pen as f32, self.out.glyphs.len());
            while let Some(next) = visual.next_if(|g| (g.span, g.face) == (first.span, first.face))
            {
                self.add_grapheme(next, glyphs, pen);
                pen += next.advance;
            }
            if self.boxes.is_none() && self.source.is_shown(first.span) {
                self.add_run(&line, first, first_glyph);
                let across = left.max(0.0)..(pen as f32).min(line.width);
                self.add_bands(&line, first.span, across, &mut open_bands);
            }
        }
        (line.runs.end, line.bands.end) = (self.out.runs.len() as u32, self.out.bands.len() as u32);
        let has_box = |grapheme: &&Grapheme| grapheme.start < grapheme.end;
        let boxes = if self.boxes.is_some() { graphemes.iter().filter(has_box).count() } else { 0 };
        LinePart { line, advance, end: start + advance, boxes }
    }

    #[inline]
    fn add_grapheme(&mut self, grapheme: &Grapheme, glyphs: &[Glyph], pen: f64) {
        let Some(boxes) = &mut self.boxes else {
            for glyph in &glyphs[grapheme.glyphs()] {
                self.out.glyphs.push(Glyph { x: (pen + f64::from(glyph.x)) as f32, ..*glyph });
            }
            return;
        };
        if let Some(offsets) = &mut boxes.glyph_offsets {
            offsets.extend(grapheme.glyphs().map(|_| grapheme.start));
        }
        if grapheme.start < grapheme.end {
            let (left, right) = (pen as f32, (pen + grapheme.advance) as f32);
            let (start, end, is_rtl) = (grapheme.start, grapheme.end, grapheme.is_rtl());
            boxes.push(CaretBox { start, end, left, right, is_rtl });
        }
    }

    /// Makes a run of the glyphs from `first_glyph` on, with the face and span style of `grapheme`.
    fn add_run(&mut self, line: &Line, grapheme: &Grapheme, first_glyph: usize) {
        let glyphs = first_glyph as u32..self.out.glyphs.len() as u32;
        let (source, span) = (self.source, grapheme.span);
        let (face, size) = (source.chain(span).face(grapheme.face), source.size(span));
        let (rise, color) = (source.rise(span), source.color(span));
        match self.out.runs[line.runs.start as usize..].last_mut() {
            _ if glyphs.is_empty() => return,
            Some(run)
                if (run.face.id(), run.size, run.rise, run.color)
                    == (face.id(), size, rise, color) =>
            {
                run.glyphs.end = glyphs.end;
            }
            _ => {
                self.out.runs.push(GlyphRun { glyphs, face: face.into_owned(), size, rise, color })
            }
        }
        self.out.largest_size = self.out.largest_size.max(size);
    }

    /// `open` holds the line's latest background, underline and strike-through, to be extended.
    fn add_bands(
        &mut self,
        line: &Line,
        span: u32,
        Range { start: left, end: right }: Range<f32>,
        open: &mut [Option<usize>; 3],
    ) {
        let source = self.source;
        let (metrics, size) = (source.chain(span).first().metrics(), source.size(span));
        let stroke = |style, color, offset: f32, thickness: f32| {
            let top = line.baseline - source.rise(span) + offset * size;
            Band {
                left,
                top,
                right,
                bottom: top + thickness * size,
                color,
                kind: BandKind::Stroke(style),
            }
        };
        let (top, bottom, color) = (line.top, line.bottom, source.background(span));
        let bands = [
            color.map(|_| Band { left, top, right, bottom, color, kind: BandKind::Background }),
            source.underline(span).map(|style| {
                let color = source.underline_color(span);
                stroke(style, color, metrics.underline_offset, metrics.underline_thickness)
            }),
            source.is_struck(span).then(|| {
                let color = source.color(span);
                stroke(Underline::Single, color, metrics.strike_offset, metrics.strike_thickness)
            }),
        ];
        for (band, open) in bands.into_iter().zip(open) {
            let Some(band) = band.filter(|_| left < right) else { continue };
            match open.map(|index| &mut self.out.bands[index]) {
                Some(last) if *last == (Band { left: last.left, right: left, ..band }) => {
                    last.right = right;
                }
                _ => {
                    *open = Some(self.out.bands.len());
                    self.out.bands.push(band);
                }
            }
        }
    }

    /// Aligns every line horizontally. Called once all lines are known.
    #[inline]
    pub fn align(&mut self) {
        let (setting, out) = (self.source.setting(), &mut *self.out);
        let share = |line: &Line| share(setting.align, line.is_rtl);
        out.is_aligned = out.lines.iter().any(|line| share(line) != 0.0);
        if !out.is_aligned && setting.indents == [0.0; 2] {
            return;
        }
        out.size.x = out.size.x.max(setting.least_width);
        // Right-to-left text with `Align::Start` does not widen the box to the wrap width.
        if out.is_aligned && setting.wrap.is_finite() && setting.align != Align::Start {
            out.size.x = out.size.x.max(setting.wrap);
        }
        let mut lines = std::mem::take(&mut out.lines);
        for line in &mut lines {
            let room = out.size.x - line.width - line.left;
            line.left = room * share(line) + if line.is_rtl { 0.0 } else { line.left };
            out.shift(line, line.left.into());
        }
        out.lines = lines;
    }
}

/// Bidi reordering, by rules L1 and L2 of UAX 9. Leaves `order` empty if all levels are 0.
fn visual_order(graphemes: &mut [Grapheme], is_rtl: bool, order: &mut Vec<u32>) {
    order.clear();
    let highest = graphemes.iter().map(|grapheme| grapheme.level).max().unwrap_or(0);
    if highest == 0 {
        return;
    }
    let mut is_trailing = true;
    for grapheme in graphemes.iter_mut().rev() {
        is_trailing = grapheme.kind == GraphemeKind::Tab || is_trailing && grapheme.is_blank();
        if is_trailing {
            grapheme.level = is_rtl.into();
        }
    }
    order.extend(0..graphemes.len() as u32);
    for level in (1..=highest).rev() {
        order.split_mut(|&index| graphemes[index as usize].level < level).for_each(<[_]>::reverse);
    }
}

pub(super) struct LinePart {
    pub line: Line,
    /// The sum of this part's advances.
    pub advance: f64,
    /// The sum of the advances of this part and all the parts before it.
    pub end: f64,
    pub boxes: usize,
}
