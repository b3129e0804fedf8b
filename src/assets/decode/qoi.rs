//! The Quite OK Image format.

use qoi::{Channels, Decoder};

use super::{damaged, truncated, zeroed};
use crate::assets::Image;
use crate::assets::image::byte_len;
use crate::error::{Error, Result};

pub(super) fn decode(bytes: &[u8]) -> Result<Image> {
    let mut decoder = Decoder::new(bytes).map_err(explain)?.with_channels(Channels::Rgba);
    let qoi::Header { width, height, .. } = *decoder.header();
    let mut rgba = zeroed(byte_len(width, height)?)?;
    decoder.decode_to_buf(&mut rgba).map_err(explain)?;
    Image::from_rgba(width, height, rgba)
}

fn explain(error: qoi::Error) -> Error {
    match error {
        qoi::Error::UnexpectedBufferEnd => truncated("QOI"),
        error => damaged("QOI", error),
    }
}
