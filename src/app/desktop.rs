//! The window's place among the monitors, and the system's theme.

use glam::Vec2;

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
