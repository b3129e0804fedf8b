//! The XML atlas of Starling and Sparrow, as in Kenney's packs.

use glam::vec2;

use super::records::{self, Record};
use super::sheet::{Description, Page};
use crate::assets::SheetFrame;
use crate::error::{Error, ErrorKind, Result};
use crate::math::Rect;

pub(super) fn read(text: &str) -> Result<Description> {
    records::parse(text, &["TextureAtlas", "SubTexture"], |records| {
        let (mut out, mut numbered) = (Description::default(), Vec::new());
        if records.first().is_none_or(|first| first.tag != "TextureAtlas") {
            return Err(Error::new(
                ErrorKind::Unsupported,
                "this XML has no `TextureAtlas`, so it is no sprite sheet",
            ));
        }
        for record in records {
            if record.tag == "TextureAtlas" {
                let name = record.find("imagePath").unwrap_or_default().into();
                out.pages.push(Page { name, place: record.to_string(), ..Page::default() });
                continue;
            }
            let name = record.text("name")?;
            let index =
                out.add_frame(format!("{record}, {name:?}"), Some(name), frame(record)?, None)?;
            let stem = name.strip_suffix(".png").unwrap_or(name);
            let prefix = stem.trim_end_matches(|c: char| c.is_ascii_digit());
            if let Ok(number) = stem[prefix.len()..].parse() {
                numbered.push((prefix.trim_end_matches([' ', '_', '-']), number, index));
            }
        }
        out.add_sequences(numbered)?;
        Ok(out)
    })
}

fn frame(record: &Record) -> Result<SheetFrame> {
    let pair = |x, y| Ok::<_, Error>(vec2(record.number(x)? as f32, record.number(y)? as f32));
    // The size is as stored in the image, even if the picture is rotated.
    let source = Rect::from_top_left(pair("x", "y")?, pair("width", "height")?);
    let mut frame = SheetFrame::new(source).turned(record.find("rotated") == Some("true"));
    if record.number_or_zero("frameWidth")? > 0 {
        let offset =
            -vec2(record.number_or_zero("frameX")? as f32, record.number_or_zero("frameY")? as f32);
        frame = frame.trimmed(offset, pair("frameWidth", "frameHeight")?);
    }
    if record.find("pivotX").and(record.find("pivotY")).is_some() {
        frame = frame.pivot(pair("pivotX", "pivotY")? / frame.texels());
    }
    Ok(frame)
}
