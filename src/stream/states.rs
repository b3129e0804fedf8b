//! The states that a stream's runs are drawn in, and the edges of their rotated clips.

use std::ops::Index;

use glam::Vec2;

use super::{Clip, Layer, Order, Slab, Slabs, State, StateId};

#[derive(Default)]
pub(crate) struct States {
    all: Vec<State>,
    slabs: Vec<Slab>,
    is_layered: bool,
}

impl States {
    /// Leaves only `root`, which has the default id.
    pub(super) fn reset(&mut self, root: State) {
        self.all.clear();
        self.slabs.clear();
        self.all.push(root);
        self.is_layered = false;
    }

    /// Whether some state has a layer or an order, so that the runs may need sorting.
    #[inline]
    pub fn is_layered(&self) -> bool {
        self.is_layered
    }

    pub(super) fn all(&self) -> &[State] {
        &self.all
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.all[..]) + size_of_val(&self.slabs[..])
    }

    /// The id of `state`, if it is one of the latest.
    #[inline]
    pub(super) fn find(&self, state: &State) -> Option<StateId> {
        const LOOK_BACK: usize = 4;
        let recent = self.all.len().saturating_sub(LOOK_BACK);
        // What a scope changes most often is compared first.
        let is_it = |known: &State| known.material == state.material && known == state;
        let index = self.all[recent..].iter().position(is_it)?;
        Some(StateId((recent + index) as u32))
    }

    #[inline]
    pub(super) fn add(&mut self, state: State) -> StateId {
        self.is_layered |= state.layer != Layer::default() || state.order != Order::Drawn;
        self.all.push(state);
        StateId(self.all.len() as u32 - 1)
    }

    #[inline]
    pub fn slabs(&self, slabs: Slabs) -> &[Slab] {
        &self.slabs[slabs.first as usize..][..slabs.count as usize]
    }

    /// The radii, if `clip` is no more than its rectangle with round corners. Such clips can share a batch.
    #[inline]
    pub fn rounding(&self, clip: Clip) -> Option<Vec2> {
        let (bounds, radii) = Slab::upright_round(self.slabs(clip.slabs))?;
        (bounds == clip.rect.edges()).then_some(radii)
    }

    /// A handle for `slabs`: the last one again, if that holds the same.
    pub(super) fn add_slabs(&mut self, slabs: &[Slab]) -> Slabs {
        if slabs.is_empty() {
            return Slabs::default();
        }
        if !self.slabs.ends_with(slabs) {
            self.slabs.extend_from_slice(slabs);
        }
        let (first, count) = ((self.slabs.len() - slabs.len()) as u32, slabs.len() as u32);
        Slabs { first, count, is_round: Slab::upright_round(slabs).is_some() }
    }

    /// Adds blanks until `id` and `slabs` are in range.
    pub(super) fn pad_to(&mut self, id: StateId, slabs: Slabs) {
        self.all.resize(id.0 as usize + 1, State::default());
        self.slabs.resize((slabs.first + slabs.count) as usize, Slab::default());
    }
}

impl Index<StateId> for States {
    type Output = State;

    #[inline]
    fn index(&self, id: StateId) -> &State {
        &self.all[id.0 as usize]
    }
}
