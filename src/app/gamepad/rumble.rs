//! Gamepad rumble.

use super::Gamepad;

#[derive(Clone, Copy, Debug, Default)]
pub struct Rumble {
    /// The strengths of the heavy motor and the light motor, each from 0 to 1.
    pub motors: [f32; 2],
    pub seconds: f32,
}

impl Gamepad {
    /// The current strengths of the heavy and the light motor, as [requested](crate::App::rumble) by the program.
    pub fn rumble(&self) -> [f32; 2] {
        if self.rumble.seconds > 0.0 { self.rumble.motors } else { [0.0; 2] }
    }
}

/// The rumble motors of all gamepads in a browser.
#[cfg(target_arch = "wasm32")]
#[derive(Debug)]
pub struct Motors;

#[cfg(target_arch = "wasm32")]
impl Motors {
    pub fn run(&self, device: usize, Rumble { motors: [heavy, light], seconds }: Rumble) {
        crate::platform::browser::rumble(device, heavy, light, seconds);
    }
}
