//! Runs an interface that is written with egui.

mod input;
mod output;
mod paint;

use std::fmt;

use egui::load::SizedTexture;
use egui::{Context, PaintCallback, Response, Sense, TextureId, Ui};
use glam::{Affine2, Vec2, vec2};

use self::input::Events;
use self::output::Requests;
use self::paint::Painter;
use crate::app::App;
use crate::assets::Texture;
use crate::canvas::Canvas;
use crate::math::{Camera, Rect};

/// An [egui](https://www.egui.rs) interface that fills the window. Needs the feature `egui`.
///
/// In each frame, [`update`](Self::update) it first and [`draw`](Self::draw) it last.
///
/// ```
/// use quadrille::prelude::*;
/// use quadrille::{Egui, egui};
///
/// let (mut gui, mut radius) = (Egui::new(), 40.0);
/// Headless::new(Config::new())?.step(|canvas, app| {
///     gui.update(canvas, app, |ui, _| {
///         egui::Window::new("Tools").show(ui, |ui| ui.add(egui::Slider::new(&mut radius, 1.0..=99.0)));
///     });
///     canvas.draw_circle(canvas.size() / 2.0, radius, Color::RED);
///     gui.draw(canvas);
/// })?;
/// # Ok::<(), quadrille::Error>(())
/// ```
#[derive(Default)]
pub struct Egui {
    context: Context,
    events: Events,
    requests: Requests,
    painter: Painter,
    wants_pointer: bool,
    wants_keyboard: bool,
}

/// What the closure of [`Egui::update`] uses to show this library's drawing inside egui.
pub struct EguiFrame<'a> {
    canvas: &'a mut Canvas,
    painter: &'a mut Painter,
}

impl Egui {
    /// Creates an interface with egui's default fonts and style.
    pub fn new() -> Self {
        Self::default()
    }

    /// The egui context, for fonts, style and memory. Another thread can request a frame through a clone.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// Gives egui this frame's input, builds the interface, and applies egui's requests to the window. egui
    /// may call `interface` twice, to measure new widgets.
    pub fn update(
        &mut self,
        canvas: &mut Canvas,
        app: &App,
        mut interface: impl FnMut(&mut Ui, &mut EguiFrame),
    ) {
        let (context, input) = (&self.context, app.input());
        let had_keyboard = context.egui_wants_keyboard_input();
        self.requests.begin(context, app);
        let raw = self.events.gather(context, canvas, app);
        let mut output = context.run_ui(raw, |ui| {
            self.painter.begin();
            interface(ui, &mut EguiFrame { canvas, painter: &mut self.painter });
        });
        self.painter.update(context, &mut output, app);
        self.requests.carry_out(output, &mut self.events, context.zoom_factor(), app);

        // A drag belongs to whatever it began on.
        let is_dragged =
            |button| !input.pressed(button) && (input.held(button) || input.released(button));
        if !input::BUTTONS.iter().any(|(button, _)| is_dragged(*button)) {
            self.wants_pointer = context.is_pointer_over_egui() || context.egui_is_using_pointer();
        }
        self.wants_keyboard = had_keyboard || context.egui_wants_keyboard_input();
    }

    /// Draws what the last update built.
    pub fn draw(&mut self, canvas: &mut Canvas) {
        self.painter.draw(canvas);
    }

    /// Whether this frame's clicks, drags and scrolling are egui's, so that the program should ignore them.
    pub fn wants_pointer(&self) -> bool {
        self.wants_pointer
    }

    /// Whether this frame's keys are egui's, as while a text field has the focus.
    pub fn wants_keyboard(&self) -> bool {
        self.wants_keyboard
    }

    /// The address of a link that was clicked in this frame. Opening it is up to the program.
    pub fn clicked_link(&self) -> Option<&str> {
        self.requests.link.as_deref()
    }
}

impl EguiFrame<'_> {
    /// Registers a texture, or a render target's texture, for `ui.image`. The result is valid for this frame.
    pub fn texture(&mut self, texture: &Texture) -> SizedTexture {
        self.painter.lent.push(texture.clone());
        let id = TextureId::User(self.painter.lent.len() as u64 - 1);
        SizedTexture::new(id, texture.size().to_array())
    }

    /// Adds a widget of `size` and calls `draw` immediately to fill it, as in a [group](Canvas::group). Its
    /// canvas has that size, with the origin at the widget's corner. The response reports clicks and drags.
    pub fn canvas(
        &mut self,
        ui: &mut Ui,
        size: egui::Vec2,
        draw: impl FnOnce(&mut Canvas),
    ) -> Response {
        let (rect, response) = ui.allocate_exact_size(size, Sense::click_and_drag());
        if !ui.is_rect_visible(rect) {
            return response;
        }
        let layer = ui.ctx().layer_transform_to_global(ui.layer_id()).unwrap_or_default();
        let zoom = egui::emath::TSTransform::from_scaling(ui.ctx().zoom_factor()) * layer;
        let corner = point(zoom * rect.min);
        let place = Affine2::from_scale_angle_translation(Vec2::splat(zoom.scaling), 0.0, corner);

        let mut fork = self.canvas.clip(area(zoom * rect.intersect(ui.clip_rect()))).fork();
        // A camera viewport keeps the widget's lights from affecting the rest of the frame.
        let own = Rect::new(0.0, 0.0, size.x, size.y);
        let inside = fork.group(ui.opacity()).transform(place);
        draw(inside.camera(&Camera::new(own.center()).viewport(own)).sized(own.size()));
        let callback = std::sync::Arc::new(paint::ForkIndex(self.painter.forks.len()));
        self.painter.forks.push(Some(fork));
        ui.painter().add(PaintCallback { rect, callback });
        response
    }
}

fn point(point: egui::Pos2) -> Vec2 {
    vec2(point.x, point.y)
}

fn area(rect: egui::Rect) -> Rect {
    Rect::new(rect.min.x, rect.min.y, rect.width().max(0.0), rect.height().max(0.0))
}

impl fmt::Debug for Egui {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Egui").finish_non_exhaustive()
    }
}

impl fmt::Debug for EguiFrame<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EguiFrame").finish_non_exhaustive()
    }
}
