//! Turns Tiled's XML into what its JSON for the same file holds, so that one reader serves both.

use roxmltree::{Document, Node, ParsingOptions};

use crate::assets::exported::MAX_DEPTH;
use crate::assets::exported::json::Value;
use crate::{Error, ErrorKind, Result};

type Members = Vec<(String, Value)>;

pub(in crate::level) fn parse(text: &str) -> Result<Value> {
    // Tiled once named a DTD, which is never fetched.
    let options = ParsingOptions { allow_dtd: true, nodes_limit: 1 << 22, ..Default::default() };
    let document = Document::parse_with_options(text, options)
        .map_err(|error| Error::new(ErrorKind::Corrupt, format!("the XML is broken: {error}")))?;
    convert(document.root_element(), 0).map(Value::Object)
}

fn convert(element: Node, depth: usize) -> Result<Members> {
    if depth > MAX_DEPTH {
        let cause = format!("the nesting is past the limit of {MAX_DEPTH} levels");
        return Err(Error::new(ErrorKind::TooLarge, cause));
    }
    let text = |text: &str| Value::Text(text.into());
    let tag = element.tag_name().name();
    let mut members: Members =
        element.attributes().map(|it| (it.name().into(), text(it.value()))).collect();
    let content = element.text().filter(|it| !it.trim().is_empty());
    match tag {
        "layer" => members.push(("type".into(), text("tilelayer"))),
        "objectgroup" | "imagelayer" | "group" => members.push(("type".into(), text(tag))),
        "data" | "chunk" => members.extend(content.map(|it| ("data".into(), text(it)))),
        "property" | "item" => members.extend(content.map(|it| ("value".into(), text(it)))),
        "text" => members.extend(content.map(|it| ("text".into(), text(it)))),
        _ => {}
    }

    for child in element.children().filter(Node::is_element) {
        let (name, mut inner) = (child.tag_name().name(), convert(child, depth + 1)?);
        match (tag, name) {
            ("data" | "chunk", "tile") => {
                add(&mut members, "data", text(child.attribute("gid").unwrap_or("0")))
            }
            ("map" | "group", "layer" | "objectgroup" | "imagelayer" | "group") => {
                add(&mut members, "layers", Value::Object(inner))
            }
            ("map", "tileset") | ("objectgroup", "object") | (_, "tile" | "chunk") => {
                add(&mut members, &format!("{name}s"), Value::Object(inner))
            }
            (_, "property") => add(&mut members, "properties", Value::Object(inner)),
            (_, "item") => add(&mut members, "value", Value::Object(inner)),
            (_, "frame") => add(&mut members, "animation", Value::Object(inner)),
            (_, "properties" | "animation" | "data") => members.append(&mut inner),
            (_, "image") => {
                members.extend(inner.into_iter().filter_map(|(key, value)| match &*key {
                    "source" => Some(("image".into(), value)),
                    "trans" => Some(("transparentcolor".into(), value)),
                    "width" | "height" => Some((format!("image{key}"), value)),
                    "data" => Some(("embedded".into(), value)),
                    _ => None,
                }))
            }
            (_, "ellipse" | "capsule" | "point") => members.push((name.into(), Value::Flag(true))),
            (_, "polygon" | "polyline") => {
                let point = |pair: &str| {
                    let pair = ["x", "y"].into_iter().zip(pair.split(','));
                    Value::Object(pair.map(|(key, value)| (key.into(), text(value))).collect())
                };
                let points = child.attribute("points").unwrap_or_default().split_whitespace();
                members.push((name.into(), Value::List(points.map(point).collect())));
            }
            (_, "tileoffset" | "text" | "objectgroup" | "object" | "tileset") => {
                members.push((name.into(), Value::Object(inner)))
            }
            _ => {}
        }
    }
    Ok(members)
}

/// Adds `item` to the list called `key`.
fn add(members: &mut Members, key: &str, item: Value) {
    match members.iter_mut().rfind(|(name, _)| name == key) {
        Some((_, Value::List(items))) => items.push(item),
        _ => members.push((key.into(), Value::List(vec![item]))),
    }
}
