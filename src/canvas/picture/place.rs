//! Draws a picture's fixed records on the CPU, as `shaders/replay.glsl` does on the GPU.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine2, Vec2, Vec2Swizzles, Vec4, Vec4Swizzles};

use crate::assets::Texture;
use crate::canvas::figure::Outline;
use crate::canvas::{Canvas, Paint, Sprite};
use crate::math::{Color, Rect, edges};
use crate::report::CallSite;
use crate::stream::{Command, Kind, Meta, Quad, RecordFeatures, Run, Stream, Wide};

/// What the records of one run share.
pub(super) struct FixedRun {
    texture: Option<Texture>,
    command: Command,
    features: RecordFeatures,
    site: CallSite,
}

impl FixedRun {
    pub fn of(stream: &Stream, run: &Run) -> Self {
        let texture = run.texture.and_then(|id| stream.textures.handle(id)).cloned();
        Self { texture, command: run.command, features: run.features, site: run.site }
    }

    pub fn is_wide(&self) -> bool {
        self.command.is_wide()
    }

    /// Those of a picture have four free corners, and hold no length.
    pub fn place_wides(&self, canvas: &mut Canvas, wides: &[Wide]) {
        let (transform, flags) = (canvas.scope.transform, canvas.scope.flags);
        for mut wide in wides.iter().copied() {
            let quad = &mut wide.head.quad;
            (quad.rect, quad.meta) =
                (transform.pair(quad.rect.into()).into(), quad.meta.with(flags));
            wide.far = transform.pair(wide.far.into()).into();
            if quad.meta.has(Meta::MESH) {
                wide.extra = transform.point(wide.extra.into()).into();
            }
            canvas.push_wide(self.command, self.texture.as_ref(), wide, self.site);
        }
    }

    pub fn place_quads(&self, canvas: &mut Canvas, quads: &[Quad]) {
        if canvas.scope.transform.affine != Affine2::IDENTITY {
            return quads.iter().for_each(|quad| self.draw_again(canvas, quad));
        }
        for quad in quads {
            if canvas.scope.sees(quad.bounds()) {
                let quad = Quad { meta: quad.meta.with(canvas.scope.flags), ..*quad };
                canvas.push(self.features, self.texture.as_ref(), quad, self.site);
            } else {
                canvas.cull();
            }
        }
    }

    /// Makes the call that would have recorded `quad`.
    fn draw_again(&self, canvas: &mut Canvas, quad: &Quad) {
        let (rect, color, angle) =
            (Vec4::from(quad.rect), Color::from(quad.color), quad.meta.radians());
        let (middle, size) = (rect.xy().midpoint(rect.zw()), edges::size(rect));
        if let Some(texture) = &self.texture {
            let sprite = match quad.meta.has(Meta::SIDEWAYS) {
                true => Sprite::at(middle)
                    .size(size.abs().yx())
                    .rotation(FRAC_PI_2)
                    .flip_x(size.y < 0.0)
                    .flip_y(size.x > 0.0),
                false => Sprite::top_left(rect.xy().min(rect.zw()))
                    .size(size.abs())
                    .rotation(angle)
                    .flip_x(size.x < 0.0)
                    .flip_y(size.y < 0.0),
            };
            let source = Vec4::from(quad.data.map(f32::from));
            let is_part = self.features.has(RecordFeatures::PART);
            let sprite = if is_part {
                sprite.source(Rect::from_corners(source.xy(), source.zw()))
            } else {
                sprite
            };
            return match quad.meta.is(Kind::Silhouette) {
                true => canvas.as_silhouette(|it| {
                    it.draw_unusual_sprite(texture, sprite.tint(color), self.site)
                }),
                false => canvas.draw_sprite_from(texture, sprite.tint(color), self.site),
            };
        }
        let [first, second] = quad.held_lengths();
        if quad.meta.is(Kind::Line) {
            return canvas.draw_line_from([rect.xy(), rect.zw()], first, color, self.site);
        }
        let paint = if second > 0.0 { Paint::stroke(second, color) } else { Paint::fill(color) }
            .radius(first);
        if angle == 0.0 {
            return canvas.draw_shape(rect, Outline::Box, paint, self.site);
        }
        let (turned, half): (_, Vec2) =
            (Affine2::from_angle_translation(angle, middle), size * 0.5);
        canvas.transform(turned).draw_shape(
            edges::between(-half, half),
            Outline::Box,
            paint,
            self.site,
        );
    }
}
