//! The thread that watches for saved files, and reads them.

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use foldhash::HashSet;
use notify::{Event, RecursiveMode, Watcher};

use super::Reloader;
use crate::app::Waker;
use crate::platform::sync::lock;

/// Files are read once their folders have had no events for this long, so that a writer can finish.
const QUIET: Duration = Duration::from_millis(100);
/// The longest that a folder with constant events, as from a log file, can delay reading.
const LONGEST_WAIT: Duration = Duration::from_secs(1);

/// Starts the thread and returns a sender that wakes it. It exits when woken after `reloader` is dropped.
pub(super) fn start(reloader: &Arc<Reloader>, waker: Waker) -> Option<Sender<()>> {
    let (sender, notices) = mpsc::channel();
    let (own, reloader) = (sender.clone(), Arc::downgrade(reloader));
    let on_event = move |event: notify::Result<Event>| {
        if !event.is_ok_and(|it| it.kind.is_access()) {
            _ = own.send(());
        }
    };
    let thread = std::thread::Builder::new().name("quadrille-reload".into());
    let started = notify::recommended_watcher(on_event)
        .and_then(|watcher| Ok(thread.spawn(move || run(watcher, &notices, &reloader, &waker))?));
    let warn = |error| {
        crate::platform::log::warn(format_args!(
            "files are looked at in each frame, as they cannot be watched: {error}"
        ))
    };
    started.map_err(warn).ok().map(|_| sender)
}

fn run(
    mut watcher: impl Watcher,
    notices: &Receiver<()>,
    reloader: &Weak<Reloader>,
    waker: &Waker,
) {
    let mut refused = HashSet::default();
    while notices.recv().is_ok() {
        let first = Instant::now();
        while first.elapsed() < LONGEST_WAIT && notices.recv_timeout(QUIET).is_ok() {}
        let Some(reloader) = reloader.upgrade() else { return };
        // A new version may name files in other folders, so the loop watches and checks those too.
        loop {
            notices.try_iter().count();
            let sources = reloader.watched().into_iter().flat_map(|it| lock(&it.sources).clone());
            let folders: HashSet<_> = sources.flat_map(|it| Vec::from_iter(it.folders())).collect();
            // The watches are renewed each time, as a folder may have been deleted and recreated.
            for folder in folders {
                _ = watcher.unwatch(&folder);
                if let Err(error) = watcher.watch(&folder, RecursiveMode::NonRecursive)
                    && refused.insert(folder)
                {
                    crate::platform::log::warn(format_args!("a folder cannot be watched: {error}"));
                }
            }
            if !reloader.read_changed() {
                break;
            }
            waker.wake();
            std::thread::sleep(QUIET);
        }
    }
}
