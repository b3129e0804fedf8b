//! A layout that a user keeps, and its measures.

use std::ops::Range;
use std::sync::OnceLock;

use glam::{Vec2, Vec4Swizzles, vec2};

use super::cells::Cells;
use super::source::Source;
use super::{Layout, Line, Typesetter};
use crate::math::Rect;
use crate::text::span::SpanStyle;
use crate::text::{Span, TextStyle};

/// Text that is laid out once, to be measured, drawn or edited. It needs no window.
///
/// Points and rectangles are in logical pixels from the position that the layout is drawn at, with
/// the style's [`anchor`](TextStyle::anchor) already allowed for: subtract that position from the
/// mouse's, and add it to what you get back. Offsets count bytes of the [`text`](Self::text).
///
/// ```
/// use quadrille::prelude::*;
///
/// let layout = TextLayout::new("Click here", &TextStyle::new(16.0));
/// let (at, mouse) = (vec2(100.0, 50.0), vec2(142.0, 60.0));
/// let caret = layout.caret_at(mouse - at);
/// assert_eq!(&layout.text()[caret.offset()..], "here");
/// assert!((layout.caret_rect(caret).translate(at).x - mouse.x).abs() < 4.0);
/// ```
#[derive(Clone, Debug)]
pub struct TextLayout {
    pub(crate) layout: Layout,
    pub(crate) style: TextStyle,
    text: String,
    spans: Vec<(Range<usize>, SpanStyle)>,
    /// Found on first use, since most text is only drawn.
    cells: OnceLock<Cells>,
}

/// The measures of one line of a [`TextLayout`], in that layout's coordinates.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LineMetrics {
    /// Its part of the text, with any spaces at its end but without its line ending.
    pub bytes: Range<usize>,
    /// Its upper edge.
    pub top: f32,
    /// The way down to the next line's top.
    pub height: f32,
    /// The y that its letters stand on.
    pub baseline: f32,
    /// How far its fonts reach above the baseline.
    pub ascent: f32,
    /// How far its fonts reach below the baseline.
    pub descent: f32,
    /// Its left edge.
    pub left: f32,
    /// Its width, without the spaces at which it wraps.
    pub width: f32,
}

impl TextLayout {
    /// Lays `text` out exactly as `draw_text` would.
    pub fn new(text: &str, style: &TextStyle) -> Self {
        let mut new = Self::empty(text.into(), style);
        Typesetter::default().plain(text, style, &mut new.layout);
        new
    }

    /// Lays the spans out as one text, which is theirs joined together.
    pub fn from_spans(spans: &[Span], style: &TextStyle) -> Self {
        let mut new = Self::empty(String::new(), style);
        for span in spans {
            let start = new.text.len();
            new.text.push_str(span.text);
            new.spans.push((start..new.text.len(), span.style.clone()));
        }
        Typesetter::default().spans(spans, style, &mut new.layout);
        new
    }

    fn empty(text: String, style: &TextStyle) -> Self {
        let (layout, spans, cells) = Default::default();
        Self { layout, style: style.clone(), text, spans, cells }
    }

    /// The whole text, with any that [`max_lines`](TextStyle::max_lines) leaves out.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The size of the box that holds the lines. It is as wide as the widest, or as the
    /// [`wrap`](TextStyle::wrap) width if that is more and a line is centred or at the right.
    pub fn size(&self) -> Vec2 {
        self.layout.size
    }

    /// The number of lines. An empty text has one, and each line ending adds another.
    pub fn line_count(&self) -> usize {
        self.layout.lines.len()
    }

    /// The measures of the line with this index, counted from 0 at the top.
    pub fn line(&self, index: usize) -> Option<LineMetrics> {
        self.layout.lines.get(index).map(|line| self.measure(line))
    }

    /// The measures of each line, from the top down.
    pub fn lines(&self) -> impl ExactSizeIterator<Item = LineMetrics> + DoubleEndedIterator {
        self.layout.lines.iter().map(|line| self.measure(line))
    }

    fn measure(&self, line: &Line) -> LineMetrics {
        let origin = self.origin();
        LineMetrics {
            bytes: line.bytes.start as usize..line.bytes.end as usize,
            top: origin.y + line.top,
            height: line.bottom - line.top,
            baseline: origin.y + line.baseline,
            ascent: line.ascent,
            descent: line.descent,
            left: origin.x + line.left,
            width: line.width,
        }
    }

    /// The smallest rectangle around the glyphs, underlines and strike-throughs, which may reach
    /// outside the box. None if there are none.
    pub fn ink_bounds(&self) -> Option<Rect> {
        let layout = &self.layout;
        let runs = layout
            .lines
            .iter()
            .flat_map(|line| layout.runs_of(line).iter().map(move |run| (run, line.baseline)));
        let glyphs = runs.flat_map(|(run, baseline)| {
            layout.glyphs_of(run).iter().filter_map(move |glyph| {
                let ink = run.face.ink(glyph.id)? * run.size;
                let pen = vec2(glyph.x, baseline + glyph.y);
                Some((pen + ink.xy(), pen + ink.zw()))
            })
        });
        let strokes = layout.bands.iter().filter(|band| !band.is_background);
        let strokes =
            strokes.map(|band| (vec2(band.left, band.top), vec2(band.right, band.bottom)));
        let (min, max) = glyphs.chain(strokes).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        Some(Rect::from_corners(min, max).translate(self.origin()))
    }

    /// The top left corner of the box.
    pub(super) fn origin(&self) -> Vec2 {
        Vec2::ZERO - self.style.look.anchor * self.layout.size
    }

    pub(super) fn cells(&self) -> &Cells {
        self.cells.get_or_init(|| {
            let span = |(bytes, style): &(Range<usize>, SpanStyle)| Span {
                text: &self.text[bytes.clone()],
                style: style.clone(),
            };
            let spans: Vec<_> = self.spans.iter().map(span).collect();
            let source = Source { text: &self.text, style: &self.style, spans: &spans };
            let mut cells = Cells::default();
            Typesetter::default().set(source, &mut Layout::default(), Some(&mut cells));
            cells
        })
    }
}
