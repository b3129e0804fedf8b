//! Where the cells of a layer lie.

use glam::{IVec2, Vec2, Vec2Swizzles, ivec2, vec2};

use crate::Rect;

/// The square, isometric or hexagonal grid of a layer. A cell is a column and a row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LevelGrid {
    pub(super) size: Vec2,
    /// The corner of the box of the cell 0, 0, were it not staggered.
    pub(super) origin: Vec2,
    pub(super) kind: GridKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum GridKind {
    Square,
    Isometric,
    /// Hexagons, or with no `side` diamonds. Every other row is shifted, or every other column.
    Staggered {
        side: f32,
        by_columns: bool,
        shifts_even: bool,
    },
}

impl LevelGrid {
    /// The box around a cell, in the level.
    pub fn cell_rect(&self, column: i32, row: i32) -> Rect {
        let cell = ivec2(column, row).as_vec2();
        let corner = match self.kind {
            GridKind::Square => cell * self.size,
            GridKind::Isometric => self.projected(cell),
            GridKind::Staggered { by_columns, shifts_even, .. } => {
                let is_shifted = (if by_columns { column } else { row } & 1 == 0) == shifts_even;
                let across = if by_columns { Vec2::Y } else { Vec2::X };
                (cell + across * f32::from(is_shifted) / 2.0) * self.step()
            }
        };
        Rect::from_top_left(self.origin + corner, self.size)
    }

    /// The column and the row of the cell that holds `point`.
    pub fn cell_at(&self, point: Vec2) -> [i32; 2] {
        let at = (point - self.origin) / self.step();
        match self.kind {
            GridKind::Square => at.floor().as_ivec2().into(),
            GridKind::Isometric => {
                vec2(at.y + at.x - 0.5, at.y - at.x + 0.5).floor().as_ivec2().into()
            }
            GridKind::Staggered { side, by_columns, .. } => {
                // At most 1 within a cell: its flat sides count, and its slanted ones.
                let upright = |it: Vec2| if by_columns { it.yx() } else { it };
                let reach = |cell: &IVec2| {
                    let away = upright((point - self.cell_rect(cell.x, cell.y).center()).abs());
                    let half = upright(self.size) / 2.0;
                    let slanted = (away.y + away.x / half.x * (half.y - side / 2.0)) / half.y;
                    slanted.max(away.x / half.x)
                };
                let near = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE];
                let near = near.map(|back| at.floor().as_ivec2().saturating_sub(back));
                near.into_iter()
                    .min_by(|a, b| reach(a).total_cmp(&reach(b)))
                    .unwrap_or_default()
                    .into()
            }
        }
    }

    /// From one column to the next, and one row to the next.
    fn step(&self) -> Vec2 {
        match self.kind {
            GridKind::Staggered { side, by_columns, .. } => {
                let closer = ((self.size - side) / 2.0).floor() + side;
                if by_columns { self.size.with_x(closer.x) } else { self.size.with_y(closer.y) }
            }
            _ => self.size,
        }
    }

    /// How far so many columns and rows of an isometric grid reach.
    pub(super) fn projected(&self, cells: Vec2) -> Vec2 {
        vec2(cells.x - cells.y, cells.x + cells.y) * self.size / 2.0
    }
}
