//! Saves in a browser: an item of `localStorage` for each slot, which is replaced whole or not at all.
#![allow(unsafe_code)]

use std::path::PathBuf;

use crate::error::{Error, ErrorKind, Result};
use crate::platform::browser;

/// A storage operation. The order must match the script's list.
#[repr(u32)]
enum Action {
    Get,
    Set,
    Remove,
}

#[link(wasm_import_module = "env")]
unsafe extern "C" {
    /// Returns the length of the answer, which `take_body` reads. The answer is empty, `=` and the item, or
    /// `!` and an error message.
    fn quadrille_storage(
        action: Action,
        key: *const u8,
        key_len: usize,
        value: *const u8,
        value_len: usize,
    ) -> usize;
}

fn key(folder: &str, slot: &str) -> String {
    format!("quadrille/{folder}/{slot}")
}

fn ask(action: Action, key: &str, value: &[u8]) -> Result<Option<Vec<u8>>> {
    // SAFETY: the script reads those bytes, and only during the call.
    let len =
        unsafe { quadrille_storage(action, key.as_ptr(), key.len(), value.as_ptr(), value.len()) };
    match &browser::take_body(len)[..] {
        [] => Ok(None),
        [b'=', item @ ..] => Ok(Some(item.to_vec())),
        [_, failure @ ..] => {
            let failure = String::from_utf8_lossy(failure);
            Err(Error::new(ErrorKind::Io, format!("the browser's storage failed: {failure}")))
        }
    }
}

pub fn path(folder: &str, slot: &str) -> Result<PathBuf> {
    Ok(key(folder, slot).into())
}

pub fn read(folder: &str, slot: &str) -> Result<Option<Vec<u8>>> {
    ask(Action::Get, &key(folder, slot), &[])
}

pub fn write(folder: &str, slot: &str, bytes: Option<&[u8]>) -> Result<()> {
    let action = if bytes.is_some() { Action::Set } else { Action::Remove };
    ask(action, &key(folder, slot), bytes.unwrap_or_default()).map(drop)
}
