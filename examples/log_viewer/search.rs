//! Finding text, whatever its case and colours, on a thread of its own.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread::{self, JoinHandle};

use super::source::{PIECE, Source};
use super::text::Text;

const CHUNK: u64 = 64 << 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Forward,
    Backward,
}

/// The offsets of each match of `query` in `text`. They may overlap.
pub fn matches(text: &Text, query: &str) -> Vec<Range<u64>> {
    let (mut found, mut from) = (Vec::new(), 0);
    let query = fold(query);
    let Some(step) = query.chars().next().map(char::len_utf8) else { return found };
    let string = fold(&text.string);
    while let Some(start) = string[from..].find(&query).map(|i| from + i) {
        found.push(text.offset(start)..text.offset(start + query.len() - 1) + 1);
        from = start + step;
    }
    found
}

/// Lower case in which every character keeps its place.
fn fold(string: &str) -> String {
    if string.is_ascii() {
        return string.to_ascii_lowercase();
    }
    let lower = |c: char| c.to_lowercase().find(|l| l.len_utf8() == c.len_utf8()).unwrap_or(c);
    string.chars().map(|c| if c.is_ascii() { c.to_ascii_lowercase() } else { lower(c) }).collect()
}

/// The hunt for one match. Dropping it calls it off.
pub struct Search {
    thread: JoinHandle<Option<Range<u64>>>,
    percent: Arc<AtomicU64>,
}

impl Search {
    /// Looks for the first match that starts at or after `from`, or the last before it. At one end
    /// of the file it goes on from the other.
    pub fn start(source: Arc<Source>, query: String, from: u64, direction: Direction) -> Self {
        let percent = Arc::new(AtomicU64::new(0));
        let progress = Arc::downgrade(&percent);
        let thread = thread::spawn(move || {
            let chunks = |Range { start, end }: Range<u64>| {
                let chunk = move |i| start + i * CHUNK..end.min(start + (i + 1) * CHUNK);
                (0..end.saturating_sub(start).div_ceil(CHUNK)).map(chunk)
            };
            let mut chunks = chunks(from..source.end()).chain(chunks(0..from));
            let (is_forward, mut done) = (direction == Direction::Forward, 0);
            loop {
                let chunk = if is_forward { chunks.next() } else { chunks.next_back() }?;
                let text = Text::read(&source, chunk.start..chunk.end + PIECE);
                let mut found = matches(&text, &query).into_iter().filter(|m| m.start < chunk.end);
                if let Some(found) = if is_forward { found.next() } else { found.next_back() } {
                    return Some(found);
                }
                done += chunk.end - chunk.start;
                progress.upgrade()?.store(done * 100 / source.end(), Ordering::Relaxed);
            }
        });
        Self { thread, percent }
    }

    pub fn percent(&self) -> u64 {
        self.percent.load(Ordering::Relaxed)
    }

    pub fn is_finished(&self) -> bool {
        self.thread.is_finished()
    }

    /// Waits for the match, if there is one.
    pub fn finish(self) -> Option<Range<u64>> {
        self.thread.join().expect("the search does not panic")
    }
}
