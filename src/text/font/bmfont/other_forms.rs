//! Converts the binary and JSON forms of BMFont to the records of the text form.

use std::borrow::Cow;

use crate::assets::exported::json::Node;
use crate::assets::exported::records::Record;
use crate::error::{Error, ErrorKind, Result};

/// A field's key and its width in bytes. A negative width marks a signed field.
type Field = (&'static str, i8);

const INFO: &[Field] = &[("size", -2), ("flags", 1), ("charset", 1)];
const COMMON: &[Field] =
    &[("lineHeight", 2), ("base", 2), ("scaleW", 2), ("scaleH", 2), ("pages", 2), ("flags", 1)];
const CHAR: &[Field] = &[
    ("id", -4),
    ("x", 2),
    ("y", 2),
    ("width", 2),
    ("height", 2),
    ("xoffset", -2),
    ("yoffset", -2),
    ("xadvance", -2),
    ("page", 1),
    ("chnl", 1),
];
const KERNING: &[Field] = &[("first", 4), ("second", 4), ("amount", -2)];
/// Where the face's name begins in the `info` block.
const NAME_OFFSET: usize = 14;

/// Version 3 of the binary form, which is the only one that tools write.
pub(super) fn binary(bytes: &[u8]) -> Result<Vec<Record<'_>>> {
    let cut_short = || Error::new(ErrorKind::Corrupt, "the binary BMFont file is truncated");
    let (mut rest, mut records) = (bytes.get(4..).ok_or_else(cut_short)?, Vec::new());
    if bytes[3] != 3 {
        let cause = format!(
            "version {} of binary BMFont files is not supported: export it again",
            bytes[3]
        );
        return Err(Error::new(ErrorKind::Unsupported, cause));
    }
    while !rest.is_empty() {
        let (&[kind, len @ ..], after) = rest.split_first_chunk::<5>().ok_or_else(cut_short)?;
        let block;
        (block, rest) =
            after.split_at_checked(u32::from_le_bytes(len) as usize).ok_or_else(cut_short)?;
        let names = |from: usize| {
            block
                .get(from..)
                .unwrap_or_default()
                .split(|byte| *byte == 0)
                .map(String::from_utf8_lossy)
        };
        // The format's documentation numbers the bits from the other end, and tools use both orders.
        let flag = |at: usize, mask: u8| {
            Cow::from(u8::from(block.get(at).is_some_and(|it| it & mask != 0)).to_string())
        };
        match kind {
            1 => {
                let more = [("unicode", flag(2, 0x42))]
                    .into_iter()
                    .chain(names(NAME_OFFSET).take(1).map(|it| ("face", it)));
                records.push(Record::new("info", fields(INFO, block).chain(more).collect()));
            }
            2 => records.push(Record::new(
                "common",
                fields(COMMON, block).chain([("packed", flag(10, 0x81))]).collect(),
            )),
            3 => records.extend(names(0).take_while(|name| !name.is_empty()).enumerate().map(
                |(id, name)| {
                    Record::new("page", vec![("id", id.to_string().into()), ("file", name)])
                },
            )),
            4 => records
                .extend(block.chunks(20).map(|it| Record::new("char", fields(CHAR, it).collect()))),
            5 => records.extend(
                block.chunks(10).map(|it| Record::new("kerning", fields(KERNING, it).collect())),
            ),
            _ => {}
        }
    }
    Ok(records)
}

/// Decodes as many fields of `layout` as `bytes` hold.
fn fields<'a>(
    layout: &'static [Field],
    mut bytes: &'a [u8],
) -> impl Iterator<Item = (&'a str, Cow<'a, str>)> {
    layout.iter().map_while(move |&(key, width)| {
        let own = bytes.split_off(..usize::from(width.unsigned_abs()))?;
        let is_negative = width < 0 && own[own.len() - 1] >= 0x80;
        let number =
            own.iter().rfold(-i64::from(is_negative), |sum, byte| sum << 8 | i64::from(*byte));
        Some((key, number.to_string().into()))
    })
}

pub(super) fn json<'a>(root: &'a Node<'a>) -> Result<Vec<Record<'a>>> {
    let mut records = Vec::new();
    for member in root.children()? {
        match member.key() {
            Some(tag @ ("info" | "common" | "distanceField")) => {
                records.push(Record::new(tag, member.scalars()))
            }
            Some(list @ ("chars" | "kernings")) => {
                let tag = &list[..list.len() - 1];
                records.extend(member.children()?.map(|it| {
                    Record::new(
                        tag,
                        it.scalars()
                            .into_iter()
                            .map(|(key, value)| (known(key), Cow::from(value.into_owned())))
                            .collect(),
                    )
                }));
            }
            Some("pages") => {
                for (id, name) in member.children()?.enumerate() {
                    let name = name.text()?.to_owned();
                    records.push(Record::new(
                        "page",
                        vec![("id", id.to_string().into()), ("file", name.into())],
                    ));
                }
            }
            _ => {}
        }
    }
    Ok(records)
}

/// The `'static` copy of a key of a character or a kerning pair. Empty for an unknown key.
fn known(key: &str) -> &'static str {
    CHAR.iter().chain(KERNING).map(|field| field.0).find(|it| *it == key).unwrap_or_default()
}
