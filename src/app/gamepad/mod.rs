//! The state of the gamepads.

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
use super::{Input, InputScript};

/// A stick counts as centred within this share of its travel.
const DEAD_ZONE: f32 = 0.2;

/// What a gamepad tells.
pub enum PadChange {
    Connected(String),
    Gone,
    Button(Pad, f32),
    /// The left stick's x and y, then the right one's. y points down.
    Axis(usize, f32),
}

/// One gamepad that is plugged in. While the window lacks the focus, its buttons are up and its
/// sticks centred.
#[derive(Clone, Debug, Default)]
pub struct Gamepad {
    /// The system's number for it.
    device: usize,
    player: usize,
    name: String,
    values: [f32; Pad::ALL.len()],
    axes: [f32; 4],
    /// The window lacks the focus, so the sticks count as centred.
    is_ignored: bool,
    pub(super) switches: Switches,
    /// What is left of the last.
    rumble: Rumble,
}

impl Gamepad {
    /// The lowest number that was free when it was plugged in, from 0. It keeps that.
    pub fn player(&self) -> usize {
        self.player
    }

    /// What the system calls it.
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

    /// How far `button` is down, from 0 to 1. A trigger and a stick have all values between.
    pub fn value(&self, button: Pad) -> f32 {
        match button.direction() {
            Some((stick, way)) => self.stick(stick).dot(way).max(0.0),
            None => self.values[button as usize],
        }
    }

    /// Where a stick points, with y down. It is zero within a fifth of the way out, and from there
    /// grows evenly to a length of 1.
    pub fn stick(&self, stick: Stick) -> Vec2 {
        let raw = self.raw_stick(stick);
        raw.normalize_or_zero() * ((raw.length() - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0)
    }

    /// The same with no dead zone.
    pub fn raw_stick(&self, stick: Stick) -> Vec2 {
        if self.is_ignored {
            Vec2::ZERO
        } else {
            Vec2::from_slice(&self.axes[2 * stick as usize..])
        }
    }

    /// Presses and releases what the values say.
    fn follow_values(&mut self) {
        for button in Pad::with_directions() {
            // A stick that rests near the limit must not press again and again.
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

impl Input {
    /// Those that are plugged in, in the order of their [players](Gamepad::player).
    pub fn gamepads(&self) -> &[Gamepad] {
        &self.gamepads
    }

    /// That of one player, if it is plugged in.
    pub fn gamepad(&self, player: usize) -> Option<&Gamepad> {
        self.gamepads.iter().find(|pad| pad.player == player)
    }

    /// The [stick](Gamepad::stick) of whichever gamepad has it farthest out.
    pub fn stick(&self, stick: Stick) -> Vec2 {
        let all = self.gamepads.iter().map(|pad| pad.stick(stick));
        all.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or_default()
    }

    /// The direction of the cross, as [`arrows`](Self::arrows) gives that of the keys.
    pub fn dpad(&self) -> Vec2 {
        self.direction([Pad::Up, Pad::Left, Pad::Down, Pad::Right])
    }

    /// Without the focus, all buttons are up and all sticks centred. A button then stays up until it
    /// is next pressed, as a key does.
    pub(super) fn set_gamepad_focus(&mut self, has_focus: bool) {
        self.ignores_gamepads = !has_focus;
        for pad in &mut self.gamepads {
            pad.is_ignored = !has_focus;
            if !has_focus {
                pad.values.fill(0.0);
            }
        }
        self.follow_gamepads();
    }

    pub(super) fn begin_gamepads_frame(&mut self, seconds: f32) {
        self.pads.begin_frame(seconds);
        for pad in &mut self.gamepads {
            pad.switches.begin_frame(seconds);
            pad.rumble.seconds -= seconds;
        }
    }

    pub(super) fn change_gamepad(&mut self, device: usize, change: PadChange) {
        let (pads, is_ignored) = (&mut self.gamepads, self.ignores_gamepads);
        let finite = |value: f32| if value.is_finite() { value } else { 0.0 };
        match (pads.iter().position(|pad| pad.device == device), change) {
            (None, PadChange::Connected(name)) => {
                let player =
                    (0..pads.len()).find(|it| pads[*it].player != *it).unwrap_or(pads.len());
                let pad = Gamepad { device, player, name, is_ignored, ..Gamepad::default() };
                pads.insert(player, pad);
            }
            (Some(index), PadChange::Gone) => drop(pads.remove(index)),
            (Some(index), PadChange::Axis(axis, value)) => pads[index].axes[axis] = finite(value),
            (Some(index), PadChange::Button(button, value)) if !is_ignored => {
                pads[index].values[button as usize] = finite(value).clamp(0.0, 1.0);
            }
            _ => {}
        }
        self.follow_gamepads();
    }

    fn follow_gamepads(&mut self) {
        self.gamepads.iter_mut().for_each(Gamepad::follow_values);
        let held = self.gamepads.iter().fold(0, |all, pad| all | pad.switches.held);
        self.pads.set(held, true);
        self.pads.set(!held, false);
    }
}

/// # Gamepads
///
/// `device` is any number that tells one gamepad from the others. [`press`](Self::press) and its like
/// work the device 0. A gamepad is plugged in by its first use.
impl InputScript<'_> {
    /// Plugs a gamepad in.
    pub fn plug_gamepad(&mut self, device: usize, name: &str) -> &mut Self {
        self.0.input.change_gamepad(device, PadChange::Connected(name.into()));
        self
    }

    /// Pulls it out, which lets go of all its buttons.
    pub fn unplug_gamepad(&mut self, device: usize) -> &mut Self {
        self.0.input.change_gamepad(device, PadChange::Gone);
        self
    }

    /// Moves a button, a trigger or one axis of a stick to `value`, from 0 for up to 1 for down.
    pub fn set_pad(&mut self, device: usize, button: Pad, value: f32) -> &mut Self {
        let change = match Pad::DIRECTIONS.iter().position(|it| *it == button) {
            Some(index) => PadChange::Axis(index / 2, if index % 2 == 0 { -value } else { value }),
            None => PadChange::Button(button, value),
        };
        self.plug_gamepad(device, "Gamepad").0.input.change_gamepad(device, change);
        self
    }

    /// Moves a stick, as the device would tell it before the dead zone.
    pub fn move_stick(&mut self, device: usize, stick: Stick, to: Vec2) -> &mut Self {
        for (axis, value) in (2 * stick as usize..).zip(to.to_array()) {
            self.plug_gamepad(device, "Gamepad")
                .0
                .input
                .change_gamepad(device, PadChange::Axis(axis, value));
        }
        self
    }
}
