//! The one kind of cache, and its one rule of eviction.
//!
//! A sweep drops every entry that has not been used since the previous sweep. A sweep is due after
//! [`IDLE_FRAMES`], or once the cache has grown by half of its budget, or by a quarter of its size if that is
//! more. So the budget bounds the unused entries, not those in use.

use std::hash::{BuildHasher, Hash};
use std::ops::{Index, IndexMut};

use foldhash::HashMap;
use foldhash::fast::FixedState;

/// The frames for which unused memory is kept: about two seconds, so that intermittent work keeps it.
pub(crate) const IDLE_FRAMES: u32 = 120;

/// What a [`Cache`] holds.
pub(crate) trait Entry {
    /// The heap memory that the entry owns, in bytes.
    fn heap_bytes(&self) -> usize {
        0
    }

    /// Whether the entry has another owner, so that dropping it would free nothing. That counts as use.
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

/// The bookkeeping for one entry.
#[derive(Clone, Copy)]
struct Slot {
    hash: u64,
    /// The index of the entry that was used right after this one last time, as a prediction.
    next: u32,
    is_used: bool,
}

/// The bookkeeping of a cache. It is not generic, so that its code is compiled once for all entry types.
#[derive(Clone, Default)]
struct Ledger {
    slots: Vec<Slot>,
    by_hash: HashMap<u64, u32>,
    last_used: usize,
    /// The bytes that the last sweep kept, and the bytes added since.
    kept_bytes: usize,
    added_bytes: usize,
    frames: u32,
}

impl Ledger {
    const SLOT_BYTES: usize = size_of::<Slot>() + size_of::<(u64, u32)>();

    #[inline]
    fn note_use(&mut self, index: usize) -> usize {
        if let Some(last) = self.slots.get_mut(std::mem::replace(&mut self.last_used, index)) {
            last.next = index as u32;
        }
        self.slots[index].is_used = true;
        index
    }

    /// Returns the index for a new entry: that of an existing entry with the same hash, or else a new one.
    fn add(&mut self, hash: u64, bytes: usize) -> usize {
        self.added_bytes += Self::SLOT_BYTES + bytes;
        let index = *self.by_hash.entry(hash).or_insert(self.slots.len() as u32) as usize;
        self.slots.extend((index == self.slots.len()).then_some(Slot {
            hash,
            next: 0,
            is_used: true,
        }));
        self.note_use(index)
    }

    /// Truncates to the first `count` slots after a sweep has compacted them, and rebuilds the hash index.
    fn renumber(&mut self, count: usize) {
        self.slots.truncate(count);
        self.slots.shrink_to(4 * count.max(64));
        self.by_hash = HashMap::with_capacity_and_hasher(count, Default::default());
        for (slot, index) in self.slots.iter_mut().zip(0..) {
            self.by_hash.entry(slot.hash).or_insert(index);
            slot.next = index + 1;
        }
    }
}

/// A cache of entries looked up by hash, with a budget of `BUDGET` MiB. An entry's index is valid until the
/// next insertion, or the end of the frame.
#[derive(Clone)]
pub(crate) struct Cache<T, const BUDGET: usize> {
    entries: Vec<T>,
    ledger: Ledger,
}

/// A cache whose entries are key-value pairs.
pub(crate) type Keyed<K, V, const BUDGET: usize> = Cache<(K, V), BUDGET>;

impl<T, const BUDGET: usize> Default for Cache<T, BUDGET> {
    fn default() -> Self {
        Self { entries: Vec::new(), ledger: Ledger::default() }
    }
}

impl<T: Entry, const BUDGET: usize> Cache<T, BUDGET> {
    #[inline]
    pub fn find(&mut self, hash: u64, is_it: impl FnOnce(&T) -> bool) -> Option<usize> {
        let index = *self.ledger.by_hash.get(&hash)? as usize;
        is_it(&self.entries[index]).then(|| self.ledger.note_use(index))
    }

