//! Opens the window that a [`Config`] describes, and passes the program's [`Controls`] on to it.

use std::sync::Arc;

use glam::Vec2;
use winit::dpi::{LogicalSize, PhysicalPosition, PhysicalSize, Size};
use winit::event_loop::ActiveEventLoop;
use winit::window::{CursorGrabMode, CursorIcon, Fullscreen, Icon, Window, WindowLevel};

use super::system::System;
use crate::app::context::window::{GlWindow, Surface};
use crate::app::controls::Controls;
use crate::app::frame::View;
use crate::app::program::valid_scale;
use crate::app::{App, Config, Cursor, icon};
use crate::error::Result;
use crate::gpu::Renderer;

/// Where a window's scale comes from.
#[derive(Clone, Copy)]
pub enum Scaling {
    Fixed(f32),
    /// The display's scale, which changes from one monitor to another, times this factor.
    Display(f32),
}

impl Scaling {
    fn size(self, size: [u32; 2]) -> Size {
        let (Self::Fixed(scale) | Self::Display(scale)) = self;
        let size = size.map(|side| (side as f32 * scale).round().max(1.0));
        match self {
            Self::Fixed(_) => PhysicalSize::<u32>::from(size).into(),
            Self::Display(_) => LogicalSize::<f64>::from(size).into(),
        }
    }
}

pub struct Requests {
    pub surface: Box<dyn Surface>,
    pub window: Arc<Window>,
    pub scaling: Scaling,
    /// What the system was last asked for.
    pub sent: Controls,
    /// The window's size in device pixels, cached because querying it is slow.
    pub pixels: [u32; 2],
    /// The size of a window that the user cannot resize.
    fixed_size: Option<[u32; 2]>,
}

impl Requests {
    pub(super) fn open(
        event_loop: &ActiveEventLoop,
        config: &Config,
        system: &dyn System,
    ) -> Result<(Self, Renderer)> {
        let scale = config.scale.or_else(|| system.scale());
        let scaling = match scale {
            Some(scale) if !system.always_scales() => Scaling::Fixed(scale),
            zoom => Scaling::Display(zoom.unwrap_or(1.0)),
        };
        config.pixels(scale.unwrap_or(1.0))?;
        let sent = Controls { min_size: [0; 2], ..Controls::new(config) };
        let icon = config.icon.as_ref().and_then(|image| {
            let side = image.width().max(image.height()).clamp(16, 256).next_power_of_two();
            Icon::from_rgba(icon::scaled(image, side), side, side).ok()
        });
        let mut attributes = Window::default_attributes()
            .with_title(title(&config.title))
            .with_inner_size(scaling.size(config.size))
            .with_resizable(config.resizable || config.fullscreen)
            .with_fullscreen(fullscreen(config.fullscreen))
            .with_maximized(config.maximized)
            .with_decorations(!config.borderless)
            .with_transparent(config.transparent)
            .with_window_level(level(config.always_on_top))
            .with_window_icon(icon);
        attributes.position = config.position.map(|it| position(it).into());
        let attributes = system.prepare(attributes, config);
        let (window, surface, renderer): (_, Box<dyn Surface>, _) = match config.backend {
            #[cfg(target_os = "macos")]
            crate::gpu::Backend::Metal => super::platform::open_metal(event_loop, attributes)?,
            _ => {
                let surface = GlWindow::open(event_loop, attributes)?;
                (Arc::clone(&surface.window), Box::new(surface), Renderer::in_window()?)
            }
        };
        let (pixels, fixed_size) =
            (window.inner_size().into(), (!config.resizable).then_some(config.size));
        Ok((Self { surface, window, scaling, sent, pixels, fixed_size }, renderer))
    }

    pub(in crate::app) fn view(&self) -> View {
        let scale = match self.scaling {
            Scaling::Fixed(scale) => scale,
            Scaling::Display(zoom) => zoom * valid_scale(self.window.scale_factor() as f32),
        };
        View { pixels: self.pixels, scale }
    }

