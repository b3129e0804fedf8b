//! Where the equal tiles of a texture lie.

use glam::{UVec2, uvec2};

use super::Texture;
use crate::error::{Error, ErrorKind, Result};
use crate::math::Rect;

/// Tiles are numbered along the rows, from 0.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TileGrid {
    pub tile: UVec2,
    count: UVec2,
    margin: u32,
    step: UVec2,
}

impl TileGrid {
    /// Fails if not one tile fits.
    pub fn new(texture: &Texture, tile: UVec2, margin: u32, spacing: u32) -> Result<Self> {
        let (size, first_end) =
            (texture.size().as_uvec2(), tile.saturating_add(UVec2::splat(margin)));
        if tile.min_element() == 0 || first_end.cmpgt(size).any() {
            let cause =
                format!("a {}x{} texture holds no tile of {}x{}", size.x, size.y, tile.x, tile.y);
            return Err(Error::new(ErrorKind::InvalidInput, cause));
        }
        let step = tile.saturating_add(UVec2::splat(spacing));
        Ok(Self { tile, count: (size - first_end) / step + 1, margin, step })
    }

    pub fn len(self) -> u32 {
        self.count.element_product()
    }

    /// The texels between two tiles.
    #[cfg(feature = "levels")]
    pub fn spacing(self) -> f32 {
        (self.step.x - self.tile.x) as f32
    }

    /// The grid with the tileset's count of `columns`, which may include a partial tile at each row's end.
    #[cfg(feature = "levels")]
    pub fn with_columns(self, columns: u32) -> Self {
        Self { count: self.count.with_x(columns.clamp(self.count.x, self.count.x + 1)), ..self }
    }

    /// The rectangle of the tile `index`, in texels.
    pub fn source(self, index: u32) -> Rect {
        let place = uvec2(index % self.count.x, index / self.count.x).as_vec2();
        Rect::from_top_left(place * self.step.as_vec2() + self.margin as f32, self.tile.as_vec2())
    }
}
