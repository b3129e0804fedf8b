//! Pictures that were read from a file, which choose how to draw themselves at each replay.

use glam::{Affine2, Vec2};

use super::{Contents, Picture};
use crate::canvas::{Canvas, Scope};
use crate::error::Error;
use crate::math::{Blend, Color, Rect, Transform, edges};
use crate::report::CallSite;

/// It is given a canvas in device pixels, the transform to those, the tint and the current colour.
type Draw = Box<dyn Fn(&mut Canvas, Affine2, Color, Color) + Send + Sync>;

pub(super) struct Drawing {
    size: Vec2,
    warnings: Vec<Error>,
    draw: Draw,
}

impl Drawing {
    #[inline]
    pub fn draw(
        &self,
        canvas: &mut Canvas,
        to_device: Affine2,
        tint: Color,
        current: Color,
        site: CallSite,
    ) {
        let bounds = edges::mapped(edges::between(Vec2::ZERO, self.size), to_device);
        let is_hidden = self.size != Vec2::ZERO
            && !canvas.scope.depends_on_ink_out_of_view()
            && !canvas.scope.sees(edges::grow(bounds, 2.0));
        if is_hidden || to_device.matrix2.determinant() == 0.0 {
            return canvas.cull();
        }
        let in_pixels = match canvas.scope.transform.affine == Affine2::IDENTITY {
            true => canvas,
            false => {
                canvas.enter(Scope { transform: Transform::scaling(1.0), ..canvas.scope }, site)
            }
        };
        (self.draw)(in_pixels, to_device, tint, current);
    }
}

impl Picture {
    /// One that keeps within `size`, unless that is zero.
    pub(crate) fn deferred(
        size: Vec2,
        warnings: Vec<Error>,
        draw: impl Fn(&mut Canvas, Affine2, Color, Color) + Send + Sync + 'static,
    ) -> Self {
        let extent = (size != Vec2::ZERO).then(|| edges::between(Vec2::ZERO, size)).into();
        let drawing = Some(Drawing { size, warnings, draw: Box::new(draw) });
        Self::of(Contents { drawing, extent, ..Contents::default() })
    }

    /// The width and height that its SVG file gives it. A picture that was recorded has none, and gives zero.
    pub fn size(&self) -> Vec2 {
        self.contents.drawing.as_ref().map_or(Vec2::ZERO, |it| it.size)
    }

    /// The same picture with `color` wherever its SVG file says `currentColor`, which is black at first. It does
    /// not reach an SVG within a recorded picture.
    #[must_use]
    pub fn current_color(&self, color: Color) -> Self {
        Self { current_color: color, ..self.clone() }
    }

    /// What its SVG file has that is left out, or is drawn in a simpler way. They are also printed.
    pub fn warnings(&self) -> &[Error] {
        self.contents.drawing.as_ref().map_or(&[], |it| &it.warnings)
    }
}

impl Canvas {
    /// Whether draws that overlap look as they would in a group.
    pub(crate) fn draws_plainly(&self) -> bool {
        self.scope.state.blend == Blend::Normal && self.scope.state.material.is_none()
    }

    /// Draws an SVG as large as fits in the middle of `area`. Needs the feature `svg`. A picture that was
    /// recorded has no [size](Picture::size) to fit, and is skipped as [`ProblemKind::NotFinite`](crate::ProblemKind::NotFinite).
    #[track_caller]
    pub fn draw_picture_in(&mut self, picture: &Picture, area: Rect) {
        let zoom = (area.size().max(Vec2::ZERO) / picture.size()).min_element();
        let corner = area.top_left() + (area.size() - picture.size() * zoom) / 2.0;
        self.draw_picture(picture, Affine2::from_cols(Vec2::X * zoom, Vec2::Y * zoom, corner));
    }
}
