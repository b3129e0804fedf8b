//! The `QUADRILLE_*` environment variables.

use std::env;
use std::ffi::OsString;
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::str::FromStr;

use crate::batch::Batching;
use crate::error::{Error, ErrorKind, Result};
use crate::gpu::Backend;

/// A run with no window, whose last frame is saved.
pub(super) struct Capture {
    pub path: PathBuf,
    pub frames: u32,
}

/// The capture that `QUADRILLE_CAPTURE` and `QUADRILLE_FRAMES` ask for, if any.
pub(super) fn capture() -> Result<Option<Capture>> {
    let frames = parse::<NonZeroU32>("QUADRILLE_FRAMES", |_| {
        format!("expected a whole number from 1 to {}", u32::MAX)
    })?;
    match (read("QUADRILLE_CAPTURE"), frames) {
        (Some(path), frames) => {
            Ok(Some(Capture { path: path.into(), frames: frames.map_or(1, NonZeroU32::get) }))
        }
        (None, None) => Ok(None),
        (None, Some(_)) => Err(Error::new(
            ErrorKind::InvalidInput,
            "QUADRILLE_FRAMES counts the frames of a capture: set QUADRILLE_CAPTURE=out.png too",
        )),
    }
}

/// The mode that `QUADRILLE_BATCHING` asks for, if any.
pub(super) fn batching() -> Result<Option<Batching>> {
    parse::<Batching>("QUADRILLE_BATCHING", |error| error.to_string())
}

/// The backend that `QUADRILLE_BACKEND` asks for, if any.
pub(super) fn backend() -> Result<Option<Backend>> {
    parse::<Backend>("QUADRILLE_BACKEND", |error| error.to_string())
}

/// The value of a variable. An empty one counts as not set.
pub(super) fn read(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}

fn parse<T: FromStr>(name: &str, explain: impl FnOnce(T::Err) -> String) -> Result<Option<T>> {
    let Some(value) = read(name) else { return Ok(None) };
    let value = value.to_string_lossy();
    value.trim().parse().map(Some).map_err(|error| {
        Error::new(ErrorKind::InvalidInput, format!("{name}={value}: {}", explain(error)))
    })
}
