//! Files that art tools export: text that describes the parts of an image beside it.

mod gdx;
pub(crate) mod json;
mod numbering;
mod open;
mod packer;
pub(crate) mod records;
mod sheet;
mod starling;
mod warnings;

use std::borrow::Cow;
use std::fmt::Display;
use std::path::{Path, PathBuf};

pub(crate) use self::warnings::Warnings;
use super::encoding;
use super::file::{self, Files};
use crate::assets::{Image, SpriteSheet};
use crate::error::{Error, ErrorKind, Result};

pub(crate) const MAX_BYTES: u64 = 16 << 20;
/// The deepest nesting of JSON or XML.
pub(crate) const MAX_DEPTH: usize = 64;

/// The text of an exported file.
pub(crate) fn text(bytes: &[u8]) -> Result<Cow<'_, str>> {
    file::check_len(bytes.len(), MAX_BYTES)?;
    if bytes.is_empty() {
        return Err(Error::new(ErrorKind::Corrupt, "the file is empty"));
    }
    encoding::decode(bytes)
}

/// Resolves the path `name` that is written in `file`. Tools write paths that are valid only on the artist's
/// machine, so a missing file is also looked for right beside `file`.
pub(crate) fn locate(files: &dyn Files, file: &Path, name: &str) -> PathBuf {
    let (folder, name) = (file.parent().unwrap_or(Path::new("")), name.replace('\\', "/"));
    let beside = folder.join(name.rsplit('/').next().unwrap_or_default());
    // On Windows, even to look for `//host/share` would connect to that host.
    let named = if name.starts_with("//") { beside.clone() } else { folder.join(&name) };
    if files.lacks(&named) && !files.lacks(&beside) { beside } else { named }
}

/// Opens the image that `file` calls `name`. If it is the only image (`is_only`) and is missing, both files
/// may have been renamed together, so the PNG with the name of `file` is used instead.
fn image(files: &dyn Files, file: &Path, name: &str, is_only: bool) -> Result<Image> {
    let (named, twin) = (locate(files, file, name), file.with_extension("png"));
    let is_renamed = is_only && files.lacks(&named) && !files.lacks(&twin);
    files.image(if name.is_empty() || is_renamed { &twin } else { &named })
}

/// Opens the page that the font `file` calls `name`. In a libGDX skin the page is not a file, but a region of
/// the atlas beside the font, with the page's name or the font's.
pub(crate) fn font_page(
    files: &dyn Files,
    file: &Path,
    name: &str,
    is_only: bool,
) -> Result<Image> {
    let named = locate(files, file, name);
    let mut atlases = if files.lacks(&named) { files.beside(file) } else { Vec::new() };
    atlases.retain(|path| path.extension().is_some_and(|it| it == "atlas"));
    atlases.sort();
    let names = [&*named].into_iter().chain(is_only.then_some(file));
    for region in names.filter_map(|path| path.file_stem()?.to_str()) {
        for atlas in &atlases {
            let has_region = |bytes: Vec<u8>| {
                text(&bytes).is_ok_and(|text| text.lines().any(|line| line.trim() == region))
            };
            if files.read(atlas, MAX_BYTES).is_ok_and(has_region) {
                let sheet = SpriteSheet::read(files, atlas)?;
                return sheet.frame_image(sheet.frame_named(region)?);
            }
        }
    }
    image(files, file, name, is_only)
}

/// Attributes `error` to `file`. If the error is about another file that `file` refers to, it names both.
pub(crate) fn reached_from(file: &Path, error: Error) -> Error {
    match error.path() {
        Some(own) if own != file => Error::new(error.kind(), error.to_string()).in_file(file),
        _ => error.in_file(file),
    }
}

/// An error at a `place` within a file.
pub(crate) fn fault(kind: ErrorKind, place: impl Display, cause: impl Display) -> Error {
    Error::new(kind, format!("{place}: {cause}"))
}

pub(crate) fn corrupt(place: impl Display, cause: impl Display) -> Error {
    fault(ErrorKind::Corrupt, place, cause)
}