    /// Tries only the entry that last followed the one just used, so a repeated frame needs no hashing.
    #[inline]
    pub fn find_next(&mut self, is_it: impl FnOnce(&T) -> bool) -> Option<usize> {
        let index = self.ledger.slots.get(self.ledger.last_used)?.next as usize;
        self.entries.get(index).filter(|entry| is_it(entry))?;
        (self.ledger.slots[index].is_used, self.ledger.last_used) = (true, index);
        Some(index)
    }

    /// Tries the predicted next entry, then the hash of `key`, and else inserts what `make` gives.
    #[inline]
    pub fn find_or_insert(
        &mut self,
        key: impl Hash,
        is_it: impl Fn(&T) -> bool,
        make: impl FnOnce() -> T,
    ) -> usize {
        self.find_next(&is_it).unwrap_or_else(|| {
            let hash = hash(key);
            self.find(hash, is_it).unwrap_or_else(|| self.insert(hash, make()))
        })
    }

    /// Adds `entry`, in place of any other with its hash.
    #[inline(never)]
    pub fn insert(&mut self, hash: u64, entry: T) -> usize {
        // A sweep visits every kept entry, so sweeps are made rarer when the working set is large.
        if self.ledger.added_bytes > (BUDGET << 19).max(self.ledger.kept_bytes / 4) {
            self.sweep();
        }
        let index = self.ledger.add(hash, size_of::<T>() + entry.heap_bytes());
        self.entries.push(entry);
        if index + 1 < self.entries.len() {
            self.entries.swap_remove(index);
        }
        index
    }

    /// Adds `bytes` to the cache's size, after an entry has grown.
    pub fn grow(&mut self, bytes: usize) {
        self.ledger.added_bytes += bytes;
    }

    pub fn bytes(&self) -> usize {
        self.ledger.kept_bytes + self.ledger.added_bytes
    }

    /// Ends a frame, sweeping if that is due, and returns the cache's size in bytes.
    pub fn end_frame(&mut self) -> usize {
        self.ledger.frames += 1;
        if self.ledger.frames >= IDLE_FRAMES {
            self.sweep();
        }
        self.bytes()
    }

    #[cold]
    fn sweep(&mut self) {
        let (Self { entries, ledger }, mut count) = (self, 0);
        (ledger.kept_bytes, ledger.added_bytes, ledger.frames) = (0, 0, 0);
        for index in 0..entries.len() {
            let (entry, slot) = (&entries[index], ledger.slots[index]);
            if slot.is_used || entry.is_held() {
                ledger.kept_bytes += Ledger::SLOT_BYTES + size_of::<T>() + entry.heap_bytes();
                ledger.slots[count] = Slot { is_used: entry.is_held(), ..slot };
                entries.swap(count, index);
                count += 1;
            }
        }
        if count < entries.len() {
            entries.truncate(count);
            entries.shrink_to(4 * count.max(64));
            ledger.renumber(count);
        }
    }

    pub fn entries_mut(&mut self) -> &mut [T] {
        &mut self.entries
    }

    pub fn remove(&mut self, hash: u64) {
        let Ledger { slots, by_hash, .. } = &mut self.ledger;
        let Some(index) = by_hash.remove(&hash) else { return };
        self.entries.swap_remove(index as usize);
        slots.swap_remove(index as usize);
        if let Some(moved) = slots.get(index as usize) {
            by_hash.insert(moved.hash, index);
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
        &self.entries[index]
    }
}

impl<T, const BUDGET: usize> IndexMut<usize> for Cache<T, BUDGET> {
    #[inline]
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut self.entries[index]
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

    #[test]
    fn a_removed_entry_leaves_the_others_under_their_keys() {
        let mut cache = Cache::<_, 1>::default();
        (0..5).for_each(|key| _ = cache.get_or_insert_with(key, || Arc::new([key; 1000])));
        [1_u8, 3, 3, 4].into_iter().for_each(|key| cache.remove(hash(key)));
        let found = [0, 1, 2, 3, 4].map(|key| cache.get(&key).map(|it| it[0]));
        assert_eq!(found, [Some(0), None, Some(2), None, None]);
    }
}
