//! Forks: streams that record independently of their parent, and the pool that reuses their memory.

use std::mem::take;

use super::arenas::ForkArenas;
use super::{Clip, MaterialId, PassId, Shading, State, StateId, Stream, TextureId};
use crate::report::limits::MAX_FRAME_BYTES;

/// Where a fork was made. The ids are its parent's.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    /// The parent's [`Stream::id`].
    pub parent: u64,
    /// The id of the frame's root stream, from which all its forks descend.
    frame: u64,
    /// The fork's index in the parent's pool.
    pub slot: usize,
    pub pass: PassId,
    /// The pass in the fork that stands for `pass`.
    pub own_pass: PassId,
    /// The inherited material and normal map. Each is the first entry of its table in the fork.
    pub material: Option<MaterialId>,
    pub normal_map: Option<TextureId>,
}

/// A stream's pool of forks. The nth fork of each frame reuses the same memory, so its capacity fits.
#[derive(Default)]
pub(crate) struct Forks {
    /// Set if the stream is itself a fork.
    pub(super) origin: Option<Origin>,
    pub(super) renames: Renames,
    /// The pooled forks. A slot is empty while its fork is in use, and stays so if that was dropped.
    slots: Vec<Option<Box<Stream>>>,
    /// How many forks this frame has made.
    made: usize,
    /// The slots of the appended forks, in the order of their segments.
    appended: Vec<usize>,
    /// For how many frames in a row the last slot was unused, and the most forks that any of them made.
    idle: (u32, usize),
}

impl Forks {
    /// Keeps `fork`, whose arenas have become the last segments, for the next frame.
    pub(super) fn keep(&mut self, slot: usize, fork: Box<Stream>) {
        self.slots[slot] = Some(fork);
        self.appended.push(slot);
    }

    pub fn bytes(&self) -> usize {
        self.made * size_of::<Stream>()
    }

    /// Gives each appended fork its arenas back, and drops those that have long been idle.
    pub(super) fn reset(&mut self, segments: &mut Vec<ForkArenas>) {
        self.origin = None;
        self.give_back(&mut segments.drain(..));
        let (made, (frames, most)) = (take(&mut self.made), self.idle);
        self.idle = if made < self.slots.len() { (frames + 1, most.max(made)) } else { (0, 0) };
        if self.idle.0 == crate::memory::cache::IDLE_FRAMES {
            self.slots.truncate(take(&mut self.idle).1);
        }
    }

    fn give_back(&mut self, segments: &mut std::vec::Drain<ForkArenas>) {
        for slot in self.appended.drain(..) {
            if let Some((fork, segment)) = self.slots[slot].as_mut().zip(segments.next()) {
                (fork.arenas.narrows, fork.arenas.wides) = (segment.narrows, segment.wides);
                fork.forks.give_back(segments);
            }
        }
    }
}

/// Maps the ids of the last appended fork to ids in its parent.
#[derive(Default)]
pub(super) struct Renames {
    pub passes: Vec<PassId>,
    pub textures: Vec<TextureId>,
    pub materials: Vec<MaterialId>,
    pub states: Vec<StateId>,
}

impl Stream {
    /// An id that a frame's stream shares with all its forks. It is new in each frame.
    pub fn frame_id(&self) -> u64 {
        self.forks.origin.map_or(self.id, |origin| origin.frame)
    }
    /// Creates a fork, and translates `state` to the fork's ids. This stream must not be full.
    pub fn fork(&mut self, state: State) -> (Box<Self>, State) {
        let slot = self.forks.made;
        self.forks.made += 1;
        if slot == self.forks.slots.len() {
            self.forks.slots.push(None);
        }
        let mut fork = self.forks.slots[slot].take().unwrap_or_default();
        fork.reset(self.pixels(), self.open.split_calls);
        fork.states.reset(self.states[StateId::default()]);

        let State { pass, material, shading: Shading { is_lit, normal_map }, .. } = state;
        let own_pass = fork.passes.inherit(&self.passes, pass);
        fork.forks.origin = Some(Origin {
            parent: self.id,
            frame: self.frame_id(),
            slot,
            pass,
            own_pass,
            material,
            normal_map,
        });
        if is_lit {
            fork.lights.of(fork.passes[own_pass].root).is_needed = true;
        }
        let state = State {
            pass: own_pass,
            clip: Clip {
                slabs: fork.intern_slabs(self.states.slabs(state.clip.slabs)),
                ..state.clip
            },
            material: fork.materials.inherit(&self.materials, material),
            shading: Shading { is_lit, normal_map: normal_map.map(|_| fork.textures.reserve()) },
            ..state
        };
        (fork, state)
    }

    /// A stream that is full, so that it records nothing, and in which the ids of `state` are valid.
    #[cold]
    pub fn discarding(id: StateId, state: &State) -> Box<Self> {
        let (mut stream, site) = (Self::new([0; 2]), std::panic::Location::caller());
        stream.states.pad_to(id, state.clip.slabs);
        while stream.passes.len() <= state.pass.index() {
            stream.passes.add_group(PassId::VIEW, state.clip.rect, 0.0, site);
        }
        stream.budget.add(MAX_FRAME_BYTES);
        stream
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn idle_forks_are_dropped() {
        let mut stream = Stream::new([8, 8]);
        let mut frame = |forks: usize| {
            stream.reset([8, 8], false);
            for _ in 0..forks {
                let (fork, _) = stream.fork(State::default());
                stream.append(fork, PassId::VIEW, std::panic::Location::caller());
            }
            stream.forks.slots.iter().flatten().count()
        };
        assert_eq!(frame(8), 8);
        (0..crate::memory::cache::IDLE_FRAMES)
            .for_each(|index| assert_eq!(frame(2 + index as usize % 2), 8));
        assert_eq!(frame(0), 3);
    }
}
