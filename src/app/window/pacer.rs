//! The frame cap.

use std::time::Duration;

use crate::platform::Stopwatch;

/// Keeps frames apart in time.
pub struct Pacer {
    period: Duration,
    clock: Stopwatch,
    /// When the next frame may start, by `clock`.
    due: Duration,
}

impl Pacer {
    pub fn new(fps: u32) -> Self {
        Self {
            period: Duration::from_secs(1) / fps,
            clock: Stopwatch::start(),
            due: Duration::ZERO,
        }
    }

    /// Sleeps until a frame may start.
    pub fn wait(&mut self) {
        std::thread::sleep(self.schedule(self.clock.elapsed()));
    }

    /// The wait of a frame that is ready at `now`. Counting from when frames were due keeps a sleep
    /// that overruns from lowering the rate. A late frame earns the next no head start.
    fn schedule(&mut self, now: Duration) -> Duration {
        let start = self.due.max(now);
        self.due = start + self.period;
        start - now
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_keep_the_beat_and_do_not_rush_after_a_stall() {
        let mut pacer = Pacer::new(50);
        let ready = [0, 5, 27, 500, 501];
        let waits = ready.map(|now| pacer.schedule(Duration::from_millis(now)).as_millis());
        assert_eq!(waits, [0, 15, 13, 0, 19]);
    }
}
