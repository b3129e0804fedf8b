//! Which batch last touched each part of the view: the overlap check, at a constant cost.

use glam::{Vec4, Vec4Swizzles};

use crate::math::PixelRect;

/// Smaller cells find more room for reordering, and take longer to visit.
const CELL_PIXELS: f32 = 16.0;

/// A block of cells, from the first to the last inclusive.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cells {
    x0: u32,
    y0: u32,
    x1: u32,
    y1: u32,
}

impl Cells {
    /// The cells that `bounds` touches within `clip`, which lies in the view and is not empty.
    #[inline]
    pub fn under(bounds: Vec4, clip: PixelRect) -> Self {
        let clip = clip.edges();
        // A box that ends on a border does not reach the next cell.
        let bounds = bounds - Vec4::new(0.0, 0.0, 0.001, 0.001);
        let cells = bounds.max(clip.xyxy()).min(clip.zwzw() - 0.5) / CELL_PIXELS;
        let [x0, y0, x1, y1] = cells.to_array().map(|cell| cell as i32 as u32);
        Self { x0, y0, x1: x1.max(x0), y1: y1.max(y0) }
    }

    #[inline]
    pub fn count(self) -> u32 {
        (self.x1 - self.x0 + 1) * (self.y1 - self.y0 + 1)
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self {
            x0: self.x0.min(other.x0),
            y0: self.y0.min(other.y0),
            x1: self.x1.max(other.x1),
            y1: self.y1.max(other.y1),
        }
    }

    #[inline]
    fn rows(self, columns: usize) -> impl Iterator<Item = std::ops::Range<usize>> {
        let row = move |y| y as usize * columns;
        (self.y0..self.y1 + 1)
            .map(move |y| row(y) + self.x0 as usize..row(y) + self.x1 as usize + 1)
    }
}

#[derive(Default)]
pub(super) struct Grid {
    /// Empty until the first mark, so a frame that needs no reordering pays nothing.
    latest: Vec<u32>,
    columns: usize,
    rows: usize,
}

impl Grid {
    pub fn reset(&mut self, pixels: [u32; 2]) {
        self.latest.clear();
        [self.columns, self.rows] = pixels.map(|side| side.div_ceil(CELL_PIXELS as u32) as usize);
    }

    /// The latest batch that touched any of `cells`; 0 if none did.
    #[inline]
    pub fn latest(&self, cells: Cells) -> usize {
        let rows = cells.rows(self.columns).filter_map(|row| self.latest.get(row));
        rows.fold(0, |latest, row| row.iter().fold(latest, |a, b| a.max(*b))) as usize
    }

    /// `batch` must be no earlier than the latest of these cells.
    #[inline]
    pub fn mark(&mut self, cells: Cells, batch: usize) {
        if self.latest.is_empty() {
            self.latest.resize(self.columns * self.rows, 0);
        }
        for row in cells.rows(self.columns) {
            self.latest[row].fill(batch as u32);
        }
    }
}
