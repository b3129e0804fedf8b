//! The states that a stream's runs are drawn in, and the edges of their rotated clips.

use std::ops::Index;

use glam::Vec2;

use super::{Clip, Layer, Order, Slab, Slabs, State, StateId};
use crate::math::PixelRect;

#[derive(Default)]
pub(crate) struct States {
    all: Vec<State>,
    /// For each state, an id that it shares only with states that differ at most in their clip rectangle.
    unclipped: Vec<StateId>,
    slabs: Vec<Slab>,
    is_layered: bool,
}

impl States {
    /// Leaves only `root`, which has the default id.
    pub(super) fn reset(&mut self, root: State) {
        self.all.clear();
        self.slabs.clear();
        self.unclipped.clear();
        self.add(root);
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
        let index = self.all[recent..].iter().rposition(is_it)?;
        Some(StateId((recent + index) as u32))
    }

    #[inline]
    pub fn add(&mut self, state: State) -> StateId {
        self.is_layered |= state.layer != Layer::default() || state.order != Order::Drawn;
        self.unclipped.push(StateId(self.all.len() as u32));
        self.all.push(state);
        StateId(self.all.len() as u32 - 1)
    }

    /// Whether another state fits without allocating.
    #[inline]
    pub(super) fn has_room(&self) -> bool {
        self.all.len() < self.all.capacity()
    }

    #[inline]
    pub(super) fn clipped(&mut self, outer: StateId, rect: PixelRect) -> StateId {
        let (last, unclipped) = (StateId(self.all.len() as u32 - 1), self.unclipped(outer));
        if self.unclipped(last) == unclipped && self[last].clip.rect == rect {
            return last;
        }
        self.unclipped.push(unclipped);
        self.all.extend_from_within(outer.0 as usize..=outer.0 as usize);
        self.all[last.0 as usize + 1].clip.rect = rect;
        StateId(last.0 + 1)
    }

    #[inline]
    pub fn unclipped(&self, id: StateId) -> StateId {
        self.unclipped[id.0 as usize]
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

    /// A handle for `slabs`. It reuses the most recently added slabs if they are equal.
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
        (self.all.len()..=id.0 as usize).for_each(|_| _ = self.add(State::default()));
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
