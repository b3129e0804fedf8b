//! The part of a material that its copies share.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock, Weak};

use foldhash::fast::FixedState;

use super::parse::{Parsed, parse};
use crate::assets::unique_id;
use crate::error::{Error, ErrorKind, Result};
use crate::platform::sync;

/// A longer source is refused.
pub(super) const MAX_SOURCE_BYTES: usize = 256 << 10;

/// The shaders of all materials, including dropped ones, each with whether it is an effect. `LATEST` is the
/// id of the newest, or 0 for none.
static MADE: Mutex<Vec<(Weak<Shader>, bool)>> = Mutex::new(Vec::new());
static LATEST: AtomicU64 = AtomicU64::new(0);

/// Whether the process has made a material. In a program that never can, link-time optimisation
/// sees that this stays false, and leaves out the code behind it.
#[inline(always)]
pub(crate) fn any_was_made() -> bool {
    LATEST.load(Ordering::Relaxed) != 0
}

/// Returns the shaders that are newer than the id `latest`, and advances `latest`.
#[inline]
pub(crate) fn made_since(latest: &mut u64) -> Vec<Arc<Shader>> {
    let known = std::mem::replace(latest, LATEST.load(Ordering::Relaxed));
    if !any_was_made() || known == *latest {
        return Vec::new();
    }
    sync::lock(&MADE).iter().filter_map(|it| it.0.upgrade()).filter(|it| it.id > known).collect()
}

/// The shaders of all blurs and glows. Holding any other shader would keep its program for a frame more.
pub(crate) fn effects() -> Vec<Arc<Shader>> {
    sync::lock(&MADE).iter().filter(|it| it.1).filter_map(|it| it.0.upgrade()).collect()
}

/// A parsed source as a key: quick to hash and to compare.
#[derive(Clone, Debug)]
pub(crate) struct Code {
    hash: u64,
    parsed: Arc<Parsed>,
}

impl Code {
    /// Whether the source's uniforms fit in one program together with a mesh's bones.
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

/// One loaded copy of a source. A GPU program lives as long as any shader with its code does.
#[derive(Debug)]
pub(crate) struct Shader {
    pub id: u64,
    pub code: Code,
    pub(super) path: Option<PathBuf>,
    /// The driver's error message, once compiling has failed.
    pub refusal: OnceLock<Arc<str>>,
}

impl Shader {
    pub(super) fn new(source: &str, path: Option<&Path>) -> Result<Self> {
        let parsed = if source.len() > MAX_SOURCE_BYTES {
            let limit = MAX_SOURCE_BYTES >> 10;
            let message = format!("the source is longer than the limit of {limit} KiB");
            Err(Error::new(ErrorKind::TooLarge, message))
        } else {
            parse(source)
        };
        Ok(Self::of(parsed.map_err(|error| located(error, path))?, path))
    }

    /// Registers the shader, so that renderers can compile it ahead of its first use.
    pub(super) fn publish(self) -> Arc<Self> {
        let (shader, mut made) = (Arc::new(self), sync::lock(&MADE));
        if made.len() == made.capacity() {
            made.retain(|it| it.0.strong_count() > 0);
            let left = made.len();
            made.reserve(left);
        }
        made.push((Arc::downgrade(&shader), shader.code.is_effect));
        LATEST.fetch_max(shader.id, Ordering::Relaxed);
        shader
    }

    pub(super) fn of(parsed: Parsed, path: Option<&Path>) -> Self {
        let code = Code { hash: FixedState::default().hash_one(&parsed), parsed: parsed.into() };
        Self { id: unique_id(), code, path: path.map(Path::to_owned), refusal: OnceLock::new() }
    }

    /// The compile error, if any, as it is reported to the user.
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
