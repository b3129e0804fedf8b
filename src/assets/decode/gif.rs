//! GIF, still or animated.

use gif::{ColorOutput, DecodeOptions, DecodingError, DisposalMethod, MemoryLimit};

use super::frames::{Frames, shown_for};
use super::{damaged, truncated, zeroed};
use crate::assets::image::byte_len;
use crate::error::{Error, Result};

pub(super) fn decode(bytes: &[u8], most: usize) -> Result<Frames> {
    let mut options = DecodeOptions::new();
    options.set_color_output(ColorOutput::RGBA);
    // Each frame's size is checked below.
    options.set_memory_limit(MemoryLimit::Unlimited);
    let mut decoder = options.read_info(bytes).map_err(explain)?;
    let [width, height] = [decoder.width(), decoder.height()].map(usize::from);
    // The pixels that the previous frame's disposal method restores, each with its index.
    let mut restored = Vec::<(usize, [u8; 4])>::new();
    Frames::collect([width as u32, height as u32], most, |rgba| {
        let Some(frame) = decoder.next_frame_info().map_err(explain)?.cloned() else {
            return Ok(None);
        };
        let mut patch = zeroed(byte_len(frame.width.into(), frame.height.into())?)?;
        decoder.read_into_buffer(&mut patch).map_err(explain)?;
        let pixels = rgba.as_chunks_mut::<4>().0;
        restored.drain(..).for_each(|(place, pixel)| pixels[place] = pixel);
        let rows = patch.as_chunks::<4>().0.chunks(frame.width.into());
        for (y, row) in (usize::from(frame.top)..height).zip(rows) {
            for (place, pixel) in (y * width + usize::from(frame.left)..(y + 1) * width).zip(row) {
                match frame.dispose {
                    DisposalMethod::Background => restored.push((place, [0; 4])),
                    DisposalMethod::Previous => restored.push((place, pixels[place])),
                    DisposalMethod::Any | DisposalMethod::Keep => {}
                }
                if pixel[3] > 0 {
                    pixels[place] = *pixel;
                }
            }
        }
        Ok(Some(shown_for(10 * u32::from(frame.delay))))
    })
}

fn explain(error: DecodingError) -> Error {
    match error {
        DecodingError::UnexpectedEof | DecodingError::Io(_) => truncated("GIF"),
        error => damaged("GIF", error),
    }
}
