//! Reading the files that a program names.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::assets::Image;
use crate::error::{Error, ErrorKind, Result};
use crate::memory::reserve;

/// Where assets come from. Any error names the file.
pub trait Files {
    /// The contents of a file of at most `max_bytes`.
    fn read(&self, path: &Path, max_bytes: u64) -> Result<Vec<u8>>;

    /// As `read`, for an asset that consists of one file, so no copy of the contents is cached.
    #[cfg(feature = "sound")]
    fn read_once(&self, path: &Path, max_bytes: u64) -> Result<Vec<u8>> {
        self.read(path, max_bytes)
    }

    /// The picture in a file.
    fn image(&self, path: &Path) -> Result<Image>;

    /// Whether it is known that there is no such file.
    #[cfg(feature = "sheets")]
    fn lacks(&self, path: &Path) -> bool;

    /// The paths that are known to exist in the same folder as `path`.
    #[cfg(feature = "sheets")]
    fn beside(&self, _path: &Path) -> Vec<PathBuf> {
        Vec::new()
    }
}

/// The regular files of this machine.
pub(crate) struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path, max_bytes: u64) -> Result<Vec<u8>> {
        if cfg!(target_arch = "wasm32") {
            let cause = "a browser cannot wait for a file: read it with `app.load` instead";
            return Err(Error::new(ErrorKind::Unsupported, cause).in_file(path));
        }
        let explain = |error: Error| match error.kind() {
            ErrorKind::NotFound if path.is_relative() => {
                let working = std::env::current_dir().into_iter();
                let tried: Vec<_> = working.chain(search_folders()).collect();
                Error::new(ErrorKind::NotFound, format!("{error}; looked in {tried:?}"))
            }
            _ => error,
        };
        read_regular(&found(path), max_bytes).map_err(|error| explain(error).in_file(path))
    }

    fn image(&self, path: &Path) -> Result<Image> {
        Image::read(self, path)
    }

    #[cfg(feature = "sheets")]
    fn lacks(&self, path: &Path) -> bool {
        !found(path).exists()
    }

    #[cfg(feature = "sheets")]
    fn beside(&self, path: &Path) -> Vec<PathBuf> {
        let entries =
            fs::read_dir(found(&path.with_file_name("."))).into_iter().flatten().flatten();
        entries.map(|entry| path.with_file_name(entry.file_name())).collect()
    }
}

/// Where `path` is: in the working directory, or else in one of the program's [`search_folders`].
pub(crate) fn found(path: &Path) -> Cow<'_, Path> {
    let elsewhere = || search_folders().iter().map(|home| home.join(path)).find(|it| it.exists());
    (path.is_relative() && !path.exists()).then(elsewhere).flatten().map_or(path.into(), Cow::Owned)
}

/// The program's folder, the resources of its macOS bundle, and the project whose `target` folder
/// it was built in.
fn search_folders() -> Vec<PathBuf> {
    let program = std::env::current_exe().and_then(fs::canonicalize).unwrap_or_default();
    let Some(folder) = program.parent() else { return Vec::new() };
    let bundle = folder.ends_with("Contents/MacOS").then(|| folder.with_file_name("Resources"));
    let built = folder.ancestors().filter(|it| it.ends_with("target")).filter_map(Path::parent);
    let projects = built.filter(|project| project.join("Cargo.toml").exists());
    [folder].into_iter().chain(bundle.as_deref()).chain(projects).map(Path::to_owned).collect()
}

fn read_regular(path: &Path, max_bytes: u64) -> Result<Vec<u8>> {
    // Checked before opening, because opening a pipe waits for a writer.
    let metadata = fs::metadata(path)?;
    if metadata.is_dir() {
        return Err(Error::new(ErrorKind::Io, "this is a directory, not a file"));
    }
    if !metadata.is_file() {
        return Err(Error::new(ErrorKind::Io, "this is a pipe or a device, not a regular file"));
    }

    if metadata.len() > max_bytes {
        return Err(too_large(max_bytes));
    }

    // The stated length is only a hint: the file may still be growing.
    let mut bytes = reserve(metadata.len() as usize)?;
    File::open(path)?.take(max_bytes.saturating_add(1)).read_to_end(&mut bytes)?;
    check_len(bytes.len(), max_bytes)?;
    Ok(bytes)
}

/// Applies the size limit for files to contents that are already in memory.
pub(crate) fn check_len(len: usize, max_bytes: u64) -> Result<()> {
    if len as u64 > max_bytes { Err(too_large(max_bytes)) } else { Ok(()) }
}

pub(crate) fn too_large(max_bytes: u64) -> Error {
    let limit = max_bytes as f64 / f64::from(1 << 20);
    Error::new(ErrorKind::TooLarge, format!("the file is larger than the limit of {limit} MiB"))
}
