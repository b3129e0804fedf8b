//! Which frame of a sheet to show when.

use std::sync::Arc;

/// A run of a [`SpriteSheet`](crate::SpriteSheet)'s frames, each shown for a time. It is cheap to
/// clone.
///
/// An animation holds no clock: its methods take the seconds since it began. So any number of sprites can
/// share one, and restarting it means setting that time to zero.
///
/// ```
/// # use quadrille::prelude::*;
/// let run = Animation::new(4..8, 0.25);
/// assert_eq!([run.frame_at(0.0), run.frame_at(0.6), run.frame_at(1.0)], [4, 6, 4]);
///
/// let fall = run.once();
/// assert!(fall.frame_at(9.0) == 7 && fall.is_finished(9.0));
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Animation {
    /// Never empty.
    steps: Arc<[Keyframe]>,
    /// How many steps are shown before the animation stops, counted across loops. Never 0.
    stops_after: Option<u64>,
    /// Whether the animation is a ping-pong, which comes to rest on its first step.
    bounces: bool,
}

/// Time is counted in ticks, so that rounding never moves the start of a frame. A millisecond is a
/// whole number of them, and so is a frame at any usual rate.
const TICKS_PER_SECOND: f64 = 5_040_000.0;
#[derive(Clone, Copy, Debug, PartialEq)]
struct Keyframe {
    frame: usize,
    ends_at: u64,
}

impl Animation {
    /// Shows each of `frames` for `seconds_each`, in a loop. With no frames it shows frame 0.
    pub fn new(frames: impl IntoIterator<Item = usize>, seconds_each: f32) -> Self {
        Self::timed(frames.into_iter().map(|frame| (frame, seconds_each)))
    }

    /// A looping animation from pairs of a frame and its duration in seconds, otherwise as
    /// [`new`](Self::new). A duration that is negative or NaN counts as 0.
    pub fn timed(frames: impl IntoIterator<Item = (usize, f32)>) -> Self {
        let mut ends_at = 0_u64;
        let steps = frames.into_iter().map(|(frame, seconds)| {
            ends_at = ends_at.saturating_add(length_in_ticks(seconds));
            Keyframe { frame, ends_at }
        });
        let mut steps: Vec<Keyframe> = steps.collect();
        if steps.is_empty() {
            steps.push(Keyframe { frame: 0, ends_at: 0 });
        }
        Self { steps: steps.into(), stops_after: None, bounces: false }
    }

    /// Plays `pass` as many times as `passes` says, or for ever if that is 0. With `bounces`, every other
    /// pass is backwards, and the frame at each turning point is shown once.
    #[cfg(feature = "sheets")]
    pub(super) fn of_passes(pass: &[(usize, f32)], bounces: bool, passes: u64) -> Self {
        let bounces = bounces && pass.len() > 1;
        let back = if bounces { &pass[1..pass.len() - 1] } else { &[] };
        let looping = Self::timed(pass.iter().chain(back.iter().rev()).copied());
        let shared = u64::from(bounces);
        let steps = passes.saturating_mul(pass.len() as u64 - shared).saturating_add(shared);
        Self { stops_after: (passes > 0).then_some(steps), bounces, ..looping }
    }

    /// A copy that plays once and then stays on its last frame. A ping-pong goes there and back.
    #[must_use]
    pub fn once(&self) -> Self {
        self.repeat(1)
    }

    /// A copy that plays the given number of `times`, at least once, and then stays on its last frame.
    #[must_use]
    pub fn repeat(&self, times: u32) -> Self {
        let steps = u64::from(times.max(1)).saturating_mul(self.steps.len() as u64);
        Self { stops_after: Some(steps.saturating_add(self.bounces.into())), ..self.clone() }
    }

    /// A copy that never stops.
    #[must_use]
    pub fn looping(&self) -> Self {
        Self { stops_after: None, ..self.clone() }
    }

    /// The frames of one loop, in the order that they are shown.
    pub fn frames(&self) -> impl ExactSizeIterator<Item = usize> {
        self.steps.iter().map(|step| step.frame)
    }

    /// The frame to draw `seconds` after the start, as an `f32` or an `f64`. A time that is
    /// negative or NaN counts as 0.
    pub fn frame_at(&self, seconds: impl Into<f64>) -> usize {
        let now = time_in_ticks(seconds.into());
        let step = match self.stop() {
            Some((last, at)) if now >= at => last,
            _ => (now.checked_rem(self.period()))
                .map_or(0, |now| self.steps.partition_point(|step| step.ends_at <= now)),
        };
        self.steps[step].frame
    }

    /// Whether the animation has ended, `seconds` after its start. Always false for a loop.
    pub fn is_finished(&self, seconds: impl Into<f64>) -> bool {
        self.stop().is_some_and(|(_, at)| time_in_ticks(seconds.into()) >= at)
    }

    /// The length of the animation in seconds: until it ends or, for a loop, until it starts again.
    pub fn duration(&self) -> f32 {
        (self.stop().map_or(self.period(), |(_, at)| at) as f64 / TICKS_PER_SECOND) as f32
    }

    fn period(&self) -> u64 {
        self.steps[self.steps.len() - 1].ends_at
    }

    /// The step that the animation ends on, and the tick at which that step is over. None for a loop.
    fn stop(&self) -> Option<(usize, u64)> {
        let (before, len) = (self.stops_after? - 1, self.steps.len() as u64);
        let last = (before % len) as usize;
        let loops = (before / len).saturating_mul(self.period());
        Some((last, loops.saturating_add(self.steps[last].ends_at)))
    }
}

/// Converts a duration to ticks, snapping to a round number if `seconds` is within `f32` error of one.
fn length_in_ticks(seconds: f32) -> u64 {
    let ticks = f64::from(seconds) * TICKS_PER_SECOND;
    let round = (ticks / 280.0).round() * 280.0;
    (if (round - ticks).abs() <= ticks * f64::from(f32::EPSILON) { round } else { ticks.round() })
        as u64
}

/// Converts a time to ticks, erring slightly late, so that rounding (even in an `f32`) never puts a time that
/// is meant to be the start of a frame in the frame before.
fn time_in_ticks(seconds: f64) -> u64 {
    let slack = 5e-5 + (seconds * f64::from(f32::EPSILON)).min(4e-3);
    if seconds > 0.0 { ((seconds + slack) * TICKS_PER_SECOND) as u64 } else { 0 }
}
