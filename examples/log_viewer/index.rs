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
        Self::count_on(source, vec![1])
    }

    /// The index of `source`, which is this one's text and more. Only the new part is counted.
    pub fn grown(&self, source: Arc<Source>) -> Self {
        let mut numbers = self.numbers.lock().unwrap().clone();
        // The last block may have been short, or have ended in half a line break.
        numbers.truncate(self.source.end().div_ceil(BLOCK).max(1) as usize);
        Self::count_on(source, numbers)
    }

    fn count_on(source: Arc<Source>, known: Vec<u64>) -> Self {
        let (first, mut number) = ((known.len() as u64 - 1) * BLOCK, known[known.len() - 1]);
        let numbers = Arc::new(Mutex::new(known));
        let (file, weak) = (Arc::clone(&source), Arc::downgrade(&numbers));
        let mut count = move || {
            for start in (first..file.end()).step_by(BLOCK as usize) {
                number += file.count_lines(start..start + BLOCK);
                let Some(numbers) = weak.upgrade() else { return };
                numbers.lock().unwrap().push(number);
            }
        };
        // A few new lines are counted at once, so that their numbers do not flicker in.
        if source.end() - first <= 4 * BLOCK {
            count();
        } else {
            thread::spawn(count);
        }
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
