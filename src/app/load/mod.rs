//! Loads assets in the background.

mod asset;
mod inbox;
#[cfg_attr(target_arch = "wasm32", path = "fetch.rs")]
#[cfg_attr(not(target_arch = "wasm32"), path = "threads.rs")]
mod reader;
#[cfg(all(feature = "live-reload", not(target_arch = "wasm32")))]
mod reload;

use std::any::Any;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use foldhash::HashMap;
use smallvec::SmallVec;

pub use self::asset::Asset;
use self::inbox::Inbox;
#[cfg(all(feature = "live-reload", not(target_arch = "wasm32")))]
use self::reload::Versioned;
use super::Waker;
use crate::assets::file::Files;
use crate::error::{Error, ErrorKind, Result, panics};
use crate::platform::sync::lock;

/// An asset that [`App::load`](crate::App::load) is reading or has read. It is cheap to clone, and never changes
/// during a frame.
pub struct Load<T>(Arc<Slot<T>>);

impl<T> Load<T> {
    /// The asset, or `None` while it is loading.
    ///
    /// # Errors
    ///
    /// If the load failed, each call gives its error, which names the file and the cause.
    pub fn get(&self) -> Result<Option<&T>> {
        let latest = std::iter::successors(Some(&self.0), |slot| slot.next.get()).last();
        latest
            .and_then(|slot| slot.outcome.get())
            .map(|outcome| outcome.as_ref().map_err(Error::copy))
            .transpose()
    }

    /// Whether the load has finished, with the asset or with an error.
    pub fn is_done(&self) -> bool {
        self.0.outcome.get().is_some()
    }

    /// The path that was asked for.
    pub fn path(&self) -> &Path {
        &self.0.path
    }
}

impl<T> Clone for Load<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T> fmt::Debug for Load<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Load")
            .field("path", &self.path())
            .field("is_done", &self.is_done())
            .finish()
    }
}

struct Slot<T> {
    path: PathBuf,
    /// The result of the read, held back until the next frame begins.
    unpublished: Mutex<Option<Result<T>>>,
    outcome: OnceLock<Result<T>>,
    /// The newer version from a live reload. This version stays, as a handle may have lent out a reference.
    next: OnceLock<Arc<Self>>,
}

impl<T: Asset> Slot<T> {
    fn new(path: &Path) -> Arc<Self> {
        let (unpublished, outcome, next) = Default::default();
        Arc::new(Self { path: path.to_owned(), unpublished, outcome, next })
    }

    /// Downcasts `job` to a slot of this type.
    fn of(job: &Arc<dyn Job>) -> Option<Arc<Self>> {
        Arc::<dyn Any + Send + Sync>::downcast(job.clone()).ok()
    }
}

/// Without live reload, a load has one version.
#[cfg(not(all(feature = "live-reload", not(target_arch = "wasm32"))))]
trait Versioned {}
#[cfg(not(all(feature = "live-reload", not(target_arch = "wasm32"))))]
impl<T> Versioned for Slot<T> {}

/// A [`Slot`] of any type.
trait Job: Any + Send + Sync + Versioned {
    /// Reads the asset, replacing the result of any earlier attempt.
    fn read(&self, files: &dyn Files);
    /// Makes the result of the last attempt visible to the program.
    fn publish(&self);
}

impl<T: Asset> Job for Slot<T> {
    fn read(&self, files: &dyn Files) {
        let outcome = panics::catch(|| T::read_from(files, &self.path));
        let crashed = || Error::new(ErrorKind::Corrupt, "its decoder panicked").in_file(&self.path);
        *lock(&self.unpublished) = Some(outcome.unwrap_or_else(|_| Err(crashed())));
    }

    fn publish(&self) {
        if let Some(outcome) = lock(&self.unpublished).take() {
            self.outcome.get_or_init(|| outcome);
        }
    }
}

/// The jobs for one path, one per asset type.
type Jobs = SmallVec<[Arc<dyn Job>; 1]>;

/// The loads of one [`App`](crate::App).
pub(super) struct Loader {
    known: Mutex<HashMap<PathBuf, Jobs>>,
    inbox: Arc<Inbox>,
    reader: reader::Reader,
    #[cfg(all(feature = "live-reload", not(target_arch = "wasm32")))]
    pub reloads: reload::Reloads,
}

impl Loader {
    pub fn new(waker: Waker) -> Self {
        let inbox = Arc::new(Inbox::new(waker));
        Self {
            known: Mutex::default(),
            reader: reader::Reader::new(Arc::clone(&inbox)),
            inbox,
            #[cfg(all(feature = "live-reload", not(target_arch = "wasm32")))]
            reloads: Default::default(),
        }
    }

    /// Blocks until every load has been read.
    pub fn wait(&self) {
        self.inbox.wait();
    }

    /// Makes the finished loads visible to the program. Call it between frames.
    pub fn publish(&mut self) {
        self.inbox.take().iter().for_each(|job| job.publish());
    }

    pub fn unload(&self, path: &Path) {
        lock(&self.known).remove(path);
    }

    pub fn pending(&self) -> usize {
        self.inbox.pending()
    }

    pub fn load<T: Asset>(&self, path: &Path) -> Load<T> {
        let mut known = lock(&self.known);
        if let Some(slot) = known.get(path).and_then(|jobs| jobs.iter().find_map(Slot::of)) {
            return Load(slot);
        }
        let slot = Slot::new(path);
        known.entry(path.to_owned()).or_default().push(slot.clone());
        self.inbox.expect();
        self.reader.start(slot.clone());
        Load(slot)
    }
}

impl fmt::Debug for Loader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Loader").field("pending", &self.inbox.pending()).finish_non_exhaustive()
    }
}
