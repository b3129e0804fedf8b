//! JPEG files as cameras and editors save them.

use jpeg_encoder::{ColorType, Encoder, SamplingFactor};

use super::*;

/// Not whole blocks either way.
const WIDTH: u16 = 45;
const HEIGHT: u16 = 27;

/// The colours of the quarters: top left, top right, bottom left, bottom right.
const QUARTERS: [[u8; 3]; 4] = [[220, 30, 30], [30, 200, 30], [40, 40, 220], [240, 240, 100]];

type Setup = fn(&mut Encoder<&mut Vec<u8>>);

const LAYOUTS: [Setup; 5] = [
    |encoder| encoder.set_sampling_factor(SamplingFactor::R_4_4_4),
    |encoder| encoder.set_sampling_factor(SamplingFactor::R_4_2_2),
    |encoder| encoder.set_sampling_factor(SamplingFactor::R_4_2_0),
    |encoder| encoder.set_progressive(true),
    |encoder| encoder.set_restart_interval(2),
];

fn encode(color: ColorType, setup: impl FnOnce(&mut Encoder<&mut Vec<u8>>)) -> Vec<u8> {
    let mut samples = Vec::new();
    for y in 0..HEIGHT {
        for x in 0..WIDTH {
            let [r, g, b] = QUARTERS[usize::from(x > WIDTH / 2) + 2 * usize::from(y > HEIGHT / 2)];
            match color {
                ColorType::Luma => samples.push(g),
                ColorType::Rgb | ColorType::Ycbcr => samples.extend([r, g, b]),
                _ => samples.extend([255 - r, 255 - g, 255 - b, 0]),
            }
        }
    }
    let mut bytes = Vec::new();
    let mut encoder = Encoder::new(&mut bytes, 95);
    setup(&mut encoder);
    encoder.encode(&samples, WIDTH, HEIGHT, color).unwrap();
    bytes
}

#[track_caller]
fn assert_corners(image: &Image, expected: [[u8; 3]; 4]) {
    let (right, bottom) = (image.width() - 1, image.height() - 1);
    let corners =
        [(0, 0), (right, 0), (0, bottom), (right, bottom)].map(|(x, y)| image.pixel(x, y));
    let close = |(got, want): (&[u8; 4], [u8; 3])| {
        got[3] == 255 && got.iter().zip(want).all(|(got, want)| got.abs_diff(want) <= 4)
    };
    assert!(corners.iter().zip(expected).all(close), "{corners:?} is not {expected:?}");
}

#[test]
fn every_colour_space_and_layout_decodes() {
    for color in [ColorType::Luma, ColorType::Rgb, ColorType::Cmyk, ColorType::CmykAsYcck] {
        for (index, layout) in LAYOUTS.into_iter().enumerate() {
            println!("{color:?}, layout {index}");
            let image = Image::from_bytes(&encode(color, layout)).unwrap();
            assert_eq!(image.size(), vec2(WIDTH.into(), HEIGHT.into()));
            let is_grey = matches!(color, ColorType::Luma);
            assert_corners(&image, QUARTERS.map(|rgb| if is_grey { [rgb[1]; 3] } else { rgb }));
        }
    }
}

#[test]
fn channels_stored_as_rgb_decode() {
    // The encoder stores YCbCr input unchanged. Adobe's segment in place of JFIF's calls it RGB.
    let bytes = encode(ColorType::Ycbcr, LAYOUTS[0]);
    let after_jfif = &bytes[20..];
    let bytes = [b"\xff\xd8\xff\xee\0\x0eAdobe\0\x64\0\0\0\0\0", after_jfif].concat();
    assert_corners(&Image::from_bytes(&bytes).unwrap(), QUARTERS);
}

fn with_exif(tiff: &[u8]) -> Image {
    let bytes = encode(ColorType::Rgb, |encoder| encoder.add_exif_metadata(tiff).unwrap());
    Image::from_bytes(&bytes).unwrap()
}

