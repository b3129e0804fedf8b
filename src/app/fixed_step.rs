//! A simulation at a steady rate, whatever the frame rate.

use super::{App, Input};

/// The fraction of a step by which it may run early, so that rounding errors never delay it.
const SLACK: f64 = 1e-9;

/// Runs a simulation in steps of one length, so that it behaves the same at every frame rate.
///
/// Each step gets an [`Input`] of its own, which holds what happened since the step before. A tap
/// in a frame with no step waits for the next step, and of several steps in one frame only the
/// first sees it. So read the step's input, not [`App::input`].
///
/// ```
/// # use quadrille::prelude::*;
/// let mut fixed = FixedStep::new(120.0);
/// let (mut before, mut now) = (Vec2::ZERO, Vec2::ZERO);
/// # let mut headless = Headless::new(Config::new().size(8, 8))?;
/// # headless.step(|canvas, app| {
/// let blend = fixed.run(app, |input, dt| {
///     before = now;
///     now += input.arrows() * 200.0 * dt;
/// });
/// canvas.draw_circle(before.lerp(now, blend), 8.0, Color::RED);
/// # })?;
/// # Ok::<(), quadrille::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct FixedStep {
    rate: f64,
    max_steps: u32,
    /// The time that has passed and not been simulated, in steps.
    owed: f64,
    /// The input that no step has seen yet.
    input: Input,
    /// The number of the last frame that was merged into `input`.
    frame: u64,
}

impl FixedStep {
    /// Creates a fixed timestep of `rate` steps a second.
    ///
    /// # Panics
    ///
    /// Unless `rate` is above 0 and at most 100,000.
    #[track_caller]
    pub fn new(rate: impl Into<f64>) -> Self {
        let rate = rate.into();
        assert!(rate > 0.0 && rate <= 1e5, "{rate} steps a second is not above 0 and up to 100000");
        Self { rate, max_steps: u32::MAX, owed: 0.0, input: Input::new(), frame: 0 }
    }

    /// Limits the number of steps per frame, to 1 or more. Excess time is dropped, so a machine that cannot
    /// keep up slows the game down. By default a frame catches up on 0.25 s at most, the limit of
    /// [`App::dt`].
    pub fn max_steps(self, steps: u32) -> Self {
        Self { max_steps: steps.max(1), ..self }
    }

    /// Calls `step` once for each step that is due, with its input and its length in seconds.
    ///
    /// Returns how far time has gone towards the next step, from 0 to 1. Interpolate by this factor between
    /// the previous state and the latest for smooth motion.
    ///
    /// To pause, do not call it: the time and the input of such frames never reach a step.
    pub fn run(&mut self, app: &App, mut step: impl FnMut(&Input, f32)) -> f32 {
        let last = std::mem::replace(&mut self.frame, app.clock.frames);
        if self.frame != last {
            if self.frame != last + 1 {
                self.input = Input::new();
            }
            self.input.merge(app.input());
        }

        self.owed += app.clock.dt * self.rate;
        let due = (self.owed + SLACK).floor();
        self.owed -= due;
        for _ in 0..(due as u32).min(self.max_steps) {
            step(&self.input, self.rate.recip() as f32);
            self.input.end_frame();
        }
        self.owed.max(0.0) as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::batch::Batching;

    /// The steps and the blend of each frame, for frames of these lengths.
    fn steps(mut fixed: FixedStep, frames: impl IntoIterator<Item = f64>) -> Vec<(u32, f32)> {
        let mut app = App::new(Batching::Off);
        let frame = |elapsed| {
            app.clock.tick(elapsed);
            let mut count = 0;
            let blend = fixed.run(&app, |_, _| count += 1);
            (count, blend)
        };
        frames.into_iter().map(frame).collect()
    }

    #[test]
    fn an_hour_of_frames_does_not_drift() {
        for rate in [24, 30, 50, 60, 100, 120, 144] {
            let mut total = 0;
            let hour = steps(FixedStep::new(rate), std::iter::repeat_n(1.0 / 60.0, 216_000));
            for (frame, (count, blend)) in (1..).zip(hour) {
                total += count;
                assert_eq!(total, frame * rate / 60, "frame {frame} at {rate} Hz");
                assert!((blend - (frame * rate % 60) as f32 / 60.0).abs() < 1e-6);
            }
        }
    }

    #[test]
    fn catching_up_is_bounded_and_leaves_no_debt() {
        assert_eq!(steps(FixedStep::new(64), [9.0, 0.0]), [(16, 0.0), (0, 0.0)]);
        let frames = [10.5 / 64.0, 1.0 / 64.0];
        assert_eq!(steps(FixedStep::new(64).max_steps(3), frames), [(3, 0.5), (1, 0.5)]);
    }

    #[test]
    fn a_rate_that_makes_no_sense_is_refused() {
        for rate in [0.0, -60.0, f64::NAN, f64::INFINITY] {
            assert!(std::panic::catch_unwind(|| FixedStep::new(rate)).is_err());
        }
    }
}
