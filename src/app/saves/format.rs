//! The contents of a save, which docs/saves.md specifies. Every later release must read them.

use std::collections::BTreeMap;
use std::fmt::Display;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use crate::assets::encoding;
use crate::error::{Error, ErrorKind, Result};

const VERSION: u32 = 1;

pub fn encode<T: Serialize + DeserializeOwned>(value: &T) -> Result<Vec<u8>> {
    let refuse = |cause: String| Error::new(ErrorKind::InvalidInput, cause);
    let data = serde_json::to_string_pretty(value)
        .map_err(|error| refuse(format!("the value cannot be saved: {error}")))?;
    serde_json::from_str::<T>(&data).map_err(|error| {
        refuse(format!("the value would not read back, as if a number is infinite or NaN: {error}"))
    })?;
    let sum = checksum(&data);
    Ok(format!("{{\n\"quadrille_save\": {VERSION},\n\"checksum\": {sum},\n\"data\": {data}\n}}\n")
        .into())
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    serde_json::from_str(data(&encoding::decode(bytes).map_err(damaged)?)?).map_err(|error| {
        let cause = format!("the save is no `{}`: {error} of its data", std::any::type_name::<T>());
        Error::new(ErrorKind::InvalidInput, cause)
    })
}

fn data(text: &str) -> Result<&str> {
    let mut members: BTreeMap<String, &RawValue> = serde_json::from_str(text).map_err(damaged)?;
    let mut take = |name| members.remove(name).map(RawValue::get);
    let (version, sum, data) = (take("quadrille_save"), take("checksum"), take("data"));
    match (version.and_then(|it| it.parse().ok()), data) {
        (Some(later), _) if later > VERSION => {
            let cause = format!("the save is in format {later}, which needs a later release");
            Err(Error::new(ErrorKind::Unsupported, cause))
        }
        (Some(VERSION), Some(data)) if members.is_empty() => match sum {
            Some(sum) if sum != checksum(data) => Err(damaged(
                "its checksum is wrong. If it was edited on purpose, delete the line of the checksum",
            )),
            _ => Ok(data),
        },
        _ => Err(damaged("it must have `quadrille_save`, `data`, and nothing else but `checksum`")),
    }
}

/// The CRC-32 of `data`, as a JSON string. It ignores white space, so an editor may change the line endings.
fn checksum(data: &str) -> String {
    let mut sum = crc32fast::Hasher::new();
    data.split_ascii_whitespace().for_each(|part| sum.update(part.as_bytes()));
    format!("\"{:08x}\"", sum.finalize())
}

fn damaged(cause: impl Display) -> Error {
    Error::new(ErrorKind::Corrupt, format!("the save is damaged: {cause}"))
}
