//! The part of a material that its copies share.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use foldhash::fast::FixedState;

use super::parse::{Parsed, parse};
use crate::assets::unique_id;
use crate::{Error, ErrorKind, Result};

/// A longer source is refused.
pub(super) const MAX_SOURCE_BYTES: usize = 256 << 10;

static ANY_WAS_MADE: AtomicBool = AtomicBool::new(false);

/// Whether the process has made a material. In a program that never can, link-time optimisation
/// sees that this stays false, and leaves out the code behind it.
#[inline(always)]
pub(crate) fn any_was_made() -> bool {
    ANY_WAS_MADE.load(Ordering::Relaxed)
}

/// A parsed source as a key: quick to hash and to compare.
#[derive(Clone)]
pub(crate) struct Code {
    hash: u64,
    parsed: Arc<Parsed>,
}

impl Code {
    /// Whether its uniforms fit in one program with a mesh's bones.
    pub fn suits_meshes(&self) -> bool {
        self.rows <= 24
    }
}

impl Deref for Code {
    type Target = Parsed;

    fn deref(&self) -> &Parsed {
        &self.parsed
    }
}

impl Hash for Code {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}

impl PartialEq for Code {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash
            && (Arc::ptr_eq(&self.parsed, &other.parsed) || self.parsed == other.parsed)
    }
}

impl Eq for Code {}

/// One reading of a source. A program lives while a shader with its code does.
pub(crate) struct Shader {
    pub id: u64,
    pub code: Code,
    pub(super) path: Option<PathBuf>,
    /// What the driver's compiler said, once one has refused it.
    pub refusal: OnceLock<Arc<str>>,
}

impl Shader {
    pub(super) fn new(source: &str, path: Option<&Path>) -> Result<Self> {
        ANY_WAS_MADE.store(true, Ordering::Relaxed);
        let parsed = if source.len() > MAX_SOURCE_BYTES {
            let limit = MAX_SOURCE_BYTES >> 10;
            let message = format!("the source is longer than the limit of {limit} KiB");
            Err(Error::new(ErrorKind::TooLarge, message))
        } else {
            parse(source)
        };
        Ok(Self::of(parsed.map_err(|error| located(error, path))?, path))
    }

    pub(super) fn of(parsed: Parsed, path: Option<&Path>) -> Self {
        let code = Code { hash: FixedState::default().hash_one(&parsed), parsed: parsed.into() };
        Self { id: unique_id(), code, path: path.map(Path::to_owned), refusal: OnceLock::new() }
    }

    /// The refusal, as the user gets it.
    pub fn error(&self) -> Option<Error> {
        let error = Error::new(ErrorKind::Shader, &**self.refusal.get()?);
        Some(located(error, self.path.as_deref()))
    }
}

fn located(error: Error, path: Option<&Path>) -> Error {
    match path {
        Some(path) => error.in_file(path),
        None => error,
    }
}
