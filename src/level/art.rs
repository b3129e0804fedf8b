//! The pictures of a level's tiles, and where each is placed.

use std::ops::Range;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use glam::{IVec2, Vec2};

use super::fit::Flips;
use super::regions::Regions;
use super::{LevelGrid, normalized};
use crate::assets::exported::Warnings;
use crate::assets::file::Files;
use crate::{Animation, Color, Filter, Image, Rect, Result, Sprite, Texture};

/// The textures of one file, and the parts of them that its layers show.
#[derive(Clone, Default)]
pub(super) struct Art {
    pub textures: Vec<Texture>,
    pub looks: Vec<Look>,
    opened: HashMap<(PathBuf, Option<[u8; 4]>), Option<usize>>,
}

#[derive(Clone)]
pub(super) struct Look {
    pub texture: usize,
    pub source: Rect,
    /// The size at which a layer shows it.
    pub size: Vec2,
    pub opacity: f32,
    /// Its frames are other looks.
    pub animation: Option<Animation>,
}

impl Look {
    pub fn new(texture: usize, source: Rect) -> Self {
        Self { texture, source, size: source.size(), opacity: 1.0, animation: None }
    }
}

impl Art {
    /// The number of the texture of `path`, in which the colour `clear` is transparent. None if
    /// the file is missing.
    pub fn open(
        &mut self,
        files: &dyn Files,
        warnings: &Warnings,
        path: &Path,
        clear: Option<Color>,
    ) -> Result<Option<usize>> {
        let key = (normalized(path), clear.map(Color::to_rgba8));
        if let Some(known) = self.opened.get(&key) {
            return Ok(*known);
        }
        let texture = warnings.found(files.image(path))?.map(|it| self.add_texture(it, clear));
        self.opened.insert(key, texture);
        Ok(texture)
    }

    pub fn add_texture(&mut self, mut image: Image, clear: Option<Color>) -> usize {
        if let Some(clear) = clear.map(Color::to_rgba8) {
            let texels = image.bytes_mut().as_chunks_mut::<4>().0.iter_mut();
            texels.filter(|texel| **texel == clear).for_each(|texel| *texel = [0; 4]);
        }
        self.textures.push(Texture::new(image));
        self.textures.len() - 1
    }

    pub fn add(&mut self, look: Look) -> u32 {
        self.looks.push(look);
        self.looks.len() as u32 - 1
    }

    pub fn filter(&self, filter: Filter) -> Self {
        Self {
            textures: self.textures.iter().map(|it| it.filter(filter)).collect(),
            ..self.clone()
        }
    }

    /// What shows `piece` at `time`. `sprite` places it.
    #[inline]
    pub fn textured(
        &self,
        piece: Piece,
        sprite: Sprite,
        tint: Color,
        time: f64,
    ) -> (&Texture, Sprite) {
        let look = &self.looks[piece.look as usize];
        let look = look.animation.as_ref().map_or(look, |it| &self.looks[it.frame_at(time)]);
        let sprite = sprite.source(look.source).tint(tint.with_alpha(tint.a * look.opacity));
        let Flips { mirrored, is_transposed, .. } = piece.flips;
        let sprite = match is_transposed {
            true => sprite.transposed(mirrored),
            false => sprite.flip_x(mirrored[0]).flip_y(mirrored[1]),
        };
        (&self.textures[look.texture], sprite)
    }
}

/// One placed tile.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Piece {
    pub center: Vec2,
    pub look: u32,
    pub flips: Flips,
}

impl Piece {
    #[inline]
    pub fn sprite(self, art: &Art) -> Sprite {
        let size = art.looks[self.look as usize].size;
        Sprite::at(self.center).size(size).rotation(self.flips.angle())
    }
}

/// The tiles of a layer in the order of drawing, with an index to those in a box.
#[derive(Default)]
pub(super) struct Pieces {
    all: Vec<Piece>,
    /// For each square of the level, the stretches of `all` whose centres are in it.
    squares: HashMap<IVec2, Vec<Range<u32>>>,
    side: f32,
    /// No tile reaches farther from its centre.
    reach: f32,
    pub regions: Option<Regions>,
    /// That on which they were placed. A program may give the layer another.
    pub grid: Option<LevelGrid>,
}

impl Pieces {
    pub fn new(all: Vec<Piece>, art: &Art, grid: LevelGrid) -> Self {
        let reach = all.iter().map(|it| art.looks[it.look as usize].size.length() / 2.0);
        let (side, reach) = (8.0 * grid.size.max_element(), reach.fold(0.0, f32::max));
        let mut squares = HashMap::<_, Vec<Range<u32>>>::default();
        for (index, piece) in (0..).zip(&all) {
            let stretches = squares.entry((piece.center / side).floor().as_ivec2()).or_default();
            match stretches.last_mut().filter(|last| last.end == index) {
                Some(last) => last.end += 1,
                None => stretches.push(index..index + 1),
            }
        }
        Self { regions: Regions::new(&all, art, grid), all, squares, side, reach, grid: Some(grid) }
    }

    /// In order, all that may show in `view`, and a few beside it.
    pub fn near(&self, view: Rect) -> impl Iterator<Item = Piece> {
        let view = view.grow(self.reach);
        let corners = [view.top_left(), view.top_left() + view.size()];
        let [first, last] = corners.map(|corner| (corner / self.side).floor().as_ivec2());
        let count = (last.as_dvec2() - first.as_dvec2() + 1.0).element_product();
        let mut stretches: Vec<_> = if count < self.squares.len() as f64 {
            let row =
                |y| (first.x..=last.x).filter_map(move |x| self.squares.get(&IVec2::new(x, y)));
            (first.y..=last.y).flat_map(row).flatten().collect()
        } else {
            let seen =
                self.squares.iter().filter(|(at, _)| at.cmpge(first).all() && at.cmple(last).all());
            seen.flat_map(|(_, stretches)| stretches).collect()
        };
        stretches.sort_unstable_by_key(|stretch| stretch.start);
        stretches.into_iter().flat_map(|it| &self.all[it.start as usize..it.end as usize]).copied()
    }
}
