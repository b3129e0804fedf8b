//! Loads from the page's server.
//!
//! A sprite sheet or a bitmap font names the other files that it needs. So a job is attempted with the files
//! fetched so far, and if it asks for another, it is retried once that file has arrived.

use std::cell::{OnceCell, RefCell};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;

use super::{Inbox, Job};
use crate::assets::Image;
use crate::assets::file::{self, Files};
use crate::error::{Error, ErrorKind, Result};
use crate::memory;
use crate::platform::browser::{self, Response};

pub(super) struct Reader(Arc<Inbox>);

impl Reader {
    pub fn new(inbox: Arc<Inbox>) -> Self {
        Self(inbox)
    }

    pub fn start(&self, job: Arc<dyn Job>) {
        attempt(job, Fetched::default(), Arc::clone(&self.0));
    }
}

fn attempt(job: Arc<dyn Job>, mut fetched: Fetched, inbox: Arc<Inbox>) {
    job.read(&fetched);
    let Some((path, max_bytes)) = fetched.wanted.take() else { return inbox.deliver(job) };
    browser::fetch(&path.clone().to_string_lossy(), move |response| {
        let body = body(response, max_bytes).map_err(|error| error.in_file(&path));
        fetched.files.get_mut().insert(path, body);
        attempt(job, fetched, inbox);
    });
}

fn body(response: &Response, max_bytes: u64) -> Result<Vec<u8>> {
    let refusal = |kind, status| Error::new(kind, format!("the server answered HTTP {status}"));
    match response.status {
        0 => Err(Error::new(ErrorKind::Io, "the server did not answer, or broke off")),
        200..300 if response.body_len() as u64 > max_bytes => Err(file::too_large(max_bytes)),
        200..300 => {
            let mut bytes = memory::reserve(response.body_len())?;
            response.copy_body(&mut bytes);
            Ok(bytes)
        }
        status @ (404 | 410) => Err(refusal(ErrorKind::NotFound, status)),
        status => Err(refusal(ErrorKind::Io, status)),
    }
}

/// The files of one job.
#[derive(Default)]
struct Fetched {
    files: RefCell<HashMap<PathBuf, Result<Vec<u8>>>>,
    /// The images that earlier attempts decoded.
    images: RefCell<HashMap<PathBuf, Image>>,
    /// The first file that this attempt lacked, and its size limit in bytes.
    wanted: OnceCell<(PathBuf, u64)>,
}

impl Files for Fetched {
    fn read(&self, path: &Path, max_bytes: u64) -> Result<Vec<u8>> {
        match self.files.borrow().get(path) {
            Some(body) => body.as_ref().cloned().map_err(Error::copy),
            None => {
                self.wanted.get_or_init(|| (path.to_owned(), max_bytes));
                Err(Error::new(ErrorKind::Io, "the file has not come yet"))
            }
        }
    }

    #[cfg(feature = "sound")]
    fn read_once(&self, path: &Path, max_bytes: u64) -> Result<Vec<u8>> {
        let body = self.files.borrow_mut().remove(path);
        body.unwrap_or_else(|| self.read(path, max_bytes))
    }

    fn image(&self, path: &Path) -> Result<Image> {
        if let Some(image) = self.images.borrow().get(path) {
            return Ok(image.clone());
        }
        let image = Image::read(self, path)?;
        self.images.borrow_mut().insert(path.to_owned(), image.clone());
        Ok(image)
    }

    #[cfg(feature = "sheets")]
    fn lacks(&self, path: &Path) -> bool {
        let is_not_found = |error: &Error| error.kind() == ErrorKind::NotFound;
        self.files.borrow().get(path).is_some_and(|body| body.as_ref().is_err_and(is_not_found))
    }
}
