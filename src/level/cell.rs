//! The value and flips of a cell, and the sparse storage of a layer's cells.

use std::sync::Arc;

use foldhash::HashMap;
use glam::IVec2;

use super::fit::{Flips, VALUE_MASK};

/// The [value](crate::LevelLayer::value) of a cell with its flips. A plain value converts to an unflipped
/// cell, and 0 is an empty cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[must_use]
pub struct LevelCell(pub(super) u32);

impl LevelCell {
    /// A cell from `value`, whose four highest bits are flips, as in Tiled's files.
    pub const fn new(value: u32) -> Self {
        Self(value)
    }

    /// The cell's value without its flips.
    pub const fn value(self) -> u32 {
        self.0 & VALUE_MASK
    }

    /// A cell with another value and the same flips.
    pub const fn with_value(self, value: u32) -> Self {
        Self(self.0 & !VALUE_MASK | value & VALUE_MASK)
    }

    /// Whether the tile is flipped in x, in y, and over its diagonal.
    pub fn flips(self) -> [bool; 3] {
        let Flips { mirrored: [x, y], is_transposed, .. } = Flips::of(self.0, false);
        [x, y, is_transposed]
    }

    /// Sets whether the tile is mirrored from left to right.
    pub const fn flip_x(self, flip: bool) -> Self {
        self.with_bit(31, flip)
    }

    /// Sets whether the tile is mirrored from top to bottom.
    pub const fn flip_y(self, flip: bool) -> Self {
        self.with_bit(30, flip)
    }

    /// Sets whether the tile's x and y are swapped before the other flips. A hexagon turns by 60° instead.
    pub const fn flip_diagonal(self, flip: bool) -> Self {
        self.with_bit(29, flip)
    }

    const fn with_bit(self, bit: u32, is_set: bool) -> Self {
        Self(self.0 & !(1 << bit) | (is_set as u32) << bit)
    }
}

impl From<u32> for LevelCell {
    fn from(value: u32) -> Self {
        Self(value)
    }
}

/// The cell's value with its flip bits, as for saving it.
impl From<LevelCell> for u32 {
    fn from(cell: LevelCell) -> Self {
        cell.0
    }
}

/// Cell values with their flips, stored sparsely in blocks of 8 by 8.
#[derive(Clone, Default)]
pub(super) struct Cells(pub HashMap<IVec2, Arc<[u32; 64]>>);

impl Cells {
    fn locate(cell: IVec2) -> (IVec2, usize) {
        (cell >> 3, ((cell.y & 7) * 8 + (cell.x & 7)) as usize)
    }

    pub fn get(&self, cell: IVec2) -> u32 {
        let (block, index) = Self::locate(cell);
        self.0.get(&block).map_or(0, |block| block[index])
    }

    pub fn set(&mut self, cell: IVec2, value: u32) {
        let (block, index) = Self::locate(cell);
        Arc::make_mut(self.0.entry(block).or_insert_with(|| Arc::new([0; 64])))[index] = value;
    }
}