    /// Applies the controls that have changed, and only those, as some requests are slow or cause flicker.
    pub(super) fn send(&mut self, app: &App, system: &dyn System) {
        let mut controls = app.controls();
        let (mut size, place) = match controls.fullscreen {
            true => (None, None),
            false => (controls.size.take(), controls.position.take()),
        };
        let old = std::mem::replace(&mut self.sent, controls.clone());
        drop(controls);
        let (window, new) = (&*self.window, &self.sent);
        if new.title != old.title {
            window.set_title(&title(&new.title));
        }
        self.fixed_size = self.fixed_size.map(|fixed| size.unwrap_or(fixed));
        if new.fullscreen != old.fullscreen {
            if self.fixed_size.is_some() {
                // A window manager lets no window of a fixed size fill the screen.
                window.set_min_inner_size(None::<Size>);
                window.set_max_inner_size(None::<Size>);
                window.set_resizable(new.fullscreen);
            }
            window.set_fullscreen(fullscreen(new.fullscreen));
            size = size.or(self.fixed_size.filter(|_| !new.fullscreen));
        }
        if new.min_size != old.min_size && self.fixed_size.is_none() {
            window.set_min_inner_size(Some(self.scaling.size(new.min_size)));
        }
        if new.maximized != old.maximized {
            window.set_maximized(new.maximized);
        }
        if new.borderless != old.borderless {
            window.set_decorations(!new.borderless);
        }
        if new.always_on_top != old.always_on_top {
            window.set_window_level(level(new.always_on_top));
        }
        let size =
            size.map(|[width, height]| [width.max(new.min_size[0]), height.max(new.min_size[1])]);
        // On platforms that resize immediately, no `Resized` event follows.
        if let Some(pixels) = size.and_then(|it| window.request_inner_size(self.scaling.size(it))) {
            self.pixels = pixels.into();
            app.request_frame();
        }
        place.inspect(|it| window.set_outer_position(position(*it)));
        if new.vsync != old.vsync {
            self.set_vsync(new.vsync, system);
        }
        if new.cursor != old.cursor {
            window.set_cursor_visible(new.cursor != Cursor::Hidden);
            window.set_cursor(new.cursor.css_name().parse::<CursorIcon>().unwrap_or_default());
        }
        if new.grab != old.grab {
            self.grab(app.has_focus());
        }
        self.send_text_input(&old, system);
    }

    fn send_text_input(&self, old: &Controls, system: &dyn System) {
        let Controls { caret, ends_preedit, .. } = self.sent;
        let is_kept = old.caret.is_some() && caret.is_some() && !ends_preedit;
        if ends_preedit {
            self.window.reset_dead_keys();
        }
        if old.caret.is_some() && !is_kept {
            system.set_input_method(&self.window, false);
        }
        if caret.is_some() && !is_kept {
            system.set_input_method(&self.window, true);
        }
        if caret != old.caret || !is_kept {
            self.place_input_method();
        }
    }

    pub fn place_input_method(&self) {
        let Some(caret) = self.sent.caret else { return };
        let [corner, size] = [caret.top_left(), caret.size()].map(|it| it * self.view().scale);
        self.window.set_ime_cursor_area(position(corner), PhysicalSize::new(size.x, size.y));
    }

    pub(super) fn set_vsync(&self, is_on: bool, system: &dyn System) -> bool {
        self.surface.set_vsync(is_on && !system.paces_frames())
    }

    /// Applies the cursor grab, or releases it without the focus. macOS can only lock the pointer in place.
    pub fn grab(&self, has_focus: bool) {
        use CursorGrabMode as Mode;
        let modes = if self.sent.grab && has_focus {
            [Mode::Confined, Mode::Locked]
        } else {
            [Mode::None; 2]
        };
        modes.into_iter().find(|mode| self.window.set_cursor_grab(*mode).is_ok());
    }
}

/// Truncates a title, as a Wayland message holds at most 4,096 bytes.
fn title(text: &str) -> String {
    text.chars().take(1000).collect()
}

fn fullscreen(is_on: bool) -> Option<Fullscreen> {
    is_on.then_some(Fullscreen::Borderless(None))
}

fn level(is_on_top: bool) -> WindowLevel {
    if is_on_top { WindowLevel::AlwaysOnTop } else { WindowLevel::Normal }
}

fn position(pixels: Vec2) -> PhysicalPosition<f32> {
    PhysicalPosition::new(pixels.x, pixels.y)
}
