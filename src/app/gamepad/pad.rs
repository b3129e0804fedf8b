//! The names of a gamepad's controls.

use glam::Vec2;

use crate::app::spaced;

/// A gamepad button, named by its position, or a direction of a stick. [`Input::held`](crate::Input::held)
/// and similar methods check all gamepads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Pad {
    /// The A button on an Xbox pad, and the cross on a PlayStation pad.
    South,
    East,
    West,
    North,
    LeftShoulder,
    RightShoulder,
    /// Down while it is pulled halfway or more.
    LeftTrigger,
    RightTrigger,
    Select,
    Start,
    /// The left stick, clicked like a button.
    LeftStick,
    RightStick,
    Up,
    Down,
    Left,
    Right,
    Home,
    /// A direction is down once the stick is halfway there, and until it is back within a third.
    LeftStickLeft,
    LeftStickRight,
    LeftStickUp,
    LeftStickDown,
    RightStickLeft,
    RightStickRight,
    RightStickUp,
    RightStickDown,
}

impl Pad {
    /// All the buttons, in the order of a browser's standard layout.
    pub const ALL: [Self; 17] = {
        use Pad::*;
        [
            South,
            East,
            West,
            North,
            LeftShoulder,
            RightShoulder,
            LeftTrigger,
            RightTrigger,
            Select,
            Start,
            LeftStick,
            RightStick,
            Up,
            Down,
            Left,
            Right,
            Home,
        ]
    };

    /// The stick directions in the order of the axes, with each axis's negative direction first.
    pub(super) const DIRECTIONS: [Self; 8] = {
        use Pad::*;
        [
            LeftStickLeft,
            LeftStickRight,
            LeftStickUp,
            LeftStickDown,
            RightStickLeft,
            RightStickRight,
            RightStickUp,
            RightStickDown,
        ]
    };

    pub(in crate::app) fn with_directions() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().chain(Self::DIRECTIONS)
    }

    /// The stick and the unit vector of a stick direction. `None` for a button.
    pub(super) fn direction(self) -> Option<(Stick, Vec2)> {
        let index = (self as usize).checked_sub(Self::ALL.len())?;
        let way = [Vec2::NEG_X, Vec2::X, Vec2::NEG_Y, Vec2::Y][index % 4];
        Some(([Stick::Left, Stick::Right][index / 4], way))
    }

    pub(in crate::app) fn bit(self) -> u128 {
        1 << self as usize
    }

    /// The label printed on this button, on a gamepad called `name`.
    pub(in crate::app) fn label(self, name: &str) -> String {
        let is_any = |words: &[&str]| words.iter().any(|it| name.to_lowercase().contains(it));
        // In a browser the name contains the USB vendor ID.
        let written = if is_any(&["playstation", "dualsense", "dualshock", "ps4", "ps5", "054c"]) {
            "Cross Circle Square Triangle L1 R1 L2 R2 Share Options L3 R3"
        } else if is_any(&["nintendo", "joy-con", "057e"]) {
            "B A Y X L R ZL ZR Minus Plus LS RS"
        } else {
            "A B X Y LB RB LT RT Back Start LS RS"
        };
        match (written.split(' ').nth(self as usize), self) {
            (Some(written), _) => format!("Pad {written}"),
            (_, Self::Up | Self::Down | Self::Left | Self::Right) => format!("D-Pad {self:?}"),
            (_, Self::Home) => "Pad Home".into(),
            _ => spaced(self),
        }
    }
}

/// One of a gamepad's two sticks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Stick {
    Left,
    Right,
}
