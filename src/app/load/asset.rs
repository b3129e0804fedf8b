//! The types that can be loaded.

use std::path::Path;

use self::sealed::Read;
use crate::assets::file::Files;
use crate::assets::{Image, Material, Texture, encoding};
use crate::error::Result;
use crate::text::Font;

/// The maximum size of a file that is loaded as bytes or text.
const MAX_BYTES: u64 = 1 << 30;

/// A type that [`App::load`](crate::App::load) can read from a file.
///
/// Each type is read as its `open` reads it. A `Vec<u8>` is the file's contents, up to 1 GiB, and a
/// `String` is its text in UTF-8, or in UTF-16 with a byte order mark. The mark is left out.
pub trait Asset: Read + Send + Sync + 'static {}

mod sealed {
    use super::*;

    pub trait Read: Sized {
        fn read_from(files: &dyn Files, path: &Path) -> Result<Self>;
    }
}

macro_rules! asset {
    ($type:ty, |$files:ident, $path:ident| $read:expr) => {
        impl Asset for $type {}

        impl Read for $type {
            fn read_from($files: &dyn Files, $path: &Path) -> Result<Self> {
                $read
            }
        }
    };
}

asset!(Image, |files, path| files.image(path));
asset!(Texture, |files, path| files.image(path).map(Self::new));
asset!(Font, |files, path| Self::read(files, path, 0));
asset!(Material, |files, path| Self::read(files, path));
#[cfg(feature = "sheets")]
asset!(crate::assets::SpriteSheet, |files, path| Self::read(files, path));
#[cfg(feature = "levels")]
asset!(crate::level::Level, |files, path| Self::read_first(files, path));
#[cfg(feature = "levels")]
asset!(Vec<crate::level::Level>, |files, path| crate::level::Level::read(files, path, usize::MAX));
#[cfg(feature = "sound")]
asset!(crate::sound::Sound, |files, path| Self::read(files, path));
#[cfg(feature = "svg")]
asset!(crate::canvas::Picture, |files, path| Self::read(files, path));
asset!(Vec<u8>, |files, path| files.read(path, MAX_BYTES));
asset!(String, |files, path| {
    let bytes = files.read(path, MAX_BYTES)?;
    encoding::decode(&bytes).map(String::from).map_err(|error| error.in_file(path))
});
