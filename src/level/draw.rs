//! Draws the part of a level that is in view.

use glam::{Affine2, Vec2};

use super::layer::Backdrop;
use super::{Level, LevelLayer};
use crate::{Blend, Canvas, Rect, Sprite, Wrap};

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
        let (time, art) = (seconds.into(), &*layer.art);
        let shift = self.parallax_shift(layer.parallax_origin, layer.parallax) + layer.shift;
        let canvas = self.transform(Affine2::from_scale_angle_translation(
            Vec2::splat(layer.scale),
            0.0,
            shift,
        ));
        let canvas = if layer.blend == Blend::Normal { canvas } else { canvas.blend(layer.blend) };
        let Some(view) = canvas.visible() else { return };

        if let Some(Backdrop { texture, source, rect, repeats }) = layer.backdrop {
            // Whole periods, so that the texels lie the same wherever the view is.
            let first = ((view.top_left() - rect.top_left()) / rect.size()).floor();
            let first = Vec2::select(repeats.into(), first, Vec2::ZERO);
            let count =
                Vec2::select(repeats.into(), (view.size() / rect.size()).ceil() + 1.0, Vec2::ONE);
            let area =
                Rect::from_top_left(rect.top_left() + first * rect.size(), rect.size() * count);
            let source = Rect::from_top_left(source.top_left(), source.size() * count);
            let mut texture = art.textures[texture].clone();
            if repeats != [false; 2] {
                texture = texture.wrap(Wrap::Repeat);
            }
            canvas.draw_sprite(&texture, Sprite::in_rect(area).source(source).tint(layer.tint));
        }
        if let Some(regions) = layer.pieces.regions.as_ref().filter(|_| !canvas.sorts_each_draw()) {
            regions.draw(canvas, art, layer.tint, time);
        } else {
            for piece in layer.pieces.near(view) {
                let (texture, sprite) = art.dress(piece, piece.sprite(art), layer.tint, time);
                canvas.draw_sprite(texture, sprite);
            }
        }
        for object in layer.objects.iter().filter(|object| object.is_visible) {
            // It may have been brought here from another level.
            let known = object.piece.filter(|(piece, _)| (piece.look as usize) < art.looks.len());
            let Some((piece, opacity)) = known else { continue };
            let arm =
                Vec2::from_angle(object.rotation).rotate(object.rect.center() - object.position);
            let size = piece.extent(object.rect.size());
            let sprite = Sprite::at(object.position + arm).size(size).rotation(object.rotation);
            let (texture, sprite) =
                art.dress(piece, sprite, layer.tint.with_alpha(layer.tint.a * opacity), time);
            canvas.draw_sprite(texture, sprite);
        }
    }
}
