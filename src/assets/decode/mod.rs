//! From the bytes of a file to an [`Image`].

#[cfg(feature = "aseprite")]
mod aseprite;
#[cfg(feature = "jpeg")]
mod exif;
mod format;
mod frames;
#[cfg(feature = "gif")]
mod gif;
#[cfg(feature = "jpeg")]
mod jpeg;
mod png;
#[cfg(feature = "qoi")]
mod qoi;
#[cfg(feature = "webp")]
mod webp;

use std::fmt::Display;
use std::path::Path;

use super::Image;
use super::file::{Disk, Files};
use crate::error::{Error, ErrorKind, Result, panics};
use crate::memory;
use format::ImageFormat;
pub(super) use frames::Frames;

/// Room for an uncompressed 8-bit PNG of the largest size.
pub(super) const MAX_FILE_BYTES: u64 = 1280 << 20;
const READABLE: &str = if cfg!(feature = "jpeg") { "PNG or JPEG" } else { "PNG" };

impl Image {
    /// Reads a file as [`Image::from_bytes`] does, whatever its extension. Any error names the file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(&Disk, path.as_ref())
    }

    pub(crate) fn read(files: &dyn Files, path: &Path) -> Result<Self> {
        let frames = frames(&files.read(path, MAX_FILE_BYTES)?, 1);
        Ok(frames.map_err(|error| error.in_file(path))?.into_first(Some(path)))
    }

    /// Decodes a PNG, or a JPEG, WebP, GIF, QOI or Aseprite file if the feature of that name is on. An
    /// animation gives its first frame.
    ///
    /// Sixteen-bit channels are rounded to eight, an animated PNG gives its default image, and a
    /// photograph is turned upright as its Exif data asks. Colour profiles are ignored. Data that is
    /// cut short is an error, never part of a picture.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Ok(frames(bytes, 1)?.into_first(None))
    }
}

/// Whether the bytes are of an image format that can hold several frames.
#[cfg(feature = "sheets")]
pub(super) fn is_animation(bytes: &[u8]) -> bool {
    !bytes.is_empty()
        && matches!(ImageFormat::of(bytes), ImageFormat::Optional("GIF" | "WebP" | "Aseprite"))
}

#[cfg(feature = "sheets")]
pub(super) fn is_animation_extension(extension: &std::ffi::OsStr) -> bool {
    ["gif", "webp", "ase", "aseprite"].iter().any(|it| extension.eq_ignore_ascii_case(it))
}

/// Decodes up to `most` frames of an image, of whichever format the bytes turn out to be.
#[cfg_attr(
    not(any(feature = "gif", feature = "webp", feature = "aseprite")),
    allow(unused_variables)
)]
pub(super) fn frames(bytes: &[u8], most: usize) -> Result<Frames> {
    if bytes.is_empty() {
        return Err(Error::new(ErrorKind::Corrupt, "the file is empty"));
    }
    let unsupported = |cause: String| Err(Error::new(ErrorKind::Unsupported, cause));
    match ImageFormat::of(bytes) {
        ImageFormat::Png => catching_panics("PNG", || png::decode(bytes).map(Frames::from)),
        #[cfg(feature = "jpeg")]
        ImageFormat::Optional(name @ "JPEG") => {
            catching_panics(name, || jpeg::decode(bytes).map(Frames::from))
        }
        #[cfg(feature = "qoi")]
        ImageFormat::Optional(name @ "QOI") => {
            catching_panics(name, || qoi::decode(bytes).map(Frames::from))
        }
        #[cfg(feature = "gif")]
        ImageFormat::Optional(name @ "GIF") => catching_panics(name, || gif::decode(bytes, most)),
        #[cfg(feature = "webp")]
        ImageFormat::Optional(name @ "WebP") => catching_panics(name, || webp::decode(bytes, most)),
        #[cfg(feature = "aseprite")]
        ImageFormat::Optional(name @ "Aseprite") => {
            catching_panics(name, || aseprite::decode(bytes, most))
        }
        ImageFormat::Optional(name) => unsupported(format!(
            "this image is in the {name} format, and the `{}` feature is off",
            name.to_lowercase()
        )),
        ImageFormat::Other(name) => {
            unsupported(format!("{name} images are not supported: save it as {READABLE}"))
        }
        ImageFormat::LfsPointer => {
            unsupported("this is a Git LFS pointer, not the image: run `git lfs pull`".into())
        }
        ImageFormat::Text => unsupported(format!("this is text, not a {READABLE} image")),
        ImageFormat::Unknown => unsupported(format!("this is not a {READABLE} image")),
    }
}

/// Keeps a decoder's bug on one strange file from ending the program.
fn catching_panics(format: &str, decode: impl FnOnce() -> Result<Frames>) -> Result<Frames> {
    let frames =
        panics::catch(decode).unwrap_or_else(|_| Err(damaged(format, "its decoder failed")))?;
    if frames.images.is_empty() { Err(damaged(format, "it has no frames")) } else { Ok(frames) }
}

fn damaged(format: &str, detail: impl Display) -> Error {
    let detail = detail.to_string();
    Error::new(ErrorKind::Corrupt, format!("the {format} image is damaged: {}", detail.trim()))
}

fn truncated(format: &str) -> Error {
    Error::new(ErrorKind::Corrupt, format!("the {format} image is truncated"))
}

/// A buffer for a decoder to fill.
pub(super) fn zeroed(len: usize) -> Result<Vec<u8>> {
    // Only `reserve` can fail gracefully, and only `vec!` leaves the pages untouched, so that a
    // header with no pixels behind it costs nothing.
    drop(memory::reserve(len)?);
    Ok(vec![0; len])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_in_a_decoder_becomes_an_error() {
        let error = catching_panics("PNG", || panic!("index out of bounds")).err().unwrap();
        assert_eq!(error.kind(), ErrorKind::Corrupt);
        assert_eq!(error.to_string(), "the PNG image is damaged: its decoder failed");
    }
}
