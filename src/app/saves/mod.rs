//! What a game keeps from one run to the next.

mod calls;
mod format;
#[cfg_attr(target_arch = "wasm32", path = "storage.rs")]
#[cfg_attr(not(target_arch = "wasm32"), path = "folder.rs")]
mod store;

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::assets::file;
use crate::error::{Error, ErrorKind, Result};

const MAX_BYTES: u64 = 64 << 20;

/// Where the saves of one [`App`] are.
#[derive(Debug, Default)]
pub(super) struct Saves {
    pub folder: Option<String>,
    /// The saves of a headless run, by slot. `None` with a window.
    pub memory: Option<BTreeMap<String, Vec<u8>>>,
}

/// The location of a save, which may not exist yet. Its folder and name have been validated.
struct Slot<'a> {
    folder: String,
    name: String,
    memory: Option<&'a mut BTreeMap<String, Vec<u8>>>,
}

impl Slot<'_> {
    fn read(&self) -> Result<Option<Vec<u8>>> {
        match &self.memory {
            Some(memory) => Ok(memory.get(&self.name).cloned()),
            None => store::read(&self.folder, &self.name),
        }
    }

    /// Writes the save, or with `None` deletes it.
    fn write(&mut self, bytes: Option<Vec<u8>>) -> Result<()> {
        match (&mut self.memory, bytes) {
            (Some(memory), Some(bytes)) => drop(memory.insert(self.name.clone(), bytes)),
            (Some(memory), None) => drop(memory.remove(&self.name)),
            (None, bytes) => store::write(&self.folder, &self.name, bytes.as_deref())?,
        }
        Ok(())
    }

    fn path(&self) -> PathBuf {
        let stored = self.memory.is_none().then(|| store::path(&self.folder, &self.name).ok());
        stored.flatten().unwrap_or(self.name.clone().into())
    }
}

/// `name` in lower case, or an error unless it is a valid file name on every system.
pub(super) fn checked_name(name: &str) -> Result<String> {
    let lower = name.to_ascii_lowercase();
    let is_plain = lower.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_".contains(&it));
    let is_device = matches!(
        lower.as_bytes(),
        b"con"
            | b"prn"
            | b"aux"
            | b"nul"
            | [b'c', b'o', b'm', b'0'..=b'9']
            | [b'l', b'p', b't', b'0'..=b'9']
    );
    let cause = match (is_plain && (1..=64).contains(&name.len()), is_device) {
        (true, false) => return Ok(lower),
        (true, true) => "Windows keeps that name for a device",
        (false, _) => "a name is 1 to 64 of the letters A to Z, digits, `-` and `_`",
    };
    Err(Error::new(ErrorKind::InvalidInput, format!("nothing can be saved as {name:?}: {cause}")))
}

fn encode<T: Serialize + DeserializeOwned>(value: &T) -> Result<Vec<u8>> {
    let bytes = format::encode(value)?;
    file::check_len(bytes.len(), MAX_BYTES).map(|()| bytes)
}
