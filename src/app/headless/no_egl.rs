//! The headless context on platforms that have none.

use crate::{Error, ErrorKind, Result};

pub enum Context {}

impl Context {
    pub fn new() -> Result<Self> {
        let message = "drawing without a window needs EGL, which Quadrille uses only on Linux";
        Err(Error::new(ErrorKind::Graphics, message))
    }

    pub fn make_current(&self) -> Result<()> {
        match *self {}
    }
}
