//! Aseprite's own files: the visible layers of each frame, with the tags and the slices.
//!
//! No crate reads all of the format: flipped tiles, z-indices and groups with an opacity.

mod blend;
mod compose;
mod document;

use self::document::Document;
use super::frames::Frames;
use super::{damaged, truncated};
use crate::error::{Error, ErrorKind, Result};

const NAME: &str = "Aseprite";
/// The limit on the total texels of all tilesets, cels and blended groups in all frames. A linked cel takes
/// no room in the file, but is decoded each time.
const MAX_TEXELS: u64 = 1 << 28;

/// Straight alpha.
type Rgba = [u8; 4];

pub(super) fn decode(bytes: &[u8], most: usize) -> Result<Frames> {
    let mut document = Document::parse(bytes)?;
    document.frames.truncate(most);
    let mut texels_left = document.texels_left;
    for cel in document.frames.iter().flat_map(|frame| &frame.cels) {
        spend(&mut texels_left, compose::cost(&document, cel))?;
    }
    let mut remaining = document.frames.iter();
    let frames = Frames::collect(document.size.as_uvec2().into(), most, |rgba| {
        let Some(frame) = remaining.next() else { return Ok(None) };
        compose::draw_frame(&document, frame, rgba.as_chunks_mut().0, &mut texels_left)?;
        Ok(Some(f32::from(frame.millis) / 1000.0))
    })?;
    let Document { tags, slices, warnings, .. } = document;
    Ok(Frames { tags, slices, warnings, ..frames })
}

/// Subtracts `texels` from the file's remaining budget, and fails if that runs out.
fn spend(left: &mut u64, texels: u64) -> Result<()> {
    let cause = || format!("its cels are past the limit of {MAX_TEXELS} pixels in all");
    *left = left.checked_sub(texels).ok_or_else(|| Error::new(ErrorKind::TooLarge, cause()))?;
    Ok(())
}

/// Inflates the first `len` bytes of a zlib stream. As in Aseprite, a checksum is optional but verified.
fn inflate(packed: &[u8], len: usize) -> Result<Vec<u8>> {
    use std::io::{self, Read};

    // Reading on past `len` reaches the checksum, even if damage has made the stream longer.
    let (mut reader, mut bytes) =
        (flate2::bufread::ZlibDecoder::new(packed).take(len as u64 + (1 << 16)), Vec::new());
    match reader.read_to_end(&mut bytes) {
        Err(error) if error.kind() != io::ErrorKind::UnexpectedEof => Err(damaged(NAME, error)),
        _ if bytes.len() < len => Err(damaged(NAME, "a cel or a tileset lacks pixels")),
        _ => {
            bytes.truncate(len);
            Ok(bytes)
        }
    }
}

/// The bytes of a file or of a chunk that are not read yet.
#[derive(Clone, Copy)]
struct Bytes<'a>(&'a [u8]);

impl<'a> Bytes<'a> {
    fn take(&mut self, len: usize) -> Result<&'a [u8]> {
        self.0.split_off(..len).ok_or_else(|| truncated(NAME))
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let bytes = self.take(N)?;
        Ok(std::array::from_fn(|index| bytes[index]))
    }

    fn byte(&mut self) -> Result<u8> {
        self.array().map(u8::from_le_bytes)
    }

    fn word(&mut self) -> Result<u16> {
        self.array().map(u16::from_le_bytes)
    }

    fn dword(&mut self) -> Result<u32> {
        self.array().map(u32::from_le_bytes)
    }

    fn skip(&mut self, len: usize) -> Result<&mut Self> {
        self.take(len)?;
        Ok(self)
    }

    fn size(&mut self) -> Result<glam::IVec2> {
        Ok(glam::ivec2(self.word()?.into(), self.word()?.into()))
    }

    fn point(&mut self) -> Result<glam::Vec2> {
        Ok(glam::ivec2(self.dword()? as i32, self.dword()? as i32).as_vec2())
    }

    fn rect(&mut self) -> Result<crate::math::Rect> {
        Ok(crate::math::Rect::from_top_left(self.point()?, self.point()?))
    }

    fn text(&mut self) -> Result<String> {
        let len = self.word()?.into();
        Ok(String::from_utf8_lossy(self.take(len)?).into())
    }
}
