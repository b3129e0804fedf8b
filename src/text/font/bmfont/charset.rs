//! The characters that the ids of a font stand for, where those are not Unicode.

use encoding_rs::{self as rs, Encoding};

use crate::assets::exported::records::Record;

/// Windows' name and number for each character set of single bytes.
static CHARSETS: [(&str, &str, &Encoding); 11] = [
    ("ANSI", "0", &rs::WINDOWS_1252_INIT),
    ("MAC", "77", &rs::MACINTOSH_INIT),
    ("GREEK", "161", &rs::WINDOWS_1253_INIT),
    ("TURKISH", "162", &rs::WINDOWS_1254_INIT),
    ("VIETNAMESE", "163", &rs::WINDOWS_1258_INIT),
    ("HEBREW", "177", &rs::WINDOWS_1255_INIT),
    ("ARABIC", "178", &rs::WINDOWS_1256_INIT),
    ("BALTIC", "186", &rs::WINDOWS_1257_INIT),
    ("RUSSIAN", "204", &rs::WINDOWS_1251_INIT),
    ("THAI", "222", &rs::WINDOWS_874_INIT),
    ("EASTEUROPE", "238", &rs::WINDOWS_1250_INIT),
];

/// None if the ids are Unicode. Some tools write `unicode=0` though they are, and then have ids
/// that no byte holds, or name no character set.
pub(super) fn of<'a>(
    info: &Record,
    mut chars: impl Iterator<Item = &'a Record<'a>>,
) -> Option<&'static Encoding> {
    let name = info.find("charset").filter(|_| info.find("unicode") == Some("0"))?;
    let (.., encoding) =
        CHARSETS.iter().find(|it| it.0.eq_ignore_ascii_case(name) || it.1 == name)?;
    chars.all(|record| record.number("id").is_ok_and(|id| id < 256)).then_some(encoding)
}

pub(super) fn character(id: i32, charset: Option<&'static Encoding>) -> Option<char> {
    match charset.zip(u8::try_from(id).ok()) {
        Some((charset, byte)) => {
            charset.decode_without_bom_handling_and_without_replacement(&[byte])?.chars().next()
        }
        None => char::from_u32(id as u32),
    }
}
