//! Which batch last touched each part of the view: the overlap check, at a constant cost.

use glam::{Vec4, Vec4Swizzles};

use crate::math::{PixelRect, edges};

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

/// What a grid covers, and how finely.
#[derive(Clone, Copy, Default)]
pub(super) struct GridArea {
    bounds: Vec4,
    cells_per_unit: f32,
    /// The margin that is added to a record's bounding box.
    margin: Vec4,
}

impl GridArea {
    pub fn of_pixels(area: PixelRect) -> Self {
        // A box that ends on a border does not reach the next cell.
        Self {
            bounds: area.edges(),
            cells_per_unit: CELL_PIXELS.recip(),
            margin: Vec4::new(0.0, 0.0, -0.001, -0.001),
        }
    }

    /// A grid for records within `bounds` whose scale is unknown, so anti-aliased fringes need a margin.
    pub fn of_any_scale(bounds: Vec4) -> Self {
        const CELLS_A_SIDE: f32 = 256.0;
        // A float cannot tell apart cells that are far smaller than their distance from the origin.
        let side =
            edges::size(bounds).max_element().max(bounds.abs().max_element() / 1024.0).max(1e-6);
        let cell = side / CELLS_A_SIDE;
        Self {
            bounds: edges::grow(bounds, 2.0 * cell),
            cells_per_unit: cell.recip(),
            margin: edges::grow(Vec4::ZERO, 0.5 * cell),
        }
    }
}

#[derive(Default)]
pub(super) struct OverlapGrid {
    area: GridArea,
    /// The latest batch in each cell. Empty until the first mark, so a frame with no reordering pays nothing.
    latest: Vec<u32>,
    columns: usize,
    rows: usize,
}

impl OverlapGrid {
    pub fn reset(&mut self, area: GridArea) {
        self.latest.clear();
        self.area = area;
        [self.columns, self.rows] = (edges::size(area.bounds) * area.cells_per_unit)
            .ceil()
            .to_array()
            .map(|side| side as usize);
    }

    /// The cells that `bounds` touches within `clip`, which is not empty. One of the two must lie in
    /// the grid's area.
    #[inline]
    pub fn cells_under(&self, bounds: Vec4, clip: PixelRect) -> Cells {
        let (clip, area) = (clip.edges(), &self.area);
        let bounds = (bounds + area.margin).max(clip.xyxy()).min(clip.zwzw() - 0.5);
        let cells = (bounds - area.bounds.xyxy()) * area.cells_per_unit;
        let [x0, y0, x1, y1] = cells.to_array().map(|cell| cell as i32 as u32);
        Cells { x0, y0, x1: x1.max(x0), y1: y1.max(y0) }
    }

    /// The latest batch that touched any of `cells`; 0 if none did.
    #[inline]
    pub fn latest(&self, cells: Cells) -> usize {
        let rows = cells.rows(self.columns).filter_map(|row| self.latest.get(row));
        rows.fold(0, |latest, row| row.iter().fold(latest, |a, b| a.max(*b))) as usize
    }

    /// Marks `cells` as touched by `batch`, which must be no earlier than their latest batch.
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
