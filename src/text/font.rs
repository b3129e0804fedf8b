use std::fmt;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use crate::assets::{file, unique_id};
use crate::{Error, ErrorKind, Result};

const MAX_FILE_BYTES: u64 = 256 << 20;

/// A typeface. The default is Noto Sans, which is built in.
#[derive(Clone)]
pub struct Font {
    pub(crate) id: u64,
    pub(crate) outlines: Arc<fontdue::Font>,
}

impl Font {
    /// Reads a TrueType or OpenType file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::from_bytes(&file::read(path, MAX_FILE_BYTES)?).map_err(|error| error.in_file(path))
    }

    /// Reads the contents of a TrueType or OpenType file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let outlines = fontdue::Font::from_bytes(bytes, fontdue::FontSettings::default()).map_err(
            |cause| Error::new(ErrorKind::Corrupt, format!("not a usable font: {cause}")),
        )?;
        Ok(Self { id: unique_id(), outlines: Arc::new(outlines) })
    }
}

impl Default for Font {
    fn default() -> Self {
        static BUILT_IN: LazyLock<Font> =
            LazyLock::new(|| Font::from_bytes(notosans::REGULAR_TTF).expect("the built-in font"));
        BUILT_IN.clone()
    }
}

impl fmt::Debug for Font {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Font").field(&self.outlines.name().unwrap_or_default()).finish()
    }
}
