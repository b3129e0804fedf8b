//! The layout cache of a canvas: text that is drawn frame after frame is laid out once.
//!
//! Text is only cached when it is seen a second time, so text that changes in every frame costs no memory and
//! evicts nothing.

use glam::{Vec2, vec2};
use smallvec::SmallVec;

use super::params::LayoutParams;
use super::{KeptQuads, Layout, Quads, Span, TextStyle, Typesetter};
use crate::memory::cache::{self, Cache, Entry};

/// Scratch buffers larger than this are freed when the frame ends.
pub(super) const SCRATCH_BYTES: usize = 16 << 20;
const SIGHTINGS: usize = 4096;

/// The text that a draw call wants laid out.
#[derive(Clone, Copy)]
pub(crate) enum TextInput<'a> {
    Plain(&'a str),
    Spans(&'a [Span<'a>]),
    /// The id of a layout that the caller owns. Only its quads are cached here.
    Finished(u64),
}

impl TextStyle {
    /// An upper bound on the size of the box of `source`, given that no byte is wider and no font's line is
    /// higher than `ems`; and the largest font size in it.
    #[inline]
    pub(crate) fn largest_box(&self, source: TextInput, ems: f32) -> (Vec2, f32) {
        let setting = &self.setting;
        let (bytes, size) = match source {
            TextInput::Plain(text) => (text.len(), setting.size),
            TextInput::Spans(spans) => spans.iter().fold((0, setting.size), |(bytes, size), it| {
                let own = it.style.inline_box.map(Vec2::max_element).or(it.style.size);
                (bytes + it.text.len(), size.max(own.unwrap_or(setting.size) + it.style.rise.abs()))
            }),
            TextInput::Finished(_) => (0, f32::INFINITY),
        };
        let step = vec2(setting.tab_size.into(), setting.line_height).max(Vec2::splat(ems));
        let step = (step + 1.0) * size + setting.letter_spacing.abs() * step.x;
        let wrap = if setting.wrap.is_finite() { setting.wrap } else { 0.0 };
        (
            step * (bytes as i32 as f32 + 1.0)
                + Vec2::X * (wrap + setting.indents[0] + setting.indents[1]),
            size,
        )
    }
}

pub(crate) struct KeptText {
    /// The text, or the spans with their styles.
    key: SmallVec<[u8; 16]>,
    /// The `TextInput` variant, the font's id, and the layout parameters.
    style: (u8, u64, LayoutParams),
    layout: Layout,
    quads: KeptQuads,
}

impl Entry for KeptText {
    fn heap_bytes(&self) -> usize {
        let quads = self.quads.iter().map(Quads::heap_bytes).sum::<usize>();
        let list = (self.quads.capacity() - 1) * size_of::<Quads>();
        self.key.len() + self.layout.heap_bytes() + quads + list
    }
}

#[derive(Default)]
pub(crate) struct LayoutCache {
    pub typesetter: Typesetter,
    /// The layout of text that is not cached.
    pub scratch: Layout,
    span_key: Vec<u8>,
    pub kept: Cache<KeptText, 32>,
    /// Text seen once: the high 32 bits of its hash, and the frame it was seen in.
    sightings: Vec<(u32, u32)>,
    frame: u32,
}

impl LayoutCache {
    /// Ends the frame, and returns the bytes that the cache uses.
    pub fn end_frame(&mut self) -> usize {
        if self.scratch.heap_bytes() + self.span_key.capacity() > SCRATCH_BYTES {
            (self.scratch, self.span_key) = Default::default();
        }
        // The scratch layout's runs would keep their fonts in memory.
        self.scratch.clear();
        self.frame = self.frame.wrapping_add(1);
        self.kept.end_frame() + self.typesetter.end_frame()
    }

    /// The layout of `source`, and the storage for its quads if the layout is cached.
    #[inline]
    pub fn get(
        &mut self,
        source: TextInput,
        style: &TextStyle,
    ) -> (&Layout, Option<&mut KeptQuads>) {
        let number;
        let (input, key) = match source {
            TextInput::Plain(text) => (0, text.as_bytes()),
            TextInput::Spans(spans) => {
                self.span_key.clear();
                for Span { text, style } in spans {
                    style.write_key(text.len(), &mut self.span_key);
                    self.span_key.extend_from_slice(text.as_bytes());
                }
                (1, &self.span_key[..])
            }
            TextInput::Finished(id) => {
                number = id.to_le_bytes();
                (2, &number[..])
            }
        };
        let kind = (input, style.font.id());
        let is_it = |it: &KeptText| {
            cache::is_same(&it.key, key)
                && (it.style.0, it.style.1) == kind
                && it.style.2 == style.setting
        };
        let index = self.kept.find_next(is_it).or_else(|| {
            let hash = cache::hash((kind, &style.setting, key));
            self.kept.find(hash, is_it).or_else(|| {
                match source {
                    TextInput::Plain(text) => self.typesetter.plain(text, style, &mut self.scratch),
                    TextInput::Spans(all) => self.typesetter.spans(all, style, &mut self.scratch),
                    TextInput::Finished(_) => self.scratch.clear(),
                }
                is_seen_again(&mut self.sightings, hash, self.frame).then(|| {
                    let (style, layout) =
                        ((kind.0, kind.1, style.setting), self.scratch.take_fitted());
                    let (key, quads) = (key.into(), KeptQuads::new());
                    self.kept.insert(hash, KeptText { key, style, layout, quads })
                })
            })
        });
        let Some(index) = index else { return (&self.scratch, None) };
        let KeptText { layout, quads, .. } = &mut self.kept[index];
        (layout, Some(quads))
    }
}

/// Whether this frame or the last has seen `hash`. Otherwise records it, unless its slot holds other recent
/// text: two texts that collide then take turns, and both are cached in the end.
fn is_seen_again(sightings: &mut Vec<(u32, u32)>, hash: u64, frame: u32) -> bool {
    let long_ago = (0, frame.wrapping_sub(2));
    sightings.resize(SIGHTINGS, long_ago);
    let (sighting, tag) = (&mut sightings[hash as usize % SIGHTINGS], (hash >> 32) as u32);
    let is_recent = frame.wrapping_sub(sighting.1) <= 1;
    let is_again = is_recent && sighting.0 == tag;
    if is_again || !is_recent {
        *sighting = if is_again { long_ago } else { (tag, frame) };
    }
    is_again
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_kept_from_its_second_frame_until_it_has_been_idle() {
        let mut cache = LayoutCache::default();
        let mut frame = |text: &str| {
            cache.end_frame();
            cache.get(TextInput::Plain(text), &TextStyle::new(9.0)).1.is_some()
        };
        assert_eq!(["a", "a", "a"].map(&mut frame), [false, true, true]);
        assert!((0..2 * cache::IDLE_FRAMES).all(|number| !frame(&number.to_string())));
        assert_eq!(cache.kept.bytes(), 0);
    }
}
