//! Small fonts for tests and fuzzing, whose every pixel is known.

use super::assemble;
use crate::assets::Image;

/// Font units to the em. At 16 px, a pixel is 64 of them.
pub const EM: i32 = 1024;

/// Left, bottom, right and top, in font units with y up.
pub type Bar = [i32; 4];

/// Encodes each value as 16 big-endian bits.
pub fn words(values: &[i32]) -> Vec<u8> {
    values.iter().flat_map(|value| (*value as u16).to_be_bytes()).collect()
}

/// A font whose glyph 0 is blank with no advance, followed by `glyphs`, mapped to `A`, `B`, ...
pub fn file(glyphs: &[&[Bar]], more: &[([u8; 4], &[u8])]) -> Vec<u8> {
    let count = glyphs.len() as i32 + 1;
    let (mut glyf, mut loca, mut hmtx) = (Vec::new(), vec![0, 0], vec![0, 0]);
    for bars in glyphs {
        if !bars.is_empty() {
            glyf.extend(words(&[bars.len() as i32, 0, 0, EM, EM]));
            glyf.extend((0..bars.len() as i32).flat_map(|bar| words(&[bar * 4 + 3])));
            glyf.extend([0, 0].into_iter().chain(vec![1; bars.len() * 4]));
            for sides in [[0, 0, 2, 2], [1, 3, 3, 1]] {
                let mut last = 0;
                for at in bars.iter().flat_map(|bar| sides.map(|side| bar[side])) {
                    glyf.extend(words(&[at - std::mem::replace(&mut last, at)]));
                }
            }
        }
        loca.push(glyf.len() as i32 / 2);
        hmtx.extend([EM, 0]);
    }

    let (mut head, mut hhea) = ([0; 27], [0; 18]);
    (head[0], head[9]) = (1, EM);
    (hhea[0], hhea[2], hhea[3], hhea[17]) = (1, EM * 3 / 4, -EM / 4, count);
    let mut cmap = vec![0, 1, 0, 3, 0, 12, 6, 8 + 2 * count, 0, 'A' as i32, count - 1];
    cmap.extend(1..count);
    let own = [&head[..], &hhea, &[0, 0x5000, count], &cmap, &loca, &hmtx].map(words);
    let tags = [*b"head", *b"hhea", *b"maxp", *b"cmap", *b"loca", *b"hmtx"];
    let mut tables: Vec<_> = tags.into_iter().zip(own.iter().map(Vec::as_slice)).collect();
    tables.push((*b"glyf", &glyf));
    tables.extend(more);
    assemble(&mut tables)
}

#[cfg(test)]
pub fn face(file: &[u8]) -> super::Face {
    super::Font::from_bytes(file).unwrap().faces()[0].clone()
}

/// `A` is the layers that `colr` describes. `B` fills the em, and `C` its left half. Colour 0 is
/// red, 1 is blue, and 2 is green at an alpha of 128.
pub fn layered(colr: &[u8]) -> Vec<u8> {
    let mut cpal = words(&[0, 3, 1, 3, 0, 14, 0]);
    cpal.extend([0, 0, 255, 255, 255, 0, 0, 255, 0, 255, 0, 128]);
    file(&[&[], &[[0, 0, EM, EM]], &[[0, 0, EM / 2, EM]]], &[(*b"COLR", colr), (*b"CPAL", &cpal)])
}

/// A COLR version 0 font whose `A` is `B` in red under `C` in `color`.
pub fn two_layers(color: i32) -> Vec<u8> {
    layered(&words(&[0, 1, 0, 14, 0, 20, 2, 1, 0, 2, 2, 0, 3, color]))
}

/// A COLR version 1 font whose `A` is `paint`, which is also both entries of the layer list.
pub fn painted(paint: &[u8]) -> Vec<u8> {
    let header = [1, 0, 0, 0, 0, 0, 0, 0, 34, 0, 44, 0, 0, 0, 0, 0, 0];
    let lists = [0, 1, 1, 0, 22, 0, 2, 0, 12, 0, 12];
    layered(&[&words(&header), &words(&lists), paint].concat())
}

/// `A` is `picture` in a strike of 32 px, 4 px right of the pen and reaching 8 px below it. `B` is
/// in a format that cannot be read.
pub fn pictured(picture: &Image) -> Vec<u8> {
    let png = picture.encode_png().unwrap();
    let end = 28 + png.len() as i32;
    let header = words(&[1, 1, 0, 1, 0, 12, 32, 72, 0, 20, 0, 20, 0, end, 0, end + 12, 4, -8]);
    let sbix = [&header[..], b"png ", &png, b"\0\0\0\0tiffMM\0*"].concat();
    file(&[&[], &[], &[[0, 0, EM, EM]]], &[(*b"sbix", &sbix)])
}

/// 1.0 in the F2DOT14 format.
pub const ONE: i32 = 1 << 14;

/// A paint of `format` whose `child` follows its `fields`.
pub fn paint(format: u8, fields: &[i32], child: &[u8]) -> Vec<u8> {
    [&[format, 0, 0, 4 + 2 * fields.len() as u8], &words(fields)[..], child].concat()
}

/// A paint that fills the em square with a gradient from red to blue.
pub fn gradient(format: u8, fields: &[i32], extend: u8) -> Vec<u8> {
    let stops = [&[extend], &words(&[2, 0, 0, ONE, ONE, 1, ONE])[..]].concat();
    paint(10, &[2], &paint(format, fields, &stops))
}

pub fn joined(source: &[u8], mode: u8, back: &[u8]) -> Vec<u8> {
    [&[32, 0, 0, 8, mode, 0, 0, 8 + source.len() as u8], source, back].concat()
}
