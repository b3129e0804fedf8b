//! Wakes miniquad's blocking loop when a frame is due, which it cannot do by itself.

use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::time::Duration;

use crate::app::Waker;

/// A ring that brings no turn of the loop is repeated after this.
const RETRY: Duration = Duration::from_millis(100);

pub struct Timer {
    waker: Waker,
    arming: SyncSender<()>,
}

impl Timer {
    pub fn new(waker: &Waker, ring: fn()) -> Option<Self> {
        let ((arming, armed), alarm) = (mpsc::sync_channel(1), Arc::clone(&waker.0));
        let work = move || {
            loop {
                alarm.wait(f64::INFINITY);
                ring();
                loop {
                    match armed.recv_timeout(RETRY) {
                        Ok(()) => break,
                        Err(RecvTimeoutError::Disconnected) => return,
                        Err(RecvTimeoutError::Timeout) if alarm.is_due() => ring(),
                        Err(RecvTimeoutError::Timeout) => {}
                    }
                }
            }
        };
        std::thread::Builder::new().name("quadrille-timer".to_owned()).spawn(work).ok()?;
        Some(Self { waker: waker.clone(), arming })
    }

    /// Wakes the loop once, when a frame is next due.
    pub fn arm(&self) {
        // If the channel is full, it is armed already.
        self.arming.try_send(()).ok();
    }
}

impl Drop for Timer {
    fn drop(&mut self) {
        self.waker.wake();
    }
}
