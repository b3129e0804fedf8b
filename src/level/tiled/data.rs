//! The encodings of a tile layer's cells, and of custom properties.

use std::io::Read;

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;

use crate::assets::exported::json::Node;
use crate::assets::exported::{Warnings, corrupt, fault};
use crate::error::{ErrorKind, Result};
use crate::level::{Properties, Property};

/// The `count` tile IDs of `block`, which is `layer` or one of its chunks.
pub(super) fn ids(
    layer: &Node,
    block: &Node,
    count: usize,
    warnings: &Warnings,
) -> Result<Vec<u32>> {
    let Some(data) = block.find("data") else {
        // XML may have an element for each cell, and an empty layer may have nothing at all.
        let ids = block.list("cells", |it| it.whole())?;
        if ids.len() > count {
            return Err(corrupt(
                block,
                format!("there should be {count} tiles, not {}", ids.len()),
            ));
        } else if (1..count).contains(&ids.len()) {
            warnings
                .add(corrupt(block, format!("only {} of its {count} cells are listed", ids.len())));
        }
        return Ok(ids);
    };
    let ids = match (data.text(), &*layer.text_or_empty("encoding")?) {
        (Err(_), _) => data.children()?.map(|it| it.whole()).collect::<Result<_>>()?,
        (Ok(text), "csv") => {
            let id = |it: &str| {
                it.trim()
                    .parse()
                    .map_err(|_| corrupt(data, format!("{:?} is no tile ID", it.trim())))
            };
            text.trim().trim_end_matches(',').split(',').map(id).collect::<Result<_>>()?
        }
        (Ok(_), "base64") => {
            let packed = base64(&data)?;
            let reader: Box<dyn Read> = match &*layer.text_or_empty("compression")? {
                "" => Box::new(&packed[..]),
                // Tiled accepts both zlib and gzip data under either name.
                "zlib" | "gzip" if packed.starts_with(b"\x1f\x8b") => {
                    Box::new(flate2::read::GzDecoder::new(&packed[..]))
                }
                "zlib" | "gzip" => Box::new(flate2::read::ZlibDecoder::new(&packed[..])),
                "zstd" => Box::new(
                    ruzstd::decoding::StreamingDecoder::new(&packed[..])
                        .map_err(|error| corrupt(data, error))?,
                ),
                other => return Err(unsupported(layer, "compression", other)),
            };
            let mut bytes = Vec::new();
            reader
                .take(4 * count as u64 + 4)
                .read_to_end(&mut bytes)
                .map_err(|error| corrupt(data, error))?;
            bytes.as_chunks().0.iter().map(|id| u32::from_le_bytes(*id)).collect::<Vec<_>>()
        }
        (_, other) => return Err(unsupported(layer, "encoding", other)),
    };
    let cause = || format!("there should be {count} tiles, not {}", ids.len());
    if ids.len() == count { Ok(ids) } else { Err(corrupt(data, cause())) }
}

pub(super) fn base64(node: &Node) -> Result<Vec<u8>> {
    let text = node.text()?.replace(char::is_whitespace, "");
    BASE64_STANDARD_NO_PAD.decode(text.trim_end_matches('=')).map_err(|error| corrupt(node, error))
}

pub(super) fn unsupported(place: &Node, what: &str, name: &str) -> crate::error::Error {
    fault(ErrorKind::Unsupported, place, format!("the {what} {name:?} is not supported"))
}

/// Adds the custom properties of `owner` to `into`.
pub(super) fn properties(owner: &Node, into: &mut Properties) -> Result<()> {
    owner.find("properties").map_or(Ok(()), |list| add_properties(&list, into))
}

pub(super) fn add_properties(list: &Node, into: &mut Properties) -> Result<()> {
    for node in list.children()? {
        // Before Tiled 1.2, properties were the members of an object.
        let (name, value) = match node.key() {
            Some(name) => (name.into(), untyped(&node)?),
            None => (node.text_or_empty("name")?, typed(&node)?),
        };
        into.0.extend(value.map(|value| (name, value)));
    }
    Ok(())
}

/// A value that is not of its stated type is kept as it is written.
fn typed(node: &Node) -> Result<Option<Property>> {
    let converted = match (&*node.text_or_empty("type")?, node.find("value")) {
        ("color", _) => node.color("value").map(|color| color.map(Property::Color)),
        ("list", _) => {
            return Ok(Some(Property::List(
                node.list("value", typed)?.into_iter().flatten().collect(),
            )));
        }
        ("class", None) => {
            let mut members = Properties::default();
            properties(node, &mut members)?;
            return Ok(Some(Property::Group(members)));
        }
        (_, None) => return Ok(Some(Property::Text(String::new()))),
        ("bool", _) => node.flag_or("value", false).map(|it| Some(Property::Flag(it))),
        ("int" | "float", Some(value)) => value.exact().map(|it| Some(Property::Number(it))),
        ("object", Some(value)) => value.whole().map(|it| Some(Property::Text(it.to_string()))),
        (_, Some(value)) => return untyped(&value),
    };
    converted.or_else(|_| untyped(&node.get("value")?))
}

fn untyped(node: &Node) -> Result<Option<Property>> {
    let plain = node.text().map(|text| Property::Text(text.into()));
    let plain = plain.or_else(|_| node.flag().map(Property::Flag));
    if let Ok(plain) = plain.or_else(|_| node.exact().map(Property::Number)) {
        return Ok(Some(plain));
    }
    let Ok(children) = node.children() else { return Ok(None) };
    let (mut members, mut items) = (Properties::default(), Vec::new());
    for child in children {
        match child.key() {
            Some(name) => members.0.extend(untyped(&child)?.map(|value| (name.into(), value))),
            None => items.extend(typed(&child)?),
        }
    }
    Ok(Some(if items.is_empty() { Property::Group(members) } else { Property::List(items) }))
}
