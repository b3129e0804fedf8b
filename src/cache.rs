//! The one kind of cache, and its one rule of eviction.
//!
//! A sweep drops every entry that has not been used since the sweep before. One is due after
//! [`IDLE_FRAMES`], or as soon as half of the budget has been added. So a cache holds what is in use,
//! and no more than its budget besides.

use std::hash::{BuildHasher, Hash};
use std::ops::{Index, IndexMut};

use foldhash::HashMap;
use foldhash::fast::FixedState;

/// About two seconds, so that a load that comes and goes keeps its memory.
pub(crate) const IDLE_FRAMES: u32 = 120;

/// What a [`Cache`] holds.
pub(crate) trait Entry {
    /// The memory that it owns.
    fn heap_bytes(&self) -> usize {
        0
    }

    /// Whether it has another owner, so that dropping it would free nothing. That counts as use.
    fn is_held(&self) -> bool {
        false
    }
}

/// A value with its key.
impl<K, V: Entry> Entry for (K, V) {
    fn heap_bytes(&self) -> usize {
        self.1.heap_bytes()
    }

    fn is_held(&self) -> bool {
        self.1.is_held()
    }
}

#[inline]
pub(crate) fn hash(key: impl Hash) -> u64 {
    FixedState::default().hash_one(key)
}

/// `a == b`. The C library's comparison is slow to start, and far slower for an empty slice.
#[inline]
pub(crate) fn is_same(a: &[u8], b: &[u8]) -> bool {
    let ends = |it: &[u8]| Some((*it.first_chunk::<8>()?, *it.last_chunk::<8>()?));
    a.len() == b.len()
        && match a.len() {
            ..8 => a.iter().zip(b).all(|(a, b)| a == b),
            8..=16 => ends(a) == ends(b),
            _ => a == b,
        }
}

#[derive(Clone)]
struct Slot<T> {
    /// The slot that was used after it last time.
    next: u32,
    is_used: bool,
    hash: u64,
    entry: T,
}

/// Entries by their hashes, under a budget of so many mebibytes. The index of an entry holds until the
/// next is added, or the frame ends.
#[derive(Clone)]
pub(crate) struct Cache<T, const BUDGET: usize> {
    slots: Vec<Slot<T>>,
    by_hash: HashMap<u64, u32>,
    last_used: usize,
    /// What the last sweep left, and what has come since.
    kept_bytes: usize,
    added_bytes: usize,
    frames: u32,
}

/// One whose entries are values with their keys.
pub(crate) type Keyed<K, V, const BUDGET: usize> = Cache<(K, V), BUDGET>;

impl<T, const BUDGET: usize> Default for Cache<T, BUDGET> {
    fn default() -> Self {
        let (slots, by_hash) = Default::default();
        Self { slots, by_hash, last_used: 0, kept_bytes: 0, added_bytes: 0, frames: 0 }
    }
}

impl<T: Entry, const BUDGET: usize> Cache<T, BUDGET> {
    const SLOT_BYTES: usize = size_of::<Slot<T>>() + size_of::<(u64, u32)>();

    #[inline]
    pub fn find(&mut self, hash: u64, is_it: impl FnOnce(&T) -> bool) -> Option<usize> {
        let index = *self.by_hash.get(&hash)? as usize;
        is_it(&self.slots[index].entry).then(|| self.note_use(index))
    }

    /// Tries only the entry that followed the last one before. A frame that is like the last needs no hash.
    #[inline]
    pub fn find_next(&mut self, is_it: impl FnOnce(&T) -> bool) -> Option<usize> {
        let index = self.slots.get(self.last_used)?.next as usize;
        let slot = self.slots.get_mut(index).filter(|slot| is_it(&slot.entry))?;
        (slot.is_used, self.last_used) = (true, index);
        Some(index)
    }

    #[inline]
    fn note_use(&mut self, index: usize) -> usize {
        if let Some(last) = self.slots.get_mut(std::mem::replace(&mut self.last_used, index)) {
            last.next = index as u32;
        }
        self.slots[index].is_used = true;
        index
    }

