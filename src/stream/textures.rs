use std::ops::Index;

use foldhash::HashMap;

use super::TextureId;
use crate::assets::{Sampler, Snapshot, Texture};

/// A texture as it was when the frame drew it.
pub(crate) struct FrameTexture {
    pub snapshot: Snapshot,
    pub sampler: Sampler,
}

/// The textures of one frame. Each is locked and counted once, however often it is drawn.
#[derive(Default)]
pub(crate) struct FrameTextures {
    ids: HashMap<u64, TextureId>,
    /// Atlas pages have no snapshot until the frame ends: they are still being filled.
    entries: Vec<(Texture, Option<FrameTexture>)>,
}

impl FrameTextures {
    /// The id of `texture`, whose current key is `key`.
    #[inline]
    pub fn id(&mut self, texture: &Texture, key: u64) -> TextureId {
        match self.ids.get(&key) {
            Some(id) => *id,
            None => self.add(texture, key),
        }
    }

    #[cold]
    fn add(&mut self, texture: &Texture, key: u64) -> TextureId {
        let id = TextureId(self.entries.len() as u32);
        let frozen = (!texture.texels().is_page()).then(|| freeze(texture));
        self.entries.push((texture.clone(), frozen));
        self.ids.insert(key, id);
        id
    }

    /// Takes the snapshots that waited for the end of the frame.
    pub fn seal(&mut self) {
        for (texture, frozen) in &mut self.entries {
            frozen.get_or_insert_with(|| freeze(texture));
        }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &FrameTexture> {
        (0..self.len() as u32).map(|index| &self[TextureId(index)])
    }

    pub fn clear(&mut self) {
        self.ids.clear();
        self.entries.clear();
    }
}

fn freeze(texture: &Texture) -> FrameTexture {
    FrameTexture { snapshot: texture.snapshot(), sampler: texture.sampler() }
}

impl Index<TextureId> for FrameTextures {
    type Output = FrameTexture;

    fn index(&self, id: TextureId) -> &FrameTexture {
        self.entries[id.0 as usize].1.as_ref().expect("the frame is sealed")
    }
}
