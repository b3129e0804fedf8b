//! Loads from the disk, on threads that last only while there is work.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::thread;

use super::{Inbox, Job, lock};
use crate::assets::file::Disk;

/// Enough threads that one large file blocks no other, and few enough to leave cores for drawing.
const MAX_THREADS: usize = 4;

pub(super) struct Reader(Arc<Shared>);

struct Shared {
    queue: Mutex<Queue>,
    inbox: Arc<Inbox>,
    #[cfg(feature = "live-reload")]
    reloader: std::sync::OnceLock<Arc<super::reload::Reloader>>,
}

#[derive(Default)]
struct Queue {
    jobs: VecDeque<Arc<dyn Job>>,
    threads: usize,
}

impl Reader {
    pub fn new(inbox: Arc<Inbox>) -> Self {
        Self(Arc::new(Shared {
            queue: Mutex::default(),
            inbox,
            #[cfg(feature = "live-reload")]
            reloader: Default::default(),
        }))
    }

    /// The live reloader. Once it is set, all reads go through it.
    #[cfg(feature = "live-reload")]
    pub fn reloader(&self) -> &std::sync::OnceLock<Arc<super::reload::Reloader>> {
        &self.0.reloader
    }

    pub fn start(&self, job: Arc<dyn Job>) {
        let mut queue = lock(&self.0.queue);
        queue.jobs.push_back(job);
        if queue.threads == MAX_THREADS {
            return;
        }
        queue.threads += 1;
        drop(queue);
        let shared = Arc::clone(&self.0);
        let thread = thread::Builder::new().name("quadrille-load".to_owned());
        if thread.spawn(move || shared.work()).is_err() {
            self.0.work();
        }
    }
}

impl Shared {
    fn work(&self) {
        while let Some(job) = self.next_job() {
            // A job with no other owner was unloaded and has no handle left, so it is skipped.
            if Arc::strong_count(&job) > 1 {
                self.read(&job);
            }
            self.inbox.deliver(job);
        }
    }

    fn read(&self, job: &Arc<dyn Job>) {
        #[cfg(feature = "live-reload")]
        if let Some(reloader) = self.reloader.get() {
            return reloader.read(job);
        }
        job.read(&Disk);
    }

    /// `None` ends the thread.
    fn next_job(&self) -> Option<Arc<dyn Job>> {
        let mut queue = lock(&self.queue);
        let job = queue.jobs.pop_front();
        queue.threads -= usize::from(job.is_none());
        job
    }
}
