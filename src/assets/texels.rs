//! The pixels behind a texture, and their versions.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, Weak};

use smallvec::SmallVec;

use super::{AlphaMap, Image, unique_id};
use crate::math::PixelRect;
use crate::platform::sync;

/// The changed regions tracked. A higher count uploads less after scattered writes, but enlarges snapshots.
const CHANGES: usize = 8;

/// The pixels that all copies of one texture share.
pub(crate) struct Texels {
    /// Changes whenever draws made from then on must not share a snapshot with earlier ones.
    revision: AtomicU64,
    is_page: bool,
    /// A render target's size and format. Its pixels are on the GPU, and the image is a placeholder.
    target: Option<([u16; 2], TargetFormat)>,
    state: Mutex<TexelState>,
}

#[derive(Clone)]
struct TexelState {
    id: u64,
    version: u64,
    image: Image,
    /// None for a page.
    alpha: Option<Arc<AlphaMap>>,
    /// The regions written, oldest first, each with the last version that wrote to it.
    changes: SmallVec<[(u64, PixelRect); CHANGES]>,
}

impl Texels {
    pub fn new(image: Image) -> Self {
        Self::with(Some(Arc::new(AlphaMap::new(&image))), image)
    }

    fn with(alpha: Option<Arc<AlphaMap>>, image: Image) -> Self {
        let id = unique_id();
        let state = TexelState { id, version: 0, image, alpha, changes: SmallVec::new() };
        Self {
            revision: AtomicU64::new(id),
            is_page: false,
            target: None,
            state: Mutex::new(state),
        }
    }

    /// A page of a glyph atlas, or a table for a shader. Its bytes go to the GPU as they are, and no texel of it is
    /// written twice, so one snapshot at the end of a frame serves all the frame's draws.
    pub fn page([width, height]: [u32; 2]) -> Self {
        let image = Image::from_rgba(width, height, vec![0; (width * height * 4) as usize]);
        Self { is_page: true, ..Self::with(None, image.expect("a page is a valid image")) }
    }

    pub fn target(extent: [u16; 2], format: TargetFormat) -> Self {
        Self { target: Some((extent, format)), is_page: false, ..Self::page([1; 2]) }
    }

    /// The format, if these are the texels of a render target.
    #[inline]
    pub fn target_format(&self) -> Option<TargetFormat> {
        self.target.map(|(_, format)| format)
    }

    pub fn owner(self: &Arc<Self>) -> Owner {
        Owner(Arc::downgrade(self))
    }

    #[inline]
    pub fn revision(&self) -> u64 {
        self.revision.load(Relaxed)
    }

    /// The current pixels. None for a render target.
    pub fn image(&self) -> Option<Image> {
        self.target.is_none().then(|| self.lock().image.clone())
    }

    pub fn is_page(&self) -> bool {
        self.is_page
    }

    pub fn extent(&self) -> [u16; 2] {
        let image = &self.lock().image;
        self.target.map_or([image.width() as u16, image.height() as u16], |(extent, _)| extent)
    }

    /// Copies rows of `width` RGBA texels to `x`, `y`. They must fit.
    pub fn write(&self, x: u32, y: u32, width: u32, rgba: &[u8]) {
        let mut state = self.lock();
        let stride = state.image.width() as usize * 4;
        let rows = rgba.chunks_exact(width as usize * 4);
        let region = PixelRect::new(x, y, width, rows.len() as u32);
        // This copies the image first if a frame holds a snapshot of it.
        let bytes = &mut state.image.bytes_mut()[y as usize * stride + x as usize * 4..];
        for (to, from) in bytes.chunks_mut(stride).zip(rows) {
            to[..from.len()].copy_from_slice(from);
        }
        if let TexelState { image, alpha: Some(alpha), .. } = &mut *state {
            Arc::make_mut(alpha).update(image, region);
        }

        state.version += 1;
        if state.changes.len() == CHANGES {
            // The oldest region is merged, not dropped, so that a GPU copy of that age can still catch up.
            let (_, oldest) = state.changes.remove(0);
            state.changes[0].1 = state.changes[0].1.union(oldest);
        }
        let version = state.version;
        state.changes.push((version, region));
        if !self.is_page {
            self.revision.store(unique_id(), Relaxed);
        }
    }

    pub fn snapshot(self: &Arc<Self>) -> Snapshot {
        Snapshot { state: self.lock().clone(), is_page: self.is_page, owner: self.owner() }
    }

    fn lock(&self) -> MutexGuard<'_, TexelState> {
        sync::lock(&self.state)
    }
}

/// Tells a cache whether anyone can still draw the texture that an entry was made for.
#[derive(Clone)]
pub(crate) struct Owner(Weak<Texels>);

impl Owner {
    pub fn is_gone(&self) -> bool {
        self.0.strong_count() == 0
    }

    pub(super) fn upgrade(&self) -> Option<Arc<Texels>> {
        self.0.upgrade()
    }
}

/// One version of a texture's pixels, unaffected by later writes.
#[derive(Clone)]
pub(crate) struct Snapshot {
    state: TexelState,
    is_page: bool,
    pub owner: Owner,
}

impl Snapshot {
    /// The id of the texels, which is the same for every version.
    pub fn id(&self) -> u64 {
        self.state.id
    }

    pub fn version(&self) -> u64 {
        self.state.version
    }

    pub fn is_page(&self) -> bool {
        self.is_page
    }

    #[inline]
    pub fn alpha(&self) -> Option<&AlphaMap> {
        self.state.alpha.as_deref()
    }

    pub fn size(&self) -> [u32; 2] {
        [self.state.image.width(), self.state.image.height()]
    }

    /// What must be uploaded to bring a copy at version `held` up to this one: everything, if
    /// there is no copy yet or it is newer.
    pub fn changes_since(&self, held: Option<u64>) -> SmallVec<[PixelRect; CHANGES]> {
        let Some(held) = held.filter(|held| *held <= self.version()) else {
            return SmallVec::from_elem(PixelRect::of_size(self.size()), 1);
        };
        let newer = self.state.changes.iter().filter(|(version, _)| *version > held);
        let regions: SmallVec<[_; CHANGES]> = newer.map(|(_, region)| *region).collect();
        match regions.iter().copied().reduce(PixelRect::union) {
            Some(all) if all.area() <= regions.iter().map(|region| region.area()).sum() => {
                SmallVec::from_elem(all, 1)
            }
            _ => regions,
        }
    }

    /// Replaces `out` with the texels of `region` as the GPU holds them: premultiplied.
    pub fn read(&self, region: PixelRect, out: &mut Vec<u8>) {
        let image = &self.state.image;
        let rows = image.as_bytes().chunks_exact(image.width() as usize * 4);
        out.clear();
        for row in rows.skip(region.y0 as usize).take(region.height() as usize) {
            out.extend_from_slice(&row[region.x0 as usize * 4..region.x1 as usize * 4]);
        }
        if !self.is_page {
            for texel in out.as_chunks_mut::<4>().0 {
                let alpha = u16::from(texel[3]);
                for channel in &mut texel[..3] {
                    *channel = ((u16::from(*channel) * alpha + 127) / 255) as u8;
                }
            }
        }
    }
}

/// The pixel format of a [`RenderTarget`](crate::RenderTarget).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TargetFormat {
    /// 8 bits, from 0 to 1.
    #[default]
    Rgba8,
    /// A 16-bit float, so that added light can pass 1.
    Rgba16Float,
}

impl TargetFormat {
    pub(crate) fn texel_bytes(self) -> usize {
        match self {
            Self::Rgba8 => 4,
            Self::Rgba16Float => 8,
        }
    }
}
