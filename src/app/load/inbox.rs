//! Where loads that have been read wait for the next frame.

use std::sync::{Arc, Condvar, Mutex, PoisonError};

use super::Job;
use crate::app::Waker;
use crate::platform::sync::lock;

pub(super) struct Inbox {
    state: Mutex<InboxState>,
    changed: Condvar,
    waker: Waker,
}

#[derive(Default)]
struct InboxState {
    expected: usize,
    delivered: Vec<Arc<dyn Job>>,
}

impl Inbox {
    pub fn new(waker: Waker) -> Self {
        Self { state: Mutex::default(), changed: Condvar::new(), waker }
    }

    /// Announces one later call of [`deliver`](Self::deliver).
    pub fn expect(&self) {
        lock(&self.state).expected += 1;
    }

    pub fn deliver(&self, job: Arc<dyn Job>) {
        let mut state = lock(&self.state);
        state.expected -= 1;
        state.delivered.push(job);
        drop(state);
        self.changed.notify_all();
        self.waker.wake();
    }

    /// The number of jobs that are expected, or delivered and not yet taken.
    pub fn pending(&self) -> usize {
        let state = lock(&self.state);
        state.expected + state.delivered.len()
    }

    /// Blocks until every expected job has been delivered.
    pub fn wait(&self) {
        let state = self.changed.wait_while(lock(&self.state), |state| state.expected > 0);
        drop(state.unwrap_or_else(PoisonError::into_inner));
    }

    pub fn take(&self) -> Vec<Arc<dyn Job>> {
        std::mem::take(&mut lock(&self.state).delivered)
    }
}
