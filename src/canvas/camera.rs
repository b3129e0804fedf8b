//! The camera scope, and what a camera can say once it knows the canvas.

use std::panic::Location;

use glam::Vec2;

use super::Canvas;
use crate::math::{Camera, Rect, View};
use crate::stream::ProblemKind;

impl Canvas {
    /// Draws in the coordinates of the world that `camera` sees, clipped to its viewport.
    ///
    /// A [`Picture`](crate::Picture) has no size, so a camera in one needs a viewport.
    #[must_use = "a scope only affects draws on the canvas that it returns"]
    #[track_caller]
    pub fn camera(&mut self, camera: &Camera) -> &mut Canvas {
        let view = camera.view_on(self);
        if !view.to_screen.is_finite() {
            return self.enter_refused(ProblemKind::NotFinite, Location::caller());
        }
        let viewport = if view.clips { self.clip(view.area) } else { self };
        viewport.transform(view.to_screen)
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
