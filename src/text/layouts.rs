//! The layout cache: text that is drawn frame after frame is laid out once.
//!
//! Text is only kept when it is seen a second time, so text that changes in every frame costs no
//! memory and pushes nothing out.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::HashMap;
use foldhash::fast::RandomState;
use smallvec::SmallVec;

use super::params::LayoutParams;
use super::{CachedQuads, Layout, Span, TextStyle, Typesetter};

/// Text that has not been drawn for this many frames, or up to twice that, is dropped.
const IDLE_FRAMES: u32 = 32;
/// Once this much has been added, whatever the last frame did not draw is dropped at once.
const CHURN_BYTES: usize = 16 << 20;
/// A frame that has added this much keeps no more text.
const MOST_ADDED_BYTES: usize = 256 << 20;
/// This many dropped entries keep their memory for new text, if it is no more than a long line's.
const SPARE_ENTRIES: usize = 512;
const SPARE_BYTES: usize = 16 << 10;
const SIGHTINGS: usize = 4096;

/// What a call asks to have laid out.
#[derive(Clone, Copy)]
pub(crate) enum TextInput<'a> {
    Plain(&'a str),
    Spans(&'a [Span<'a>]),
    /// The number of a layout that the caller has. Only its records are kept here.
    Finished(u64),
}

#[derive(Default)]
struct CachedLayout {
    /// The text, or the spans with their styles.
    key: SmallVec<[u8; 16]>,
    hash: u64,
    /// The index of the entry that came after it last time. It is only a guess.
    next: usize,
    /// Which kind of input it is, the font's id, and the setting.
    style: Option<(u8, u64, LayoutParams)>,
    last_used: u32,
    layout: Layout,
    cached: CachedQuads,
}

#[derive(Default)]
pub(crate) struct LayoutCache {
    pub typesetter: Typesetter,
    /// The layout of a call that is not kept.
    pub scratch: Layout,
    spelling: Vec<u8>,
    hasher: RandomState,
    spare: Vec<CachedLayout>,
    /// In the order first drawn. A frame that is like the last walks through them with no lookup.
    entries: Vec<CachedLayout>,
    by_hash: HashMap<u64, usize>,
    /// The index of the entry that was used last.
    last: usize,
    /// Text seen once: the top of its hash, and the frame.
    sightings: Vec<(u32, u32)>,
    /// What the entries held at the last sweep, and what has been added since.
    kept_bytes: usize,
    added_bytes: usize,
    frame: u32,
}

impl LayoutCache {
    pub fn begin_frame(&mut self) {
        let is_churning = self.added_bytes > CHURN_BYTES;
        if is_churning || self.frame.is_multiple_of(IDLE_FRAMES) {
            self.drop_idle(if is_churning { 1 } else { IDLE_FRAMES });
        }
        self.frame = self.frame.wrapping_add(1);
    }

    fn drop_idle(&mut self, frames: u32) {
        let is_idle = |entry: &mut CachedLayout| self.frame.wrapping_sub(entry.last_used) >= frames;
        for mut entry in self.entries.extract_if(.., is_idle) {
            if self.spare.len() < SPARE_ENTRIES && entry.layout.heap_bytes() <= SPARE_BYTES {
                entry.layout.clear();
                entry.cached.clear();
                self.spare.push(entry);
            }
        }
        if self.by_hash.len() > self.entries.len() {
            self.by_hash.clear();
            for (index, entry) in self.entries.iter_mut().enumerate() {
                self.by_hash.insert(entry.hash, index);
                entry.next = index + 1;
            }
            self.entries.shrink_to(SPARE_ENTRIES.max(4 * self.entries.len()));
        }
        if self.scratch.heap_bytes() + self.spelling.capacity() > CHURN_BYTES {
            (self.scratch, self.spelling) = Default::default();
        }
        let all = self.entries.iter().chain(&self.spare);
        self.kept_bytes =
            all.map(|it| size_of_val(it) + it.key.len() + it.layout.heap_bytes()).sum();
        self.added_bytes = 0;
    }

    pub fn bytes(&self) -> usize {
        self.kept_bytes + self.added_bytes
    }

    /// The layout of `source`, and the place for its records if it is kept.
    #[inline]
    pub fn get(
        &mut self,
        source: TextInput,
        style: &TextStyle,
    ) -> (&Layout, Option<&mut CachedQuads>) {
        let number;
        let (input, key) = match source {
            TextInput::Plain(text) => (0, text.as_bytes()),
            TextInput::Spans(spans) => {
                self.spelling.clear();
                for Span { text, style } in spans {
                    style.spell(text.len(), &mut self.spelling);
                    self.spelling.extend_from_slice(text.as_bytes());
                }
                (1, &self.spelling[..])
            }
            TextInput::Finished(id) => {
                number = id.to_le_bytes();
                (2, &number[..])
            }
        };
        let kind = (input, style.font.id(), style.setting);
        let is_it = |entry: &CachedLayout| entry.key[..] == *key && entry.style == Some(kind);
        let mut lay_out = |layout: &mut Layout| match source {
            TextInput::Plain(text) => self.typesetter.plain(text, style, layout),
            TextInput::Spans(spans) => self.typesetter.spans(spans, style, layout),
            TextInput::Finished(_) => {}
        };

        let guess = self.entries.get(self.last).map(|last| last.next);
        let index =
            guess.filter(|index| self.entries.get(*index).is_some_and(is_it)).or_else(|| {
                let mut hasher = self.hasher.build_hasher();
                kind.hash(&mut hasher);
                hasher.write(key);
                let hash = hasher.finish();
                if let Some(&index) = self.by_hash.get(&hash) {
                    return is_it(&self.entries[index]).then_some(index);
                }
                let has_room = self.added_bytes < MOST_ADDED_BYTES;
                (has_room && is_seen_again(&mut self.sightings, hash, self.frame)).then(|| {
                    let mut entry = self.spare.pop().unwrap_or_default();
                    entry.key.clear();
                    entry.key.extend_from_slice(key);
                    (entry.style, entry.hash) = (Some(kind), hash);
                    lay_out(&mut entry.layout);
                    self.added_bytes +=
                        size_of::<CachedLayout>() + entry.layout.heap_bytes() + key.len();
                    self.by_hash.insert(hash, self.entries.len());
                    self.entries.push(entry);
                    self.entries.len() - 1
                })
            });
        let Some(index) = index else {
            lay_out(&mut self.scratch);
            return (&self.scratch, None);
        };
        if let Some(last) = self.entries.get_mut(std::mem::replace(&mut self.last, index)) {
            last.next = index;
        }
        let entry = &mut self.entries[index];
        entry.last_used = self.frame;
        (&entry.layout, Some(&mut entry.cached))
    }
}

/// Whether this frame or the last has seen `hash`. Otherwise notes it, unless that would push out
/// other recent text: two that share a place then take turns, and both are kept in the end.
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

    fn frame(cache: &mut LayoutCache, text: &str) -> bool {
        cache.begin_frame();
        cache.get(TextInput::Plain(text), &TextStyle::new(9.0)).1.is_some()
    }

    #[test]
    fn text_is_kept_from_its_second_frame_until_it_has_been_idle() {
        let mut cache = LayoutCache::default();
        assert_eq!(["a", "a", "a"].map(|text| frame(&mut cache, text)), [false, true, true]);
        for number in 0..2 * IDLE_FRAMES {
            assert!(!frame(&mut cache, &number.to_string()));
        }
        assert_eq!((cache.entries.len(), cache.spare.len()), (0, 1));
    }
}