#[test]
fn photographs_are_turned_upright() {
    // Which stored quarter shows in each corner, for the orientations 1 to 8.
    let shown = [
        [0, 1, 2, 3],
        [1, 0, 3, 2],
        [3, 2, 1, 0],
        [2, 3, 0, 1],
        [0, 2, 1, 3],
        [2, 0, 3, 1],
        [3, 1, 2, 0],
        [1, 3, 0, 2],
    ];
    for (code, quarters) in (1..).zip(shown) {
        // The camera's make, then the orientation.
        let big = b"MM\0*\0\0\0\x08\0\x02\x01\x0f\0\x02\0\0\0\x04cam\0\x01\x12\0\x03\0\0\0\x01\0";
        let little = b"II*\0\x08\0\0\0\x02\0\x0f\x01\x02\0\x04\0\0\0cam\0\x12\x01\x03\0\x01\0\0\0";
        for start in [&big[..], little] {
            let image = with_exif(&[start, &[code], &[0; 7]].concat());
            assert_eq!(image.width(), u32::from(if code < 5 { WIDTH } else { HEIGHT }));
            assert_corners(&image, quarters.map(|quarter| QUARTERS[quarter]));
        }
    }
}

#[test]
fn broken_metadata_and_stray_bytes_do_no_harm() {
    assert_corners(&with_exif(b"MM\0*\xff\xff\xff\xff"), QUARTERS);
    assert_corners(&with_exif(b"II*\0\x08\0\0\0\xff\xff\x12\x01"), QUARTERS);

    for layout in LAYOUTS {
        let bytes = encode(ColorType::Rgb, layout);
        let (headers, scans) = bytes.split_at(marker(&bytes, 0xda));
        let (pixels, end) = bytes.split_at(bytes.len() - 2);
        for parts in [[headers, b"stray", scans], [pixels, &[0; 40], end], [pixels, end, b"video"]]
        {
            assert_corners(&Image::from_bytes(&parts.concat()).unwrap(), QUARTERS);
        }
    }
}

#[test]
fn a_file_cut_anywhere_before_its_last_pixel_is_truncated() {
    for layout in LAYOUTS {
        let bytes = encode(ColorType::Rgb, layout);
        let end_marker = 2;
        for len in 1..bytes.len() - end_marker {
            assert_fails(Image::from_bytes(&bytes[..len]), ErrorKind::Corrupt, "is truncated");
        }
    }
}

#[test]
fn a_file_cut_within_a_scan_and_given_an_end_marker_is_refused() {
    for (index, layout) in LAYOUTS.into_iter().enumerate() {
        let bytes = encode(ColorType::Rgb, layout);
        let is_whole = |len: &usize| bytes[*len] == 0xff && bytes[len + 1] != 0;
        let cuts = (marker(&bytes, 0xda)..bytes.len() - 2).filter(|len| !is_whole(len));
        let loads =
            |len: &usize| Image::from_bytes(&[&bytes[..*len], b"\xff\xd9"].concat()).is_ok();
        // A cut within the marker that follows a scan leaves that scan whole.
        let loaded: Vec<_> = cuts.filter(|len| !is_whole(&(len - 1))).filter(loads).collect();
        assert!(loaded.is_empty(), "layout {index} of {} bytes: {loaded:?}", bytes.len());
    }
}

#[test]
fn a_size_past_the_limit_is_refused_from_the_header_alone() {
    let mut bytes = encode(ColorType::Rgb, |_| {});
    let size = marker(&bytes, 0xc0) + 5;
    bytes[size..size + 4].copy_from_slice(&[0xff; 4]);
    assert_open_fails(&write("vast.jpg", &bytes), ErrorKind::TooLarge, "65535x65535");
}

fn marker(bytes: &[u8], code: u8) -> usize {
    bytes.windows(2).position(|pair| pair == [0xff, code]).unwrap()
}

#[test]
fn a_progressive_image_that_ends_between_two_scans_is_an_error() {
    let mut bytes = Vec::new();
    let mut encoder = jpeg_encoder::Encoder::new(&mut bytes, 90);
    encoder.set_progressive(true);
    encoder
        .encode(crate::screen::pattern(16, 16).as_bytes(), 16, 16, jpeg_encoder::ColorType::Rgba)
        .unwrap();
    let scans =
        Vec::from_iter((0..bytes.len()).filter(|at| bytes[*at..].starts_with(&[0xff, 0xda])));
    assert!(scans.len() > 3 && Image::from_bytes(&bytes).is_ok());
    for scan in &scans[1..] {
        assert!(Image::from_bytes(&bytes[..*scan]).unwrap_err().to_string().contains("truncated"));
    }
}
