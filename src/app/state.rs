use std::sync::atomic::{AtomicBool, Ordering};

use super::Input;
use super::clock::Clock;
use crate::Stats;

/// What a frame knows of the running program: its input, its time and the last frame's cost.
///
/// ```
/// # use quadrille::prelude::*;
/// fn steer(position: &mut Vec2, app: &App) {
///     *position += app.input().arrows() * 200.0 * app.dt();
///     if app.input().pressed(Key::Escape) {
///         app.quit();
///     }
/// }
/// ```
#[derive(Debug)]
pub struct App {
    pub(super) input: Input,
    pub(super) clock: Clock,
    pub(super) stats: Stats,
    quitting: AtomicBool,
}

impl App {
    pub(super) fn new() -> Self {
        Self {
            input: Input::new(),
            clock: Clock::default(),
            stats: Stats::default(),
            quitting: AtomicBool::new(false),
        }
    }

    /// The keyboard and the mouse.
    pub fn input(&self) -> &Input {
        &self.input
    }

    /// The seconds since the last frame, but at most 0.25, so that a stall does not make things
    /// jump. It is 1/60 in the first frame and in every headless one.
    pub fn dt(&self) -> f32 {
        self.clock.dt as f32
    }

    /// The seconds since the first frame. It starts at 0 and grows by [`dt`](Self::dt).
    pub fn time(&self) -> f64 {
        self.clock.time
    }

    /// The frames a second, averaged over half a second. It is 60 until that has passed, and in
    /// every headless frame.
    pub fn fps(&self) -> f32 {
        self.clock.fps as f32
    }

    /// What the last frame cost. All zero in the first frame.
    pub fn stats(&self) -> &Stats {
        &self.stats
    }

    /// Makes this frame the last: [`run`](crate::run) returns once it is drawn.
    pub fn quit(&self) {
        self.quitting.store(true, Ordering::Relaxed);
    }

    pub(super) fn is_quitting(&self) -> bool {
        self.quitting.load(Ordering::Relaxed)
    }
}
