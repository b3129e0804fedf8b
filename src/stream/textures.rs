use std::ops::Index;

use foldhash::HashMap;

use super::{PassId, TextureId};
use crate::assets::{Sampler, Snapshot, Texture};
use crate::report::limits::MAX_FRAME_BYTES;

/// A texture as it was when the frame drew it.
pub(crate) struct FrameTexture {
    pub pixels: Pixels,
    pub sampler: Sampler,
}

/// Where a texture's pixels come from.
#[expect(clippy::large_enum_variant, reason = "a box would be allocated in every frame")]
pub(crate) enum Pixels {
    Uploaded(Snapshot),
    Drawn(PassId),
}

impl FrameTexture {
    pub fn snapshot(&self) -> Option<&Snapshot> {
        if let Pixels::Uploaded(snapshot) = &self.pixels { Some(snapshot) } else { None }
    }

    pub fn pass(&self) -> Option<PassId> {
        if let Pixels::Drawn(pass) = self.pixels { Some(pass) } else { None }
    }
}

#[derive(Default)]
struct TextureEntry {
    key: u64,
    handle: Option<Texture>,
    /// Atlas pages have no snapshot until the frame ends: they are still being filled.
    frozen: Option<FrameTexture>,
}

impl TextureEntry {
    fn texel_bytes(&self) -> usize {
        self.handle.as_ref().map_or(0, |texture| {
            let format = texture.texels().target_format().unwrap_or_default();
            texture.width() as usize * texture.height() as usize * format.texel_bytes()
        })
    }

    /// Whether only the frame holds these texels: the program has dropped or overwritten them.
    fn is_orphan(&self) -> bool {
        let is_version = self.frozen.as_ref().is_some_and(|it| it.snapshot().is_some());
        self.handle.as_ref().is_some_and(|it| it.is_last() || is_version && it.key() != self.key)
    }
}

/// The driver's overhead for a texture or a buffer, in bytes.
pub(super) const OBJECT_BYTES: usize = 4 << 10;
const RECENT: usize = 32;
/// Orphans are counted anew whenever the frame's textures have grown by this many bytes.
const UNCOUNTED_BYTES: usize = 64 << 20;

/// The textures of one frame. Each is locked and counted once, however often it is drawn.
#[derive(Default)]
pub(crate) struct FrameTextures {
    ids: HashMap<u64, TextureId>,
    entries: Vec<TextureEntry>,
    /// A direct-mapped cache of `ids`, indexed by the low bits of the revision. It holds no targets.
    recent: [(u64, Option<TextureId>); RECENT],
    orphan_bytes: usize,
    uncounted_bytes: usize,
}

impl FrameTextures {
    /// The id of `texture`, which is not a render target, and whose current key is `key`.
    #[inline]
    pub(super) fn id(&mut self, texture: &Texture, key: u64) -> TextureId {
        let id = self.ids.get(&key).copied().unwrap_or_else(|| self.add(texture, key));
        self.recent[(key >> 8) as usize % RECENT] = (key, Some(id));
        id
    }

    /// Looks up `key` in the cache of recent textures. `Some(None)` for 0, which means no texture.
    #[inline(always)]
    pub(super) fn recent(&self, key: u64) -> Option<Option<TextureId>> {
        let (known, id) = self.recent[(key >> 8) as usize % RECENT];
        if key == 0 { Some(None) } else { (known == key).then_some(id) }
    }

    #[cold]
    fn add(&mut self, texture: &Texture, key: u64) -> TextureId {
        let frozen = (!texture.texels().is_page()).then(|| freeze(texture));
        self.push(TextureEntry { key, handle: Some(texture.clone()), frozen })
    }

    fn push(&mut self, entry: TextureEntry) -> TextureId {
        let id = TextureId::new(self.entries.len());
        self.uncounted_bytes = self.uncounted_bytes.saturating_add(entry.texel_bytes());
        if self.uncounted_bytes >= UNCOUNTED_BYTES {
            let orphans =
                self.entries.iter().filter(|it| it.is_orphan()).map(TextureEntry::texel_bytes);
            self.orphan_bytes = orphans.fold(0, usize::saturating_add).min(MAX_FRAME_BYTES);
            self.uncounted_bytes = 0;
        }
        self.ids.insert(entry.key, id);
        self.entries.push(entry);
        id
    }

