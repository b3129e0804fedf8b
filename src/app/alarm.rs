//! Frame requests and timers, which wake a sleeping on-demand window.

use std::fmt;
use std::panic::Location;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use smallvec::SmallVec;

use crate::platform::{Stopwatch, sync};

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
    }
}

pub(super) struct Alarm {
    epoch: Stopwatch,
    state: Mutex<AlarmState>,
    /// Wakes the event loop, so that it checks [`seconds_left`](Self::seconds_left) again.
    pub bell: OnceLock<Box<dyn Fn() + Send + Sync>>,
}

impl fmt::Debug for Alarm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.state.fmt(f)
    }
}

#[derive(Debug, Default)]
struct AlarmState {
    is_woken: bool,
    /// The call site of each timer, and its deadline in seconds from the epoch.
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
        let (state, bell) = Default::default();
        Arc::new(Self { epoch: Stopwatch::start(), state, bell })
    }

    /// The seconds until a frame is due, which may be infinite or negative.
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

    /// Asks for a frame `seconds` from now, unless `caller` has asked for an earlier one.
    pub fn set_timer(&self, caller: &'static Location<'static>, seconds: f64) {
        let time = self.now() + seconds;
        self.change(|state| match state.timers.iter_mut().find(|timer| timer.0 == caller) {
            Some(timer) => timer.1 = timer.1.min(time),
            None => state.timers.push((caller, time)),
        });
    }

    fn change(&self, change: impl FnOnce(&mut AlarmState)) {
        let mut state = self.lock();
        let before = state.next_frame();
        change(&mut state);
        let is_sooner = state.next_frame() < before;
        drop(state);
        self.bell.get().filter(|_| is_sooner).inspect(|ring| ring());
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
    use crate::app::App;
    use crate::batch::Batching;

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
        let (bell, rings) = std::sync::mpsc::channel();
        app.waker.0.bell.get_or_init(|| Box::new(move || bell.send(()).unwrap()));
        std::thread::spawn(move || turns.iter().for_each(|()| waker.wake()));
        for _ in 0..500 {
            sender.send(()).unwrap();
            rings.recv_timeout(std::time::Duration::from_secs(60)).unwrap();
            assert!(app.waker.0.take_due());
        }
    }
}
