//! The requests for a frame that an on-demand window sleeps on.

use std::panic::Location;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use smallvec::SmallVec;

use crate::report::Stopwatch;
use crate::sync;

/// Asks an [on-demand](crate::Config::on_demand) window for a frame, from any thread.
///
/// ```
/// # use quadrille::prelude::*;
/// # use std::sync::mpsc::Sender;
/// fn load(app: &App, results: Sender<quadrille::Result<Image>>) {
///     let waker = app.waker();
///     std::thread::spawn(move || {
///         results.send(Image::open("photo.png")).ok();
///         waker.wake();
///     });
/// }
/// ```
#[derive(Clone, Debug)]
pub struct Waker(pub(super) Arc<Alarm>);

impl Waker {
    /// Makes sure that a frame starts after this call. Several calls may share one frame. With no
    /// window, or after it has closed, nothing happens.
    pub fn wake(&self) {
        self.0.change(|state| state.is_woken = true);
        #[cfg(target_arch = "wasm32")]
        crate::browser::turn_in(0.0);
    }
}

/// The longest single wait in seconds, which keeps a far timer within what a `Duration` holds.
const LONGEST_WAIT: f64 = 3600.0;

#[derive(Debug)]
pub(super) struct Alarm {
    epoch: Stopwatch,
    state: Mutex<AlarmState>,
    changed: Condvar,
}

#[derive(Debug, Default)]
struct AlarmState {
    is_woken: bool,
    /// Each call that has set a timer, and its time in seconds from the epoch.
    timers: SmallVec<[(&'static Location<'static>, f64); 4]>,
}

impl AlarmState {
    fn next_frame(&self) -> f64 {
        let times = self.timers.iter().map(|timer| timer.1);
        if self.is_woken { f64::NEG_INFINITY } else { times.fold(f64::INFINITY, f64::min) }
    }
}

impl Alarm {
    pub fn new() -> Arc<Self> {
        let (state, changed) = Default::default();
        Arc::new(Self { epoch: Stopwatch::start(), state, changed })
    }

    pub fn is_due(&self) -> bool {
        self.seconds_left() <= 0.0
    }

    /// The time until a frame is due, which may be infinite or negative.
    pub fn seconds_left(&self) -> f64 {
        self.lock().next_frame() - self.now()
    }

    /// Forgets the requests that a frame starting now will serve. True if there were any.
    pub fn take_due(&self) -> bool {
        let (mut state, now) = (self.lock(), self.now());
        let was_due = state.next_frame() <= now;
        state.is_woken = false;
        state.timers.retain(|timer| timer.1 > now);
        was_due
    }

    /// Sleeps until a frame is due, but no longer than `seconds`.
    pub fn wait(&self, seconds: f64) {
        let (mut state, end) = (self.lock(), self.now() + seconds);
        loop {
            let left = state.next_frame().min(end) - self.now();
            if left <= 0.0 {
                return;
            }
            let left = Duration::from_secs_f64(left.min(LONGEST_WAIT));
            state =
                self.changed.wait_timeout(state, left).unwrap_or_else(PoisonError::into_inner).0;
        }
    }

    /// Asks for a frame `seconds` from now, unless `caller` has asked for an earlier one.
    pub fn set_timer(&self, caller: &'static Location<'static>, seconds: f64) {
        let time = self.now() + seconds;
        self.change(|state| match state.timers.iter_mut().find(|timer| timer.0 == caller) {
            Some(timer) => timer.1 = timer.1.min(time),
            None => state.timers.push((caller, time)),
        });
    }

    fn change(&self, change: impl FnOnce(&mut AlarmState)) {
        change(&mut self.lock());
        self.changed.notify_all();
    }

    fn now(&self) -> f64 {
        self.epoch.elapsed().as_secs_f64()
    }

    fn lock(&self) -> MutexGuard<'_, AlarmState> {
        sync::lock(&self.state)
    }
}

#[cfg(test)]
mod tests {
    use crate::{App, Batching};

    #[test]
    fn a_request_is_served_once_and_leaves_later_timers_set() {
        let app = App::new(Batching::Merged);
        let alarm = &app.waker.0;
        for seconds in [f32::INFINITY, 1000.0, f32::MAX] {
            app.request_frame_in(seconds);
        }
        assert!(!alarm.take_due());
        app.request_frame();
        assert!(alarm.take_due() && !alarm.take_due());
        for seconds in [0.0, -1.0, f32::NAN] {
            app.request_frame_in(seconds);
            assert!(alarm.take_due() && !alarm.take_due());
        }
        let state = alarm.lock();
        assert_eq!(state.timers.len(), 1);
        assert!((1000.0..2000.0).contains(&state.next_frame()));
    }

    #[test]
    fn no_wake_up_is_lost_between_threads() {
        let app = App::new(Batching::Merged);
        let (waker, (sender, turns)) = (app.waker(), std::sync::mpsc::channel());
        std::thread::spawn(move || turns.iter().for_each(|()| waker.wake()));
        for _ in 0..500 {
            sender.send(()).unwrap();
            app.waker.0.wait(60.0);
            assert!(app.waker.0.take_due());
        }
    }
}
