//! A thread's cache of recent layouts, so that making the same layout again is a look-up, and making it at
//! another width needs no shaping.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::OnceLock;

use super::block::{Block, Content, Text};
use super::caret_boxes::CaretBoxes;
use super::widths::{Extent, Widths};
use super::{Layout, Line, Typesetter};
use crate::memory::cache::{Cache, Entry};
use crate::text::TextStyle;
use crate::text::params::LayoutParams;
use crate::text::span::SpanStyle;

thread_local! {
    static CACHE: RefCell<BlockCache> = RefCell::default();
}

/// A text that wraps, with its word widths.
struct Measured {
    text: Arc<Text>,
    /// The font's id and the layout parameters, with the wrap width set to 0.
    style: (u64, LayoutParams),
    /// The last wrap width that was asked for, and the extent at that width.
    last: (f32, Option<Extent>),
}

impl Entry for Measured {
    fn heap_bytes(&self) -> usize {
        self.text.bytes()
    }

    fn is_held(&self) -> bool {
        Arc::strong_count(&self.text) > 1
    }
}

impl Entry for Arc<Block> {
    fn heap_bytes(&self) -> usize {
        self.bytes()
    }

    fn is_held(&self) -> bool {
        Arc::strong_count(self) > 1
    }
}

#[derive(Default)]
pub(super) struct BlockCache {
    measured: Cache<Measured, 128>,
    blocks: Cache<Arc<Block>, 8>,
    pub typesetter: Typesetter,
    scratch: Layout,
    widths: Widths,
    span_key: Vec<u8>,
    /// Working memory for the text of spans.
    pub joined: String,
}

impl BlockCache {
    /// Calls `make` with this thread's cache.
    #[inline]
    pub fn with<T>(make: impl Fn(&mut Self) -> T) -> T {
        // A thread that is ending may have dropped its cache already.
        let made = CACHE.try_with(|cache| make(&mut cache.borrow_mut()));
        made.unwrap_or_else(|_| make(&mut Self::default()))
    }

    /// The text, its extent, and its block unless word widths gave the extent. `spans` come with lengths.
    #[inline]
    pub fn get<'a>(
        &mut self,
        text: &str,
        spans: impl Iterator<Item = (usize, &'a SpanStyle)> + Clone,
        style: &TextStyle,
    ) -> (Arc<Text>, Extent, Option<Arc<Block>>) {
        let mut span_key = std::mem::take(&mut self.span_key);
        span_key.clear();
        spans.clone().for_each(|(len, style)| style.write_key(len, &mut span_key));
        let found = self.find((text, &span_key), style, &|| Content::new(text, spans.clone()));
        span_key.shrink_to(1 << 18);
        self.span_key = span_key;
        found
    }

    fn find(
        &mut self,
        key: (&str, &[u8]),
        style: &TextStyle,
        content: &dyn Fn() -> Content,
    ) -> (Arc<Text>, Extent, Option<Arc<Block>>) {
        let (setting, new) =
            (&style.setting, || Text { content: content(), span_key: key.1.into(), widths: None });
        let is_measurable =
            setting.line_limit() == u32::MAX as usize && setting.letter_spacing >= 0.0;
        let block = if setting.wrap.is_finite() && is_measurable && style.has_valid_size() {
            let unwrapped = (style.font.id(), LayoutParams { wrap: 0.0, ..*setting });
            let is_it = |it: &Measured| it.style == unwrapped && it.text.has(key);
            let index = self.measured.find_or_insert((&unwrapped, key), is_it, || {
                let text = new();
                let Text { content, .. } = &text;
                self.typesetter.widths(&content.text, &content.to_spans(), style, &mut self.widths);
                let text = Arc::new(Text { widths: Some(self.widths.take_fitted()), ..text });
                Measured { text, style: unwrapped, last: (f32::NAN, None) }
            });
            let Measured { text, last, .. } = &mut self.measured[index];
            if last.0 != setting.wrap {
                *last = (setting.wrap, text.widths.as_ref().and_then(|it| it.measure(setting)));
            }
            let text = text.clone();
            if let Some(extent) = last.1 {
                return (text, extent, None);
            }
            self.block(key, style, || text.clone())
        } else {
            self.block(key, style, || Arc::new(new()))
        };
        (block.text.clone(), Extent::of(&block.layout), Some(block))
    }

