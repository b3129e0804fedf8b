//! Draws a layer whose tiles fit in their cells as a `TileMap` is drawn: a picture for each region.

use std::sync::Arc;

use foldhash::HashMap;
use glam::{Affine2, IVec2, ivec2};
use smallvec::SmallVec;

use super::{Piece, Pieces};
use crate::assets::unique_id;
use crate::canvas::{Canvas, REGION_SIDE, RegionPictures};
use crate::level::LevelGrid;
use crate::level::art::Art;
use crate::level::grid::GridKind;
use crate::math::Color;
use crate::memory::cache;
use crate::stream::SLOTS;

/// The blocks of pieces along a region's side.
const BLOCKS: i32 = REGION_SIDE as i32 / 8;

#[derive(Clone, Default)]
struct Region {
    /// Gets a new unique value whenever a cell of the region is set, so that copies of the layer differ.
    version: u64,
    has_still: bool,
    /// The looks of the region's animated tiles, each once.
    animations: Vec<u32>,
}

#[derive(Clone, Default)]
pub(in crate::level) struct Regions {
    all: HashMap<IVec2, Region>,
    /// The lowest and the highest coordinates of the regions that can hold a tile.
    range: Option<[IVec2; 2]>,
    /// How many tiles reach out of their cells, so that their order matters.
    misfits: usize,
    /// The textures in use, listed only up to one more than a draw call can bind.
    textures: SmallVec<[usize; SLOTS + 1]>,
    /// The cached pictures, which copies of a layer share.
    pictures: Arc<RegionPictures>,
}

fn fits(piece: &Piece, art: &Art, grid: &LevelGrid) -> bool {
    let rect = piece.rect(art);
    let off_center = (rect.center() - grid.cell_rect(piece.cell.x, piece.cell.y).center()).abs();
    grid.kind == GridKind::Square && (2.0 * off_center + rect.size()).cmple(grid.size).all()
}

impl Regions {
    fn of(&mut self, cell: IVec2) -> &mut Region {
        let place = cell.div_euclid(IVec2::splat(REGION_SIDE as i32));
        let [first, last] = self.range.unwrap_or([place; 2]);
        self.range = Some([first.min(place), last.max(place)]);
        self.all.entry(place).or_default()
    }

    pub fn add(&mut self, piece: Piece, art: &Art, grid: &LevelGrid) {
        let look = &art.looks[piece.look as usize];
        self.misfits += usize::from(!fits(&piece, art, grid));
        if self.textures.len() <= SLOTS && !self.textures.contains(&look.texture) {
            self.textures.push(look.texture);
        }
        let region = self.of(piece.cell);
        region.has_still |= look.animation.is_none();
        if look.animation.is_some() && !region.animations.contains(&piece.look) {
            region.animations.push(piece.look);
        }
    }

    /// Notes that a cell has lost the pieces that were `taken`, and may get others.
    pub fn change(&mut self, cell: IVec2, taken: &[Piece], art: &Art, grid: &LevelGrid) {
        self.misfits -= taken.iter().filter(|it| !fits(it, art, grid)).count();
        self.of(cell).version = unique_id();
    }
}

impl Pieces {
    /// Draws the layer from cached region pictures. Draws nothing and returns false if the order of the tiles
    /// matters from cell to cell, or if a picture would need many draw calls.
    #[track_caller]
    pub fn draw_regions(&self, canvas: &mut Canvas, art: &Art, tint: Color, time: f64) -> bool {
        let Regions { all, misfits, textures, pictures, .. } = &self.regions;
        let Some((range, grid)) = self.regions.range.zip(self.grid) else { return false };
        // A view that holds all of a sparse layer must not take long to search.
        let places = (range[1].as_dvec2() - range[0].as_dvec2() + 1.0).element_product();
        if *misfits > 0 || textures.len() > SLOTS || places > 64.0 * all.len() as f64 {
            return false;
        }
        let (placed, size) =
            (Affine2::from_translation(grid.origin), grid.size * REGION_SIDE as f32);
        for place in pictures.in_view(canvas, placed, (size, range)) {
            let Some(Region { version, has_still, animations }) = all.get(&place) else { continue };
            let frame =
                |look: u32| art.looks[look as usize].animation.as_ref().map(|it| it.frame_at(time));
            let frames = animations.iter().fold(0, |all, look| cache::hash((all, frame(*look))));
            // Only LDtk stacks tiles in a cell, and it has no animations.
            let kinds =
                [has_still.then_some(None), (!animations.is_empty()).then_some(Some(frames))];
            for frames in kinds.into_iter().flatten() {
                // Copies of a layer may differ in their filter.
                let key = cache::hash((frames, version, art.textures[0].sampler().filter));
                let picture = pictures.get((place, key), |canvas| {
                    let blocks = (0..BLOCKS * BLOCKS)
                        .map(|at| place * BLOCKS + ivec2(at % BLOCKS, at / BLOCKS));
                    for piece in blocks
                        .flat_map(|it| self.block(it))
                        .filter(|it| frame(it.look).is_some() == frames.is_some())
                    {
                        let (texture, sprite) = art.textured(
                            piece.look,
                            piece.flips,
                            piece.sprite(art),
                            Color::WHITE,
                            time,
                        );
                        canvas.draw_sprite(texture, sprite);
                    }
                });
                canvas.draw_picture(&picture.tint(tint), Affine2::IDENTITY);
            }
        }
        true
    }
}
