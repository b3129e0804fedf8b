//! One layer of a level, and what is in its cells.

use std::fmt;
use std::sync::Arc;

use foldhash::HashMap;
use glam::{Vec2, ivec2};

use super::art::Art;
use super::cell::Cells;
use super::fit::{Flips, VALUE_MASK};
use super::palette::Palette;
use super::pieces::Pieces;
use super::{LevelCell, LevelGrid, LevelObject, LevelTile, Properties};
use crate::error::{Error, ErrorKind, Result};
use crate::math::{Blend, Color, Rect};

/// A layer of tiles, objects or an image. A program may change its fields, as to hide or move it.
#[derive(Clone)]
#[non_exhaustive]
pub struct LevelLayer {
    /// The layer's name in the editor.
    pub name: String,
    /// Tiled's class of the layer or else its group. From LDtk: `IntGrid`, `Entities`, `Tiles`, `AutoLayer`.
    pub class: String,
    /// Whether the layer is drawn.
    pub is_visible: bool,
    /// Multiplies the layer's colours. The alpha includes the layer's opacity.
    pub tint: Color,
    /// The blend mode with which the layer is drawn over those behind it.
    pub blend: Blend,
    /// How fast the layer scrolls as the view moves: 1 with the level, 0 not at all.
    pub parallax: Vec2,
    /// An offset for drawing the layer, from its position in the editor.
    pub shift: Vec2,
    /// The grid of the layer's cells, which includes the layer's offset.
    pub grid: LevelGrid,
    /// The objects. Tiles among them are drawn in this order: from Tiled, by y unless the order is manual.
    pub objects: Vec<LevelObject>,
    /// The layer's properties, which override those of its groups.
    pub properties: Properties,
    /// The centre of the view at which parallax moves nothing.
    pub(super) parallax_origin: Vec2,
    /// The layer's scale: LDtk shrinks distant parallax layers.
    pub(super) scale: f32,
    pub(super) art: Arc<Art>,
    pub(super) pieces: Arc<Pieces>,
    pub(super) palette: Arc<Palette>,
    pub(super) backdrop: Option<Backdrop>,
    pub(super) cells: Arc<Cells>,
    /// The data of the tiles, by cell value.
    pub(super) tiles: Arc<HashMap<u32, Arc<LevelTile>>>,
    /// The greatest distance that any collision shape extends beyond its cell.
    pub(super) shape_reach: f32,
}

/// The image of a layer.
#[derive(Clone, Copy)]
pub(super) struct Backdrop {
    pub texture: usize,
    pub source: Rect,
    pub rect: Rect,
    /// Along which axes the image repeats without end.
    pub repeats: [bool; 2],
}

impl LevelLayer {
    pub(super) fn new(grid: LevelGrid) -> Self {
        Self {
            name: String::new(),
            class: String::new(),
            is_visible: true,
            tint: Color::WHITE,
            blend: Blend::Normal,
            parallax: Vec2::ONE,
            shift: Vec2::ZERO,
            grid,
            objects: Vec::new(),
            properties: Properties::default(),
            parallax_origin: Vec2::ZERO,
            scale: 1.0,
            art: Arc::default(),
            pieces: Arc::default(),
            palette: Arc::default(),
            backdrop: None,
            cells: Arc::default(),
            tiles: Arc::default(),
            shape_reach: 0.0,
        }
    }

    /// The art of the layer's tiles, and that of each of its objects.
    pub(super) fn art_mut(&mut self) -> impl Iterator<Item = &mut Arc<Art>> {
        let objects = self.objects.iter_mut().filter_map(|it| Some(&mut it.tile.as_mut()?.art));
        objects.chain([&mut self.art])
    }

    /// The value of a cell, or 0 if it is empty. It is an IntGrid's value, Tiled's global tile ID without its
    /// flips, or one more than the ID of LDtk's topmost tile.
    pub fn value(&self, column: i32, row: i32) -> u32 {
        self.cells.get(ivec2(column, row)) & VALUE_MASK
    }

    /// The [`value`](Self::value) of the cell that holds `point`.
    pub fn value_at(&self, point: Vec2) -> u32 {
        let [column, row] = self.grid.cell_at(point);
        self.value(column, row)
    }

    /// The class, properties and collision shapes of the tile with this `value`, if the editor has any.
    pub fn tile(&self, value: u32) -> Option<&LevelTile> {
        self.tiles.get(&value).map(|it| &**it)
    }

    /// The bounding box and the value of each filled cell whose box overlaps `area`.
    pub fn cells_in(&self, area: Rect) -> impl Iterator<Item = (Rect, u32)> {
        self.filled_cells(area).map(|(rect, cell)| (rect, cell & VALUE_MASK))
    }