    /// Finds or lays out the block of the `text` with this key.
    pub fn block(
        &mut self,
        key: (&str, &[u8]),
        style: &TextStyle,
        text: impl FnOnce() -> Arc<Text>,
    ) -> Arc<Block> {
        let own = (style.font.id(), &style.setting);
        let is_it =
            |it: &Arc<Block>| (it.style.font.id(), &it.style.setting) == own && it.text.has(key);
        let index = self.blocks.find_or_insert((own, key), is_it, || {
            Arc::new(Block::new(text(), style, &mut self.typesetter, &mut self.scratch))
        });
        self.blocks[index].clone()
    }
}

/// Ends a frame for this thread's layouts, and returns the bytes that they use.
pub(crate) fn end_frame() -> usize {
    BlockCache::with(|it| {
        it.scratch.clear();
        it.blocks.end_frame() + it.measured.end_frame() + it.typesetter.end_frame()
    })
}

impl Block {
    pub fn boxes(&self) -> &CaretBoxes {
        self.boxes.get_or_init(|| self.fill(CaretBoxes::default))
    }

    /// For each glyph, the byte that its grapheme starts at.
    pub fn glyph_offsets(&self) -> &[u32] {
        let find = || self.fill(CaretBoxes::with_glyph_offsets).glyph_offsets.unwrap_or_default();
        self.glyph_offsets.get_or_init(find)
    }

    fn fill(&self, new: fn() -> CaretBoxes) -> CaretBoxes {
        BlockCache::with(|cache| {
            let (content, out, mut boxes) = (&self.text.content, &mut Layout::default(), new());
            let instead = (Some(&mut boxes), None);
            cache.typesetter.set(&content.text, &content.to_spans(), &self.style, out, instead);
            boxes.shrink_to_fit();
            boxes
        })
    }
}

/// A block, and where it lies in its text.
#[derive(Clone, Debug)]
pub(super) struct PlacedBlock {
    pub text: Arc<Text>,
    pub extent: Extent,
    /// [`TextLayout::block`] makes it when it is first needed.
    pub block: OnceLock<Arc<Block>>,
    pub first_byte: u32,
    pub first_line: u32,
    pub top: f64,
}

impl PlacedBlock {
    #[inline]
    pub fn after(
        last: Option<&Self>,
        first_byte: usize,
        (text, extent, block): (Arc<Text>, Extent, Option<Arc<Block>>),
    ) -> Self {
        let (first_line, top) = last.map_or((0, 0.0), |last| (last.end_line(), last.bottom()));
        let block = block.map_or_else(OnceLock::new, OnceLock::from);
        Self {
            text,
            extent,
            block,
            first_byte: first_byte as u32,
            first_line: first_line as u32,
            top,
        }
    }

    pub fn end_line(&self) -> usize {
        (self.first_line + self.extent.lines) as usize
    }

    pub fn bottom(&self) -> f64 {
        self.top + f64::from(self.extent.size.y)
    }

    /// Converts a line of the block to the coordinates and byte offsets of the whole text.
    #[inline]
    pub fn moved(&self, line: &Line) -> Line {
        let [top, baseline, bottom] =
            [line.top, line.baseline, line.bottom].map(|y| (self.top + f64::from(y)) as f32);
        let bytes = self.first_byte + line.bytes.start..self.first_byte + line.bytes.end;
        Line { top, baseline, bottom, bytes, ..line.clone() }
    }
}
