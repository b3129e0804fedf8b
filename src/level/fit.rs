//! How a tile is flipped, and how its picture lies in a cell or in an object's box.

use std::f32::consts::FRAC_PI_3;

use glam::{Affine2, Mat2, Vec2, Vec2Swizzles, vec2};

use crate::math::Rect;

/// The bits of a cell that hold its value. The higher bits are its [`Flips`], as Tiled writes them.
pub(super) const VALUE_MASK: u32 = (1 << 28) - 1;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Flips {
    /// In x and in y, after any transposing.
    pub mirrored: [bool; 2],
    pub is_transposed: bool,
    /// How far a hexagon is then turned, in sixths of a turn.
    pub sixths: u8,
}

impl Flips {
    pub fn of(cell: u32, is_hexagon: bool) -> Self {
        let [x, y, diagonal, third] = [31, 30, 29, 28].map(|bit| cell >> bit & 1 != 0);
        let sixths = if is_hexagon { u8::from(diagonal) + 2 * u8::from(third) } else { 0 };
        Self { mirrored: [x, y], is_transposed: diagonal && !is_hexagon, sixths }
    }

    /// The size that a tile of `size` covers once it is flipped.
    pub fn extent(self, size: Vec2) -> Vec2 {
        if self.is_transposed { size.yx() } else { size }
    }

    pub fn angle(self) -> f32 {
        f32::from(self.sixths) * FRAC_PI_3
    }

    /// The offset from an LDtk cell's centre to that of a tile of another size, when their `pivot`s meet.
    pub fn off_center(self, cell: Vec2, tile: Vec2, pivot: Vec2) -> Vec2 {
        (cell - tile) * (pivot - 0.5) * self.signs()
    }

    /// -1 along each axis that is mirrored, and otherwise 1.
    pub fn signs(self) -> Vec2 {
        Vec2::select(self.mirrored.into(), Vec2::NEG_ONE, Vec2::ONE)
    }
}

/// What a tileset of Tiled says about the size and the place of one of its tiles.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct TileFit {
    /// The size of the tile's image, in texels.
    pub natural: Vec2,
    /// The tileset's drawing offset, in texels of that image.
    pub offset: Vec2,
    /// Whether a layer draws the tile at the size of its cell.
    pub fills_cell: bool,
    /// Whether the tile keeps its aspect ratio, centred in its box.
    pub keeps_shape: bool,
}

impl TileFit {
    /// The tile's box, which is aligned to the bottom left corner of `cell`.
    pub fn box_in(&self, cell: Rect) -> Rect {
        let size = if self.fills_cell { cell.size() } else { self.natural };
        Rect::from_top_left(vec2(cell.x, cell.bottom() - size.y), size)
    }

    /// Removes the tileset's offset from the box of a tile object, which already includes it.
    #[inline]
    pub fn without_offset(&self, area: Rect) -> Rect {
        area.translate(-self.offset * area.size() / self.natural)
    }

    /// The centre of the tile's image in the box `area`, and the image's size before it is flipped.
    #[inline]
    pub fn place(&self, area: Rect, flips: Flips) -> (Vec2, Vec2) {
        let (mut scale, mut size) = (area.size() / self.natural, area.size());
        if self.keeps_shape {
            scale = Vec2::splat(scale.min_element());
            size = scale * self.natural;
        }
        // A box that is transposed keeps its bottom left corner.
        let shift = if flips.is_transposed { (area.h - area.w) / 2.0 } else { 0.0 };
        (area.center() + self.offset * scale + shift, size)
    }

    /// The transform from the texels of the tile's image to the level, for a tile in the box `area`.
    pub fn transform(&self, area: Rect, flips: Flips) -> Affine2 {
        let (center, size) = self.place(area, flips);
        let swap =
            if flips.is_transposed { Mat2::from_cols(Vec2::Y, Vec2::X) } else { Mat2::IDENTITY };
        let turn = Mat2::from_angle(flips.angle()) * Mat2::from_diagonal(flips.signs()) * swap;
        let matrix = turn * Mat2::from_diagonal(size / self.natural);
        Affine2::from_mat2_translation(matrix, center - matrix * self.natural / 2.0)
    }
}
