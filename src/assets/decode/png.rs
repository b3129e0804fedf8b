//! PNG of every colour type and depth.

use std::io::{self, Cursor};

use png::{BitDepth, ColorType, Decoder, DecodingError, Transformations};

use super::{damaged, truncated, zeroed};
use crate::assets::Image;
use crate::assets::image::byte_len;
use crate::error::{Error, Result};

pub(super) fn decode(bytes: &[u8]) -> Result<Image> {
    let mut decoder = Decoder::new(Cursor::new(bytes));
    // These transformations give grey or RGB, with alpha, at 8 or 16 bits.
    decoder.set_transformations(Transformations::EXPAND | Transformations::ALPHA);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);

    let (width, height) = decoder.read_header_info().map_err(explain)?.size();
    byte_len(width, height)?;

    let mut reader = decoder.read_info().map_err(explain)?;
    let len = reader.output_buffer_size().ok_or_else(|| explain(DecodingError::LimitsExceeded))?;
    let mut samples = zeroed(len)?;
    let frame = reader.next_frame(&mut samples).map_err(explain)?;
    if (frame.width, frame.height) != (width, height) {
        return Err(damaged("PNG", "its first frame does not fill it"));
    }

    if frame.bit_depth == BitDepth::Sixteen {
        let narrow = |&sample| ((u32::from(u16::from_be_bytes(sample)) + 128) / 257) as u8;
        samples = samples.as_chunks().0.iter().map(narrow).collect();
    }
    if frame.color_type == ColorType::GrayscaleAlpha {
        let widen = |&[grey, alpha]: &[u8; 2]| [grey, grey, grey, alpha];
        samples = samples.as_chunks().0.iter().flat_map(widen).collect();
    }
    Image::from_rgba(width, height, samples)
}

fn explain(error: DecodingError) -> Error {
    match error {
        DecodingError::IoError(e) if e.kind() == io::ErrorKind::UnexpectedEof => truncated("PNG"),
        error => damaged("PNG", error),
    }
}
