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
    /// The file's modification time and length. `None` if it was missing.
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

    /// The folders to watch for this file: its parent or the nearest ancestor that exists, and the parent of
    /// a symlink's target. The file itself cannot be watched, as an editor may replace it.
    pub fn folders(&self) -> impl Iterator<Item = PathBuf> {
        let path = std::path::absolute(file::found(&self.path)).unwrap_or_default();
        let own = path.ancestors().skip(1).find_map(|it| it.canonicalize().ok());
        own.into_iter().chain(path.canonicalize().ok().and_then(|it| Some(it.parent()?.to_owned())))
    }
}

/// Reads from the disk, and records each file that is requested.
#[derive(Default)]
pub(super) struct Sources {
    asked: RefCell<Vec<Source>>,
    /// The source files of the asset's previous version.
    before: Vec<Source>,
    loss: OnceCell<Error>,
}

impl Sources {
    pub fn after(before: Vec<Source>) -> Self {
        Self { before, ..Self::default() }
    }

    /// The error for a source file that has become unreadable. A level would otherwise open without it.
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
