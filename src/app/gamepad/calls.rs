//! What gamepads add to `Input`, `InputScript` and `App`.

use glam::Vec2;

use super::{Gamepad, Pad, PadChange, Rumble, Stick};
use crate::app::{App, Input, InputScript};

/// The maximum duration of a rumble in seconds, which is the limit in browsers.
const LONGEST: f32 = 5.0;

impl Input {
    /// The connected gamepads, in the order of their [players](Gamepad::player).
    pub fn gamepads(&self) -> &[Gamepad] {
        &self.gamepads
    }

    /// The gamepad of `player`, if it is connected.
    pub fn gamepad(&self, player: usize) -> Option<&Gamepad> {
        self.gamepads.iter().find(|pad| pad.player == player)
    }

    /// The position of this [stick](Gamepad::stick) on the gamepad where it is pushed farthest.
    pub fn stick(&self, stick: Stick) -> Vec2 {
        let all = self.gamepads.iter().map(|pad| pad.stick(stick));
        all.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or_default()
    }

    /// The direction of the D-pad on any gamepad, in the same form as [`arrows`](Self::arrows).
    pub fn dpad(&self) -> Vec2 {
        self.direction([Pad::Up, Pad::Left, Pad::Down, Pad::Right])
    }

    /// Without the focus, all buttons are up and all sticks centred. A button then stays up until it
    /// is next pressed, as a key does.
    pub(in crate::app) fn set_gamepad_focus(&mut self, has_focus: bool) {
        self.ignores_gamepads = !has_focus;
        for pad in &mut self.gamepads {
            pad.is_ignored = !has_focus;
            if !has_focus {
                pad.values.fill(0.0);
            }
        }
        self.follow_gamepads();
    }

    pub(in crate::app) fn begin_gamepads_frame(&mut self, seconds: f32) {
        self.pads.begin_frame(seconds);
        for pad in &mut self.gamepads {
            pad.switches.begin_frame(seconds);
            pad.rumble.seconds -= seconds;
        }
    }

    pub(in crate::app) fn change_gamepad(&mut self, device: usize, change: PadChange) {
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
/// `device` is any number that identifies a gamepad. [`press`](Self::press) and similar methods act on device
/// 0. A gamepad is plugged in by its first use.
impl InputScript<'_> {
    /// Plugs a gamepad in.
    pub fn plug_gamepad(&mut self, device: usize, name: &str) -> &mut Self {
        self.0.input.change_gamepad(device, PadChange::Connected(name.into()));
        self
    }

    /// Unplugs a gamepad, which releases all its buttons.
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

    /// Moves a stick to a raw position, before the dead zone is applied.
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

impl App {
    /// Rumbles the gamepad of a [player](Gamepad::player), or with `None` all gamepads, for up to 5 seconds.
    /// `motors` are the strengths of the heavy motor and the light motor, from 0 to 1.
    ///
    /// It replaces any earlier rumble, so `[0.0, 0.0]` stops the motors, as does losing the focus. A gamepad
    /// or a browser that cannot rumble stays still.
    pub fn rumble(&self, player: impl Into<Option<usize>>, motors: [f32; 2], seconds: f32) {
        let within = |value: f32, most| if value > 0.0 { value.min(most) } else { 0.0 };
        let rumble =
            Rumble { motors: motors.map(|it| within(it, 1.0)), seconds: within(seconds, LONGEST) };
        let (player, asked) = (player.into(), &mut self.controls().rumbles);
        for pad in self.input.gamepads.iter().filter(|pad| player.is_none_or(|it| it == pad.player))
        {
            asked.retain(|(device, _)| *device != pad.device);
            asked.push((pad.device, rumble));
        }
    }

    /// Sends the queued rumble requests to the gamepads.
    pub(in crate::app) fn send_rumbles(&mut self) {
        let asked = std::mem::take(&mut self.controls().rumbles);
        for (device, rumble) in asked {
            let rumble = if self.has_focus { rumble } else { Rumble::default() };
            let pad = self.input.gamepads.iter_mut().find(|pad| pad.device == device);
            pad.into_iter().for_each(|pad| pad.rumble = rumble);
            self.motors.iter().for_each(|motors| motors.run(device, rumble));
        }
    }
}
