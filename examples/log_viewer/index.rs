//! Line numbers. A thread counts the lines once, and keeps one total for each block of the file.
//! Nothing else waits for it, since the viewer finds its way by offsets.

use std::sync::{Arc, Mutex};
use std::thread;

use super::source::Source;

const BLOCK: u64 = 64 << 10;

pub struct Index {
    source: Arc<Source>,
    /// The number of the line at the start of each block so far.
    numbers: Arc<Mutex<Vec<u64>>>,
}

impl Index {
    pub fn start(source: Arc<Source>) -> Self {
        let numbers = Arc::new(Mutex::new(vec![1]));
        let (file, weak) = (Arc::clone(&source), Arc::downgrade(&numbers));
        thread::spawn(move || {
            let mut number = 1;
            for start in (0..file.end()).step_by(BLOCK as usize) {
                number += file.count_lines(start..start + BLOCK);
                let Some(numbers) = weak.upgrade() else { return };
                numbers.lock().unwrap().push(number);
            }
        });
        Self { source, numbers }
    }

    /// The number of the line at an offset, from 1, if the count has come so far.
    pub fn line_at(&self, at: u64) -> Option<u64> {
        let number = *self.numbers.lock().unwrap().get((at / BLOCK) as usize)?;
        Some(number + self.source.count_lines(at - at % BLOCK..at))
    }

    /// The lines counted so far, and whether they are all.
    pub fn lines(&self) -> (u64, bool) {
        let (numbers, end) = (self.numbers.lock().unwrap(), self.source.end());
        (numbers[numbers.len() - 1].min(end), numbers.len() as u64 > end.div_ceil(BLOCK))
    }
}
