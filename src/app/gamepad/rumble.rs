//! Shaking a gamepad.

use super::Gamepad;
use crate::app::App;

/// The most seconds of one rumble, which is the limit of browsers.
const LONGEST: f32 = 5.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Rumble {
    /// The heavy one and the light one, each from 0 to 1.
    pub motors: [f32; 2],
    pub seconds: f32,
}

impl App {
    /// Shakes the gamepad of a [player](Gamepad::player), or with `None` all of them, for up to 5
    /// seconds. `motors` are the strengths of the heavy one and the light one, from 0 to 1.
    ///
    /// It replaces any earlier rumble, so `[0.0, 0.0]` stops one. So does a loss of the focus. A gamepad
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

    /// Passes on what has been asked.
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

impl Gamepad {
    /// The strengths at which its motors have been [told to run](App::rumble) by now.
    pub fn rumble(&self) -> [f32; 2] {
        if self.rumble.seconds > 0.0 { self.rumble.motors } else { [0.0; 2] }
    }
}

/// Those of all the gamepads of a page.
#[cfg(target_arch = "wasm32")]
#[derive(Debug)]
pub struct Motors;

#[cfg(target_arch = "wasm32")]
impl Motors {
    fn run(&self, device: usize, Rumble { motors: [heavy, light], seconds }: Rumble) {
        crate::platform::browser::rumble(device, heavy, light, seconds);
    }
}
