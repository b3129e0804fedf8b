//! What a program asks of its window: its title and size, the cursor, text input, and staying open.

use std::sync::Arc;

use glam::Vec2;

use crate::app::Config;
use crate::math::Rect;

/// How the mouse pointer looks over the window.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cursor {
    /// The usual arrow.
    #[default]
    Arrow,
    /// No pointer, as when the program draws its own.
    Hidden,
    /// A hand, for a link.
    Hand,
    /// An I-beam, for text.
    Text,
    /// A cross, for aiming.
    Crosshair,
    /// For something that can be dragged.
    Move,
    /// The program is busy.
    Wait,
    /// A question mark.
    Help,
    /// The action is not possible here.
    NotAllowed,
    /// For an edge that moves left and right.
    ResizeHorizontal,
    /// For an edge that moves up and down.
    ResizeVertical,
    /// For a bottom left or top right corner.
    ResizeRising,
    /// For a top left or bottom right corner.
    ResizeFalling,
}

impl Cursor {
    /// The cursor's name in CSS, which winit also parses.
    pub(super) fn css_name(self) -> &'static str {
        match self {
            Self::Arrow => "default",
            Self::Hidden => "none",
            Self::Hand => "pointer",
            Self::Text => "text",
            Self::Crosshair => "crosshair",
            Self::Move => "move",
            Self::Wait => "wait",
            Self::Help => "help",
            Self::NotAllowed => "not-allowed",
            Self::ResizeHorizontal => "ew-resize",
            Self::ResizeVertical => "ns-resize",
            Self::ResizeRising => "nesw-resize",
            Self::ResizeFalling => "nwse-resize",
        }
    }
}

/// A window feature that some platforms lack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ability {
    Size,
    MinSize,
    Position,
    Maximize,
    Borderless,
    AlwaysOnTop,
    Vsync,
    PrimarySelection,
}

impl Ability {
    /// The error message for a platform that lacks this ability.
    pub fn refusal(self) -> String {
        let what = match self {
            Self::Size => "change the window's size",
            Self::MinSize => "set a least size",
            Self::Position => "place the window",
            Self::Maximize => "maximise the window",
            Self::Borderless => "change the window's border",
            Self::AlwaysOnTop => "keep the window on top",
            Self::Vsync => "change vsync while it runs",
            Self::PrimarySelection => "set a primary selection",
        };
        format!("on this platform a program cannot {what}")
    }
}

/// The state that the program wants its window in.
#[derive(Clone, Debug, Default)]
pub(super) struct Controls {
    pub title: Arc<str>,
    /// The requested size and position, until they are sent to the system.
    pub size: Option<[u32; 2]>,
    pub position: Option<Vec2>,
    pub min_size: [u32; 2],
    pub vsync: bool,
    /// The caret's rectangle, if this frame has requested text input.
    pub caret: Option<Rect>,
    /// This frame has cancelled the input method's composition.
    pub ends_preedit: bool,
    pub cursor: Cursor,
    pub grab: bool,
    pub fullscreen: bool,
    pub maximized: bool,
    pub borderless: bool,
    pub always_on_top: bool,
    /// This frame has vetoed a request to close.
    pub keep_open: bool,
    /// The rumble requests that have yet to be sent, by device.
    #[cfg(feature = "gamepad")]
    pub rumbles: Vec<(usize, super::gamepad::Rumble)>,
}

impl Controls {
    pub fn new(config: &Config) -> Self {
        let Config { min_size, vsync, fullscreen, maximized, borderless, always_on_top, .. } =
            *config;
        let title = config.title.as_str().into();
        Self {
            title,
            min_size,
            vsync,
            fullscreen,
            maximized,
            borderless,
            always_on_top,
            ..Self::default()
        }
    }
}
