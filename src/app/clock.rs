/// The duration in seconds of every headless frame, and of a window's first frame.
pub(super) const FIXED_STEP: f64 = 1.0 / 60.0;

/// The longest step in seconds. A longer one would throw a game's objects through its walls after
/// a stall; a shorter one would slow the game down on a machine that is merely slow.
const LONGEST_STEP: f64 = 0.25;

/// The seconds over which the frame rate is averaged: steady enough to read, yet current.
const RATE_PERIOD: f64 = 0.5;

/// The program's time, in seconds.
#[derive(Debug, Default)]
pub(super) struct Clock {
    pub dt: f64,
    pub time: f64,
    pub fps: f64,
    pub frames: u64,
    /// Long gaps are sleep, not stalls: they count in full towards `time`.
    pub sleeps: bool,
    period_seconds: f64,
    period_frames: u32,
}

impl Clock {
    /// Starts a frame, `elapsed` seconds after the start of the one before.
    pub fn tick(&mut self, elapsed: f64) {
        // An animation that starts after a sleep must not jump.
        let has_slept = self.sleeps && elapsed > LONGEST_STEP;
        self.dt = if has_slept { FIXED_STEP } else { elapsed.min(LONGEST_STEP) };
        self.frames += 1;
        if self.frames == 1 {
            self.fps = 1.0 / FIXED_STEP;
            return;
        }
        self.time += if has_slept { elapsed } else { self.dt };
        self.period_seconds += elapsed;
        self.period_frames += 1;
        if self.period_seconds >= RATE_PERIOD {
            self.fps = f64::from(self.period_frames) / self.period_seconds;
            (self.period_seconds, self.period_frames) = (0.0, 0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stall_is_cut_short_in_time_but_shows_in_the_rate() {
        let mut clock = Clock::default();
        clock.tick(FIXED_STEP);
        clock.tick(4.0);
        assert_eq!((clock.dt, clock.time, clock.fps), (0.25, 0.25, 0.25));
    }

    #[test]
    fn a_sleep_counts_in_time_but_not_in_the_step() {
        let mut clock = Clock { sleeps: true, ..Clock::default() };
        for elapsed in [FIXED_STEP, 0.125, 4.0] {
            clock.tick(elapsed);
        }
        assert_eq!((clock.dt, clock.time), (FIXED_STEP, 4.125));
    }

    #[test]
    fn the_rate_is_the_mean_of_uneven_frames() {
        let mut clock = Clock::default();
        clock.tick(FIXED_STEP);
        for elapsed in [0.0625, 0.1875, 0.0, 0.25] {
            clock.tick(elapsed);
        }
        assert_eq!(clock.fps, 8.0);
    }
}
