//! The container format of a font file: its signature and its table directory.

use std::path::Path;
use std::sync::Arc;

use crate::assets::unique_id;
use crate::error::{Error, ErrorKind, Result};

pub(super) const MAX_FILE_BYTES: u64 = 256 << 20;
/// Each table can unpack to 256 KiB from a few bytes, and the decoder checks the total only at the end.
#[cfg(feature = "woff")]
const MAX_WOFF2_TABLES: usize = 1024;

pub(crate) type Bytes = Arc<dyn AsRef<[u8]> + Send + Sync>;

/// What the faces of one file share.
#[derive(Clone)]
pub(super) struct FontFile {
    pub id: u64,
    pub bytes: Bytes,
    pub path: Option<Arc<Path>>,
}

impl FontFile {
    pub fn new(bytes: impl AsRef<[u8]> + Send + Sync + 'static, path: Option<&Path>) -> Self {
        Self { id: unique_id(), bytes: Arc::new(bytes), path: path.map(Arc::from) }
    }

    /// Makes `error` name the file.
    pub fn name_in(&self, error: Error) -> Error {
        match &self.path {
            Some(path) => error.in_file(path),
            None => error,
        }
    }
}

/// Checks that the file is a font, that it has a face at `index`, and that all of that face's
/// tables are there. The parser would take a table that is cut short for one that is absent.
pub(super) fn check(bytes: &[u8], index: u32) -> Result<()> {
    let truncated =
        |part: &str| Error::new(ErrorKind::Corrupt, format!("the font is truncated: {part}"));
    let word = |at: u64| {
        let word = usize::try_from(at).ok().and_then(|at| bytes.get(at..)?.first_chunk());
        let word = word.ok_or_else(|| truncated("the file ends within its list of tables"))?;
        Ok::<_, Error>(u32::from_be_bytes(*word))
    };

    let is_collection = match bytes.first_chunk() {
        Some(b"ttcf") => true,
        Some(b"\0\x01\0\0" | b"OTTO" | b"true") => false,
        _ => return Err(not_a_font(bytes)),
    };
    let count = if is_collection { word(8)? } else { 1 };
    if index >= count {
        let cause = format!("there is no face {index}: the file has {count}, numbered from 0");
        let kind = if count == 0 { ErrorKind::Corrupt } else { ErrorKind::InvalidInput };
        return Err(Error::new(kind, cause));
    }

    let start = if is_collection { word(12 + 4 * u64::from(index))?.into() } else { 0 };
    for table in 0..word(start + 4)? >> 16 {
        let record = start + 12 + 16 * u64::from(table);
        let (offset, len) = (word(record + 8)?, word(record + 12)?);
        if len > 0 && u64::from(offset) + u64::from(len) > bytes.len() as u64 {
            let tag = word(record)?.to_be_bytes();
            let tag = tag.trim_ascii_end().escape_ascii();
            return Err(truncated(&format!("its `{tag}` table reaches past the end of the file")));
        }
    }
    Ok(())
}

/// Unpacks a WOFF or WOFF2 file to TrueType or OpenType. Any other file is returned unchanged.
pub(super) fn unpacked(bytes: Vec<u8>) -> Result<Vec<u8>> {
    let name = match bytes.first_chunk() {
        Some(b"wOFF") => "WOFF",
        Some(b"wOF2") => "WOFF2",
        _ => return Ok(bytes),
    };
    #[cfg(not(feature = "woff"))]
    return Err(Error::new(
        ErrorKind::Unsupported,
        format!("this is a {name} font, and the `woff` feature is off"),
    ));
    #[cfg(feature = "woff")]
    {
        let unpack = if name == "WOFF" { wuff::decompress_woff1 } else { wuff::decompress_woff2 };
        let damaged =
            || Error::new(ErrorKind::Corrupt, format!("the {name} font is damaged or truncated"));
        let word = |at: usize| Some(u32::from_be_bytes(*bytes.get(at..)?.first_chunk()?));
        let count = word(12).ok_or_else(damaged)? as usize >> 16;
        if name == "WOFF" {
            // The WOFF decoder has no size limit, so sum each table's larger length, packed or unpacked.
            let lengths =
                (0..count).filter_map(|table| word(52 + 20 * table).max(word(56 + 20 * table)));
            if lengths.map(u64::from).sum::<u64>() > MAX_FILE_BYTES {
                return Err(crate::assets::file::too_large(MAX_FILE_BYTES));
            }
        } else if count > MAX_WOFF2_TABLES || word(20).is_none_or(|len| len as usize > bytes.len())
        {
            // On 32-bit targets, a packed length near `u32::MAX` overflows in the decoder's own check.
            return Err(damaged());
        }
        crate::error::panics::catch(|| unpack(&bytes))
            .ok()
            .and_then(|it| it.ok())
            .ok_or_else(damaged)
    }
}

fn not_a_font(bytes: &[u8]) -> Error {
    let convert = |name| format!("{name} fonts are not supported: convert it to TTF or OTF");
    let cause = match bytes {
        [] => return Error::new(ErrorKind::Corrupt, "the file is empty"),
        [0x80, 1, ..] | [b'%', b'!', ..] => convert("PostScript Type 1"),
        [1, b'f', b'c', b'p', ..] => convert("PCF"),
        _ if bytes.starts_with(b"STARTFONT") => convert("BDF"),
        [b'P', b'K', 3, 4, ..] => "this is a ZIP archive, not a font: unpack it".into(),
        _ if bytes.starts_with(b"version https://git-lfs") => {
            "this is a Git LFS pointer, not the font: run `git lfs pull`".into()
        }
        _ => "this is not a TrueType or OpenType font".into(),
    };
    Error::new(ErrorKind::Unsupported, cause)
}

/// Builds a font file from these tables. It has no checksums, which no parser here reads.
pub(crate) fn assemble(tables: &mut [([u8; 4], &[u8])]) -> Vec<u8> {
    crate::math::compact_sort(tables, |a, b| a.0.cmp(&b.0));
    let mut file = [0x1_0000, (tables.len() as u32) << 16, 0].map(u32::to_be_bytes).concat();
    let mut offset = 12 + 16 * tables.len() as u32;
    for (tag, table) in &*tables {
        let record = [u32::from_be_bytes(*tag), 0, offset, table.len() as u32];
        file.extend(record.map(u32::to_be_bytes).as_flattened());
        offset += table.len() as u32;
    }
    tables.iter().for_each(|(_, table)| file.extend_from_slice(table));
    file
}
