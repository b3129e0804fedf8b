//! Turns Tiled's XML into what its JSON for the same file holds, so that one reader serves both.

use roxmltree::{Document, Node, ParsingOptions};

use crate::assets::exported::MAX_DEPTH;
use crate::assets::exported::json::Value;
use crate::error::{Error, ErrorKind, Result};

const MAX_NODES: u32 = 1 << 22;

type Members = Vec<(String, Value)>;

pub(in crate::level) fn parse(text: &str) -> Result<Value> {
    // Old versions of Tiled name a DTD, which is never fetched.
    let options = ParsingOptions { allow_dtd: true, nodes_limit: MAX_NODES, ..Default::default() };
    let document = Document::parse_with_options(text, options).map_err(|error| match error {
        roxmltree::Error::NodesLimitReached => Error::new(
            ErrorKind::TooLarge,
            format!("the XML is past the limit of {MAX_NODES} nodes"),
        ),
        _ => Error::new(ErrorKind::Corrupt, format!("the XML is broken: {error}")),
    })?;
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
    // Comments may split an element's text into several nodes.
    let content: String =
        element.children().filter(Node::is_text).filter_map(|it| it.text()).collect();
    let content = Some(content).filter(|it| !it.trim().is_empty()).map(Value::Text);
    match tag {
        "layer" => members.push(("type".into(), text("tilelayer"))),
        "objectgroup" | "imagelayer" | "group" => members.push(("type".into(), text(tag))),
        "data" | "chunk" => members.extend(content.map(|it| ("data".into(), it))),
        "property" | "item" => members.extend(content.map(|it| ("value".into(), it))),
        "text" => members.extend(content.map(|it| ("text".into(), it))),
        _ => {}
    }
    // Old maps store an image layer's offset as `x` and `y`. Tiled still writes those beside `offsetx`.
    if tag == "imagelayer" && !element.has_attribute("offsetx") {
        let old =
            ["x", "y"].map(|key| Some((format!("offset{key}"), text(element.attribute(key)?))));
        members.extend(old.into_iter().flatten());
    }

    for child in element.children().filter(Node::is_element) {
        let (name, mut inner) = (child.tag_name().name(), convert(child, depth + 1)?);
        match (tag, name) {
            ("data" | "chunk", "tile") => {
                add(&mut members, "cells", text(child.attribute("gid").unwrap_or("0")))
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
            (_, "tileoffset" | "grid" | "text" | "objectgroup" | "object" | "tileset") => {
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
