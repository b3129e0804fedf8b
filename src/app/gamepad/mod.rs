//! The state of the gamepads.

mod calls;
#[cfg(not(target_arch = "wasm32"))]
pub(super) mod devices;
mod pad;
mod rumble;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

use glam::Vec2;

#[cfg(not(target_arch = "wasm32"))]
pub(super) use self::devices::Motors;
pub use self::pad::{Pad, Stick};
#[cfg(target_arch = "wasm32")]
pub(super) use self::rumble::Motors;
pub(super) use self::rumble::Rumble;
use super::input::Switches;

/// A stick counts as centred within this fraction of its travel.
const DEAD_ZONE: f32 = 0.2;

/// An event from a gamepad.
pub enum PadChange {
    Connected(String),
    Gone,
    Button(Pad, f32),
    /// An axis and its value. 0 and 1 are the left stick's x and y, 2 and 3 the right stick's. y points down.
    Axis(usize, f32),
}

/// One gamepad that is plugged in. While the window lacks the focus, its buttons are up and its
/// sticks centred.
#[derive(Clone, Debug, Default)]
pub struct Gamepad {
    /// The system's ID for the gamepad.
    device: usize,
    player: usize,
    name: String,
    values: [f32; Pad::ALL.len()],
    axes: [f32; 4],
    /// The window lacks the focus, so the sticks count as centred.
    is_ignored: bool,
    pub(super) switches: Switches,
    /// The latest rumble, with the time that it has left.
    rumble: Rumble,
}

impl Gamepad {
    /// The player number, from 0: the lowest that was free when the gamepad was plugged in. It never changes.
    pub fn player(&self) -> usize {
        self.player
    }

    /// The system's name for the gamepad.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether `button` is down.
    pub fn held(&self, button: Pad) -> bool {
        self.switches.held & button.bit() != 0
    }

    /// Whether `button` went down since the last frame.
    pub fn pressed(&self, button: Pad) -> bool {
        self.switches.pressed & button.bit() != 0
    }

    /// Whether `button` went up since the last frame.
    pub fn released(&self, button: Pad) -> bool {
        self.switches.released & button.bit() != 0
    }

    /// How far `button` is down, from 0 to 1. Triggers and stick directions are analogue.
    pub fn value(&self, button: Pad) -> f32 {
        match button.direction() {
            Some((stick, way)) => self.stick(stick).dot(way).max(0.0),
            None => self.values[button as usize],
        }
    }

    /// The position of `stick`, with y down. It is zero within a dead zone of a fifth of the travel, and from
    /// there grows linearly to a length of 1.
    pub fn stick(&self, stick: Stick) -> Vec2 {
        let raw = self.raw_stick(stick);
        raw.normalize_or_zero() * ((raw.length() - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0)
    }

    /// The position of `stick` with no dead zone, with y down.
    pub fn raw_stick(&self, stick: Stick) -> Vec2 {
        if self.is_ignored {
            Vec2::ZERO
        } else {
            Vec2::from_slice(&self.axes[2 * stick as usize..])
        }
    }

    /// Updates the pressed, held and released states from the analogue values.
    fn follow_values(&mut self) {
        for button in Pad::with_directions() {
            // Hysteresis: a stick that rests near the threshold must not press again and again.
            let is_down = match button.direction() {
                Some((stick, way)) => {
                    self.raw_stick(stick).dot(way)
                        >= if self.held(button) { 1.0 / 3.0 } else { 0.5 }
                }
                None => self.value(button) >= 0.5,
            };
            self.switches.set(button.bit(), is_down);
        }
    }

    /// The gamepads of `later`, with the presses and releases of `earlier` too.
    pub(super) fn merged(earlier: &[Self], later: &[Self]) -> Vec<Self> {
        let merge = |pad: &Self| {
            let old = earlier.iter().find(|it| it.device == pad.device);
            let mut switches = old.map_or(pad.switches, |it| it.switches);
            switches.merge(pad.switches);
            Self { switches, ..pad.clone() }
        };
        later.iter().map(merge).collect()
    }
}
