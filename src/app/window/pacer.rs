//! The frame cap.

use std::time::Duration;

use crate::platform::Stopwatch;

/// Limits the frame rate by sleeping between frames.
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

    /// How long a frame that is ready at `now` must wait. Counting from due times keeps oversleeping from
    /// lowering the rate. After a late frame, the next frames do not hurry to catch up.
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
