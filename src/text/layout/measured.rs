//! `TextLayout`, the layout that a user keeps, and its metrics.

use std::ops::Range;
use std::sync::Arc;

use glam::{Vec2, Vec4, Vec4Swizzles, vec2};
use smallvec::SmallVec;

use super::block::{self, Content, LONGEST_WHOLE};
use super::blocks::{BlockCache, PlacedBlock};
use super::typesetter::MAX_BYTES;
use super::{Band, Layout, Line};
use crate::math::{Rect, edges};
use crate::text::span::SpanStyle;
use crate::text::{Span, TextStyle};

/// Text that is laid out, to be measured, drawn or edited. It needs no window.
///
/// Make one whenever you need it. The thread remembers what it has laid out lately, so the same text
/// again is a look-up, a long one that was edited is laid out only around the edit, and one that wraps
/// is measured at another width without being shaped again.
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
    pub(crate) style: TextStyle,
    /// From the top down. Never empty.
    pub(super) blocks: SmallVec<[PlacedBlock; 1]>,
    /// The whole text and its spans. None if the only block holds them.
    whole: Option<Arc<Content>>,
    size: Vec2,
    pub(super) restyled: Option<Arc<Restyled>>,
    /// Drawn above the backgrounds and below the glyphs.
    pub(crate) highlights: Vec<Band>,
}

/// The metrics of one line of a [`TextLayout`], in that layout's coordinates.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LineMetrics {
    /// The line's byte range in the text, with trailing spaces but without the line ending.
    pub bytes: Range<usize>,
    /// The y of the line's top edge.
    pub top: f32,
    /// The distance from this line's top to the next line's.
    pub height: f32,
    /// The y of the baseline, which the letters stand on.
    pub baseline: f32,
    /// How far the line's fonts reach above the baseline.
    pub ascent: f32,
    /// How far the line's fonts reach below the baseline.
    pub descent: f32,
    /// The x of the line's left edge.
    pub left: f32,
    /// The line's width, without the spaces at which it wraps.
    pub width: f32,
    /// Whether the line's paragraph reads from right to left.
    pub is_right_to_left: bool,
}

impl TextLayout {
    /// Lays `text` out exactly as `draw_text` would.
    pub fn new(text: &str, style: &TextStyle) -> Self {
        BlockCache::with(|cache| Self::of(cache, text, std::iter::empty(), style))
    }

    /// Lays out the concatenation of `spans` as one text.
    pub fn from_spans(spans: &[Span], style: &TextStyle) -> Self {
        BlockCache::with(|cache| {
            let mut text = std::mem::take(&mut cache.joined);
            text.extend(spans.iter().map(|span| span.text));
            let new =
                Self::of(cache, &text, spans.iter().map(|it| (it.text.len(), &it.style)), style);
            text.clear();
            text.shrink_to(LONGEST_WHOLE);
            cache.joined = text;
            new
        })
    }

    #[inline]
    fn of<'a>(
        cache: &mut BlockCache,
        text: &str,
        spans: impl Iterator<Item = (usize, &'a SpanStyle)> + Clone,
        style: &TextStyle,
    ) -> Self {
        let is_divisible =
            style.setting.line_limit() == u32::MAX as usize && style.has_valid_size();
        if is_divisible && (LONGEST_WHOLE + 1..=MAX_BYTES).contains(&text.len()) {
            return Self::of_blocks(cache, Content::new(text, spans), style);
        }
        let only = PlacedBlock::after(None, 0, cache.get(text, spans, style));
        let (size, blocks) = (only.extent.size, SmallVec::from_buf([only]));
        let (restyled, highlights) = Default::default();
        Self { style: style.clone(), blocks, whole: None, size, restyled, highlights }
    }

    #[inline(never)]
    fn of_blocks(cache: &mut BlockCache, whole: Content, style: &TextStyle) -> Self {
        let (mut blocks, mut size) = (SmallVec::<[PlacedBlock; 1]>::new(), Vec2::ZERO);
        for bytes in block::cut(&whole.text) {
            let found = cache.get(&whole.text[bytes.clone()], whole.spans_in(bytes.clone()), style);
            let placed = PlacedBlock::after(blocks.last(), bytes.start, found);
            size = vec2(size.x.max(placed.extent.size.x), placed.bottom() as f32);
            blocks.push(placed);
        }
        let misaligned =
            blocks.iter_mut().filter(|it| it.extent.is_aligned && it.extent.size.x < size.x);
        misaligned.for_each(|placed| drop(placed.block.take()));
        let (restyled, highlights) = Default::default();
        Self { style: style.clone(), blocks, whole: Some(whole.into()), size, restyled, highlights }
    }

