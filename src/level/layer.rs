//! One layer of a level, and what is in its cells.

use std::fmt;
use std::sync::Arc;

use foldhash::HashMap;
use glam::{IVec2, Vec2, ivec2};

use super::art::{Art, Pieces};
use super::{LevelGrid, LevelObject, Properties};
use crate::{Blend, Color, Rect};

/// Tiles, objects or an image. A program may change its fields, as to hide or move it.
#[derive(Clone)]
#[non_exhaustive]
pub struct LevelLayer {
    /// As in the editor.
    pub name: String,
    /// Whether it is drawn.
    pub is_visible: bool,
    /// Multiplies its colours. Its alpha includes the layer's opacity.
    pub tint: Color,
    /// How it is drawn over the layers behind it.
    pub blend: Blend,
    /// How fast it passes as the view moves: 1 with the level, 0 not at all.
    pub parallax: Vec2,
    /// Moves what it draws, from where the editor has it.
    pub shift: Vec2,
    /// Where its cells lie. It includes the layer's offset.
    pub grid: LevelGrid,
    /// Those that are tiles are drawn in this order.
    pub objects: Vec<LevelObject>,
    /// Its own, over those of its groups.
    pub properties: Properties,
    /// With the middle of the view here, parallax moves nothing.
    pub(super) parallax_origin: Vec2,
    /// LDtk shrinks far layers.
    pub(super) scale: f32,
    pub(super) art: Arc<Art>,
    pub(super) pieces: Arc<Pieces>,
    pub(super) backdrop: Option<Backdrop>,
    pub(super) cells: Arc<Cells>,
    /// By the value of a cell.
    pub(super) tiles: Arc<HashMap<u32, LevelTile>>,
}

/// The image of a layer.
#[derive(Clone, Copy)]
pub(super) struct Backdrop {
    pub texture: usize,
    pub source: Rect,
    pub rect: Rect,
    /// Along which axes it is repeated without end.
    pub repeats: [bool; 2],
}

/// What a tileset says about one of its tiles, or LDtk about a value of an IntGrid.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LevelTile {
    /// Tiled's class or type, or the identifier of an IntGrid's value.
    pub class: String,
    /// From LDtk, each enum tag is a flag, and the custom data is the text `data`.
    pub properties: Properties,
    /// Tiled's collision shapes, measured from the top left corner of the tile's picture.
    pub shapes: Vec<LevelObject>,
}

/// Values in blocks of 8 by 8, of which only those exist that hold any.
#[derive(Default)]
pub(super) struct Cells(HashMap<IVec2, Box<[u32; 64]>>);

impl Cells {
    fn locate(cell: IVec2) -> (IVec2, usize) {
        (cell >> 3, ((cell.y & 7) * 8 + (cell.x & 7)) as usize)
    }

    pub fn set(&mut self, cell: IVec2, value: u32) {
        let (block, index) = Self::locate(cell);
        self.0.entry(block).or_insert_with(|| Box::new([0; 64]))[index] = value;
    }
}

impl LevelLayer {
    pub(super) fn new(grid: LevelGrid) -> Self {
        Self {
            name: String::new(),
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
            backdrop: None,
            cells: Arc::default(),
            tiles: Arc::default(),
        }
    }

    /// What is in a cell, or 0 for nothing: the value of an IntGrid, Tiled's global tile ID without
    /// its flips, or one more than the ID of LDtk's topmost tile.
    pub fn value(&self, column: i32, row: i32) -> u32 {
        let (block, index) = Cells::locate(ivec2(column, row));
        self.cells.0.get(&block).map_or(0, |block| block[index])
    }

    /// The [`value`](Self::value) of the cell that holds `point`.
    pub fn value_at(&self, point: Vec2) -> u32 {
        let [column, row] = self.grid.cell_at(point);
        self.value(column, row)
    }

    /// What the editor says about the cells with this `value`, if anything.
    pub fn tile(&self, value: u32) -> Option<&LevelTile> {
        self.tiles.get(&value)
    }

    /// The box and the value of each cell that holds something, and whose box overlaps `area`.
    pub fn cells_in(&self, area: Rect) -> impl Iterator<Item = (Rect, u32)> {
        let corners = crate::math::edges::corners(area.grow(self.grid.size.max_element()).edges());
        let blocks = corners.map(|corner| IVec2::from(self.grid.cell_at(corner)) >> 3);
        let [first, last] =
            [IVec2::min, IVec2::max].map(|pick| blocks.into_iter().fold(blocks[0], pick));
        let count = (last.as_dvec2() - first.as_dvec2() + 1.0).element_product();
        let mut blocks: Vec<_> = match count < self.cells.0.len() as f64 {
            true => (first.y..=last.y)
                .flat_map(|y| (first.x..=last.x).map(move |x| ivec2(x, y)))
                .collect(),
            false => self.cells.0.keys().copied().collect(),
        };
        blocks.sort_unstable_by_key(|block| (block.y, block.x));
        let blocks = blocks.into_iter().filter_map(|at| Some((at, self.cells.0.get(&at)?)));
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
