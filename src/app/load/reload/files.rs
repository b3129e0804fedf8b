//! Which files went into an asset, and whether they are still the same.

use std::cell::{OnceCell, RefCell};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::assets::Image;
use crate::assets::file::{self, Disk, Files};
use crate::error::{Error, Result};

/// A file that a reader asked for.
#[derive(Clone, PartialEq)]
pub(super) struct Source {
    path: PathBuf,
    /// When it was written, and its length. None if it was missing.
    stamp: Option<(SystemTime, u64)>,
}

impl Source {
    fn now(path: &Path) -> Self {
        let stamp = fs::metadata(file::found(path)).and_then(|it| Ok((it.modified()?, it.len())));
        Self { path: path.to_owned(), stamp: stamp.ok() }
    }

    pub fn has_changed(&self) -> bool {
        *self != Self::now(&self.path)
    }

    /// The folders in which a change of it shows: its own or the nearest that exists, and that of a
    /// link's target. An editor may put a new file in its place, so it cannot be watched itself.
    pub fn folders(&self) -> impl Iterator<Item = PathBuf> {
        let path = std::path::absolute(file::found(&self.path)).unwrap_or_default();
        let own = path.ancestors().skip(1).find_map(|it| it.canonicalize().ok());
        own.into_iter().chain(path.canonicalize().ok().and_then(|it| Some(it.parent()?.to_owned())))
    }
}

/// The disk, with a note of each file that is asked for.
#[derive(Default)]
pub(super) struct Sources {
    asked: RefCell<Vec<Source>>,
    /// Those of the last version.
    before: Vec<Source>,
    loss: OnceCell<Error>,
}

impl Sources {
    pub fn after(before: Vec<Source>) -> Self {
        Self { before, ..Self::default() }
    }

    /// A file that was there and could not be read now. A level would open without it.
    pub fn loss(&self) -> Option<Error> {
        self.loss.get().map(Error::copy)
    }

    pub fn into_list(self) -> Vec<Source> {
        self.asked.into_inner()
    }
}

impl Files for Sources {
    fn read(&self, path: &Path, max_bytes: u64) -> Result<Vec<u8>> {
        self.asked.borrow_mut().push(Source::now(path));
        Disk.read(path, max_bytes).inspect_err(|error| {
            if self.before.iter().any(|it| it.path == path && it.stamp.is_some()) {
                self.loss.get_or_init(|| error.copy());
            }
        })
    }

    fn image(&self, path: &Path) -> Result<Image> {
        Image::read(self, path)
    }

    #[cfg(feature = "sheets")]
    fn lacks(&self, path: &Path) -> bool {
        let lacks = Disk.lacks(path);
        self.asked
            .borrow_mut()
            .extend(lacks.then(|| Source { path: path.to_owned(), stamp: None }));
        lacks
    }

    #[cfg(feature = "sheets")]
    fn beside(&self, path: &Path) -> Vec<PathBuf> {
        Disk.beside(path)
    }
}
