//! Shaking a gamepad.

use super::Gamepad;

#[derive(Clone, Copy, Debug, Default)]
pub struct Rumble {
    /// The heavy one and the light one, each from 0 to 1.
    pub motors: [f32; 2],
    pub seconds: f32,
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
