//! Copies the textures of lights to the last rows of the page, so that they end no batch.

use super::page::WIDTH;
use crate::assets::{Snapshot, Texture};
use crate::math::PixelRect;

const LONGEST_SIDE: u32 = 512;
pub(super) const MOST_ROWS: u32 = 1024;

/// The place of one texture, counted from the bottom left corner of the page.
#[derive(Clone, Copy, PartialEq)]
struct StencilSlot {
    revision: u64,
    corner: [u32; 2],
    size: [u32; 2],
}

#[derive(Default)]
pub(super) struct LightTextures {
    wanted: Vec<(StencilSlot, Snapshot)>,
    /// The textures that are already copied to the page.
    held: Vec<StencilSlot>,
    rows: u32,
}

impl LightTextures {
    pub fn clear(&mut self) {
        self.wanted.clear();
        self.rows = 0;
    }

    /// The rows in use.
    pub fn rows(&self) -> u32 {
        self.rows
    }

    /// The corner and the size of the copy of `texture`; none if the page has no room for it, or
    /// its texels are only on the GPU.
    pub fn place(&mut self, texture: &Texture) -> Option<[u32; 4]> {
        if texture.texels().target_format().is_some() {
            return None;
        }
        let shrink = texture.width().max(texture.height()).div_ceil(LONGEST_SIDE);
        let size = [texture.width(), texture.height()].map(|side| side.div_ceil(shrink));
        self.place_copy(texture.texels().revision(), size, || texture.snapshot())
    }

    /// Adds the texture that `other` has at `place`, and returns its place here. An empty place is unchanged.
    pub fn adopt(&mut self, other: &Self, place: [u32; 4]) -> Option<[u32; 4]> {
        match other.wanted.iter().find(|(cell, _)| [cell.corner, cell.size].as_flattened() == place)
        {
            Some((cell, snapshot)) => {
                self.place_copy(cell.revision, cell.size, || snapshot.clone())
            }
            None => Some(place),
        }
    }

    fn place_copy(
        &mut self,
        revision: u64,
        size: [u32; 2],
        snapshot: impl FnOnce() -> Snapshot,
    ) -> Option<[u32; 4]> {
        let known =
            self.wanted.iter().map(|(cell, _)| *cell).find(|cell| cell.revision == revision);
        let StencilSlot { corner: [x, y], size: [width, height], .. } = known.or_else(|| {
            let last = self.wanted.last().map(|(cell, _)| cell);
            let beside = last.map(|cell| [cell.corner[0] + cell.size[0], cell.corner[1]]);
            let corner = beside.filter(|[x, _]| x + size[0] <= WIDTH).unwrap_or([0, self.rows()]);
            let cell = StencilSlot { revision, corner, size };
            (corner[1] + size[1] <= MOST_ROWS).then(|| {
                self.rows = self.rows.max(corner[1] + size[1]);
                self.wanted.push((cell, snapshot()));
                cell
            })
        })?;
        Some([x, y, width, height])
    }

    /// Copies to `page` the textures that it does not hold yet: all of them, if it `is_new`.
    pub fn update(&mut self, page: &Texture, is_new: bool) {
        for (cell, snapshot) in &self.wanted {
            if is_new || !self.held.contains(cell) {
                let ([x, y], [width, height]) = (cell.corner, cell.size);
                page.texels().write(
                    x,
                    page.height() - y - height,
                    width,
                    &shrunk(snapshot, cell.size),
                );
            }
        }
        self.held.clear();
        self.held.extend(self.wanted.drain(..).map(|(cell, _)| cell));
    }
}

/// The premultiplied texels of `snapshot`, averaged down to this size.
fn shrunk(snapshot: &Snapshot, [width, height]: [u32; 2]) -> Vec<u8> {
    let ([full_width, full_height], mut band) = (snapshot.size(), Vec::new());
    let mut out = Vec::with_capacity((width * height * 4) as usize);
    for y in 0..height {
        let [top, bottom] = [y, y + 1].map(|y| y * full_height / height);
        snapshot.read(PixelRect::new(0, top, full_width, bottom - top), &mut band);
        for x in 0..width {
            let [left, right] = [x, x + 1].map(|x| (x * full_width / width) as usize);
            let rows = band.as_chunks::<4>().0.chunks(full_width as usize);
            let texels = rows.flat_map(|row| &row[left..right]);
            let count = (right - left) as u32 * (bottom - top);
            out.extend((0..4).map(|channel| {
                let sum: u32 = texels.clone().map(|texel| u32::from(texel[channel])).sum();
                ((sum + count / 2) / count) as u8
            }));
        }
    }
    out
}
