//! Draws a picture's fixed records on the CPU, as `shaders/replay.glsl` does on the GPU.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine2, Vec2, Vec2Swizzles, Vec4, Vec4Swizzles};

use crate::assets::Texture;
use crate::canvas::figure::Outline;
use crate::canvas::{Canvas, Paint, Sprite};
use crate::math::{Alignment, Color, Rect, edges};
use crate::report::CallSite;
use crate::stream::{
    Command, Kind, Line, Meta, Narrow, Quad, Quadrilateral, RecordFeatures, Rim, Run, Shape,
    Stream, Wide,
};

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
            let corners = &mut wide.corners;
            corners.set_points(corners.points().map(|point| transform.point(point)));
            corners.meta = corners.meta.with(flags);
            if corners.meta.has(Meta::MESH) {
                let center = &mut wide.get_mut::<Quadrilateral>().center;
                *center = transform.point(*center);
            }
            canvas.push_wide(self.command, self.texture.as_ref(), wide, self.site);
        }
    }

    pub fn place_narrows(&self, canvas: &mut Canvas, records: &[Narrow]) {
        if canvas.scope.transform.affine != Affine2::IDENTITY {
            return records.iter().for_each(|record| self.draw_again(canvas, record));
        }
        for mut record in records.iter().copied() {
            if canvas.scope.sees(record.bounds()) {
                record.meta = record.meta.with(canvas.scope.flags);
                canvas.push(self.features, self.texture.as_ref(), record, self.site);
            } else {
                canvas.cull();
            }
        }
    }

    /// Makes the call that would have recorded `record`.
    fn draw_again(&self, canvas: &mut Canvas, record: &Narrow) {
        let (rect, color, angle) =
            (Vec4::from(record.rect), Color::from(record.color), record.meta.radians());
        let (middle, size) = (rect.xy().midpoint(rect.zw()), edges::size(rect));
        if let Some(texture) = &self.texture {
            let sprite = match record.meta.has(Meta::SIDEWAYS) {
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
            let source = Vec4::from(record.get::<Quad>().source.map(f32::from));
            let is_part = self.features.has(RecordFeatures::PART);
            let sprite = if is_part {
                sprite.source(Rect::from_corners(source.xy(), source.zw()))
            } else {
                sprite
            };
            return match record.meta.is(Kind::Silhouette) {
                true => canvas.as_silhouette(0, |it| {
                    it.draw_unusual_sprite(texture, sprite.tint(color), self.site)
                }),
                // Its corners must agree with those of tiles that the shader places.
                false if canvas.scope.transform.alignment == Alignment::Oblique => {
                    canvas.draw_unusual_sprite(texture, sprite.tint(color), self.site)
                }
                false => canvas.draw_sprite_from(texture, sprite.tint(color), self.site),
            };
        }
        let [radius, stroke] = match record.meta.kind() {
            Kind::Line => {
                let width = record.get::<Line>().width.get();
                return canvas.draw_line_from([rect.xy(), rect.zw()], width, color, self.site);
            }
            // The first piece stands for all.
            Kind::BoxRim if record.get::<Rim>().piece.index > 0 => return,
            Kind::BoxRim => record.get::<Rim>().lengths(),
            _ => [record.get::<Shape>().radius.get(), record.get::<Shape>().stroke.get()],
        };
        let paint = if stroke > 0.0 { Paint::stroke(stroke, color) } else { Paint::fill(color) }
            .radius(radius);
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