    pub(super) fn content(&self) -> &Content {
        self.whole.as_deref().unwrap_or(&self.blocks[0].text.content)
    }

    /// The whole text, with any that [`max_lines`](TextStyle::max_lines) leaves out.
    pub fn text(&self) -> &str {
        &self.content().text
    }

    /// The size of the box that holds the lines. It is as wide as the widest line, or as the
    /// [`wrap`](TextStyle::wrap) width if that is more and an [`align`](TextStyle::align) other than
    /// `Start` centres a line or puts it at the right.
    pub fn size(&self) -> Vec2 {
        self.size
    }

    /// The number of lines. An empty text has one, and each line ending adds another.
    pub fn line_count(&self) -> usize {
        self.blocks.last().map_or(0, PlacedBlock::end_line)
    }

    /// The metrics of the line with this index, counted from 0 at the top.
    pub fn line(&self, index: usize) -> Option<LineMetrics> {
        self.row(index).map(|row| self.measure(&row.line))
    }

    /// The metrics of each line, from the top down.
    pub fn lines(&self) -> impl ExactSizeIterator<Item = LineMetrics> + DoubleEndedIterator {
        (0..self.line_count()).map(|index| self.line(index).expect("a line of each index"))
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
            is_right_to_left: line.is_rtl,
        }
    }

    /// The bounding box of the glyphs, underlines and strike-throughs, which may reach outside the layout's
    /// box. None if there are none.
    pub fn ink_bounds(&self) -> Option<Rect> {
        let of_part = |(layout, top): (&Layout, f64)| {
            let runs = layout.lines.iter().flat_map(|line| {
                layout.runs_of(line).iter().map(move |run| (run, line.baseline - run.rise))
            });
            let glyphs = runs.flat_map(|(run, baseline)| {
                layout.glyphs_of(run).iter().filter_map(move |glyph| {
                    let pen = vec2(glyph.x, baseline + run.down(glyph));
                    Some(run.face.ink(glyph.id)? * run.size + edges::between(pen, pen))
                })
            });
            let strokes = layout.bands.iter().filter(|it| !it.is_background()).map(|it| it.ink());
            Some(glyphs.chain(strokes).reduce(edges::union)? + (Vec4::Y + Vec4::W) * top as f32)
        };
        let ink = self.parts().filter_map(of_part).reduce(edges::union)?;
        Some(Rect::from_corners(ink.xy(), ink.zw()).translate(self.origin()))
    }

    /// The top left corner of the box.
    pub(super) fn origin(&self) -> Vec2 {
        Vec2::ZERO - self.style.look.anchor * self.size
    }

    /// The layouts to draw, each with the y of its top.
    pub(crate) fn parts(&self) -> impl Iterator<Item = (&Layout, f64)> {
        let own = self.blocks.iter().filter(|_| self.restyled.is_none());
        let restyled = self.restyled.iter().map(|it| (&it.layout, 0.0));
        own.map(|it| (&self.block(it).layout, it.top)).chain(restyled)
    }

    /// The one layout to draw, with its cache id unless it is restyled. None if there are several.
    #[inline]
    pub(crate) fn in_one_part(&self) -> Option<(&Layout, Option<u64>)> {
        match (&self.restyled, &self.blocks[..]) {
            (Some(restyled), _) => Some((&restyled.layout, None)),
            (None, [only]) => Some(self.block(only)).map(|it| (&it.layout, Some(it.id))),
            _ => None,
        }
    }

    /// An upper bound on the font size of the layout's glyphs.
    pub(crate) fn largest_size(&self) -> f32 {
        let own = self
            .content()
            .spans
            .iter()
            .filter(|it| it.1.has_valid_size())
            .filter_map(|it| it.1.size);
        own.chain(self.restyled.iter().map(|it| it.layout.largest_size))
            .fold(self.style.setting.size, f32::max)
    }
}

/// What a layout draws in place of its own glyphs.
#[derive(Debug, Default)]
pub(super) struct Restyled {
    pub layout: Layout,
    /// For each glyph, the byte that its grapheme starts at.
    pub offsets: Vec<u32>,
}
