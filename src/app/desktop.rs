//! The window's place among the monitors, and the system's theme.

use glam::Vec2;

use crate::math::Rect;

/// A screen, from [`App::monitors`](crate::App::monitors).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Monitor {
    /// The system's name for the monitor. It may be empty.
    pub name: String,
    /// The monitor's position and size on the desktop, in device pixels.
    pub area: Rect,
    /// The monitor's scale factor as set by the user, in device pixels per logical pixel.
    pub scale: f32,
    /// The refresh rate in hertz, if the system reports it.
    pub refresh_rate: Option<f32>,
}

impl Monitor {
    /// Creates a monitor for a headless [script](crate::InputScript::set_monitors).
    pub fn new(name: impl Into<String>, area: Rect, scale: f32, refresh_rate: Option<f32>) -> Self {
        Self { name: name.into(), area, scale, refresh_rate }
    }
}

/// The colours that the user prefers, from [`App::theme`](crate::App::theme).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Theme {
    /// Dark text on a light background.
    Light,
    /// Light text on a dark background.
    Dark,
}

/// The window position, monitors and theme that the system last reported.
#[derive(Debug, Default)]
pub(super) struct Desktop {
    pub position: Option<Vec2>,
    pub monitors: Vec<Monitor>,
    /// The index of the monitor that the window is on.
    pub monitor: Option<usize>,
    pub theme: Option<Theme>,
}

impl Desktop {
    /// Moves the simulated window of a headless run.
    pub fn move_window(&mut self, position: Vec2) {
        self.position = Some(position);
        let under = self.monitors.iter().position(|it| it.area.contains(position));
        self.monitor = under.or(Some(0));
    }
}
