//! Draws the part of a level that is in view.

use glam::{Affine2, Vec2};

use super::layer::Backdrop;
use super::pieces::FootFinder;
use super::{Level, LevelLayer, LevelObject, ObjectShape};
use crate::assets::Wrap;
use crate::canvas::{Canvas, Sprite};
use crate::math::{Blend, Color, Rect};

impl Canvas {
    /// Draws the background and the layers of `level`, with its tiles animated to `seconds`. Only
    /// what is in view costs anything.
    #[track_caller]
    pub fn draw_level(&mut self, level: &Level, seconds: impl Into<f64>) {
        let seconds = seconds.into();
        if let Some(color) = level.background {
            self.draw_rect(level.bounds, color);
        }
        for layer in &level.layers {
            self.draw_level_layer(layer, seconds);
        }
    }

    /// Draws one layer, if it is visible, so that other things can go between the layers.
    #[track_caller]
    pub fn draw_level_layer(&mut self, layer: &LevelLayer, seconds: impl Into<f64>) {
        if !layer.is_visible {
            return;
        }
        let time = seconds.into();
        let follows_view = layer.parallax != Vec2::ONE
            || layer.backdrop.is_some_and(|it| it.repeats != [false; 2]);
        let keep = || {
            let layer = layer.clone();
            move |canvas: &mut Canvas, tint| {
                draw_layer(canvas, &layer, layer.tint.times(tint), time)
            }
        };
        if !(follows_view && self.defers_to_view(size_of_val(&layer.objects[..]), keep)) {
            draw_layer(self, layer, layer.tint, time);
        }
    }

    /// Draws a tile object, or the sprite of an entity of LDtk as the editor fits it to its box, if it is
    /// visible. Its layer's tint and parallax do not apply.
    #[track_caller]
    pub fn draw_level_object(&mut self, object: &LevelObject, seconds: impl Into<f64>) {
        if object.is_visible {
            object.draw(self, Color::WHITE, seconds.into());
        }
    }
}

#[track_caller]
fn draw_layer(canvas: &mut Canvas, layer: &LevelLayer, tint: Color, time: f64) {
    let art = &*layer.art;
    let own = Affine2::from_scale_angle_translation(Vec2::splat(layer.scale), 0.0, layer.shift);
    let canvas = canvas.parallax(layer.parallax_origin, layer.parallax).transform(own);
    let canvas = if layer.blend == Blend::Normal { canvas } else { canvas.blend(layer.blend) };
    let Some(view) = canvas.visible() else { return };

    if let Some(Backdrop { texture, source, rect, repeats }) = layer.backdrop {
        // Shifted by whole repeats of the image, so that the texels stay in place wherever the view is.
        let first = ((view.top_left() - rect.top_left()) / rect.size()).floor();
        let first = Vec2::select(repeats.into(), first, Vec2::ZERO);
        let count =
            Vec2::select(repeats.into(), (view.size() / rect.size()).ceil() + 1.0, Vec2::ONE);
        let area = Rect::from_top_left(rect.top_left() + first * rect.size(), rect.size() * count);
        let source = Rect::from_top_left(source.top_left(), source.size() * count);
        let mut texture = art.textures[texture].clone();
        if repeats != [false; 2] {
            texture = texture.wrap(Wrap::Repeat);
        }
        canvas.draw_sprite(&texture, Sprite::in_rect(area).source(source).tint(tint));
    }
    match layer.pieces.grid.filter(|grid| *grid != layer.grid) {
        None => draw_tiles(canvas, layer, view, tint, time),
        Some(grid) => {
            let scale = layer.grid.size / grid.size;
            let shift = layer.grid.origin - grid.origin * scale;
            let canvas = canvas.transform(Affine2::from_scale_angle_translation(scale, 0.0, shift));
            if let Some(view) = canvas.visible() {
                draw_tiles(canvas, layer, view, tint, time);
            }
        }
    }
    for object in
        layer.objects.iter().filter(|it| it.is_visible && matches!(it.shape, ObjectShape::Tile))
    {
        object.draw(canvas, tint, time);
    }
}

#[track_caller]
fn draw_tiles(canvas: &mut Canvas, layer: &LevelLayer, view: Rect, tint: Color, time: f64) {
    let (art, pieces) = (&*layer.art, &*layer.pieces);
    let mut feet = canvas.sorts_each_draw().then(|| FootFinder::new(pieces, art));
    if feet.is_none() && pieces.draw_regions(canvas, art, tint, time) {
        return;
    }
    for piece in pieces.near(view) {
        let (texture, sprite) =
            art.textured(piece.look, piece.flips, piece.sprite(art), tint, time);
        match feet.as_mut().and_then(|it| it.foot(piece)) {
            Some(foot) => canvas.y_sorted_at(foot).draw_sprite(texture, sprite),
            None => canvas.draw_sprite(texture, sprite),
        }
    }
}