    /// Adds `entry`, in place of any other with its hash.
    #[inline(never)]
    pub fn insert(&mut self, hash: u64, entry: T) -> usize {
        // A sweep looks at all that is kept, so a large load in use makes them rarer.
        if self.added_bytes > (BUDGET << 19).max(self.kept_bytes / 4) {
            self.sweep();
        }
        self.added_bytes += Self::SLOT_BYTES + entry.heap_bytes();
        let index = *self.by_hash.entry(hash).or_insert(self.slots.len() as u32) as usize;
        let slot = Slot { next: 0, is_used: true, hash, entry };
        match self.slots.get_mut(index) {
            Some(old) => *old = slot,
            None => self.slots.push(slot),
        }
        self.note_use(index)
    }

    /// Counts memory that an entry has taken on.
    pub fn grow(&mut self, bytes: usize) {
        self.added_bytes += bytes;
    }

    pub fn bytes(&self) -> usize {
        self.kept_bytes + self.added_bytes
    }

    /// Gives the memory that it takes.
    pub fn end_frame(&mut self) -> usize {
        self.frames += 1;
        if self.frames >= IDLE_FRAMES {
            self.sweep();
        }
        self.bytes()
    }

    #[cold]
    fn sweep(&mut self) {
        self.retain(|slot| {
            let is_held = slot.entry.is_held();
            std::mem::replace(&mut slot.is_used, is_held) || is_held
        });
        (self.kept_bytes, self.added_bytes, self.frames) = (0, 0, 0);
        self.slots
            .iter()
            .for_each(|it| self.kept_bytes += Self::SLOT_BYTES + it.entry.heap_bytes());
    }

    pub fn entries_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.slots.iter_mut().map(|slot| &mut slot.entry)
    }

    pub fn remove(&mut self, hash: u64) {
        if self.by_hash.contains_key(&hash) {
            self.retain(|slot| slot.hash != hash);
        }
    }

    fn retain(&mut self, keeps: impl FnMut(&mut Slot<T>) -> bool) {
        self.slots.retain_mut(keeps);
        if self.slots.len() < self.by_hash.len() {
            let room = 4 * self.slots.len().max(64);
            self.by_hash.clear();
            self.by_hash.shrink_to(room);
            self.slots.shrink_to(room);
            for (slot, index) in self.slots.iter_mut().zip(0..) {
                self.by_hash.insert(slot.hash, index);
                slot.next = index + 1;
            }
        }
    }
}

impl<K: Hash + PartialEq, V: Entry, const BUDGET: usize> Keyed<K, V, BUDGET> {
    #[inline]
    pub fn get(&mut self, key: &K) -> Option<&mut V> {
        self.find(hash(key), |entry| entry.0 == *key).map(|index| &mut self[index].1)
    }

    #[inline]
    pub fn get_or_insert_with(&mut self, key: K, make: impl FnOnce() -> V) -> &mut V {
        let hash = hash(&key);
        let known = self.find(hash, |entry| entry.0 == key);
        let index = known.unwrap_or_else(|| self.insert(hash, (key, make())));
        &mut self[index].1
    }
}

impl<T, const BUDGET: usize> Index<usize> for Cache<T, BUDGET> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        &self.slots[index].entry
    }
}

impl<T, const BUDGET: usize> IndexMut<usize> for Cache<T, BUDGET> {
    #[inline]
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut self.slots[index].entry
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;

    impl Entry for Arc<[u8; 1000]> {
        fn heap_bytes(&self) -> usize {
            self.len()
        }

        fn is_held(&self) -> bool {
            Arc::strong_count(self) > 1
        }
    }

    #[test]
    fn what_is_used_or_held_stays_and_the_rest_keeps_to_the_budget_until_it_is_idle() {
        let (mut cache, new) = (Cache::<_, 1>::default(), || Arc::new([0; 1000]));
        let held = cache.get_or_insert_with(0, new).clone();
        cache.get_or_insert_with(1, new);
        for key in 2..10_000 {
            cache.get_or_insert_with(key, new);
            assert!(cache.get(&1).is_some() && cache.bytes() < (1 << 20) + 5000, "{key}");
        }
        assert!(cache.get(&9600).is_some() && cache.get(&2).is_none());
        let bytes = (0..2 * IDLE_FRAMES).map(|_| cache.end_frame()).min();
        assert!((1000..1100).contains(&bytes.unwrap()));
        assert!(Arc::ptr_eq(cache.get(&0).unwrap(), &held));
    }
}
