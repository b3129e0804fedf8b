//! The window's place among the monitors, and the system's theme.

use glam::Vec2;

use super::App;
use super::config::check_position;
use super::controls::Ability;
use crate::error::Result;
use crate::math::Rect;

/// A screen, from [`App::monitors`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Monitor {
    /// What the system calls it. It may be empty.
    pub name: String,
    /// Its place and size on the desktop, in device pixels.
    pub area: Rect,
    /// The device pixels to a logical pixel that the user has set for it.
    pub scale: f32,
    /// In hertz, if the system tells.
    pub refresh_rate: Option<f32>,
}

impl Monitor {
    /// One to [script](crate::InputScript::set_monitors).
    pub fn new(name: impl Into<String>, area: Rect, scale: f32, refresh_rate: Option<f32>) -> Self {
        Self { name: name.into(), area, scale, refresh_rate }
    }
}

/// The colours that the user prefers, from [`App::theme`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Theme {
    /// Dark text on a light ground.
    Light,
    /// Light text on a dark ground.
    Dark,
}

/// What the system last told.
#[derive(Debug, Default)]
pub(super) struct Desktop {
    pub position: Option<Vec2>,
    pub monitors: Vec<Monitor>,
    /// The index of the window's.
    pub monitor: Option<usize>,
    pub theme: Option<Theme>,
}

impl Desktop {
    /// Moves a window that no system manages.
    pub fn move_window(&mut self, position: Vec2) {
        self.position = Some(position);
        let under = self.monitors.iter().position(|it| it.area.contains(position));
        self.monitor = under.or(Some(0));
    }
}

/// # The desktop
///
/// Places on the desktop are in device pixels, as each monitor has a scale of its own.
impl App {
    /// The monitors, as they were when the window was last moved, resized or given the focus. A browser
    /// tells only of the page's own.
    pub fn monitors(&self) -> &[Monitor] {
        &self.desktop.monitors
    }

    /// The monitor that the window is on, if the system tells.
    pub fn monitor(&self) -> Option<&Monitor> {
        self.monitors().get(self.desktop.monitor?)
    }

    /// The top left corner of the window, with its border. None on Wayland and in a browser.
    pub fn position(&self) -> Option<Vec2> {
        self.desktop.position
    }

    /// Asks for that corner to be at `position`, where it is in a later frame if the window manager agrees.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// fn centre(canvas: &Canvas, app: &App) -> quadrille::Result<()> {
    ///     let Some(monitor) = app.monitor() else { return Ok(()) };
    ///     app.set_position(monitor.area.center() - canvas.size() * canvas.scale() / 2.0)
    /// }
    /// ```
    pub fn set_position(&self, position: Vec2) -> Result<()> {
        check_position(position).and(self.require(Ability::Position))?;
        self.controls().position = Some(position.round());
        Ok(())
    }

    /// Whether the user has chosen light or dark colours. None in a window on Linux.
    pub fn theme(&self) -> Option<Theme> {
        self.desktop.theme
    }
}
