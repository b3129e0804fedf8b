//! Places a picture's fixed records on the CPU, as `shaders/replay.glsl` does on the GPU.

use glam::{Affine2, Vec4, Vec4Swizzles};

use crate::assets::Texture;
use crate::canvas::figure::Outline;
use crate::canvas::{Canvas, Paint};
use crate::math::{Alignment, Color, edges};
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

    /// A picture's wide records hold corners and no lengths, so only their points need transforming.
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
        match &self.texture {
            Some(texture) => records.iter().for_each(|it| self.place_sprite(canvas, texture, it)),
            None => records.iter().for_each(|it| self.place_shape(canvas, it)),
        }
    }

    /// A sprite stays narrow if its rectangle keeps its axes. Otherwise it gets four free corners, which
    /// agree with those of the tiles that the shader places.
    fn place_sprite(&self, canvas: &mut Canvas, texture: &Texture, record: &Narrow) {
        let (transform, mut quad) = (&canvas.scope.transform, record.get::<Quad>());
        quad.meta = quad.meta.with(canvas.scope.flags);
        let is_aligned = transform.alignment != Alignment::Oblique && quad.meta.number() == 0;
        if transform.zoom.is_none() && !is_aligned {
            let wide = Quadrilateral::of_sprite(quad, texture.bounds(), transform);
            return canvas.push_wide(Command::WideRect, Some(texture), wide, self.site);
        }
        let rect = transform.pair(quad.rect.into());
        let meta = quad.meta.toggled_if(Meta::SIDEWAYS, transform.alignment == Alignment::Sideways);
        let placed = Narrow::from(Quad { rect: rect.into(), meta, ..quad });
        match rect.is_finite() && canvas.scope.sees(placed.bounds()) {
            true => canvas.push(self.features, Some(texture), placed, self.site),
            false => canvas.reject(rect.is_finite(), self.site),
        }
    }

    /// The right record for a box or a line depends on the transform and on the device's pixels, so
    /// `draw_shape` chooses it, as for any other shape.
    fn place_shape(&self, canvas: &mut Canvas, record: &Narrow) {
        let (rect, color) = (Vec4::from(record.rect), Color::from(record.color));
        let [radius, stroke] = match record.meta.kind() {
            Kind::Line => {
                let width = record.get::<Line>().width.get();
                return canvas.draw_line_from([rect.xy(), rect.zw()], width, color, self.site);
            }
            // A hollow box is cut into pieces anew, so its first piece stands for all.
            Kind::BoxRim if record.get::<Rim>().piece.index > 0 => return,
            Kind::BoxRim => record.get::<Rim>().lengths(),
            _ => [record.get::<Shape>().radius.get(), record.get::<Shape>().stroke.get()],
        };
        let paint = if stroke > 0.0 { Paint::stroke(stroke, color) } else { Paint::fill(color) };
        if record.meta.number() == 0 {
            return canvas.draw_shape(rect, Outline::Box, paint.radius(radius), self.site);
        }
        let middle = rect.xy().midpoint(rect.zw());
        let turned =
            canvas.transform(Affine2::from_angle_translation(record.meta.radians(), middle));
        let local = rect - edges::between(middle, middle);
        turned.draw_shape(local, Outline::Box, paint.radius(radius), self.site);
    }
}
