//! Following a file as it grows, is cut short or is replaced.

use std::fs;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, SystemTime};

use quadrille::Waker;

use super::source::{Encoding, Source};

/// Looking is cheap, and unlike the system's notices it works on every file system.
const PERIOD: Duration = Duration::from_millis(100);

/// The units compared at each end of the old text, to tell whether it is still there.
const SAMPLE: u64 = 1024;

pub enum Change {
    /// The old text is still there, so offsets into it hold.
    Grown(Source),
    Replaced(Source),
}

pub struct Follower {
    path: PathBuf,
    /// The file's size and its times of change and creation, when it was last opened.
    stamp: Option<(u64, [Option<SystemTime>; 2])>,
    end: u64,
    sample: (Encoding, [Vec<u8>; 2]),
}

impl Follower {
    /// `source` is what has been read from `path`.
    pub fn new(path: PathBuf, source: &Source) -> Self {
        Self { path, stamp: None, end: source.end(), sample: sample(source, source.end()) }
    }

    /// Looks at the file. While it is missing, as in the middle of a rotation, nothing changes.
    pub fn look(&mut self) -> Option<Change> {
        let metadata = fs::metadata(&self.path).ok()?;
        let stamp = Some((metadata.len(), [metadata.modified().ok(), metadata.created().ok()]));
        if stamp == self.stamp {
            return None;
        }
        let source = Source::open(&self.path).ok()?;
        let has_grown = source.end() >= self.end && sample(&source, self.end) == self.sample;
        (self.stamp, self.end, self.sample) = (stamp, source.end(), sample(&source, source.end()));
        Some(if has_grown { Change::Grown(source) } else { Change::Replaced(source) })
    }

    /// Keeps looking on a thread, and asks for a frame at each change.
    pub fn start(mut self, waker: Waker) -> Receiver<Change> {
        // Each change holds an open file, so they must not pile up while no frames are drawn.
        let (sender, changes) = mpsc::sync_channel(1);
        thread::spawn(move || {
            loop {
                thread::sleep(PERIOD);
                match self.look().map(|change| sender.send(change)) {
                    Some(Ok(())) => waker.wake(),
                    Some(Err(_)) => return,
                    None => {}
                }
            }
        });
        changes
    }
}

fn sample(source: &Source, end: u64) -> (Encoding, [Vec<u8>; 2]) {
    let ranges = [0..SAMPLE.min(end), end.saturating_sub(SAMPLE)..end];
    (source.encoding, ranges.map(|range| source.bytes(range)))
}
