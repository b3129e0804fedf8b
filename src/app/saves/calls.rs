//! The public calls of saves.

use std::collections::BTreeMap;
use std::sync::PoisonError;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Saves, Slot, checked_name, encode, format};
use crate::app::{App, Config, Headless};
use crate::error::{Error, ErrorKind, Result};
use crate::platform::sync::lock;

impl Config {
    /// The name under which the game's [saves](App::save) are kept, such as `"foxfire"`. It must differ from
    /// that of any other game, and stay the same in every release. The rules for slot names apply to it.
    pub fn save_folder(self, name: impl Into<String>) -> Self {
        Self { save_folder: Some(name.into()), ..self }
    }
}

/// # Saves
///
/// Saves are kept in the user's data folder, or in the browser's storage, under [`Config::save_folder`]. A
/// slot's name is 1 to 64 of the letters A to Z in either case, digits, `-` and `_`. All calls are
/// synchronous.
///
/// ```
/// # use quadrille::prelude::*;
/// fn keep_best(app: &App, score: u32) -> quadrille::Result<()> {
///     let best = app.saved("best")?.unwrap_or(0);
///     app.save("best", &score.max(best))
/// }
/// let headless = Headless::new(Config::new().save_folder("catch"))?;
/// keep_best(headless.app(), 7).and(keep_best(headless.app(), 3))?;
/// assert_eq!(headless.app().saved("best")?, Some(7));
/// # Ok::<(), quadrille::Error>(())
/// ```
impl App {
    /// Saves `value` in `slot`. If that fails, or the program is killed meanwhile, the slot keeps its old
    /// contents.
    ///
    /// # Errors
    ///
    /// Any error that [`saved`](Self::saved) would give, so an unreadable save is never overwritten.
    /// [`InvalidInput`](ErrorKind::InvalidInput) for a value that would not read back, such as an
    /// infinite number, and [`Io`](ErrorKind::Io) if there is no room.
    pub fn save<T: Serialize + DeserializeOwned>(&self, slot: &str, value: &T) -> Result<()> {
        self.with_slot(slot, |slot| {
            let new = encode(value)?;
            match slot.read()? {
                Some(old) if old == new => Ok(()),
                Some(old) => format::decode::<T>(&old).and_then(|_| slot.write(Some(new))),
                None => slot.write(Some(new)),
            }
        })
    }

    /// Reads the value in `slot`, or `None` if nothing has been saved there.
    ///
    /// # Errors
    ///
    /// [`Corrupt`](ErrorKind::Corrupt) if the save is damaged, [`InvalidInput`](ErrorKind::InvalidInput)
    /// if it is not a `T`, and [`Unsupported`](ErrorKind::Unsupported) if it is in a later format.
    pub fn saved<T: DeserializeOwned>(&self, slot: &str) -> Result<Option<T>> {
        self.with_slot(slot, |slot| slot.read()?.map(|it| format::decode(&it)).transpose())
    }

    /// Saves `value` like [`save`](Self::save), even over a save that is damaged or of another type.
    pub fn overwrite_save<T: Serialize + DeserializeOwned>(
        &self,
        slot: &str,
        value: &T,
    ) -> Result<()> {
        self.with_slot(slot, |slot| slot.write(Some(encode(value)?)))
    }

    /// Empties `slot`, whatever is in it.
    pub fn delete_save(&self, slot: &str) -> Result<()> {
        self.with_slot(slot, |slot| slot.write(None))
    }

    fn with_slot<R>(&self, name: &str, act: impl FnOnce(&mut Slot) -> Result<R>) -> Result<R> {
        let Saves { folder, memory } = &mut *lock(&self.saves);
        let unnamed = "saves need a name for the game: give it one with `Config::save_folder`";
        let folder = folder.as_ref().ok_or_else(|| Error::new(ErrorKind::InvalidInput, unnamed))?;
        let (folder, name) = (checked_name(folder)?, checked_name(name)?);
        let mut slot = Slot { folder, name, memory: memory.as_mut() };
        act(&mut slot).map_err(|error| error.in_file(&slot.path()))
    }
}

impl Headless {
    /// The contents of each [save](App::save), by the name of its slot in lower case. They are only
    /// in memory. Copy them to another `Headless` to test a restart, or change them to test damage.
    pub fn saves(&mut self) -> &mut BTreeMap<String, Vec<u8>> {
        let saves = self.runner.app.saves.get_mut().unwrap_or_else(PoisonError::into_inner);
        saves.memory.get_or_insert_default()
    }
}
