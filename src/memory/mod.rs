//! Fallible allocation, and the rules for freeing memory that is kept from frame to frame.

use crate::error::{Error, ErrorKind, Result};

pub(crate) mod cache;
mod shrink;

pub(crate) use shrink::ShrinkTimer;

/// An empty buffer with room for `len` bytes, or an error where `Vec` would abort.
pub(crate) fn reserve(len: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(len).map_err(|_| {
        Error::new(ErrorKind::TooLarge, format!("there is not enough memory for {len} bytes"))
    })?;
    Ok(bytes)
}
