//! The placed tiles of a layer.

mod feet;
mod regions;

use std::cmp::Ordering;
use std::sync::Arc;

use foldhash::HashMap;
use glam::{IVec2, Vec2};

use self::feet::Feet;
pub(super) use self::feet::FootFinder;
use self::regions::Regions;
use super::LevelGrid;
use super::art::Art;
use super::fit::Flips;
use crate::canvas::Sprite;
use crate::math::Rect;

/// One placed tile.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    pub center: Vec2,
    pub look: u32,
    pub flips: Flips,
    pub cell: IVec2,
    /// The drawing order: pieces are sorted by the y of this, and then by its x.
    pub rank: Vec2,
}

impl Piece {
    #[inline]
    pub fn sprite(self, art: &Art) -> Sprite {
        Sprite::at(self.center)
            .size(art.looks[self.look as usize].size)
            .rotation(self.flips.angle())
    }

    /// The rectangle that the piece fills, unless it is a rotated hexagon.
    pub fn rect(self, art: &Art) -> Rect {
        Rect::from_center(self.center, self.flips.extent(art.looks[self.look as usize].size))
    }

    fn order(&self, other: &Self) -> Ordering {
        self.rank.y.total_cmp(&other.rank.y).then(self.rank.x.total_cmp(&other.rank.x))
    }
}

/// The pieces of 8 by 8 cells, in the order of drawing.
#[derive(Clone)]
struct Block {
    pieces: Vec<Piece>,
    bounds: Rect,
}

/// All the placed tiles of a layer. Clones share blocks, and a change copies only the block that it is in.
#[derive(Clone, Default)]
pub(super) struct Pieces {
    blocks: HashMap<IVec2, Arc<Block>>,
    /// The greatest distance that any tile extends from the centre of its cell.
    reach: f32,
    /// The grid on which the pieces were placed. A program may give the layer another.
    pub grid: Option<LevelGrid>,
    pub regions: Regions,
    pub feet: Feet,
    /// The file's value and pieces for each cell that has been set. A cell may hold a stack of tiles.
    pub originals: HashMap<IVec2, (u32, Vec<Piece>)>,
}

impl Pieces {
    pub fn add(&mut self, piece: Piece, art: &Art, grid: LevelGrid) {
        let radius = art.looks[piece.look as usize].size.length() / 2.0;
        let cell = grid.cell_rect(piece.cell.x, piece.cell.y);
        self.reach = self.reach.max(radius + (piece.center - cell.center()).abs().max_element());
        self.grid = Some(grid);
        self.regions.add(piece, art, &grid);

        let bounds = Rect::from_center(piece.center, Vec2::splat(2.0 * radius));
        let new = || Arc::new(Block { pieces: Vec::new(), bounds });
        let block = Arc::make_mut(self.blocks.entry(piece.cell >> 3).or_insert_with(new));
        let later = block.pieces.iter().rev().take_while(|it| it.order(&piece).is_gt()).count();
        block.pieces.insert(block.pieces.len() - later, piece);
        block.bounds = block.bounds.union(bounds);
    }

    /// Removes and returns the pieces of a cell, which may then be filled again.
    pub fn take(&mut self, cell: IVec2, art: &Art, grid: LevelGrid) -> Vec<Piece> {
        let block = self.blocks.get_mut(&(cell >> 3)).into_iter();
        let taken: Vec<_> = block
            .flat_map(|it| Arc::make_mut(it).pieces.extract_if(.., |it| it.cell == cell))
            .collect();
        self.regions.change(cell, &taken, art, &grid);
        self.feet = Feet::default();
        taken
    }

    pub fn block(&self, block: IVec2) -> &[Piece] {
        self.blocks.get(&block).map_or(&[], |it| &it.pieces)
    }

    /// All the pieces that may show in `view`, and a few outside it, in drawing order.
    pub fn near(&self, view: Rect) -> impl Iterator<Item = Piece> {
        let blocks =
            self.grid.iter().flat_map(|grid| grid.blocks_in(view.grow(self.reach), &self.blocks));
        let seen = blocks.filter(|(_, block)| block.bounds.overlaps(view));
        // Each row of a block is contiguous in the drawing order, so it is enough to sort whole rows.
        let mut rows: Vec<_> =
            seen.flat_map(|(_, it)| it.pieces.chunk_by(|a, b| a.rank.y == b.rank.y)).collect();
        rows.sort_by(|a, b| a[0].order(&b[0]));
        rows.into_iter().flatten().copied()
    }
}
