//! Baseline and progressive JPEG, in grey, YCbCr, RGB, CMYK or YCCK.

use zune_jpeg::JpegDecoder;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::exif::Orientation;
use super::{damaged, truncated, zeroed};
use crate::assets::image::byte_len;
use crate::{Error, ErrorKind, Image, Result};

pub(super) fn decode(bytes: &[u8]) -> Result<Image> {
    // The size is checked below, with the same message as for any other image.
    let options = DecoderOptions::default()
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX)
        .jpeg_set_out_colorspace(ColorSpace::RGBA);

    // Headers are read leniently, because cameras leave stray bytes between them. Pixels are read
    // strictly, or missing ones would come out grey with no error.
    let mut decoder =
        JpegDecoder::new_with_options(ZCursor::new(bytes), options.set_strict_mode(false));
    decoder.decode_headers().map_err(explain)?;
    decoder.set_options(options.set_strict_mode(true));

    let info = decoder.info().ok_or_else(|| damaged("JPEG", "it has no frame header"))?;
    let (width, height) = (info.width.into(), info.height.into());
    let mut rgba = zeroed(byte_len(width, height)?)?;
    decoder.decode_into(&mut rgba).map_err(explain)?;

    let image = Image::from_rgba(width, height, rgba)?;
    match decoder.exif().and_then(|exif| Orientation::from_exif(exif)) {
        Some(orientation) => orientation.turn_upright(&image),
        None => Ok(image),
    }
}

fn explain(error: DecodeErrors) -> Error {
    match error {
        error if error.is_recoverable_eof() => truncated("JPEG"),
        DecodeErrors::Unsupported(scheme) => Error::new(
            ErrorKind::Unsupported,
            format!("this kind of JPEG is not supported: {scheme:?}"),
        ),
        error => damaged("JPEG", error),
    }
}
