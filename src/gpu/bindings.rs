//! Ids for sets of bound textures, so that the encoder compares one number for each draw.

use foldhash::HashMap;
use smallvec::SmallVec;

use super::table::TextureId;

/// The most textures that miniquad binds for one draw.
pub(super) const MAX_IMAGES: usize = 12;

/// The textures of one draw, by unit.
pub(super) type Set = SmallVec<[TextureId; MAX_IMAGES]>;

/// The id of a set of textures. Two ids are equal only if their sets are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct SetId(u64);

impl SetId {
    /// An id for the only draw of a pass, where there is no other set to compare with.
    pub const ANY: Self = Self(0);
}

/// A bounded cache. When its newer half is full, the sets not used since it was begun are dropped.
#[derive(Default)]
pub(super) struct BindingSets {
    pub limit: usize,
    newer: HashMap<Set, SetId>,
    older: HashMap<Set, SetId>,
    made: u64,
}

impl BindingSets {
    #[inline]
    pub fn id(&mut self, set: &[TextureId]) -> SetId {
        self.newer.get(set).copied().unwrap_or_else(|| self.add(set))
    }

    #[inline(never)]
    fn add(&mut self, set: &[TextureId]) -> SetId {
        self.made += 1;
        let id = self.older.remove(set).unwrap_or(SetId(self.made));
        if self.newer.len() >= self.limit / 2 {
            std::mem::swap(&mut self.newer, &mut self.older);
            self.newer.clear();
        }
        self.newer.insert(set.into(), id);
        id
    }

    pub fn len(&self) -> usize {
        self.newer.len() + self.older.len()
    }
}
