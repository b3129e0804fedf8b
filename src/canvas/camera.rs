//! The camera scope, and a camera's conversions between world and screen.

use std::panic::Location;

use glam::Vec2;

use super::{Canvas, Scope};
use crate::math::{Camera, Rect, View};
use crate::report::ProblemKind;
use crate::stream::{State, Viewport};

impl Canvas {
    /// Draws in the coordinates of the world that `camera` sees, clipped to its viewport. Lights, the
    /// ambient light and occluders that are added here keep to the viewport too.
    ///
    /// A [`Picture`](crate::Picture) has no size, so a camera in one needs a viewport.
    #[must_use = "a scope only affects draws on the canvas that it returns"]
    #[track_caller]
    pub fn camera(&mut self, camera: &Camera) -> &mut Canvas {
        let view = camera.view_on(self);
        if !view.to_screen.is_finite() {
            return self.enter_refused(ProblemKind::NotFinite, Location::caller());
        }
        let inside = if view.clips { self.clip(view.area) } else { self };
        let (area, center) = (view.viewport.map(|it| it.edges().into()), view.center);
        let setting = (area, center, inside.scope.transform.affine);
        let look = |canvas: &mut Canvas, &(area, center, _): &(_, Vec2, _)| {
            let Scope { state, transform, .. } = canvas.scope;
            let center = transform.point(center).into();
            let viewport = Viewport { center, ..state.viewport.narrowed(area, &transform) };
            Ok(State { viewport, ..state })
        };
        // A picture also needs the viewport while it records, for its ambient light.
        let placed = look(inside, &setting);
        let inside = inside.set(&setting, Location::caller(), look);
        inside.scope.state.viewport = placed.map_or(inside.scope.state.viewport, |it| it.viewport);
        inside.transform(view.to_screen)
    }
}

/// # Conversions
///
/// These take only the size and the scale from `canvas`, so the camera's own scope serves as well
/// as the canvas that it came from. At a zoom of 0, points in the world are not finite.
impl Camera {
    /// Converts a `point` of the canvas, such as the mouse position, to world coordinates.
    pub fn to_world(&self, canvas: &Canvas, point: Vec2) -> Vec2 {
        self.view_on(canvas).to_world(point)
    }

    /// Converts a `point` of the world to canvas coordinates.
    pub fn to_screen(&self, canvas: &Canvas, point: Vec2) -> Vec2 {
        self.view_on(canvas).to_screen.transform_point2(point)
    }

    /// The bounding box, in world coordinates, of all that the camera shows.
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

    /// In a picture, which has no view yet, defers a draw to each replay (with its tint) and returns true.
    #[track_caller]
    pub(crate) fn defers_to_view<F: Fn(&mut Canvas, crate::math::Color) + Send + Sync + 'static>(
        &mut self,
        bytes: usize,
        keep: impl FnOnce() -> F,
    ) -> bool {
        self.defers(Location::caller(), || super::picture::Deferred::live(bytes, keep()))
    }

    /// Draws a layer that scrolls `factor` times as fast as the world, and lies in its own place when
    /// `origin` is in the middle of the view. It moves by whole device pixels, so that no texel shimmers.
    #[track_caller]
    pub(crate) fn parallax(&mut self, origin: Vec2, factor: Vec2) -> &mut Canvas {
        let Scope { transform, state, .. } = self.scope;
        let (mut affine, center) = (transform.affine, Vec2::from(state.viewport.center));
        let seen = affine.matrix2.inverse() * (center - affine.translation);
        let place = center - affine.matrix2 * (origin + (seen - origin) * factor);
        // Along an axis with no parallax, the layer moves with the world.
        let lags = (affine.matrix2.abs() * (factor - 1.0).abs()).cmpgt(Vec2::ZERO);
        if place.is_finite() {
            affine.translation = Vec2::select(lags, (place + 0.5).floor(), affine.translation);
        }
        let transform = crate::math::Transform::new(affine);
        self.enter(Scope { transform, ..self.scope }, Location::caller())
    }
}
