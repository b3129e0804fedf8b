//! The picture of a tile object or of an entity.

use std::fmt;

use glam::{Affine2, Vec2};

use super::object::{Filling, ObjectTile};
use super::{LevelCell, LevelObject, LevelTile};
use crate::assets::Texture;
use crate::canvas::{Canvas, NinePatch, Sprite};
use crate::math::{Color, Rect};

impl fmt::Debug for ObjectTile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ObjectTile").finish_non_exhaustive()
    }
}

impl LevelObject {
    /// The object's tile and its flips, as a [cell](super::LevelLayer::cell) of its map would hold them. None
    /// unless it is a tile object of Tiled.
    pub fn cell(&self) -> Option<LevelCell> {
        if let Filling::Tile { cell, .. } = self.tile.as_ref()?.filling { cell } else { None }
    }

    /// The class, properties and collision shapes of the object's tile, if its tileset has any.
    pub fn tile(&self) -> Option<&LevelTile> {
        if let Filling::Tile { about, .. } = &self.tile.as_ref()?.filling {
            about.as_deref()
        } else {
            None
        }
    }

    /// The collision shapes of the object's tile, as they lie in the level: flipped, scaled, rotated and
    /// moved as its picture is.
    pub fn shapes(&self) -> impl Iterator<Item = LevelObject> {
        self.tile().into_iter().flat_map(|tile| tile.shapes_under(self.tile_transform()))
    }

    /// The transform from the texels of the object's tile to the level.
    fn tile_transform(&self) -> Affine2 {
        match self.tile.as_ref().map(|it| &it.filling) {
            Some(Filling::Tile { flips, fit, .. }) => {
                self.turn() * fit.transform(fit.without_offset(self.moved_rect()), *flips)
            }
            _ => Affine2::IDENTITY,
        }
    }

    /// False if none of the object's [`shapes`](Self::shapes) comes near `area`. This builds no shape.
    pub(super) fn may_reach(&self, area: Rect) -> bool {
        let boxes =
            self.tile().into_iter().flat_map(|tile| &tile.shapes).map(LevelObject::turned_bounds);
        boxes.reduce(Rect::union).is_some_and(|all| {
            let Affine2 { matrix2, translation } = self.tile_transform();
            Rect::from_center(
                matrix2 * all.center() + translation,
                matrix2.abs() * all.size() + 1.0,
            )
            .overlaps(area.grow(1.0))
        })
    }

    /// The texture of the object's tile or entity sprite, and the source rectangle that shows at `seconds`.
    pub fn image(&self, seconds: impl Into<f64>) -> Option<(&Texture, Rect)> {
        let ObjectTile { art, look, .. } = self.tile.as_ref()?;
        let look = art.look_at((*look)?, seconds.into());
        Some((&art.textures[look.texture], look.source))
    }

    #[track_caller]
    #[inline]
    pub(super) fn draw(&self, canvas: &mut Canvas, tint: Color, time: f64) {
        let Some(ObjectTile { art, look: Some(look), filling, opacity, .. }) = &self.tile else {
            return;
        };
        let (tint, rect) = (tint.with_alpha(tint.a * opacity), self.moved_rect());
        let offset =
            canvas.sorts_each_draw().then(|| self.properties.number("sort_offset")).flatten();
        let canvas = match offset {
            Some(offset) => canvas.y_sorted_at(rect.center().with_y(rect.bottom() + offset)),
            None => canvas,
        };
        let own = &art.looks[*look as usize];
        let (texture, source) = (&art.textures[own.texture], own.source);
        match filling {
            Filling::Tile { flips, fit, .. } => {
                let (mut center, size) = fit.place(fit.without_offset(rect), *flips);
                if self.rotation != 0.0 {
                    center = self.turn().transform_point2(center);
                }
                let sprite = Sprite::at(center).size(size).rotation(self.rotation + flips.angle());
                let (texture, sprite) = art.textured(*look, *flips, sprite, tint, time);
                canvas.draw_sprite(texture, sprite);
            }
            Filling::Scaled { scale, pivot, is_cropped } => {
                let scale = scale(rect.size() / source.size());
                let size =
                    (source.size() * scale).min(if *is_cropped { rect.size() } else { Vec2::MAX });
                let within = |outer: Rect, size| {
                    Rect::from_top_left(outer.top_left() + (outer.size() - size) * *pivot, size)
                };
                if size.min_element() > 0.0 {
                    let sprite =
                        Sprite::at(self.turn().transform_point2(within(rect, size).center()))
                            .size(size);
                    canvas.draw_sprite(
                        texture,
                        sprite
                            .rotation(self.rotation)
                            .source(within(source, size / scale))
                            .tint(tint),
                    );
                }
            }
            Filling::Patch(borders) => {
                let patch = NinePatch::new(rect, *borders).source(source).tile_x(true).tile_y(true);
                canvas.transform(self.turn()).draw_nine_patch(texture, patch.tint(tint));
            }
        }
    }
}
