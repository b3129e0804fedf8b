//! The tiles that a layer's cells can hold, and how one lies in a cell.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;
use glam::{IVec2, Vec2};

use super::LevelGrid;
use super::art::{Art, TileImage};
use super::fit::{Flips, TileFit};
use super::grid::GridKind;
use super::pieces::Piece;
use crate::assets::TileGrid;
use crate::math::Rect;

#[derive(Clone, Copy, Default)]
pub(super) struct Tile {
    /// None if the tile's image is missing.
    pub look: Option<u32>,
    pub fit: TileFit,
}

/// Where the images of a tileset's unlisted tiles come from.
#[derive(Clone, Copy, Default)]
pub(super) enum Source {
    /// The tileset's file or image is missing, so any ID may be one of its tiles.
    #[default]
    Missing,
    /// The index of a texture, and the grid that cuts it into tiles.
    Sheet(usize, TileGrid),
    /// Each tile has its own image.
    Collection,
}

/// The tiles of one tileset.
#[derive(Clone, Default)]
pub(super) struct Sheet {
    pub source: Source,
    /// The fit of a tile of the tileset's default size.
    pub fit: TileFit,
    /// The size of the map's cells.
    pub cell: Vec2,
    /// By ID: the tiles that have their own images, and those cut from the texture so far.
    pub tiles: HashMap<u32, Tile>,
}

impl Sheet {
    /// The tile `id`, cut from the texture on first use. None if the tileset has no such tile.
    pub fn tile(&mut self, id: u32, art: &mut Art) -> Option<Tile> {
        self.tiles.get(&id).copied().or_else(|| match self.source {
            Source::Missing => Some(Tile {
                look: None,
                fit: TileFit { natural: self.fit.natural.max(Vec2::ONE), ..self.fit },
            }),
            Source::Sheet(texture, grid) if id < grid.len() => {
                Some(self.cut(id, Some(texture), grid.source(id), art))
            }
            _ => None,
        })
    }

    /// Makes the tile `id` of the part `source` of a texture.
    pub fn cut(&mut self, id: u32, texture: Option<usize>, source: Rect, art: &mut Art) -> Tile {
        let fit = TileFit { natural: source.size().max(Vec2::ONE), ..self.fit };
        let (_, size) =
            fit.place(fit.box_in(Rect::from_top_left(Vec2::ZERO, self.cell)), Flips::default());
        let spacing = if let Source::Sheet(_, grid) = self.source { grid.spacing() } else { 0.0 };
        let look = texture
            .map(|texture| art.add(TileImage { size, spacing, ..TileImage::new(texture, source) }));
        self.tiles.insert(id, Tile { look, fit });
        Tile { look, fit }
    }
}

#[derive(Clone, Default)]
pub(super) struct Palette {
    /// The tilesets, by the value of their first tile. An IntGrid has none.
    pub sheets: BTreeMap<u32, Sheet>,
    /// Tiled's render order: 1 or -1 for the direction along each axis.
    pub order: Vec2,
    /// The point of a tile that LDtk puts on the same point of its cell.
    pub pivot: Option<Vec2>,
}

impl Palette {
    pub fn tile(&mut self, value: u32, art: &mut Arc<Art>) -> Option<Tile> {
        let (first, sheet) = self.sheets.range_mut(..=value).next_back()?;
        let id = value - first;
        sheet.tiles.get(&id).copied().or_else(|| sheet.tile(id, Arc::make_mut(art)))
    }

    pub fn place(&self, tile: Tile, grid: &LevelGrid, cell: IVec2, flips: Flips) -> Option<Piece> {
        let rect = grid.cell_rect(cell.x, cell.y);
        let (center, rank) = match self.pivot {
            Some(pivot) => {
                (rect.center() + flips.off_center(rect.size(), tile.fit.natural, pivot), Vec2::MAX)
            }
            None => {
                let is_oblique = matches!(grid.kind, GridKind::Oblique { .. });
                let rank = if is_oblique { cell.as_vec2() } else { rect.top_left() };
                (tile.fit.place(tile.fit.box_in(rect), flips).0, rank * self.order)
            }
        };
        Some(Piece { center, look: tile.look?, flips, cell, rank })
    }
}
