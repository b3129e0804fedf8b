//! A grid of tiles, drawn as one picture for each region in view.

use std::fmt;
use std::panic::Location;
use std::sync::Mutex;

use glam::{Affine2, IVec2, UVec2, Vec2, Vec2Swizzles, Vec4Swizzles, uvec2};

use super::{Canvas, Picture, Sprite};
use crate::assets::{Texture, TileGrid};
use crate::error::{Error, ErrorKind, Result};
use crate::math::Transform;
use crate::memory::cache::{self, Entry, Keyed};
use crate::platform::sync;
use crate::report::ProblemKind;
use crate::stream::Narrow;

/// A region has this many tiles a side. Larger ones take fewer draw calls, and longer to rebuild.
pub(crate) const REGION_SIDE: u32 = 32;
const MAX_TILES: u64 = 1 << 28;

/// One tile of a [`TileMap`]. A `u16` converts to the tile of that index.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tile {
    index: u16,
    flip: [bool; 2],
    is_transposed: bool,
}

impl Tile {
    /// The tile with this index in the map's texture, counting along its rows from 0.
    pub const fn new(index: u16) -> Self {
        Self { index, flip: [false; 2], is_transposed: false }
    }

    /// The tile's index in the map's texture.
    pub const fn index(self) -> u16 {
        self.index
    }

    /// Mirrors the tile left to right.
    #[must_use]
    pub const fn flip_x(self, flip: bool) -> Self {
        Self { flip: [flip, self.flip[1]], ..self }
    }

    /// Mirrors the tile top to bottom.
    #[must_use]
    pub const fn flip_y(self, flip: bool) -> Self {
        Self { flip: [self.flip[0], flip], ..self }
    }

    /// Mirrors the tile about the diagonal from its top left corner, before the other two flips. The
    /// three give all eight ways in which a tile can lie.
    #[must_use]
    pub const fn flip_diagonal(self, flip: bool) -> Self {
        Self { is_transposed: flip, ..self }
    }
}

impl From<u16> for Tile {
    fn from(index: u16) -> Self {
        Self::new(index)
    }
}

#[derive(Clone, Default)]
struct TileRegion {
    /// The region's tiles, row by row. Empty until a tile is set.
    tiles: Vec<Option<Tile>>,
}

/// A cache of the pictures of the regions that were recently in view.
#[derive(Default)]
pub(crate) struct RegionPictures(Mutex<Kept>);

#[derive(Clone, Default)]
struct Kept {
    /// The pictures, keyed by region and by a number that tells the pictures of one region apart.
    pictures: Keyed<(IVec2, u64), Picture, 64>,
    frame_id: u64,
}

impl Entry for Picture {
    fn heap_bytes(&self) -> usize {
        // The picture's records, and their baked copy.
        2 * REGION_SIDE.pow(2) as usize * size_of::<Narrow>()
    }
}

impl RegionPictures {
    /// Begins a draw. Gives the regions of this `size`, from `first` to `last`, that `canvas` sees under `transform`.
    pub fn in_view(
        &self,
        canvas: &mut Canvas,
        transform: Affine2,
        (size, [first, last]): (Vec2, [IVec2; 2]),
    ) -> impl Iterator<Item = IVec2> + use<> {
        let (state, frame_id) = (canvas.scope.state_id, canvas.stream().frame_id());
        // Even an empty map has its place among sorted draws.
        canvas.stream().cull(state, 0);
        let mut kept = sync::lock(&self.0);
        if std::mem::replace(&mut kept.frame_id, frame_id) != frame_id {
            kept.pictures.end_frame();
        }
        let placed = Transform::new(canvas.scope.transform.affine * transform);
        let visible = canvas.scope.visible_under(&placed, 1.0) / size.xyxy();
        let first = visible.xy().floor().as_ivec2().max(first);
        let last = (visible.zw().ceil() - 1.0).as_ivec2().min(last);
        (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| IVec2::new(x, y)))
    }

    /// The picture with this `key`, which `record` draws if it is not kept.
    pub fn get(&self, key: (IVec2, u64), record: impl FnOnce(&mut Canvas)) -> Picture {
        sync::lock(&self.0).pictures.get_or_insert_with(key, || Picture::record(record)).clone()
    }
}

impl Clone for TileMap {
    fn clone(&self) -> Self {
        let pictures = RegionPictures(Mutex::new(sync::lock(&self.pictures.0).clone()));
        Self { texture: self.texture.clone(), regions: self.regions.clone(), pictures, ..*self }
    }
}

/// A grid of tiles from one texture. A frame pays only for the regions in view, and changing a tile
/// rebuilds only its region.
///
/// ```
/// # use quadrille::prelude::*;
/// # fn frame(canvas: &mut Canvas, tiles: &Texture, camera: Vec2) -> quadrille::Result<()> {
/// let mut map = TileMap::new(tiles, [16, 16], [1000, 1000])?; // once
/// map.set(3, 7, Tile::new(2))?;
/// canvas.draw_tile_map(&map, Affine2::from_translation(-camera));
/// # Ok(())
/// # }
/// # let texture = Texture::new(Image::filled(64, 64, Color::RED)?);
/// # let mut screen = Headless::new(Config::new().size(256, 256))?;
/// # screen.render(|canvas| frame(canvas, &texture, Vec2::ZERO))?;
/// # assert!(screen.stats().problems.is_empty());
/// # Ok::<(), quadrille::Error>(())
/// ```
pub struct TileMap {
    texture: Texture,
    grid: TileGrid,
    size: UVec2,
    regions: Vec<TileRegion>,
    pictures: RegionPictures,
}

