//! The faults of a file that are no reason to refuse the rest of it.

use std::cell::{Cell, RefCell};
use std::path::Path;

use foldhash::HashSet;

use crate::error::{Error, ErrorKind, Result};
use crate::platform::log;

/// The most warnings that are kept for one file. Any more are only counted.
const MAX_KEPT: usize = 100;

/// Collects what a reader leaves out or replaces.
#[derive(Default)]
pub(crate) struct Warnings {
    kept: RefCell<Vec<Error>>,
    texts: RefCell<HashSet<String>>,
    more: Cell<usize>,
}

impl Warnings {
    /// Keeps `warning`, unless it repeats an earlier one.
    pub fn add(&self, warning: Error) {
        let mut kept = self.kept.borrow_mut();
        if kept.len() == MAX_KEPT {
            self.more.set(self.more.get() + 1);
        } else if self.texts.borrow_mut().insert(warning.to_string()) {
            kept.push(warning);
        }
    }

    /// Turns any error into a warning.
    pub fn ok<T>(&self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.add(error)).ok()
    }

    /// Turns a missing file into a warning. A damaged one stays an error, and so does one that a
    /// browser has not fetched yet.
    pub fn found<T>(&self, result: Result<T>) -> Result<Option<T>> {
        match result {
            Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
            result => Ok(self.ok(result)),
        }
    }

    /// Prints the warnings and returns them. Call it only once `file` has been read to its end, since in a
    /// browser the reading may restart many times.
    pub fn report(self, file: Option<&Path>) -> Vec<Error> {
        let mut all = self.kept.into_inner();
        if let more @ 1.. = self.more.get() {
            all.push(Error::new(ErrorKind::TooLarge, format!("{more} more faults are not listed")));
        }
        if let Some(file) = file {
            all = all.into_iter().map(|warning| super::reached_from(file, warning)).collect();
        }
        all.iter().for_each(|warning| log::warn(format_args!("warning: {warning}")));
        all
    }
}
