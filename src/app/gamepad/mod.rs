//! The state of the gamepads.

#[cfg(not(target_arch = "wasm32"))]
pub(super) mod devices;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

use glam::Vec2;

use super::{Control, Input, InputScript};

/// A stick counts as centred within this share of its travel.
const DEAD_ZONE: f32 = 0.2;

/// A button of a gamepad, by its place. [`Input::held`] and its like answer for any gamepad.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Pad {
    /// A on an Xbox pad, and the cross on a PlayStation's.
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
    /// The stick, pressed in.
    LeftStick,
    RightStick,
    Up,
    Down,
    Left,
    Right,
    Home,
}

impl Pad {
    /// All of them, in the order of a browser's standard layout.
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
}

impl From<Pad> for Control {
    fn from(button: Pad) -> Self {
        Self::Pad(button)
    }
}

/// One of a gamepad's two sticks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Stick {
    Left,
    Right,
}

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
    // A bit for each `Pad`.
    pressed: u32,
    released: u32,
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
        self.value(button) >= 0.5
    }

    /// Whether `button` went down since the last frame.
    pub fn pressed(&self, button: Pad) -> bool {
        self.pressed >> button as u32 & 1 != 0
    }

    /// Whether `button` went up since the last frame.
    pub fn released(&self, button: Pad) -> bool {
        self.released >> button as u32 & 1 != 0
    }

    /// How far `button` is down, from 0 to 1. A trigger has all values between.
    pub fn value(&self, button: Pad) -> f32 {
        self.values[button as usize]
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

    fn set(&mut self, button: Pad, value: f32) {
        let was_held = self.held(button);
        self.values[button as usize] = value;
        let has_changed = u32::from(self.held(button) != was_held) << button as u32;
        *if was_held { &mut self.released } else { &mut self.pressed } |= has_changed;
    }

    /// Ends a frame that the program did not see. Releases wait for one that it does.
    pub(super) fn skip_frame(&mut self) {
        self.pressed = 0;
    }

    pub(super) fn end_frame(&mut self) {
        (self.pressed, self.released) = (0, 0);
    }

    /// The gamepads of `later`, with the presses and releases of `earlier` too.
    pub(super) fn merged(earlier: &[Self], later: &[Self]) -> Vec<Self> {
        let merge = |pad: &Self| match earlier.iter().find(|it| it.device == pad.device) {
            Some(old) => Self {
                pressed: pad.pressed | old.pressed,
                released: pad.released | old.released,
                ..pad.clone()
            },
            None => pad.clone(),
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
                Pad::ALL.into_iter().for_each(|button| pad.set(button, 0.0));
            }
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
                pads[index].set(button, finite(value).clamp(0.0, 1.0));
            }
            _ => {}
        }
        for button in Pad::ALL {
            match self.gamepads.iter().any(|pad| pad.held(button)) {
                true => self.press(button),
                false => self.release(button),
            }
        }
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

    /// Moves a button or a trigger to `value`, from 0 for up to 1 for down.
    pub fn set_pad(&mut self, device: usize, button: Pad, value: f32) -> &mut Self {
        self.plug_gamepad(device, "Gamepad")
            .0
            .input
            .change_gamepad(device, PadChange::Button(button, value));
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