impl TileMap {
    /// An empty map of `size` columns and rows. `texture` is cut into tiles of `tile_size` texels,
    /// each of which is one unit.
    ///
    /// Fails if the texture holds no such tile, or the map has no tile or more than 2²⁸.
    pub fn new(texture: &Texture, tile_size: [u32; 2], size: [u32; 2]) -> Result<Self> {
        let (grid, [columns, rows]) = (TileGrid::new(texture, tile_size.into(), 0, 0)?, size);
        let padded = size.map(|side| u64::from(side).next_multiple_of(REGION_SIDE.into()));
        if !(1..=MAX_TILES).contains(&padded[0].saturating_mul(padded[1])) {
            let kind =
                if columns.min(rows) == 0 { ErrorKind::InvalidInput } else { ErrorKind::TooLarge };
            let message =
                format!("the map is {columns}x{rows}, but must have from 1 to {MAX_TILES} tiles");
            return Err(Error::new(kind, message));
        }
        let regions = vec![
            TileRegion::default();
            (padded[0] * padded[1]) as usize / REGION_SIDE.pow(2) as usize
        ];
        Ok(Self {
            texture: texture.clone(),
            grid,
            size: size.into(),
            regions,
            pictures: RegionPictures::default(),
        })
    }

    /// Sets the tileset's layout: tiles begin `margin` texels from the texture's top and left and lie
    /// `spacing` texels apart. Fails if the texture then holds no tile.
    pub fn spaced(self, margin: u32, spacing: u32) -> Result<Self> {
        let grid = TileGrid::new(&self.texture, self.grid.tile, margin, spacing)?;
        Ok(Self { grid, pictures: RegionPictures::default(), ..self })
    }

    /// The map's size in columns and rows.
    pub fn size(&self) -> [u32; 2] {
        self.size.into()
    }

    /// The size of one tile in texels, each of which is one unit.
    pub fn tile_size(&self) -> Vec2 {
        self.grid.tile.as_vec2()
    }

    /// The tile in a column and row; none if the place is empty or outside the map.
    pub fn get(&self, column: u32, row: u32) -> Option<Tile> {
        let (region, index) = self.locate(uvec2(column, row))?;
        *self.regions[region].tiles.get(index)?
    }

    /// Puts a tile in a column and row, or with `None` takes it away.
    ///
    /// Fails, changing nothing, if the place is outside the map or the texture has no such tile.
    pub fn set(&mut self, column: u32, row: u32, tile: impl Into<Option<Tile>>) -> Result<()> {
        let (tile, count) = (tile.into(), self.grid.len());
        let invalid = |message: String| Err(Error::new(ErrorKind::InvalidInput, message));
        let Some((region, index)) = self.locate(uvec2(column, row)) else {
            return invalid(format!(
                "{column}, {row} is outside a map of {}x{}",
                self.size.x, self.size.y
            ));
        };
        if let Some(Tile { index, .. }) = tile.filter(|tile| u32::from(tile.index) >= count) {
            return invalid(format!("there is no tile {index}: the texture holds {count}"));
        }
        if self.get(column, row) != tile {
            let TileRegion { tiles } = &mut self.regions[region];
            tiles.resize(REGION_SIDE.pow(2) as usize, None);
            tiles[index] = tile;
            let key = ((uvec2(column, row) / REGION_SIDE).as_ivec2(), 0_u64);
            sync::lock(&self.pictures.0).pictures.remove(cache::hash(key));
        }
        Ok(())
    }

    /// The index of the region that holds `place`, and of the place in it.
    fn locate(&self, place: UVec2) -> Option<(usize, usize)> {
        let (region, within) = (place / REGION_SIDE, place % REGION_SIDE);
        place.cmplt(self.size).all().then(|| {
            let region = region.y * self.size.x.div_ceil(REGION_SIDE) + region.x;
            (region as usize, (within.y * REGION_SIDE + within.x) as usize)
        })
    }

    /// The picture of a region, in the map's coordinates so that neighbouring regions agree on their edge.
    fn picture(&self, place: IVec2) -> Option<Picture> {
        let corner = place.as_uvec2() * REGION_SIDE;
        let region = self.locate(corner)?.0;
        let tiles = Some(&self.regions[region].tiles).filter(|tiles| !tiles.is_empty())?;
        let record = |canvas: &mut Canvas| {
            let size = self.tile_size();
            for (place, tile) in
                (0..).zip(tiles).filter_map(|(place, tile)| Some((place, (*tile)?)))
            {
                let at = corner + uvec2(place % REGION_SIDE, place / REGION_SIDE);
                let sprite = Sprite::at((at.as_vec2() + 0.5) * size);
                let sprite = match tile.is_transposed {
                    true => sprite.size(size.yx()).transposed(tile.flip),
                    false => sprite.flip_x(tile.flip[0]).flip_y(tile.flip[1]),
                };
                canvas
                    .draw_sprite(&self.texture, sprite.source(self.grid.source(tile.index.into())));
            }
        };
        Some(self.pictures.get((place, 0), record))
    }
}

impl fmt::Debug for TileMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TileMap")
            .field("size", &self.size())
            .field("tile_size", &self.grid.tile)
            .finish_non_exhaustive()
    }
}

impl Canvas {
    /// Draws the part of `map` that is in view, with its top left corner at the origin of
    /// `transform`.
    #[track_caller]
    pub fn draw_tile_map(&mut self, map: &TileMap, transform: Affine2) {
        if !(self.scope.transform.affine * transform).is_finite() {
            return self.skip(ProblemKind::NotFinite, Location::caller());
        }
        let last = ((map.size - 1) / REGION_SIDE).as_ivec2();
        let regions = (map.tile_size() * REGION_SIDE as f32, [IVec2::ZERO, last]);
        for picture in
            map.pictures.in_view(self, transform, regions).filter_map(|it| map.picture(it))
        {
            self.draw_picture(&picture, transform);
        }
    }
}
