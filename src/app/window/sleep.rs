//! When an on-demand window draws, and how it waits in between.
//!
//! miniquad's blocking loop has no timer, and another thread cannot wake it. Where a [`Timer`] makes
//! up for that, the loop blocks. Elsewhere it goes round in short slices, and since each ends in a
//! buffer swap, an idle one shows the last picture again.

use super::{Timer, inbox, schedule_turn, system};
use crate::app::Waker;
use crate::app::frame::View;

/// The seconds of one slice, and so the longest that input waits to be seen.
const SLICE: f64 = 0.016;

pub struct Sleeper {
    waker: Waker,
    timer: Option<Timer>,
    is_scheduled: bool,
    has_input: bool,
    last_view: Option<View>,
}

impl Sleeper {
    pub(super) fn new(waker: Waker) -> Self {
        let timer =
            system::with(|it| it.ringer()).flatten().and_then(|ring| Timer::new(&waker, ring));
        let mut sleeper =
            Self { waker, timer, is_scheduled: false, has_input: false, last_view: None };
        sleeper.schedule();
        sleeper
    }

    /// Something has happened that the program must see.
    pub fn request_frame(&mut self) {
        self.has_input = true;
        self.interrupt();
    }

    /// An event has come that may be a ring.
    pub fn on_wake_event(&mut self) {
        if self.waker.0.is_due() || !inbox::is_empty() {
            self.interrupt();
        } else if let Some(timer) = &self.timer {
            timer.arm();
        }
    }

    /// Starts a turn of the loop. True if the program is to draw in it.
    pub(super) fn wants_frame(&mut self, view: View) -> bool {
        let is_new_view = self.last_view.replace(view) != Some(view);
        let has_news = std::mem::take(&mut self.has_input) || is_new_view;
        if !has_news && self.timer.is_none() {
            self.waker.0.wait(SLICE);
        }
        self.waker.0.take_due() || has_news
    }

    /// Input that comes now is served by the turn that is beginning.
    pub fn begin_turn(&mut self) {
        self.is_scheduled = true;
    }

    pub fn end_turn(&mut self, stays_awake: bool) {
        (self.is_scheduled, self.has_input) = (false, self.has_input || stays_awake);
        match &self.timer {
            Some(timer) if !stays_awake && !self.waker.0.is_due() && inbox::is_empty() => {
                timer.arm()
            }
            _ => self.schedule(),
        }
    }

    /// Schedules a turn from within an event.
    fn interrupt(&mut self) {
        if !self.is_scheduled {
            system::with(|it| it.interrupt());
        }
        self.schedule();
    }

    fn schedule(&mut self) {
        if !std::mem::replace(&mut self.is_scheduled, true) {
            schedule_turn();
        }
    }
}
