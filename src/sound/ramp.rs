//! A number that moves evenly to its target.

/// The shortest change of something that is being heard, in seconds. A quicker one would click.
const SHORTEST: f64 = 0.005;
const LONGEST: f64 = 1e6;

/// A change is first [asked for](Self::ask), and the mixer [begins](Self::begin) the last one that
/// was asked for between two blocks of samples.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ramp {
    value: f64,
    target: f64,
    seconds_left: f64,
    /// The target and the seconds of a change that has not begun.
    asked: Option<(f64, f64)>,
}

impl Ramp {
    pub fn new(value: f64) -> Self {
        Self { value, target: value, seconds_left: 0.0, asked: None }
    }

    pub fn value(&self) -> f64 {
        self.value
    }

    /// The value that the ramp will end at, counting a change that has not begun.
    pub fn target(&self) -> f64 {
        self.asked.map_or(self.target, |(target, _)| target)
    }

    /// The seconds until the ramp reaches its target.
    pub fn seconds_left(&self) -> f64 {
        self.asked.map_or(self.seconds_left, |(_, seconds)| seconds)
    }

    /// Whether the value is 0, and will stay so.
    pub fn rests_at_zero(&self) -> bool {
        self.value == 0.0 && self.target() == 0.0
    }

    pub fn is_moving(&self) -> bool {
        self.seconds_left > 0.0
    }

    /// Asking again for the same target can hasten the change, but never delays it. If what the
    /// ramp controls is not heard yet, a change of no length is made at once.
    pub fn ask(&mut self, target: f64, seconds: f32, is_heard: bool) {
        let seconds = f64::from(seconds.max(0.0));
        if seconds == 0.0 && !is_heard {
            *self = Self::new(target);
            return;
        }
        let seconds = seconds.clamp(SHORTEST, LONGEST);
        if target != self.target() || seconds < self.seconds_left() {
            let changes = target != self.target || seconds < self.seconds_left;
            self.asked = changes.then_some((target, seconds));
        }
    }

    /// Starts the change that was asked for, and returns whether there was one.
    pub fn begin(&mut self) -> bool {
        self.asked.take().map(|asked| (self.target, self.seconds_left) = asked).is_some()
    }

    pub fn advance(&mut self, seconds: f64) {
        if seconds < self.seconds_left {
            self.value += (self.target - self.value) * seconds / self.seconds_left;
            self.seconds_left -= seconds;
        } else {
            (self.value, self.seconds_left) = (self.target, 0.0);
        }
    }
}
