//! WebP: lossy, lossless or animated.

use std::io::Cursor;

use image_webp::{DecodingError, WebPDecoder};

use super::frames::{Frames, shown_for};
use super::{damaged, truncated, zeroed};
use crate::assets::image::byte_len;
use crate::error::{Error, Result};

pub(super) fn decode(bytes: &[u8], most: usize) -> Result<Frames> {
    // The length is checked here because the decoder would invent the end of a truncated lossy image.
    let stated = bytes[4..].first_chunk().map_or(0, |len| u32::from_le_bytes(*len));
    if (bytes.len() as u64) < u64::from(stated) + 8 {
        return Err(truncated("WebP"));
    }
    let mut decoder = WebPDecoder::new(Cursor::new(bytes)).map_err(explain)?;
    let (width, height) = decoder.dimensions();
    let mut samples =
        zeroed(byte_len(width, height)? / 4 * (3 + usize::from(decoder.has_alpha())))?;
    let mut left = if decoder.is_animated() { decoder.num_frames() } else { 1 };
    if decoder.is_animated() {
        decoder.set_background_color([0; 4]).map_err(explain)?;
    }
    Frames::collect([width, height], most, |rgba| {
        let Some(rest) = left.checked_sub(1) else { return Ok(None) };
        left = rest;
        let millis = match decoder.is_animated() {
            true => decoder.read_frame(&mut samples),
            false => decoder.read_image(&mut samples).map(|()| 0),
        };
        if decoder.has_alpha() {
            rgba.copy_from_slice(&samples);
        } else {
            let pixels = rgba.as_chunks_mut().0.iter_mut().zip(samples.as_chunks().0);
            pixels.for_each(|(pixel, &[r, g, b])| *pixel = [r, g, b, 255]);
        }
        Ok(Some(shown_for(millis.map_err(explain)?)))
    })
}

fn explain(error: DecodingError) -> Error {
    damaged("WebP", error)
}
