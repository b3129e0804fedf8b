//! Loads installed fonts when they are needed, and frees the ones that no text uses.

use std::path::Path;
use std::sync::{Arc, LazyLock, Mutex, Weak};

use foldhash::HashMap;

use super::Face;
use super::container::{FontFile, MAX_FILE_BYTES};
use crate::assets::file::{Disk, Files};
use crate::memory::cache::{self, Entry, Keyed};
use crate::platform::sync;

/// The cache of loaded faces, with None for a face that cannot be read.
static FACES: LazyLock<Mutex<Keyed<u64, Option<Face>, 64>>> = LazyLock::new(Mutex::default);
/// A file is in memory once, for as long as any face or layout has it.
static FILES: LazyLock<Mutex<HashMap<&Path, Contents>>> = LazyLock::new(Mutex::default);

type Contents = Weak<Vec<u8>>;

impl Entry for Option<Face> {
    /// Counts half of the file, as a face is cached twice: by its own id, and for the chain that asked.
    fn heap_bytes(&self) -> usize {
        self.as_ref().map_or(0, |face| face.heap_bytes() + (**face.bytes()).as_ref().len() / 2)
    }
}

/// The face that is cached under `key`, or else the result of `make`.
pub(super) fn face(key: u64, make: impl FnOnce() -> Option<Face>) -> Option<Face> {
    let known = sync::lock(&FACES).get(&key).cloned();
    known.unwrap_or_else(|| {
        let made = make();
        sync::lock(&FACES).get_or_insert_with(key, || made).clone()
    })
}

/// Loads a font file. Its id is the same on every load, so its glyphs stay in the atlas.
pub(super) fn file(path: &'static Path) -> Option<FontFile> {
    let mut files = sync::lock(&FILES);
    let known = files.get(path).and_then(Weak::upgrade);
    let bytes = known.or_else(|| Disk.read(path, MAX_FILE_BYTES).ok().map(Arc::new))?;
    files.insert(path, Arc::downgrade(&bytes));
    Some(FontFile { id: cache::hash((path, bytes.len())), bytes, path: Some(path.into()) })
}

/// Ends the frame, and returns the total size of the font files in memory.
pub(in crate::text) fn end_frame() -> usize {
    sync::lock(&FACES).end_frame();
    let mut files = sync::lock(&FILES);
    files.retain(|_, bytes| bytes.strong_count() > 0);
    files.values().filter_map(Weak::upgrade).map(|bytes| bytes.len()).sum()
}
