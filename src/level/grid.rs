//! Where the cells of a layer lie.

use foldhash::HashMap;
use glam::{Affine2, IVec2, Mat2, Vec2, Vec2Swizzles, ivec2, vec2};

use crate::math::Rect;

/// The square, isometric, oblique or hexagonal grid of a layer. A cell is a column and a row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LevelGrid {
    pub(super) size: Vec2,
    /// The top left corner of the box of the cell 0, 0, before any staggering.
    pub(super) origin: Vec2,
    pub(super) kind: GridKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum GridKind {
    Square,
    Isometric,
    /// Each row lies `skew.x` to the right of the last, and each column `skew.y` below the last.
    Oblique {
        skew: Vec2,
    },
    /// Hexagons, or diamonds with no `side`. Every other row is shifted, or every other column.
    Staggered {
        side: f32,
        by_columns: bool,
        shifts_even: bool,
        is_hexagonal: bool,
    },
}

impl LevelGrid {
    pub(super) fn square(side: f32, origin: Vec2) -> Self {
        Self { size: Vec2::splat(side.max(1.0)), origin, kind: GridKind::Square }
    }

    /// The bounding box of a cell, in the level's coordinates.
    pub fn cell_rect(&self, column: i32, row: i32) -> Rect {
        let cell = ivec2(column, row).as_vec2();
        let corner = match self.kind {
            GridKind::Square => cell * self.size,
            GridKind::Isometric => vec2(cell.x - cell.y, cell.x + cell.y) * self.size / 2.0,
            GridKind::Oblique { skew } => cell * self.size + (cell + Vec2::Y).yx() * skew,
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
            GridKind::Oblique { .. } => {
                let upright = self.projection().inverse().transform_point2(point);
                (upright / self.size).floor().as_ivec2().into()
            }
            GridKind::Staggered { side, by_columns, .. } => {
                // A distance from a cell's centre that is at most 1 inside its flat and slanted sides.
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

    /// The distance from one column to the next, and from one row to the next.
    fn step(&self) -> Vec2 {
        match self.kind {
            GridKind::Staggered { side, by_columns, .. } => {
                let closer = (self.size + side) / 2.0;
                if by_columns { self.size.with_x(closer.x) } else { self.size.with_y(closer.y) }
            }
            _ => self.size,
        }
    }

    /// The transform from Tiled's object coordinates to the level's.
    pub(super) fn projection(&self) -> Affine2 {
        let slant = self.size / self.size.y / 2.0;
        let (matrix, shift) = match self.kind {
            GridKind::Isometric => {
                (Mat2::from_cols(slant, slant.with_x(-slant.x)), self.size.x / 2.0)
            }
            GridKind::Oblique { skew } => {
                let shear = skew / self.size.yx();
                (Mat2::from_cols(vec2(1.0, shear.y), vec2(shear.x, 1.0)), 0.0)
            }
            _ => (Mat2::IDENTITY, 0.0),
        };
        Affine2::from_mat2_translation(matrix, self.origin + Vec2::X * shift)
    }

    pub(super) fn is_hexagonal(&self) -> bool {
        matches!(self.kind, GridKind::Staggered { is_hexagonal: true, .. })
    }

    /// The `blocks` of 8 by 8 cells in which the box of a cell may overlap `area`, row by row.
    pub(super) fn blocks_in<'a, T>(
        &self,
        area: Rect,
        blocks: &'a HashMap<IVec2, T>,
    ) -> Vec<(IVec2, &'a T)> {
        let corners = crate::math::edges::corners(area.grow(self.reach()).edges());
        let corners = corners.map(|corner| IVec2::from(self.cell_at(corner)) >> 3);
        let [first, last] =
            [IVec2::min, IVec2::max].map(|pick| corners.into_iter().fold(corners[0], pick));
        if (last.as_dvec2() - first.as_dvec2() + 1.0).element_product() < blocks.len() as f64 {
            let places =
                (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| ivec2(x, y)));
            return places.filter_map(|at| Some((at, blocks.get(&at)?))).collect();
        }
        let mut all: Vec<_> = blocks.iter().map(|(at, block)| (*at, block)).collect();
        all.sort_unstable_by_key(|(at, _)| (at.y, at.x));
        all
    }

    /// The greatest distance, along either axis, from a point in a cell to any part of that cell's box.
    fn reach(&self) -> f32 {
        let skew = if let GridKind::Oblique { skew } = self.kind { skew } else { Vec2::ZERO };
        (self.size + skew.abs()).max_element()
    }
}
