use glam::{Affine2, Mat2, Vec2};

use super::{Rect, edges};

/// A view of a world: the point in the middle, the zoom and the rotation.
///
/// Make one each frame from your game's state, and draw through it with
/// [`Canvas::camera`](crate::Canvas::camera).
///
/// ```
/// # use quadrille::prelude::*;
/// # fn frame(canvas: &mut Canvas, app: &App, hero: Vec2) {
/// let camera = Camera::new(hero).zoom(2.0);
/// let aim = camera.to_world(canvas, app.input().mouse());
///
/// let world = canvas.camera(&camera);
/// world.draw_line(hero, aim, 1.0, Color::RED);
/// canvas.draw_text("not in the world", vec2(8.0, 8.0), &TextStyle::new(16.0));
/// # }
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    position: Vec2,
    /// The size of the world that fills the viewport at a zoom of 1.
    extent: Option<Vec2>,
    zoom: f32,
    rotation: f32,
    viewport: Option<Rect>,
    snaps: bool,
}

impl Camera {
    /// A camera with the world point `position` in the middle of its viewport.
    pub const fn new(position: Vec2) -> Self {
        Self { position, extent: None, zoom: 1.0, rotation: 0.0, viewport: None, snaps: false }
    }

    /// A camera that shows `world` and nothing else, as large as fits in the middle of its viewport.
    ///
    /// Shapes and text are drawn at the full resolution of the window. For pixel art, take a
    /// [`VirtualScreen`](crate::VirtualScreen).
    pub fn showing(world: Rect) -> Self {
        Self { extent: Some(world.size()), ..Self::new(world.center()) }
    }

    /// Enlarges the world by `factor`, about the middle of the viewport. The default is 1.
    #[must_use]
    pub const fn zoom(self, factor: f32) -> Self {
        Self { zoom: factor, ..self }
    }

    /// Turns the camera clockwise by `radians`, so the world seems to turn the other way.
    #[must_use]
    pub const fn rotation(self, radians: f32) -> Self {
        Self { rotation: radians, ..self }
    }

    /// Sets the part of the canvas to draw in, which also clips. The default is all of it.
    #[must_use]
    pub const fn viewport(self, area: Rect) -> Self {
        Self { viewport: Some(area), ..self }
    }

    /// Moves the world by whole device pixels only (texels, in a target), so that pixel art does
    /// not change as it scrolls. A half rounds up, on both sides of zero. Off by default.
    #[must_use]
    pub const fn snap(self, snap: bool) -> Self {
        Self { snaps: snap, ..self }
    }

    /// This camera on a surface of `size` units, each `scale` device pixels.
    pub(crate) fn view(&self, size: Vec2, scale: f32) -> View {
        let whole = self.viewport.unwrap_or(Rect::from_top_left(Vec2::ZERO, size));
        let fit = self.extent.map_or(1.0, |extent| (whole.size() / extent).min_element());
        let area = self.extent.map_or(whole, |it| Rect::from_center(whole.center(), it * fit));
        let matrix = Mat2::from_angle(-self.rotation) * (self.zoom * fit);
        let (mut middle, mut scroll) = (whole.center(), matrix * self.position);
        if self.snaps {
            // Rounded separately, so that a sprite at the rounded position stays still on the screen.
            middle = (middle * scale).floor() / scale;
            scroll = (scroll * scale + 0.5).floor() / scale;
        }
        let clips = self.viewport.is_some() || self.extent.is_some();
        View {
            to_screen: Affine2::from_mat2_translation(matrix, middle - scroll),
            area,
            center: middle,
            clips,
            viewport: self.viewport,
        }
    }
}

/// A camera on one surface.
pub(crate) struct View {
    pub to_screen: Affine2,
    /// The part of the surface that shows the world.
    pub area: Rect,
    /// Where the camera's position lies on the surface.
    pub center: Vec2,
    /// Whether the area may be less than all of the surface.
    pub clips: bool,
    pub viewport: Option<Rect>,
}

impl View {
    pub fn to_world(&self, point: Vec2) -> Vec2 {
        self.to_screen.matrix2.inverse() * (point - self.to_screen.translation)
    }

    pub fn visible(&self) -> Rect {
        let corners = edges::corners(self.area.edges()).map(|corner| self.to_world(corner));
        let [left, top, right, bottom] = edges::around(corners).to_array();
        Rect::new(left, top, right - left, bottom - top)
    }
}
