//! The pictures of a level's tiles.

use std::path::{Path, PathBuf};

use foldhash::HashMap;
use glam::Vec2;

use super::fit::Flips;
use super::normalized;
use crate::assets::exported::Warnings;
use crate::assets::file::Files;
use crate::assets::{Animation, Filter, Image, Texture};
use crate::canvas::Sprite;
use crate::error::Result;
use crate::math::{Color, Rect};

/// The textures of one file, and the parts of them that its layers show.
#[derive(Clone, Default)]
pub(super) struct Art {
    pub textures: Vec<Texture>,
    pub looks: Vec<TileImage>,
    opened: HashMap<(PathBuf, Option<[u8; 4]>), Option<usize>>,
}

#[derive(Clone)]
pub(super) struct TileImage {
    pub texture: usize,
    pub source: Rect,
    /// The size at which a layer draws the tile.
    pub size: Vec2,
    pub opacity: f32,
    /// The texels between the tile and its neighbours in the sheet.
    pub spacing: f32,
    /// How far below the tile's bottom edge its y-sorting point lies, if its tileset says.
    pub sort_offset: Option<f32>,
    /// The tile's animation, whose frames are indices of other looks.
    pub animation: Option<Animation>,
}

impl TileImage {
    pub fn new(texture: usize, source: Rect) -> Self {
        let (spacing, sort_offset, animation) = Default::default();
        Self { texture, source, size: source.size(), opacity: 1.0, spacing, sort_offset, animation }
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

    pub fn add(&mut self, look: TileImage) -> u32 {
        self.looks.push(look);
        self.looks.len() as u32 - 1
    }

    pub fn filter(&self, filter: Filter) -> Self {
        Self {
            textures: self.textures.iter().map(|it| it.filter(filter)).collect(),
            ..self.clone()
        }
    }

    /// The look to draw for `look` at `time`: its current frame, if it is animated.
    #[inline]
    pub fn look_at(&self, look: u32, time: f64) -> &TileImage {
        let look = &self.looks[look as usize];
        look.animation.as_ref().map_or(look, |it| &self.looks[it.frame_at(time)])
    }

    /// The texture and the sprite that draw `look` at `time`. `sprite` gives the position and size.
    #[inline]
    pub fn textured(
        &self,
        look: u32,
        flips: Flips,
        sprite: Sprite,
        tint: Color,
        time: f64,
    ) -> (&Texture, Sprite) {
        let look = self.look_at(look, time);
        let sprite = sprite.source(look.source).tint(tint.with_alpha(tint.a * look.opacity));
        let Flips { mirrored, is_transposed, .. } = flips;
        let sprite = match is_transposed {
            true => sprite.transposed(mirrored),
            false => sprite.flip_x(mirrored[0]).flip_y(mirrored[1]),
        };
        (&self.textures[look.texture], sprite)
    }
}
