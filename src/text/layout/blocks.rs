//! The blocks that a thread has laid out lately, so that making the same layout again is a look-up.

use std::cell::RefCell;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use foldhash::HashMap;
use foldhash::fast::RandomState;

use super::block::{Block, Content};
use super::{Layout, Typesetter};
use crate::text::TextStyle;
use crate::text::span::SpanStyle;

/// Once this much has been laid out, the blocks that were neither asked for nor held since the time
/// before are dropped. It rises to twice the largest layout in use, so that one can be edited.
const SWEEP_BYTES: usize = 4 << 20;
/// The same happens after this many frames.
const SWEEP_FRAMES: u32 = 128;

thread_local! {
    static CACHE: RefCell<BlockCache> = RefCell::default();
}

#[derive(Default)]
pub(super) struct BlockCache {
    /// By their hashes, each with whether it has been asked for since the last sweep.
    blocks: HashMap<u64, (Arc<Block>, bool)>,
    hasher: RandomState,
    /// Of the blocks that the last sweep left, and of those made since.
    kept_bytes: usize,
    made_bytes: usize,
    /// Of the largest layout before the last sweep, and since.
    largest_bytes: [usize; 2],
    frames: u32,
    typesetter: Typesetter,
    scratch: Layout,
    spelling: Vec<u8>,
    /// Working memory for the text of spans.
    pub joined: String,
}

impl BlockCache {
    /// Lends this thread's to make one layout.
    #[inline]
    pub fn with<T>(make: impl Fn(&mut Self) -> T) -> T {
        let lend = |cache: &RefCell<Self>| {
            let cache = &mut *cache.borrow_mut();
            let [before, since] = cache.largest_bytes;
            if cache.made_bytes > SWEEP_BYTES.max(2 * before.max(since)).max(cache.kept_bytes / 4) {
                cache.sweep();
            }
            make(cache)
        };
        // A thread that is ending may have dropped its own.
        CACHE.try_with(lend).unwrap_or_else(|_| make(&mut Self::default()))
    }

    pub fn note_layout(&mut self, bytes: usize) {
        self.largest_bytes[1] = self.largest_bytes[1].max(bytes);
    }

    /// Each of `spans` comes with its length.
    #[inline]
    pub fn get<'a>(
        &mut self,
        text: &str,
        spans: impl Iterator<Item = (usize, &'a SpanStyle)> + Clone,
        style: &TextStyle,
    ) -> Arc<Block> {
        self.spelling.clear();
        spans.clone().for_each(|(len, style)| style.spell(len, &mut self.spelling));
        let mut hasher = self.hasher.build_hasher();
        (style.font.id(), style.setting).hash(&mut hasher);
        hasher.write(text.as_bytes());
        hasher.write(&self.spelling);
        let hash = hasher.finish();
        if let Some((block, is_wanted)) = self.blocks.get_mut(&hash)
            && (block.style.font.id(), block.style.setting) == (style.font.id(), style.setting)
            && (&*block.content.text, &*block.spelling) == (text, &self.spelling[..])
        {
            *is_wanted = true;
            return block.clone();
        }
        let key = (Content::new(text, spans), &self.spelling[..]);
        let block = Arc::new(Block::new(key, style, &mut self.typesetter, &mut self.scratch));
        self.made_bytes += block.bytes();
        self.blocks.insert(hash, (block.clone(), true));
        block
    }

    #[cold]
    fn sweep(&mut self) {
        let is_held = |block: &Arc<Block>| Arc::strong_count(block) > 1;
        self.blocks.retain(|_, (block, is_wanted)| std::mem::take(is_wanted) || is_held(block));
        self.blocks.shrink_to(4 * self.blocks.len().max(256));
        self.spelling.clear();
        self.spelling.shrink_to(SWEEP_BYTES / 16);
        self.kept_bytes = self.blocks.values().map(|(block, _)| block.bytes()).sum();
        (self.made_bytes, self.frames) = (0, 0);
        self.largest_bytes = [self.largest_bytes[1], 0];
    }
}

/// Counts a frame towards the next sweep of this thread's blocks, and gives the memory that they take.
pub(crate) fn end_frame() -> usize {
    BlockCache::with(|cache| {
        cache.frames += 1;
        if cache.frames > SWEEP_FRAMES {
            cache.sweep();
        }
        cache.kept_bytes + cache.made_bytes
    })
}