    /// The bytes that the frame's textures add to the memory that the program itself holds.
    pub(super) fn bytes(&self) -> usize {
        self.entries.len() * OBJECT_BYTES + self.orphan_bytes
    }

    /// The id of what `pass` draws, which is a version of `target` unless it is a group.
    pub fn drawn(&mut self, pass: PassId, target: Option<&Texture>) -> TextureId {
        let sampler = target.map(Texture::sampler).unwrap_or_default();
        let key = 1 << 63 | u64::from(pass.0) << 8 | u64::from(sampler.bits());
        let frozen = Some(FrameTexture { pixels: Pixels::Drawn(pass), sampler });
        if target.is_none() {
            // Few groups are drawn twice.
            self.entries.push(TextureEntry { key, handle: None, frozen });
            return TextureId::new(self.entries.len() - 1);
        }
        let known = self.ids.get(&key).copied();
        known.unwrap_or_else(|| self.push(TextureEntry { key, handle: target.cloned(), frozen }))
    }

    /// In a fork, an id that stands for one of its parent's.
    pub(super) fn reserve(&mut self) -> TextureId {
        self.entries.push(TextureEntry::default());
        TextureId::new(self.entries.len() - 1)
    }

    /// Takes the textures of `fork`, and puts their new ids in `names`. Its first maps to `reserved`.
    pub(super) fn adopt(
        &mut self,
        fork: &mut Self,
        reserved: Option<TextureId>,
        passes: &[PassId],
        names: &mut Vec<TextureId>,
    ) {
        names.clear();
        names.extend(reserved);
        for entry in fork.entries.drain(names.len()..) {
            names.push(match entry.frozen.as_ref().and_then(FrameTexture::pass) {
                Some(pass) => self.drawn(passes[pass.index()], entry.handle.as_ref()),
                None => self.ids.get(&entry.key).copied().unwrap_or_else(|| self.push(entry)),
            });
        }
    }

    /// The texture that `id` was made for; none for a group.
    pub fn handle(&self, id: TextureId) -> Option<&Texture> {
        self.entries[id.index()].handle.as_ref()
    }

    /// The texture that `id` was made for, and the key that it had then.
    pub fn keyed_handle(&self, id: TextureId) -> Option<(Texture, u64)> {
        Some((self.handle(id)?.clone(), self.entries[id.index()].key))
    }

    /// The texture of every id, in order; none for a group.
    pub fn handles(&self) -> impl Iterator<Item = Option<&Texture>> {
        self.entries.iter().map(|entry| entry.handle.as_ref())
    }

    /// Takes the snapshots that waited for the end of the frame.
    pub fn seal(&mut self) {
        for entry in self.entries.iter_mut().filter(|entry| entry.frozen.is_none()) {
            entry.frozen = entry.handle.as_ref().map(freeze);
        }
    }

    /// The pass that draws the texture `id`, if any. The frame need not be sealed.
    pub(super) fn pass(&self, id: TextureId) -> Option<PassId> {
        self.entries[id.index()].frozen.as_ref()?.pass()
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &FrameTexture> + Clone {
        (0..self.len()).map(|index| &self[TextureId::new(index)])
    }

    pub fn clear(&mut self) {
        self.recent = Default::default();
        (self.orphan_bytes, self.uncounted_bytes) = (0, 0);
        self.ids.clear();
        self.entries.clear();
    }
}

fn freeze(texture: &Texture) -> FrameTexture {
    FrameTexture { pixels: Pixels::Uploaded(texture.snapshot()), sampler: texture.sampler() }
}

impl Index<TextureId> for FrameTextures {
    type Output = FrameTexture;

    fn index(&self, id: TextureId) -> &FrameTexture {
        self.entries[id.index()].frozen.as_ref().expect("the frame is sealed")
    }
}
