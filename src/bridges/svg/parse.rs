//! From the bytes of a file to usvg's tree.

use std::io::Read;

use roxmltree::{Document, Node, ParsingOptions};
use simplecss::StyleSheet;
use usvg::{ImageHrefResolver, ImageKind, Options, Resolvers, Tree};

use super::fonts::Fonts;
use super::{Notes, corrupt, limits};
use crate::assets::{encoding, file};
use crate::error::{Error, ErrorKind, Result};

/// A sentinel for `currentColor`. usvg resolves that keyword, so this colour is looked for in its tree.
pub(super) const CURRENT_COLOR: [u8; 3] = [0xfd, 0x02, 0xfb];

/// The elements that usvg silently ignores, and that therefore get a warning.
const UNKNOWN_ELEMENTS: [&str; 10] = [
    "animate",
    "animateMotion",
    "animateTransform",
    "flowRoot",
    "font",
    "foreignObject",
    "hatch",
    "meshgradient",
    "script",
    "set",
];

const UNKNOWN_WORDS: [(&str, &str); 2] = [
    ("non-scaling-stroke", "a non-scaling-stroke scales with the picture"),
    ("@keyframes", "@keyframes are left out"),
];

/// Parses an SVG or SVGZ file. `is_nested` is set for a file that is embedded as an image in another.
pub(super) fn tree(bytes: &[u8], notes: &Notes, is_nested: bool) -> Result<Tree> {
    let mut unpacked = Vec::new();
    if bytes.starts_with(&[0x1f, 0x8b]) {
        let mut reader = flate2::read::GzDecoder::new(bytes).take(limits::MAX_FILE_BYTES + 1);
        reader.read_to_end(&mut unpacked).map_err(corrupt)?;
    }
    let bytes = if unpacked.is_empty() { bytes } else { &unpacked };
    file::check_len(bytes.len(), limits::MAX_FILE_BYTES)?;
    let text = encoding::decode_xml(bytes)?;
    let text = repaired(text.trim_start(), notes)?;
    let xml = xml(&text, notes)?;
    limits::charge_expansion(&xml, notes)?;

    for node in xml
        .descendants()
        .filter(|it| it.tag_name().namespace() == xml.root_element().tag_name().namespace())
    {
        let name = node.tag_name().name();
        // Inside a `switch` the element has a fallback, so it needs no warning.
        if UNKNOWN_ELEMENTS.contains(&name)
            && !node.parent().is_some_and(|it| it.has_tag_name("switch"))
        {
            notes.warn(format!("<{name}> is left out"));
        }
        let link = node.attributes().find(|it| it.name() == "href").map_or("#", |it| it.value());
        if name == "use" && !link.trim_start().starts_with('#') {
            notes.warn(format!("the <use> of {link:.100} is left out: no other file is read"));
        }
    }
    for (words, cause) in UNKNOWN_WORDS {
        if text.contains(words) {
            notes.warn(cause);
        }
    }

    let image_href = ImageHrefResolver {
        resolve_data: Box::new(|media_type, data, _, _| {
            let inner = match (media_type.contains("svg"), is_nested) {
                // usvg needs only the image's size, and the decoder detects the real format from the bytes.
                (false, _) if imagesize::blob_size(&data).is_ok() => {
                    return Some(ImageKind::PNG(data));
                }
                (false, _) => Err("its format is unknown".into()),
                (true, false) => tree(&data, notes, true).map_err(|error| error.to_string()),
                (true, true) => Err("it is an SVG within an SVG within a third".into()),
            };
            let warn = |cause| notes.warn(format!("an <image> is left out: {cause}"));
            inner.map(ImageKind::SVG).map_err(warn).ok()
        }),
        resolve_string: Box::new(|link, _, _| {
            notes.warn(format!("the <image> {link:.100} is left out: only embedded ones are read"));
            None
        }),
    };
    let options = Options { font_family: "sans-serif".into(), ..Options::default() };
    let resolvers = Resolvers { image_href, font: &Fonts::new(notes) };
    Tree::from_xmltree(&xml, &options, &resolvers).map_err(corrupt)
}

fn xml<'a>(text: &'a str, notes: &Notes) -> Result<Document<'a>> {
    if !text.starts_with('<') {
        let cause = if text.is_empty() { "the file is empty" } else { "this is not an SVG file" };
        return Err(Error::new(ErrorKind::Corrupt, cause));
    }
    limits::charge_markup(text, notes)?;
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let xml = Document::parse_with_options(text, options).map_err(corrupt)?;
    match xml.root_element().tag_name().name() {
        "svg" => Ok(xml),
        other => Err(Error::new(
            ErrorKind::Corrupt,
            format!("this is <{other:.40}>, and not an SVG file"),
        )),
    }
}

/// Returns `text` with [`CURRENT_COLOR`] as the root's colour, unless the root has its own. Declarations that
/// usvg cannot parse are disabled, so that earlier ones apply as in a browser.
fn repaired(text: &str, notes: &Notes) -> Result<String> {
    let xml = xml(text, notes)?;
    // usvg knows only this spelling. Text that is shown keeps its own.
    let mut repaired = text.replace("currentcolor", "currentColor");
    let is_shown =
        |it: &Node| it.is_text() && it.parent().is_some_and(|it| !it.has_tag_name("style"));
    for bytes in xml.descendants().filter(is_shown).map(|it| it.range()) {
        repaired.replace_range(bytes.clone(), &text[bytes]);
    }
    for node in xml.descendants() {
        let mut sheet = StyleSheet::new();
        node.children()
            .filter(|_| node.has_tag_name("style"))
            .filter_map(|it| it.text())
            .for_each(|it| sheet.parse_more(it));
        for (name, value) in limits::properties(node, sheet.rules.iter()) {
            let is_unknown = match name {
                "fill" | "stroke" | "stop-color" => {
                    value.contains('(') && svgtypes::Paint::from_str(value).is_err()
                }
                "clip-path" => value.contains('(') && !value.contains("url("),
                _ => false,
            };
            if is_unknown {
                notes.warn(format!("{name}: {value:.60} is ignored"));
                // Renames the property to disable it. `name` points into `text`, unless the parser copied it.
                let at = name.as_ptr().addr().wrapping_sub(text.as_ptr().addr());
                if at < text.len() {
                    repaired.replace_range(at..=at, "x");
                }
            }
        }
    }

    let start = xml.root_element().range().start;
    let after_name = start + text[start..].find([' ', '\t', '\r', '\n', '/', '>']).unwrap_or(0);
    let place = match xml.root_element().attribute_node("color") {
        None => after_name..after_name,
        Some(own) if ["currentColor", "inherit"].contains(&own.value()) => own.range(),
        Some(_) => return Ok(repaired),
    };
    let [r, g, b] = CURRENT_COLOR;
    repaired.replace_range(place, &format!(" color='rgb({r},{g},{b})'"));
    Ok(repaired)
}
