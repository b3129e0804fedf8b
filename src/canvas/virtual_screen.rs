//! A fixed resolution, enlarged to fit the window.

use glam::Vec2;

use super::{Canvas, Sprite};
use crate::assets::{Filter, RenderTarget};
use crate::error::Result;
use crate::math::{Color, Rect};

/// A screen of a fixed number of pixels, shown as large as fits in the middle of the canvas: for
/// pixel art.
///
/// Its pixels stay square and sharp, and all look the same size. Where they cannot each be a whole
/// number of device pixels, only the one device pixel on the seam between two is a blend.
///
/// ```
/// # use quadrille::prelude::*;
/// let screen = VirtualScreen::new(320, 180)?;
/// let mut headless = Headless::new(Config::new().size(640, 480))?;
/// headless.step(|canvas, app| {
///     let mouse = screen.to_virtual(canvas, app.input().mouse());
///     canvas.clear(Color::GRAY); // the bars
///     screen.draw(canvas, |canvas| {
///         canvas.clear(Color::BLUE);
///         canvas.draw_circle(mouse, 4.0, Color::WHITE);
///     });
///     assert_eq!(screen.area(canvas), Rect::new(0.0, 60.0, 640.0, 360.0));
/// })?;
/// # Ok::<(), quadrille::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct VirtualScreen {
    target: RenderTarget,
    is_whole: bool,
}

impl VirtualScreen {
    /// A screen of `width` by `height` pixels. Fails as [`RenderTarget::new`] does.
    pub fn new(width: u32, height: u32) -> Result<Self> {
        Ok(Self { target: RenderTarget::new(width, height)?, is_whole: false })
    }

    /// Restricts the scale to a whole number of device pixels, at the price of wider bars. Off by
    /// default. On a canvas too small for even 1, the screen still shrinks to fit.
    #[must_use]
    pub fn whole_scale(&self, whole: bool) -> Self {
        Self { is_whole: whole, ..self.clone() }
    }

    /// The virtual screen's width and height, in its own pixels.
    pub fn size(&self) -> Vec2 {
        self.target.size()
    }

    /// Calls `draw` with a black canvas of this screen's size, shows the result on `canvas`, and
    /// returns what `draw` did. The bars around it keep what `canvas` held.
    ///
    /// The scopes of `canvas` apply to the enlarged picture as a whole.
    #[track_caller]
    pub fn draw<R>(&self, canvas: &mut Canvas, draw: impl FnOnce(&mut Canvas) -> R) -> R {
        let inside = canvas.target(&self.target);
        inside.clear(Color::BLACK);
        let result = draw(inside);

        let (texture, sprite) = (self.target.texture(), Sprite::in_rect(self.area(canvas)));
        let is_exact = canvas.scope.transform.zoom == Some(canvas.scale())
            && self.pixels(canvas).size() % self.size() == Vec2::ZERO;
        // The caller's material is to see the enlarged picture.
        let canvas = if canvas.scope.state.material.is_some() { canvas.group(1.0) } else { canvas };
        let filter = if is_exact { Filter::Nearest } else { Filter::Sharp };
        canvas.draw_sprite(&texture.filter(filter), sprite);
        result
    }

    /// Where on `canvas` the screen is shown. Its edges lie on device pixels.
    pub fn area(&self, canvas: &Canvas) -> Rect {
        let (pixels, scale) = (self.pixels(canvas), canvas.scale());
        Rect::from_top_left(pixels.top_left() / scale, pixels.size() / scale)
    }

    /// Converts a `point` of `canvas`, such as the mouse position, to the virtual screen's pixels. Over
    /// the bars, the result lies outside the screen.
    pub fn to_virtual(&self, canvas: &Canvas, point: Vec2) -> Vec2 {
        let area = self.area(canvas);
        (point - area.top_left()) * self.size() / area.size()
    }

    /// Converts a `point` of the virtual screen to `canvas` coordinates: to label it with sharp text, say.
    pub fn to_window(&self, canvas: &Canvas, point: Vec2) -> Vec2 {
        let area = self.area(canvas);
        area.top_left() + point * area.size() / self.size()
    }

    /// The area in device pixels.
    fn pixels(&self, canvas: &Canvas) -> Rect {
        let room = (canvas.size() * canvas.scale()).round();
        let fit = (room / self.size()).min_element();
        let factor = if self.is_whole && fit >= 1.0 { fit.floor() } else { fit };
        let size = (self.size() * factor).round().max(Vec2::ONE);
        Rect::from_top_left(((room - size) / 2.0).floor(), size)
    }
}
