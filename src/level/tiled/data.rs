//! The encodings of a tile layer's cells, and of custom properties.

use std::io::Read;

use base64::Engine;

use crate::assets::exported::json::Node;
use crate::assets::exported::{corrupt, fault};
use crate::level::{Properties, Property};
use crate::{ErrorKind, Result};

/// The `count` tile IDs of `block`, which is `layer` or one of its chunks.
pub(super) fn ids(layer: &Node, block: &Node, count: usize) -> Result<Vec<u32>> {
    let data = block.get("data")?;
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
        (Ok(text), "base64") => {
            let packed =
                base64::prelude::BASE64_STANDARD.decode(text.replace(char::is_whitespace, ""));
            let packed = packed.map_err(|error| corrupt(data, error))?;
            let reader: Box<dyn Read> = match &*layer.text_or_empty("compression")? {
                "" => Box::new(&packed[..]),
                "zlib" => Box::new(flate2::read::ZlibDecoder::new(&packed[..])),
                "gzip" => Box::new(flate2::read::GzDecoder::new(&packed[..])),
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

pub(super) fn unsupported(place: &Node, what: &str, name: &str) -> crate::Error {
    fault(ErrorKind::Unsupported, place, format!("the {what} {name:?} is not supported"))
}

/// Adds the custom properties of `owner` to `into`.
pub(super) fn properties(owner: &Node, into: &mut Properties) -> Result<()> {
    owner.each("properties", |node| {
        // Before Tiled 1.2 they were the members of an object.
        let (name, value) = match node.key() {
            Some(name) => (name.into(), untyped(node)?),
            None => (node.text_or_empty("name")?, typed(node)?),
        };
        into.0.extend(value.map(|value| (name, value)));
        Ok(())
    })
}

fn typed(node: &Node) -> Result<Option<Property>> {
    Ok(Some(match (&*node.text_or_empty("type")?, node.find("value")) {
        ("color", _) => return Ok(node.color("value")?.map(Property::Color)),
        ("list", _) => Property::List(node.list("value", typed)?.into_iter().flatten().collect()),
        ("class", None) => {
            let mut members = Properties::default();
            properties(node, &mut members)?;
            Property::Group(members)
        }
        (_, None) => Property::Text(String::new()),
        ("bool", Some(value)) => {
            Property::Flag(value.flag().or_else(|_| value.text().map(|it| it == "true"))?)
        }
        ("int" | "float", Some(value)) => Property::Number(value.exact()?),
        ("object", Some(value)) => Property::Text(value.whole()?.to_string()),
        (_, Some(value)) => return untyped(&value),
    }))
}

fn untyped(node: &Node) -> Result<Option<Property>> {
    let plain = node.text().map(|text| Property::Text(text.into()));
    let plain = plain.or_else(|_| node.flag().map(Property::Flag));
    if let Ok(plain) = plain.or_else(|_| node.exact().map(Property::Number)) {
        return Ok(Some(plain));
    }
    let (mut members, Ok(children)) = (Properties::default(), node.children()) else {
        return Ok(None);
    };
    for child in children {
        members.0.extend(child.key().map(String::from).zip(untyped(&child)?));
    }
    Ok(Some(Property::Group(members)))
}
