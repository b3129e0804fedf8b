//! Which of a device's keys or buttons are down, and what they did since the last frame.

/// The seconds from a press to the first repeat, and from one repeat to the next.
const REPEAT_DELAY: f32 = 0.4;
const REPEAT_PERIOD: f32 = 0.1;

/// Each field is a set of `Control::bit`.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::app) struct Switches {
    pub held: u128,
    pub pressed: u128,
    pub released: u128,
    /// The controls that were held when the repeat timer fired. Any press restarts the timer.
    pub repeated: u128,
    until_repeat: f32,
}

impl Switches {
    pub fn set(&mut self, bits: u128, is_down: bool) {
        if is_down {
            self.pressed |= bits & !self.held;
            self.held |= bits;
        } else {
            self.released |= bits & self.held;
            self.held &= !bits;
        }
    }

    /// Begins a frame, `seconds` after the last.
    pub fn begin_frame(&mut self, seconds: f32) {
        self.until_repeat -= seconds;
        if self.pressed != 0 || self.held == 0 {
            self.until_repeat = REPEAT_DELAY;
        } else if self.until_repeat < 1e-4 {
            self.repeated = self.held;
            self.until_repeat = self.until_repeat % REPEAT_PERIOD + REPEAT_PERIOD;
        }
    }

    /// Adds a later frame, as if none had ended in between.
    pub fn merge(&mut self, later: Self) {
        self.held = later.held;
        self.pressed |= later.pressed;
        self.released |= later.released;
        self.repeated |= later.repeated;
    }

    pub fn without(self, bits: u128) -> Self {
        let [held, pressed, released, repeated] =
            [self.held, self.pressed, self.released, self.repeated].map(|set| set & !bits);
        Self { held, pressed, released, repeated, ..self }
    }

    /// Ends a frame. Releases are kept until the program has seen a frame.
    pub fn end_frame(&mut self, was_seen: bool) {
        (self.pressed, self.repeated) = (0, 0);
        if was_seen {
            self.released = 0;
        }
    }
}
