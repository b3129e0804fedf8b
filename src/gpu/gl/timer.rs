//! How long the GPU takes for a frame.
#![allow(unsafe_code)]

use std::time::Duration;

use miniquad::gl::*;

use super::calls::Version;
use crate::platform::Stopwatch;

/// Times frames on the GPU without ever waiting for it.
pub(in crate::gpu) struct Timer {
    /// A ring of timer queries, with room for the frames that a driver keeps in flight.
    queries: [GLuint; 4],
    /// When each query was begun.
    starts: [Stopwatch; 4],
    begun: usize,
    read: usize,
    latest: Option<Duration>,
}

impl Timer {
    /// Creates a timer; none if the context has no timer queries.
    pub fn new(version: Version) -> Option<Self> {
        version.is_at_least(3, 3).then(|| {
            let mut queries = [0; 4];
            // SAFETY: see `calls`. The array has room for that many names.
            unsafe { glGenQueries(queries.len() as GLsizei, queries.as_mut_ptr()) };
            Self { queries, starts: Default::default(), begun: 0, read: 0, latest: None }
        })
    }

    /// Times the calls from now until [`Self::stop`], unless every query is still in use.
    pub fn start(&mut self) {
        if !self.is_full() {
            self.starts[self.begun % self.queries.len()] = Stopwatch::start();
            // SAFETY: see `calls`.
            unsafe { glBeginQuery(GL_TIME_ELAPSED, self.queries[self.begun % self.queries.len()]) };
        }
    }

    pub fn stop(&mut self) {
        if !self.is_full() {
            // SAFETY: see `calls`.
            unsafe { glEndQuery(GL_TIME_ELAPSED) };
            self.begun += 1;
        }
    }

    fn is_full(&self) -> bool {
        self.begun - self.read == self.queries.len()
    }

    /// The time of the last frame that the GPU has finished.
    pub fn latest(&mut self) -> Option<Duration> {
        while self.read < self.begun {
            let query = self.queries[self.read % self.queries.len()];
            let (mut is_ready, mut nanoseconds) = (0, 0);
            // SAFETY: see `calls`. Each call writes one value of its pointer's type.
            unsafe {
                glGetQueryObjectiv(query, GL_QUERY_RESULT_AVAILABLE, &mut is_ready);
                if is_ready == 0 {
                    break;
                }
                glGetQueryObjectui64v(query, GL_QUERY_RESULT, &mut nanoseconds);
            }
            // Mesa can time a context's first frame from the machine's start.
            let longest = self.starts[self.read % self.queries.len()].elapsed();
            self.latest = Some(Duration::from_nanos(nanoseconds)).filter(|time| *time <= longest);
            self.read += 1;
        }
        self.latest
    }
}