    /// The collision shapes of the tile in a cell, as they lie in the level: flipped, turned, scaled
    /// and placed as its picture is.
    pub fn shapes(&self, column: i32, row: i32) -> impl Iterator<Item = LevelObject> {
        self.shapes_of(self.grid.cell_rect(column, row), self.cells.get(ivec2(column, row)))
    }

    /// The [`shapes`](Self::shapes) of the layer's cells and [of its tile objects](LevelObject::shapes) whose
    /// bounding boxes overlap `area`. [`LevelObject::overlaps`] then gives the exact test.
    pub fn shapes_in(&self, area: Rect) -> impl Iterator<Item = LevelObject> {
        let cells = self.filled_cells(area.grow(self.shape_reach));
        let objects =
            self.objects.iter().filter(move |it| it.may_reach(area)).flat_map(LevelObject::shapes);
        cells.flat_map(|(rect, cell)| self.shapes_of(rect, cell)).chain(objects).filter(
            move |shape| {
                // Unlike `Rect::overlaps`, this also accepts a point or an axis-aligned line in the area.
                let bounds = shape.turned_bounds();
                (bounds.top_left().cmplt(area.bottom_right())
                    & area.top_left().cmplt(bounds.bottom_right()))
                .all()
            },
        )
    }

    fn shapes_of(&self, rect: Rect, cell: u32) -> impl Iterator<Item = LevelObject> {
        let flips = Flips::of(cell, self.grid.is_hexagonal());
        self.tile(cell & VALUE_MASK).into_iter().flat_map(move |tile| tile.shapes_on(rect, flips))
    }

    /// As [`cells_in`](Self::cells_in), with the flips left in the values.
    fn filled_cells(&self, area: Rect) -> impl Iterator<Item = (Rect, u32)> {
        let blocks = self.grid.blocks_in(area, &self.cells.0).into_iter();
        let cells = blocks.flat_map(move |(at, block)| {
            let filled = (0..).zip(**block).filter(|(_, value)| *value != 0);
            filled.map(move |(i, value)| {
                (self.grid.cell_rect(at.x * 8 + i % 8, at.y * 8 + i / 8), value)
            })
        });
        cells.filter(move |(rect, _)| rect.overlaps(area))
    }
}

impl fmt::Debug for LevelLayer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LevelLayer")
            .field("name", &self.name)
            .field("objects", &self.objects.len())
            .finish_non_exhaustive()
    }
}

impl LevelLayer {
    /// The value of a cell, with its flips.
    pub fn cell(&self, column: i32, row: i32) -> LevelCell {
        LevelCell(self.cells.get(ivec2(column, row)))
    }

    /// Puts any tile of the layer's tilesets in a cell, or with 0 empties it. The cell's picture, value and
    /// collision shapes all change. Clones of the level stay as they are. Every layer has an endless grid of
    /// cells, whatever the level's bounds.
    ///
    /// LDtk's rules are not run again, so a cell of an IntGrid shows no tile while it has another value than
    /// its file gave it.
    ///
    /// Fails, changing nothing, if no tileset has such a tile.
    pub fn set_cell(&mut self, column: i32, row: i32, cell: impl Into<LevelCell>) -> Result<()> {
        let (at, cell) = (ivec2(column, row), cell.into());
        let (old, new) = (self.cells.get(at), if cell.value() == 0 { 0 } else { cell.0 });
        if new == old {
            return Ok(());
        }
        let grid = self.pieces.grid.unwrap_or(self.grid);
        let is_original = self.pieces.originals.get(&at).is_some_and(|it| it.0 == new);
        let mut piece = None;
        if new != 0 && !is_original && !self.palette.sheets.is_empty() {
            let tile = Arc::make_mut(&mut self.palette)
                .tile(cell.value(), &mut self.art)
                .ok_or_else(|| {
                    let cause = format!(
                        "no tileset of the layer {:?} has the tile {}",
                        self.name,
                        cell.value()
                    );
                    Error::new(ErrorKind::InvalidInput, cause)
                })?;
            piece = self.palette.place(tile, &grid, at, Flips::of(new, grid.is_hexagonal()));
        }
        let pieces = Arc::make_mut(&mut self.pieces);
        let taken = pieces.take(at, &self.art, grid);
        let original = pieces.originals.entry(at).or_insert((old, taken));
        let put = if is_original { original.1.clone() } else { Vec::from_iter(piece) };
        put.into_iter().for_each(|it| pieces.add(it, &self.art, grid));
        Arc::make_mut(&mut self.cells).set(at, new);
        Ok(())
    }
}
