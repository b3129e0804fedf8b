//! Saves on the desktop: a file for each slot, in the user's data folder.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::assets::file::{Disk, Files};
use crate::error::{Error, ErrorKind, Result};

/// The extension of a temporary file that is being written.
const DRAFT: &str = "saving";
/// A temporary file of this age is taken to be abandoned, and is deleted.
const ABANDONED: Duration = Duration::from_secs(600);

pub fn path(folder: &str, slot: &str) -> Result<PathBuf> {
    let none = || Error::new(ErrorKind::Io, "the user has no home folder to keep saves in");
    let folders = directories::BaseDirs::new().ok_or_else(none)?;
    Ok(std::path::absolute(folders.data_dir())?.join(folder).join(slot).with_extension("json"))
}

pub fn read(folder: &str, slot: &str) -> Result<Option<Vec<u8>>> {
    unless_missing(Disk.read(&path(folder, slot)?, super::MAX_BYTES))
}

/// Writes atomically, by syncing a temporary file and renaming it over the save. `None` deletes the save.
pub fn write(folder: &str, slot: &str, bytes: Option<&[u8]>) -> Result<()> {
    let path = path(folder, slot)?;
    let Some(bytes) = bytes else {
        return unless_missing(fs::remove_file(path).map_err(Error::from)).map(drop);
    };
    let folder = path.with_file_name("");
    fs::create_dir_all(&folder)?;
    remove_abandoned(&folder);
    let draft = path.with_extension(format!("{:x}.{DRAFT}", RandomState::new().hash_one(())));
    let fill = |mut file: File| file.write_all(bytes).and_then(|()| file.sync_all());
    let written = fill(File::create_new(&draft)?).and_then(|()| fs::rename(&draft, &path));
    written.inspect_err(|_| _ = fs::remove_file(&draft))?;
    // Where a folder cannot be synced, as on Windows, a power cut may bring the last save back.
    _ = File::open(folder).and_then(|it| it.sync_all());
    Ok(())
}

fn remove_abandoned(folder: &Path) {
    let age = |path: &Path| fs::metadata(path)?.modified()?.elapsed().map_err(io::Error::other);
    for path in fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path()) {
        if path.extension().is_some_and(|it| it == DRAFT)
            && age(&path).is_ok_and(|it| it > ABANDONED)
        {
            _ = fs::remove_file(path);
        }
    }
}

fn unless_missing<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        outcome => outcome.map(Some),
    }
}
