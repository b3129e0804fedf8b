//! Files dragged onto the window.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A file that the user dropped on the window, from
/// [`Input::dropped_files`](super::Input::dropped_files). It is cheap to clone.
#[derive(Clone)]
pub struct DroppedFile(Arc<(PathBuf, Vec<u8>)>);

impl DroppedFile {
    pub(super) fn new(path: PathBuf, bytes: Vec<u8>) -> Self {
        Self(Arc::new((path, bytes)))
    }

    /// Reads the file at `path`. `None` for a folder, a pipe or a file that cannot be read.
    #[cfg(not(target_arch = "wasm32"))]
    pub(super) fn read(path: PathBuf) -> Option<Self> {
        let bytes = path.is_file().then(|| std::fs::read(&path))?.ok()?;
        Some(Self::new(path, bytes))
    }

    /// The path of the file. A browser gives only its name.
    pub fn path(&self) -> &Path {
        &self.0.0
    }

    /// What the file held when it was dropped.
    pub fn bytes(&self) -> &[u8] {
        &self.0.1
    }
}

impl fmt::Debug for DroppedFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DroppedFile").field("path", &self.path()).finish_non_exhaustive()
    }
}
