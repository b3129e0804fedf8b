//! The camera scope, and what a camera can say once it knows the canvas.

use std::panic::Location;

use glam::Vec2;

use super::Canvas;
use crate::math::{Camera, PixelRect, Rect, View, edges};
use crate::report::ProblemKind;
use crate::stream::State;

impl Canvas {
    /// Draws in the coordinates of the world that `camera` sees, clipped to its viewport. Lights and
    /// occluders that are added here keep to the viewport too.
    ///
    /// A [`Picture`](crate::Picture) has no size, so a camera in one needs a viewport.
    #[must_use = "a scope only affects draws on the canvas that it returns"]
    #[track_caller]
    pub fn camera(&mut self, camera: &Camera) -> &mut Canvas {
        let view = camera.view_on(self);
        if !view.to_screen.is_finite() {
            return self.enter_refused(ProblemKind::NotFinite, Location::caller());
        }
        let mut inside = if view.clips { self.clip(view.area) } else { self };
        if let Some(area) = view.viewport {
            let setting = (area, 0.0, inside.scope.transform.affine);
            inside = inside.set(
                &setting,
                Location::caller(),
                |canvas: &mut Canvas, &(area, ..): &(Rect, _, _)| {
                    let own = PixelRect::snap(edges::around(
                        canvas.scope.transform.corners(area.edges()),
                    ));
                    Ok(State {
                        viewport: canvas.scope.state.viewport.intersect(own),
                        ..canvas.scope.state
                    })
                },
            );
        }
        inside.transform(view.to_screen)
    }
}

/// # Conversions
///
/// These take only the size and the scale from `canvas`, so the camera's own scope serves as well
/// as the canvas that it came from. At a zoom of 0, points in the world are not finite.
impl Camera {
    /// The world point that is drawn at `point` of the canvas, such as the mouse.
    pub fn to_world(&self, canvas: &Canvas, point: Vec2) -> Vec2 {
        self.view_on(canvas).to_world(point)
    }

    /// Where on the canvas the world point `point` is drawn.
    pub fn to_screen(&self, canvas: &Canvas, point: Vec2) -> Vec2 {
        self.view_on(canvas).to_screen.transform_point2(point)
    }

    /// The smallest rectangle of the world that holds all that the camera shows.
    pub fn visible(&self, canvas: &Canvas) -> Rect {
        self.view_on(canvas).visible()
    }

    fn view_on(&self, canvas: &Canvas) -> View {
        self.view(canvas.size(), canvas.scale())
    }
}

/// What a level needs to know of the view.
#[cfg(feature = "levels")]
impl Canvas {
    /// The box, in the current coordinates, outside which no draw can show.
    pub(crate) fn visible(&self) -> Option<Rect> {
        let [left, top, right, bottom] =
            self.scope.visible_under(&self.scope.transform, 1.0).to_array();
        Some(Rect::new(left, top, right - left, bottom - top)).filter(|it| it.edges().is_finite())
    }

    /// Whether each draw finds its own place in the order, which those of a picture cannot.
    pub(crate) fn sorts_each_draw(&self) -> bool {
        self.scope.state.order == crate::stream::Order::LowestPoint
    }

    /// How far a layer moves that scrolls `factor` times as fast as the world, and lies in its own
    /// place when `origin` is in the middle of the view.
    pub(crate) fn parallax_shift(&self, origin: Vec2, factor: Vec2) -> Vec2 {
        self.whole_pixels(
            self.view_center().map_or(Vec2::ZERO, |at| (at - origin) * (1.0 - factor)),
        )
    }

    /// The point in the middle of the clip. A picture has none.
    fn view_center(&self) -> Option<Vec2> {
        let [left, top, right, bottom] = self.scope.state.clip.rect.edges().to_array();
        let middle = Vec2::new(left + right, top + bottom) / 2.0;
        (!self.is_recording())
            .then(|| self.scope.transform.affine.inverse().transform_point2(middle))
    }

    /// The nearest `shift` that is whole device pixels long, so that no texel shimmers.
    fn whole_pixels(&self, shift: Vec2) -> Vec2 {
        let matrix = self.scope.transform.affine.matrix2;
        Some(matrix.inverse() * (matrix * shift).round())
            .filter(|it| it.is_finite())
            .unwrap_or_default()
    }
}
