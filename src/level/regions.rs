//! Draws a layer whose tiles keep to their cells as a `TileMap` is drawn: a picture for each region.

use foldhash::{HashMap, HashSet};
use glam::{Affine2, IVec2, Vec2};

use super::LevelGrid;
use super::art::{Art, Piece};
use super::grid::GridKind;
use crate::canvas::{REGION_SIDE, RegionPictures};
use crate::stream::SLOTS;
use crate::{Canvas, Color, cache};

#[derive(Default)]
struct Region {
    still: Vec<Piece>,
    animated: Vec<Piece>,
    /// The looks of those, each once.
    animations: Vec<u32>,
}

pub(super) struct Regions {
    all: HashMap<IVec2, Region>,
    origin: Vec2,
    size: Vec2,
    /// The first and the last that can hold a tile.
    range: [IVec2; 2],
    pictures: RegionPictures,
}

impl Regions {
    /// None if the order of the tiles matters from cell to cell, or if a picture would need many draw calls.
    pub fn new(pieces: &[Piece], art: &Art, grid: LevelGrid) -> Option<Self> {
        let (size, mut textures) = (grid.size * REGION_SIDE as f32, HashSet::default());
        let (mut all, mut range) = (HashMap::<_, Region>::default(), [IVec2::MAX, IVec2::MIN]);
        for piece in pieces {
            let (look, [column, row]) =
                (&art.looks[piece.look as usize], grid.cell_at(piece.center));
            let off_center = (piece.center - grid.cell_rect(column, row).center()).abs();
            let fits = (2.0 * off_center + piece.flips.extent(look.size)).cmple(grid.size).all();
            textures.insert(look.texture);
            (fits
                && piece.flips.sixths == 0
                && grid.kind == GridKind::Square
                && textures.len() <= SLOTS)
                .then_some(())?;
            let place = IVec2::new(column, row).div_euclid(IVec2::splat(REGION_SIDE as i32));
            range = [range[0].min(place), range[1].max(place)];
            let region = all.entry(place).or_default();
            // Only LDtk stacks tiles in a cell, and it has no animations.
            if look.animation.is_none() {
                region.still.push(*piece);
            } else {
                region.animated.push(*piece);
                region
                    .animations
                    .extend(Some(piece.look).filter(|it| !region.animations.contains(it)));
            }
        }
        // A view that holds all of a sparse layer must not take long to search.
        let places = (range[1].as_dvec2() - range[0].as_dvec2() + 1.0).element_product();
        let pictures = RegionPictures::default();
        (places <= 64.0 * all.len() as f64).then_some(Self {
            all,
            origin: grid.origin,
            size,
            range,
            pictures,
        })
    }

    #[track_caller]
    pub fn draw(&self, canvas: &mut Canvas, art: &Art, tint: Color, time: f64) {
        let placed = Affine2::from_translation(self.origin);
        for place in self.pictures.in_view(canvas, placed, (self.size, self.range)) {
            let Some(Region { still, animated, animations }) = self.all.get(&place) else {
                continue;
            };
            let frame = |look: &u32| {
                art.looks[*look as usize].animation.as_ref().map(|it| it.frame_at(time))
            };
            let frames = animations.iter().fold(0, |all, look| cache::hash((all, frame(look))));
            for (pieces, frames) in
                [(still, 0), (animated, frames)].into_iter().filter(|it| !it.0.is_empty())
            {
                // Copies of a layer share their pictures, and may differ in their filter.
                let filter = art.textures[0].sampler().filter;
                let picture = self.pictures.get((place, cache::hash((frames, filter))), |canvas| {
                    for piece in pieces {
                        let (texture, sprite) =
                            art.textured(*piece, piece.sprite(art), Color::WHITE, time);
                        canvas.draw_sprite(texture, sprite);
                    }
                });
                canvas.draw_picture(&picture.tint(tint), Affine2::IDENTITY);
            }
        }
    }
}
