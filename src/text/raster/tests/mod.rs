mod color;
mod damage;
mod outlines;

use super::*;
use crate::text::font::synthetic::{self, EM, face, file};
use crate::text::{Face, Font};

const CJK: &str = "/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc";
const EMOJI: &str = "/usr/share/fonts/truetype/noto/NotoColorEmoji.ttf";
const VARIABLE: &str = "/usr/share/fonts/truetype/inter-vf/Inter.var.ttf";

fn grey(glyph: u16, size: f32) -> Request {
    Request { glyph, size, shift: 0.0, edges: Edges::Grey, tone: Tone::NONE, text_color: [255; 3] }
}

/// Gives seeded numbers below a limit.
fn random() -> impl FnMut(usize) -> usize {
    let mut state = 0x9E37_79B9_7F4A_7C15_u64;
    move |end| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % end.max(1)
    }
}

fn first_face(font: &Font) -> Face {
    font.faces()[0].clone()
}

/// Each texel, with its place counted from the pen's pixel.
fn texels(bitmap: &Bitmap) -> impl Iterator<Item = ([i32; 2], [u8; 4])> {
    let width = bitmap.size[0] as i32;
    let place = move |at| [bitmap.offset[0] + at % width, bitmap.offset[1] + at / width];
    (0..).map(place).take(bitmap.rgba.len() / 4).zip(bitmap.rgba.as_chunks().0.iter().copied())
}

fn texel(bitmap: &Bitmap, place: [i32; 2]) -> [u8; 4] {
    texels(bitmap).find(|(at, _)| *at == place).map_or([0; 4], |(_, texel)| texel)
}

/// The covered area in one channel, and its centroid.
fn ink(bitmap: &Bitmap, channel: usize) -> (f32, Vec2) {
    let (mut area, mut moment) = (0.0, Vec2::ZERO);
    for ([x, y], texel) in texels(bitmap) {
        let part = f32::from(texel[channel]) / 255.0;
        area += part;
        moment += (vec2(x as f32, y as f32) + 0.5) * part;
    }
    (area, moment / area)
}

#[track_caller]
fn assert_near(found: [u8; 4], wanted: [u8; 4], tolerance: u8) {
    let is_near = found.iter().zip(wanted).all(|(a, b)| a.abs_diff(b) <= tolerance);
    assert!(is_near, "found {found:?}, wanted {wanted:?}");
}
