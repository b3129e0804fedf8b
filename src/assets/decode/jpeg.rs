//! Baseline and progressive JPEG, in grey, YCbCr, RGB, CMYK or YCCK.

use zune_jpeg::JpegDecoder;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::exif::Orientation;
use super::{damaged, truncated, zeroed};
use crate::assets::Image;
use crate::assets::image::byte_len;
use crate::error::{Error, ErrorKind, Result};

pub(super) fn decode(bytes: &[u8]) -> Result<Image> {
    let Some(with_end_guard) = with_end_guard(bytes).transpose()? else {
        return decode_as_it_is(bytes);
    };
    decode_as_it_is(&with_end_guard).or_else(|_| decode_as_it_is(bytes).and(Err(truncated("JPEG"))))
}

/// A copy of a progressive JPEG with a run of 1 bits before its end marker. The decoder would invent whatever
/// the last scan lacks, but no Huffman code is all ones, so it fails on reaching this guard.
///
/// A missing end marker is an error: whole scans may be missing, which would only blur the image.
fn with_end_guard(bytes: &[u8]) -> Option<Result<Vec<u8>>> {
    const ONES: [u8; 2] = [0xff, 0];
    const END: [u8; 2] = [0xff, 0xd9];
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options(false));
    decoder.decode_headers().ok()?;
    decoder.info()?.sof.is_progressive().then_some(())?;
    // A thumbnail among the headers has an end marker of its own.
    let scans = decoder.inner_reader().position().ok()? as usize;
    let Some(len) = bytes.get(scans..)?.windows(2).position(|pair| pair == END) else {
        return Some(Err(truncated("JPEG")));
    };
    let end = scans + len;
    // Any number of 0xff may come before a marker.
    let end = bytes[..end].iter().rposition(|byte| *byte != 0xff)? + 1;
    Some(Ok([&bytes[..end], [ONES; 64].as_flattened(), &END].concat()))
}

fn options(is_strict: bool) -> DecoderOptions {
    // The size is checked below, with the same message as for any other image.
    let options = DecoderOptions::default().set_max_width(usize::MAX).set_max_height(usize::MAX);
    options.set_strict_mode(is_strict)
}

fn decode_as_it_is(bytes: &[u8]) -> Result<Image> {
    // Headers are read leniently, because cameras leave stray bytes between them. Pixels are read
    // strictly, or missing ones would come out grey with no error.
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options(false));
    decoder.decode_headers().map_err(explain)?;
    let info = decoder.info().ok_or_else(|| damaged("JPEG", "it has no frame header"))?;
    let (width, height) = (info.width.into(), info.height.into());
    let pixel_count = byte_len(width, height)? / 4;

    // The decoder adds alpha to every colour space but RGB.
    let is_rgb = decoder.input_colorspace() == Some(ColorSpace::RGB);
    let output = if is_rgb { ColorSpace::RGB } else { ColorSpace::RGBA };
    decoder.set_options(options(true).jpeg_set_out_colorspace(output));
    let mut samples = zeroed(pixel_count * output.num_components())?;
    decoder.decode_into(&mut samples).map_err(explain)?;
    if is_rgb {
        samples = samples.as_chunks().0.iter().flat_map(|&[r, g, b]| [r, g, b, 255]).collect();
    }

    let image = Image::from_rgba(width, height, samples)?;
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
