//! What a cell holds, and changing that.

use std::sync::Arc;

use foldhash::HashMap;
use glam::IVec2;

use super::fit::{Flips, VALUE_MASK};

/// The [value](crate::LevelLayer::value) of a cell with its flips. A value converts to one that has none, and
/// 0 is an empty cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[must_use]
pub struct LevelCell(pub(super) u32);

impl LevelCell {
    /// As in Tiled's files, the four highest bits of `value` are flips.
    pub const fn new(value: u32) -> Self {
        Self(value)
    }

    /// Without the flips.
    pub const fn value(self) -> u32 {
        self.0 & VALUE_MASK
    }

    /// Another value with the same flips.
    pub const fn with_value(self, value: u32) -> Self {
        Self(self.0 & !VALUE_MASK | value & VALUE_MASK)
    }

    /// Whether it is flipped in x, in y, and over its diagonal.
    pub fn flips(self) -> [bool; 3] {
        let Flips { mirrored: [x, y], is_transposed, .. } = Flips::of(self.0, false);
        [x, y, is_transposed]
    }

    /// Mirrors it from left to right.
    pub const fn flip_x(self, flip: bool) -> Self {
        self.with_bit(31, flip)
    }

    /// Mirrors it from top to bottom.
    pub const fn flip_y(self, flip: bool) -> Self {
        self.with_bit(30, flip)
    }

    /// Swaps x and y before the other flips. A hexagon is turned by a sixth instead.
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

/// The number with its flips, as to save it.
impl From<LevelCell> for u32 {
    fn from(cell: LevelCell) -> Self {
        cell.0
    }
}

/// Values with their flips, in blocks of 8 by 8, of which only those exist that hold any.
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
