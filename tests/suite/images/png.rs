//! PNG files, written here byte by byte because the `png` crate cannot write interlaced ones.

use super::*;

const GREY: u8 = 0;
const RGB: u8 = 2;
const PALETTE: u8 = 3;
const GREY_ALPHA: u8 = 4;
const RGBA: u8 = 6;

/// Odd, so that rows end inside a byte and the interlacing passes are uneven.
const WIDTH: u32 = 11;
const HEIGHT: u32 = 9;

/// The first column, first row, column step and row step of each interlacing pass.
const ADAM7: [[u32; 4]; 7] = [
    [0, 0, 8, 8],
    [4, 0, 8, 8],
    [0, 4, 4, 8],
    [2, 0, 4, 4],
    [0, 2, 2, 4],
    [1, 0, 2, 2],
    [0, 1, 1, 2],
];

type Chunk = (&'static [u8; 4], Vec<u8>);

fn file(mut chunks: Vec<Chunk>) -> Vec<u8> {
    chunks.push((b"IEND", Vec::new()));
    let mut bytes = b"\x89PNG\r\n\x1a\n".to_vec();
    for (name, data) in chunks {
        let body = [name, &data[..]].concat();
        let crc = !body.iter().fold(!0_u32, |crc, &byte| {
            (0..8).fold(crc ^ u32::from(byte), |crc, _| (crc >> 1) ^ (0xedb8_8320 * (crc & 1)))
        });
        bytes.extend([&(data.len() as u32).to_be_bytes(), &body[..], &crc.to_be_bytes()].concat());
    }
    bytes
}

fn header(width: u32, height: u32, color: u8, depth: u8, interlaced: bool) -> Chunk {
    let format = [depth, color, 0, 0, interlaced.into()];
    (b"IHDR", [&width.to_be_bytes()[..], &height.to_be_bytes(), &format].concat())
}

/// A zlib stream of one stored block.
fn zlib(data: &[u8]) -> Vec<u8> {
    let len = u16::try_from(data.len()).unwrap();
    let (a, b) = data.iter().fold((1, 0), |(a, b), &byte| {
        let a = (a + u32::from(byte)) % 65_521;
        (a, (a + b) % 65_521)
    });
    let adler = (b << 16 | a).to_be_bytes();
    [&[0x78, 1, 1][..], &len.to_le_bytes(), &(!len).to_le_bytes(), data, &adler].concat()
}

#[derive(Clone, Copy, Debug)]
struct Kind {
    color: u8,
    depth: u8,
    interlaced: bool,
    /// Has a `tRNS` chunk, which makes the top left pixel's colour transparent.
    keyed: bool,
}

impl Kind {
    const PLAIN: Self = Self { color: RGBA, depth: 8, interlaced: false, keyed: false };

    fn max(self) -> u32 {
        (1 << self.depth) - 1
    }

    fn samples(self, x: u32, y: u32) -> Vec<u32> {
        let channels = match self.color {
            GREY | PALETTE => 1,
            GREY_ALPHA => 2,
            RGB => 3,
            _ => 4,
        };
        (0..channels).map(|c| (x * 7919 + y * 30_011 + c * 12_345) & self.max()).collect()
    }

    fn palette_entry(index: u32) -> [u8; 3] {
        [index as u8, 255 - index as u8, 99]
    }

    fn expected(self, x: u32, y: u32) -> [u8; 4] {
        let samples = self.samples(x, y);
        let at = |c: usize| (f64::from(samples[c]) * 255.0 / f64::from(self.max())).round() as u8;
        let key_alpha = if self.keyed && samples == self.samples(0, 0) { 0 } else { 255 };
        let [r, g, b] = match self.color {
            GREY | GREY_ALPHA => [at(0); 3],
            PALETTE => Self::palette_entry(samples[0]),
            _ => [at(0), at(1), at(2)],
        };
        let has_alpha = matches!(self.color, GREY_ALPHA | RGBA);
        [r, g, b, if has_alpha { at(samples.len() - 1) } else { key_alpha }]
    }

    fn rows(self) -> Vec<u8> {
        let passes: &[_] = if self.interlaced { &ADAM7 } else { &[[0, 0, 1, 1]] };
        let mut rows = Vec::new();
        for &[left, top, across, down] in passes {
            for y in (top..HEIGHT).step_by(down as usize) {
                let mut bits: Vec<u8> = (left..WIDTH)
                    .step_by(across as usize)
                    .flat_map(|x| self.samples(x, y))
                    .flat_map(|sample| (0..self.depth).rev().map(move |i| (sample >> i) as u8 & 1))
                    .collect();
                bits.resize(bits.len().next_multiple_of(8), 0);
                let no_filter = 0;
                rows.push(no_filter);
                rows.extend(bits.chunks(8).map(|byte| byte.iter().fold(0, |a, bit| a << 1 | bit)));
            }
        }
        rows
    }

    fn chunks(self) -> Vec<Chunk> {
        let mut chunks = vec![header(WIDTH, HEIGHT, self.color, self.depth, self.interlaced)];
        if self.color == PALETTE {
            chunks.push((b"PLTE", (0..=self.max()).flat_map(Self::palette_entry).collect()));
        }
        if self.keyed {
            let key = self.samples(0, 0).into_iter().flat_map(|s| (s as u16).to_be_bytes());
            chunks.push((b"tRNS", if self.color == PALETTE { vec![0] } else { key.collect() }));
        }
        chunks.push((b"IDAT", zlib(&self.rows())));
        chunks
    }

    #[track_caller]
    fn assert_decodes(self, bytes: &[u8]) {
        let image = Image::from_bytes(bytes).unwrap_or_else(|error| panic!("{self:?}: {error}"));
        let expected = Image::from_fn(WIDTH, HEIGHT, |x, y| self.expected(x, y).into()).unwrap();
        assert_eq!(image.size(), expected.size(), "{self:?}");
        assert_eq!(image.as_bytes(), expected.as_bytes(), "{self:?}");
    }
}

#[test]
fn every_colour_type_depth_and_interlacing_decodes_exactly() {
    let depths: [(u8, &[u8]); 5] = [
        (GREY, &[1, 2, 4, 8, 16]),
        (RGB, &[8, 16]),
        (PALETTE, &[1, 2, 4, 8]),
        (GREY_ALPHA, &[8, 16]),
        (RGBA, &[8, 16]),
    ];
    for (color, depths) in depths {
        for &depth in depths {
            for (interlaced, key) in [(false, false), (false, true), (true, false), (true, true)] {
                let keyed = key && matches!(color, GREY | RGB | PALETTE);
                let kind = Kind { color, depth, interlaced, keyed };
                kind.assert_decodes(&file(kind.chunks()));
            }
        }
    }
}

#[test]
fn an_animation_gives_its_default_image() {
    let words = |words: &[u32]| words.iter().flat_map(|w| w.to_be_bytes()).collect::<Vec<_>>();
    let control = |sequence, width, height| -> Chunk {
        (b"fcTL", [words(&[sequence, width, height, 0, 0]), vec![0, 1, 0, 10, 0, 0]].concat())
    };
    let dot = |sequence| -> Chunk { (b"fdAT", [words(&[sequence]), zlib(&[0; 5])].concat()) };
    let [head, pixels] = Kind::PLAIN.chunks().try_into().unwrap();

    let as_first_frame = vec![
        head.clone(),
        (b"acTL", words(&[2, 0])),
        control(0, WIDTH, HEIGHT),
        pixels.clone(),
        control(1, 1, 1),
        dot(2),
    ];
    Kind::PLAIN.assert_decodes(&file(as_first_frame));
    let apart = vec![head, (b"acTL", words(&[1, 0])), pixels, control(0, 1, 1), dot(1)];
    Kind::PLAIN.assert_decodes(&file(apart));
}

#[test]
fn broken_metadata_and_trailing_bytes_do_no_harm() {
    let mut chunks = Kind::PLAIN.chunks();
    for name in [b"iCCP", b"zTXt", b"gAMA", b"pHYs", b"prVt"] {
        chunks.insert(1, (name, b"?".to_vec()));
    }
    Kind::PLAIN.assert_decodes(&[&file(chunks)[..], b"trailer"].concat());
}

#[test]
fn a_file_cut_anywhere_before_its_last_pixel_is_truncated() {
    let bytes = file(Kind::PLAIN.chunks());
    let checksums_and_end = 4 + 4 + 12;
    for len in 1..bytes.len() - checksums_and_end {
        assert_fails(Image::from_bytes(&bytes[..len]), ErrorKind::Corrupt, "is truncated");
    }
    assert_open_fails(&write("half.png", &bytes[..200]), ErrorKind::Corrupt, "PNG image is trunc");
}

#[test]
fn a_changed_byte_is_an_error_or_harmless() {
    let bytes = file(Kind::PLAIN.chunks());
    for at in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[at] ^= 0x10;
        if Image::from_bytes(&damaged).is_ok() {
            Kind::PLAIN.assert_decodes(&damaged);
        }
    }
}

#[test]
fn a_size_past_the_limit_is_refused_from_the_header_alone() {
    for (width, height) in [(16_385, 1), (1, 16_385), (2_000_000_000, 2_000_000_000)] {
        let bytes = file(vec![header(width, height, RGBA, 16, false)]);
        assert_fails(Image::from_bytes(&bytes), ErrorKind::TooLarge, &format!("{width}x{height}"));
    }
}
