//! What was worked out for the shapes drawn in this frame and the last.

use std::collections::hash_map::Entry;

use foldhash::HashMap;

use super::Fault;
use super::contours::Contours;

/// Once a frame has added this much, all is forgotten.
const MOST_ADDED_BYTES: usize = 256 << 20;

/// Keeps `N` sets of contours for each shape.
pub(super) struct Cache<P, const N: usize> {
    /// By a 64-bit hash, randomly seeded, of all that the contours depend on.
    shapes: HashMap<u64, CachedShape<P, N>>,
    /// The buffers of the shapes that were last forgotten.
    spare: Vec<[Contours<P>; N]>,
    added_bytes: usize,
    /// What the shapes from earlier frames hold.
    kept_bytes: usize,
}

struct CachedShape<P, const N: usize> {
    contours: [Contours<P>; N],
    /// Kept too, since finding a fault can take as long as succeeding.
    outcome: Result<(), Fault>,
    is_in_use: bool,
}

impl<P, const N: usize> Default for Cache<P, N> {
    fn default() -> Self {
        Self { shapes: HashMap::default(), spare: Vec::new(), added_bytes: 0, kept_bytes: 0 }
    }
}

impl<P, const N: usize> Cache<P, N> {
    /// Forgets what the frame that has ended did not draw.
    pub fn begin_frame(&mut self) {
        self.added_bytes = 0;
        self.spare.clear();
        let unused = self.shapes.extract_if(|_, shape| !std::mem::take(&mut shape.is_in_use));
        self.spare.extend(unused.map(|(_, shape)| shape.contours));
        let all = self.shapes.values().map(|shape| &shape.contours).chain(&self.spare);
        self.kept_bytes = all.flatten().map(Contours::heap_bytes).sum();
    }

    pub fn bytes(&self) -> usize {
        self.kept_bytes + self.added_bytes
    }

    pub fn get_or_make(
        &mut self,
        key: u64,
        make: impl FnOnce(&mut [Contours<P>; N]) -> Result<(), Fault>,
    ) -> Result<&[Contours<P>; N], Fault> {
        if self.added_bytes > MOST_ADDED_BYTES {
            *self = Self::default();
        }
        let empty = || std::array::from_fn(|_| Contours::default());
        let shape = match self.shapes.entry(key) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let mut contours = self.spare.pop().unwrap_or_else(empty);
                contours.iter_mut().for_each(Contours::clear);
                let outcome = make(&mut contours).inspect_err(|_| contours = empty());
                self.added_bytes += size_of::<CachedShape<P, N>>();
                self.added_bytes += contours.iter().map(Contours::heap_bytes).sum::<usize>();
                entry.insert(CachedShape { contours, outcome, is_in_use: true })
            }
        };
        shape.is_in_use = true;
        shape.outcome.map(|()| &shape.contours)
    }

    #[cfg(test)]
    pub fn len(&self) -> usize {
        self.shapes.len()
    }
}
