//! Fonts: chains of faces.

mod face;

use std::fmt;
use std::hash::BuildHasher;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use foldhash::quality::FixedState;

use crate::Result;
use crate::assets::{file, unique_id};
pub(crate) use face::Face;

const MAX_FILE_BYTES: u64 = 256 << 20;

/// A typeface. The default is Noto Sans, which is built in.
#[derive(Clone)]
pub struct Font {
    id: u64,
    faces: Arc<[Face]>,
}

impl Font {
    /// Reads a TrueType or OpenType file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::from_bytes(&file::read(path, MAX_FILE_BYTES)?).map_err(|error| error.in_file(path))
    }

    /// Reads the contents of a TrueType or OpenType file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Ok(Self { id: unique_id(), faces: Arc::new([Face::new(bytes.to_vec())?]) })
    }

    /// A copy that takes from `next` the characters that this font and its fallbacks lack.
    #[must_use]
    pub fn fallback(&self, next: Font) -> Self {
        let faces = self.faces.iter().chain(next.faces.iter()).cloned().collect();
        Self { id: FixedState::default().hash_one((self.id, next.id)), faces }
    }

    /// Equal for two fonts only if they have the same faces.
    #[inline]
    pub(crate) fn id(&self) -> u64 {
        self.id
    }

    /// The fallback chain, which is never empty.
    #[inline]
    pub(crate) fn faces(&self) -> &[Face] {
        &self.faces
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
        f.debug_tuple("Font").field(&self.faces[0].fontdue().name().unwrap_or_default()).finish()
    }
}
