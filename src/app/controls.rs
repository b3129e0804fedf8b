//! What a program asks of its window: its title and size, the cursor, text input, and staying open.

use std::sync::Arc;

use crate::Rect;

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

/// What not every platform lets a program set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ability {
    Title,
    Size,
    MinSize,
    Vsync,
    PrimarySelection,
}

/// The state that the program wants its window in.
#[derive(Clone, Debug, Default)]
pub(super) struct Controls {
    pub title: Arc<str>,
    /// A size that has yet to be asked of the system.
    pub size: Option<[u32; 2]>,
    pub min_size: [u32; 2],
    pub vsync: bool,
    /// Set if this frame wants text.
    pub caret: Option<Rect>,
    pub cursor: Cursor,
    pub grab: bool,
    pub fullscreen: bool,
    /// This frame has vetoed a request to close.
    pub keep_open: bool,
}
